// The steps on polynomials that the algorithms are written in, beside those of byte_steps.hpp.
#pragma once

#include "codec/decoder.hpp"
#include "hash/trivium.hpp"
#include "kem/byte_steps.hpp"
#include "kem/module/adder.hpp"
#include "kem/module/operands.hpp"
#include "sample/noise.hpp"
#include "sample/uniform.hpp"

namespace kemforge {
namespace module {

// The outputs of the switches and forks, and the inputs of the merges, in the order of the wiring.
enum PayloadTo : Ways {
  PAYLOAD_TO_MOVER = TO_MOVER,
  PAYLOAD_TO_DECODER = 2,
  PAYLOAD_TO_MATRIX = 4
};
enum DigestTo : Ways { DIGEST_TO_NOISE = 2, DIGEST_TO_MATRIX = 4 };
enum PolyTo : Ways {
  TO_ADDER = 1,
  TO_TRANSFORM = 2,
  TO_MULTIPLIER = 2,
  TO_DECRYPTOR_U = 4,
  TO_DECRYPTOR_V = 8
};
enum NttFrom : Source { NTT_OF_DECODED, NTT_OF_NOISE };
enum SeedFrom : Source { SEED_IN_PAYLOAD, SEED_FROM_MOVER };
constexpr Ways MESSAGE = Move::FIRST_OWN;
constexpr Ways MATRIX_SEED = 2 * MESSAGE;
constexpr Ways NOISE_SEED = 4 * MESSAGE;

// The 32-byte values that the Mover holds. Only the kept ones outlive a job.
enum Slot : SlotNumber { RHO, COINS, SPARE, KEPT_H, KEPT_Z };

constexpr Ways IS_ADDEND = 0;  // The role of a public polynomial that is no factor.

constexpr int TRIVIUM_SEED_WORDS = 2;

constexpr Fetch fetch(Fetch::From from, int index = 0) {
  Fetch operand{};
  operand.from = from;
  operand.index = byte(index);
  return operand;
}

constexpr Fetch keeping(Fetch operand, int index) {
  operand.keeps = true;
  operand.keep_index = byte(index);
  return operand;
}

constexpr Sum alone(Sum::Addend addend) {
  Sum sum{};
  sum.addend = addend;
  sum.product = Sum::NONE;
  return sum;
}

constexpr Sum as_key(Sum sum) {
  sum.is_key = true;
  return sum;
}

struct Scripts : ByteScripts {
  Script<UniformCommand> matrix;
  Script<TriviumCommand> trivium;
  Script<NoiseCommand> noise;
  Script<DecodeCommand> decoder;
  Script<Source> ntt_input;
  Script<ForkCommand> ntt_output;
  Script<bool> inverse;
  Script<Fetch> operands;
  Script<ForkCommand> product;
  Script<Sum> adder;
  Script<bool> computed_t;  // For each polynomial of the key's queue: whether it is a new t̂.
};

template <class Shape>
class Assembler : public ByteSteps {
  using Ring = typename Shape::Ring;

 public:
  constexpr Assembler(Scripts& scripts, int job)
      : ByteSteps(scripts, job), scripts_(scripts), job_(job) {}

  // The hash functions of FIPS 203, 4.1, on the next words that are moved to the sponge.
  constexpr void hash_h(int words) { hash(SHA3_256, {words}, KEY_WORDS); }
  constexpr void hash_j(int words) { hash(SHAKE256, {words}, KEY_WORDS); }
  constexpr void hash_g(Message message) { hash(SHA3_512, message, 2 * KEY_WORDS); }

  // SamplePolyCBD(PRF(coins, nonce)).
  constexpr void sample_noise(int width, int nonce, PolyTo to, bool adds_message = false) {
    const int words = Shape::poly_words(width);
    if (Shape::TRIVIUM_NOISE) {
      recall(COINS, NOISE_SEED, TRIVIUM_SEED_WORDS);
      scripts_.trivium.add(job_, {byte(nonce), last_of(words)});
    } else {
      recall(COINS, Move::SPONGE);
      hash(SHAKE256, {KEY_WORDS, 1, byte(nonce)}, words, DIGEST_TO_NOISE);
    }
    scripts_.noise.add(job_, {byte(width), adds_message, to});
  }

  // SampleNTT(rho || j || i), which is Â[i, j]. Returns the fetch that takes it.
  constexpr Fetch sample_matrix(int i, int j, SeedFrom seed_from) {
    const std::uint8_t stream = byte(entries_ % Shape::MATRIX_STREAMS);
    if (Shape::SHARES_SPONGE) {
      recall(RHO, Move::SPONGE);
      const Message message{KEY_WORDS, 2, static_cast<std::uint64_t>(i << 8 | j)};
      const Squeeze blocks =
          squeeze_on_demand(SHAKE128, LEAST_XOF_BLOCKS<Ring, Shape::Sets::REJECTION_STEPS>,
                            WORD_BITS, DIGEST_TO_MATRIX);
      hash(SHAKE128, message, blocks);
    } else {
      scripts_.matrix.add(job_, {byte(j), byte(i), stream, entries_ == 0, seed_from});
    }
    ++entries_;
    return fetch(Fetch::MATRIX, stream);
  }

  // Only a masked core is told the role.
  constexpr void decode(int width, PolyTo to, Ways role, bool checks = false,
                        bool reports = false) {
    scripts_.decoder.add(job_,
                         {byte(width), checks, reports, byte(to | (Shape::MASKED ? role : 0))});
  }

  constexpr void ntt(NttFrom from, int to) {
    scripts_.ntt_input.add(job_, from);
    scripts_.inverse.add(job_, false);
    scripts_.ntt_output.add(job_, {byte(to), Shape::BEATS - 1});
  }

  constexpr void keep(Fetch operand, int index, bool reports = false) {
    operand.reports = reports;
    scripts_.operands.add(job_, keeping(operand, index));
  }

  constexpr void give_to_decryptor(Fetch operand) { scripts_.operands.add(job_, operand); }

  // One term of an inner product with the vector from the NTT, which the first product takes in.
  constexpr void multiply(Fetch operand, int column, bool first_product) {
    operand.multiplies = true;
    operand.column = byte(column);
    operand.fresh = first_product;
    operand.last = column == Shape::Sets::parameters(set_index_of(job_)).k - 1;
    scripts_.operands.add(job_, operand);
  }

  constexpr Sum product_plus(Sum::Addend addend) {
    scripts_.product.add(job_, {TO_ADDER, Shape::BEATS - 1});
    Sum sum = alone(addend);
    sum.product = Sum::AS_IS;
    return sum;
  }
  constexpr Sum inverse_ntt_plus(Sum::Addend addend) {
    scripts_.product.add(job_, {TO_TRANSFORM, Shape::BEATS - 1});
    scripts_.inverse.add(job_, true);
    Sum sum = alone(addend);
    sum.product = Sum::INVERTED;
    return sum;
  }

  // ByteEncode(Compress(sum)).
  constexpr void encode(Sum sum, int width, int to) {
    sum.width = byte(width);
    sum.encoded_to = byte(to);
    add(sum);
  }
  constexpr void queue_key(Sum sum) { add(as_key(sum)); }

 private:
  constexpr void add(const Sum& sum) {
    scripts_.adder.add(job_, sum);
    if (sum.is_key) {
      scripts_.computed_t.add(job_, sum.product != Sum::NONE);
    }
  }

  Scripts& scripts_;
  int job_;
  int entries_ = 0;
};

}  // namespace module
}  // namespace kemforge
