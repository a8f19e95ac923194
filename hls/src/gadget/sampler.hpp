// The binomial sampler and the message's encoding, from Boolean shares to arithmetic ones.
#pragma once

#include "base/rom.hpp"
#include "gadget/adder.hpp"
#include "gadget/convert.hpp"
#include "route/field_reader.hpp"
#include "route/script.hpp"
#include "sample/noise.hpp"

namespace kemforge {
namespace gadget {

// The number of ones among W secret bits, by a tree of full adders.
template <int W>
struct PopulationCount {
  static constexpr int BITS = bits_for(W);
  static constexpr int CARRIES = W / 2;
  static constexpr int RANDOM_BITS =
      (CARRIES * Adder<1>::RANDOM_BITS) + PopulationCount<CARRIES>::RANDOM_BITS;

  template <class Masks>
  static SecretBits<BITS> of(const SecretBits<W>& bits, Masks& masks) {
    // A queue: each adder takes three bits, and its sum waits behind all others.
    auto ones = slice<(3 * CARRIES) + 1>(bits, 0);
    SecretBits<CARRIES> twos{};
    for (int i = 0; i < CARRIES; ++i) {
      const auto sum = Adder<1>::of(slice<1>(ones, 3 * i), slice<1>(ones, (3 * i) + 1),
                                    slice<1>(ones, (3 * i) + 2), masks);
      set_slice<1>(ones, (2 * CARRIES) + 1 + i, slice<1>(sum, 0));
      set_slice<1>(twos, i, slice<1>(sum, 1));
    }
    auto count = slice<BITS>(PopulationCount<CARRIES>::of(twos, masks), 0) << 1;
    set_slice<1>(count, 0, slice<1>(ones, 3 * CARRIES));
    return count;
  }
};

template <>
struct PopulationCount<1> {
  static constexpr int BITS = 1;
  static constexpr int RANDOM_BITS = 0;

  template <class Masks>
  static SecretBits<1> of(const SecretBits<1>& bit, Masks& /*masks*/) {
    return bit;
  }
};

// The weight of LAMBDA bits less that of LAMBDA others, plus Decompress_1 of a message bit m.
//
// With h = Decompress_1(1), h (m0 ^ m1) is h m0 + h m1 - 2h m0 m1, and 2h is 1 for an odd Q and 0
// for an even one. So the message adds at most one bit to the count, and needs no conversion of its
// own. The count is converted modulo a small power of two, and only its carry modulo Q.
template <class Ring, int LAMBDA>
class BinomialSample : Gadget {
  static_assert(2 * LAMBDA < Ring::Q, "the noise must be under Q / 2");
  static constexpr int ODD = Ring::Q % 2;
  static constexpr int COUNTED = (2 * LAMBDA) + ODD;
  using Count = PopulationCount<COUNTED>;
  static constexpr int W = Count::BITS;

 public:
  static constexpr int RANDOM_BITS = (ODD * HpcAnd<1>::RANDOM_BITS) + Count::RANDOM_BITS +
                                     BinaryB2A<W + 1>::RANDOM_BITS + BitB2A<Ring>::RANDOM_BITS;

  // `ones` holds the bits that count up, and the complements of those that count down.
  template <class Masks>
  static Arithmetic<Coeff<Ring>> of(const SecretBits<2 * LAMBDA>& ones,
                                    const SecretBits<1>& message, Masks& masks) {
    auto counted = slice<COUNTED>(ones, 0);
    if (ODD != 0) {
      set_slice<1>(counted, COUNTED - 1, ~both_shares_set(message, masks));
    }
    const auto count = settled(Count::of(counted, masks));
    // Bit W of the count is 0, so bit W of these shares is the carry out of the bits below.
    const auto binary = settled(BinaryB2A<W + 1>::of(slice<W + 1>(count, 0), masks));
    SecretBits<1> carry;
    Vec<UInt<W + 1>, FIRST_ORDER> rows;
    for (int index = 0; index < FIRST_ORDER; ++index) {
      share(carry, index) = slice<1>(share(binary, index), W);
      rows[index] = share(binary, index) << 1 | share(message, index);
    }
    Arithmetic<Coeff<Ring>> rest;
    share(rest, 0) = Rom<Residues<LAMBDA + ODD>>::read(rows[0]);
    share(rest, 1) = Rom<Residues<0>>::read(rows[1]);
    constexpr std::int64_t EXCESS = Field<Ring>::residue(-power_of_two(W));
    return add_shares<Ring>(rest, BitB2A<Ring>::of(carry, EXCESS, masks));
  }

 private:
  // By a share of the count and, in the low bit, the same share of the message.
  template <int OFFSET>
  struct Residues {
    static constexpr int SIZE = 2 << W;
    static constexpr int at(int row) {
      return static_cast<int>(
          Field<Ring>::residue((row / 2) - OFFSET + decompressed<Ring>(row % 2, 1)));
    }
  };

  // m0 m1, as the product of the secrets (m0, 0) and (0, m1).
  template <class Masks>
  static SecretBits<1> both_shares_set(const SecretBits<1>& message, Masks& masks) {
    SecretBits<1> first = message;
    share(first, 1) = 0;
    SecretBits<1> second = message;
    share(second, 0) = 0;
    return HpcAnd<1>::of(first, second, masks);
  }
};

// The plain BinomialSampler on shares: a beat a cycle, or a word a cycle if that is slower. Each
// share has a reader to itself. WIDTHS holds 2 lambda for each lambda in use.
template <class Ring, int LANES, Widths WIDTHS>
class Sampler {
  static constexpr int WIDEST = widest(WIDTHS);
  using Sample = BinomialSample<Ring, WIDEST / 2>;
  using Beat = Routed<Coeffs<Ring, LANES>>;

 public:
  static constexpr int RANDOM_BITS = LANES * Sample::RANDOM_BITS;

  void connect(Stream<NoiseCommand>& commands, SharedFifo<Boolean<Word>>& coins,
               SharedFifo<Boolean<UInt<LANES>>>& message, SharedFifo<Arithmetic<Beat>>& out,
               Stream<UInt<RANDOM_BITS>>& masks) {
    KEMFORGE_DATAFLOW;
    run(copier, commands, copies[0], copies[1]);
    run(readers[0], copies[0], coins[Domain<0>{}], message[Domain<0>{}], fields[Domain<0>{}]);
    run(readers[1], copies[1], coins[Domain<1>{}], message[Domain<1>{}], fields[Domain<1>{}]);
    run(sampler, fields, out, masks);
  }

  // A share of what a beat is made from.
  struct Coins {
    Fields<LANES, WIDTHS> fields;
    UInt<LANES> symbols;
    Width width;
    Ways ways;
  };

  struct MaskedSampler : Gadget {
    template <class In, class Out>  // SharedFifos, or Streams of shares.
    void step(In& in, Out& out, Stream<UInt<RANDOM_BITS>>& masks) {
      KEMFORGE_PIPELINE;
      const Boolean<Coins> coins = in.read();
      const auto symbols = share_wise([](const Coins& part) { return part.symbols; }, coins);
      const auto lanes = share_wise([](const Coins& part) { return part.fields; }, coins);
      Dealer<RANDOM_BITS> dealer(masks.read());
      Arithmetic<Beat> beat;
      for (int lane = 0; lane < LANES; ++lane) {
        const auto ones = lane_of(lanes, lane) ^ flips(share(coins, 0).width);
        const auto sample = Sample::of(ones, slice<1>(symbols, lane), dealer);
        for (int index = 0; index < FIRST_ORDER; ++index) {
          share(beat, index).value[lane] = share(sample, index);
          share(beat, index).ways = share(coins, index).ways;
        }
      }
      KEMFORGE_ASSERT(dealer.is_empty(), "RANDOM_BITS counts bits that the sampler does not use");
      out.write(beat);
    }
  };

 private:
  // The half of a field that counts down, and half of the zeros below a narrow one.
  static UInt<WIDEST> flips(Width width) {
    UInt<WIDEST> bits = 0;
    for (int lambda = 1; lambda <= WIDEST / 2; ++lambda) {
      if (contains(WIDTHS, 2 * lambda) && one_of<WIDTHS>(width) == 2 * lambda) {
        bits = -power_of_two(WIDEST - lambda) | (power_of_two((WIDEST / 2) - lambda) - 1);
      }
    }
    return bits;
  }

  struct CoinReader {
    CommandedReader<NoiseCommand, LANES, WIDTHS, Ring::N / LANES> reader;

    void step(Stream<NoiseCommand>& commands, Stream<Word>& words, Stream<UInt<LANES>>& message,
              Stream<Coins>& out) {
      KEMFORGE_PIPELINE;
      reader.advance(commands, words, [&](auto beat, NoiseCommand command, bool /*last*/) {
        const UInt<LANES> symbols = command.adds_message ? message.read() : UInt<LANES>{0};
        out.write({beat, symbols, command.width, command.ways});
      });
    }
  };

  Broadcast copier;
  Vec<CoinReader, FIRST_ORDER> readers;
  MaskedSampler sampler;

  Vec<Mailbox<NoiseCommand>, FIRST_ORDER> copies;
  SharedFifo<Boolean<Coins>> fields;
};

}  // namespace gadget
}  // namespace kemforge
