// The steps on polynomials that the algorithms are written in, beside those of byte_steps.hpp.
#pragma once

#include "codec/decoder.hpp"
#include "kem/byte_steps.hpp"
#include "kem/saber/rounder.hpp"
#include "sample/noise.hpp"

namespace kemforge {
namespace saber {

// The outputs of the switches, and the inputs of the merge, in the order of the wiring.
enum MoveTo : Ways { DECODER = Move::FIRST_OWN, STORED = 2 * DECODER };
enum DigestTo : Ways { DIGEST_TO_SAMPLER = 2 };
enum PolyTo : Ways { AS_FACTOR = 1, AS_SECRET = 2, AS_ADDEND = 4 };
enum PolyFrom : Source { DECODED, SAMPLED };
enum PackedTo : Ways { PACKED_TO_COLLECTOR = 1, PACKED_TO_MOVER = 2 };

struct Scripts : ByteScripts {
  Script<DecodeCommand> decoder;
  Script<NoiseCommand> sampler;
  Script<Source> merge;
  Script<bool> multiplier;
  Script<Rounding> rounder;
};

template <class Set>
class Assembler : public ByteSteps {
 public:
  constexpr Assembler(Scripts& scripts, int job)
      : ByteSteps(scripts, job), scripts_(scripts), job_(job) {}

  static constexpr bool MASKED = OneSet<Set>::layout().masked;

  static constexpr int poly_words(int width) { return Set::Ring::N * width / WORD_BITS; }

  // On the next words that are moved to the sponge.
  constexpr void hash_h(int words) { hash(SHA3_256, {words}, KEY_WORDS); }
  constexpr void hash_g() { hash(SHA3_512, {2 * KEY_WORDS}, 2 * KEY_WORDS); }
  constexpr void expand_seed(int words, Ways to = TO_MOVER) {
    hash(SHAKE128, {KEY_WORDS}, words, to);
  }

  // GenSecret, from the next seed that is moved to the sponge.
  constexpr void sample_secret(int to) {
    expand_seed(Set::K * poly_words(Set::Noise::WIDTH), DIGEST_TO_SAMPLER);
    for (int i = 0; i < Set::K; ++i) {
      scripts_.sampler.add(job_, {Set::Noise::WIDTH, false, byte(to)});
      scripts_.merge.add(job_, SAMPLED);
    }
  }

  // The next words that are moved to the decoder. A value modulo 2^width is scaled up to modulo q.
  constexpr void decode_secret(int width, PolyTo to, int polynomials = 1) {
    decode(width, to, IS_SECRET, polynomials);
  }
  constexpr void decode_public(int width, PolyTo to, int polynomials = 1) {
    decode(width, to, to == AS_FACTOR ? IS_FACTOR : 0, polynomials);
  }

  // The inner product of the next factors with the next secret, or else with the last one again.
  constexpr void multiply(bool new_secret) { scripts_.multiplier.add(job_, new_secret); }

  // Each packs the top `width` bits of a polynomial.
  constexpr void pack_addend(int width, int to) { pack(false, true, false, 0, width, to); }
  constexpr void pack_product(int offset, int width, int to) {
    pack(true, false, false, offset, width, to);
  }
  constexpr void pack_product_minus_addend(int offset, int width, int to) {
    pack(true, true, true, offset + 1, width, to);
  }

 private:
  // Only a masked core is told the role.
  constexpr void decode(int width, PolyTo to, Ways role, int polynomials) {
    for (int i = 0; i < polynomials; ++i) {
      scripts_.decoder.add(job_, {byte(width), false, false, byte(to | (MASKED ? role : 0))});
      scripts_.merge.add(job_, DECODED);
    }
  }

  constexpr void pack(bool product, bool addend, bool inverts, int offset, int width, int to) {
    scripts_.rounder.add(job_, {product, addend, inverts, static_cast<std::uint16_t>(offset),
                                byte(width), byte(to)});
  }

  Scripts& scripts_;
  int job_;
};

}  // namespace saber
}  // namespace kemforge
