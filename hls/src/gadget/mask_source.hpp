// Fresh bits for the gadgets, from unrolled Triviums that the entropy port seeds.
#pragma once

#include <cstdint>
#include <type_traits>

#include "base/counter.hpp"
#include "base/task.hpp"
#include "base/vec.hpp"
#include "hash/trivium.hpp"
#include "route/tie_off.hpp"

namespace kemforge {
namespace gadget {

using Seed = Vec<Word, 2>;

// A beat of BITS bits every CYCLES cycles, straight from flip-flops, and none before the first
// seed. A seed is taken at once, whether or not the masks are being read. It is added to the
// running state, so a bad seed undoes no good one, and the ciphers then warm up again. Sources with
// the same seeds are independent if their NONCEs differ. OFF gives zeros, as a control.
template <int BITS, int NONCE, bool OFF = false, int CYCLES = 1>
class MaskSource {
  static constexpr int WIDEST_CIPHER = 256;  // Four LUTs deep.
  static constexpr int MAX_CIPHERS = 64;
  static constexpr int CIPHERS = (BITS + (CYCLES * WIDEST_CIPHER) - 1) / (CYCLES * WIDEST_CIPHER);
  static constexpr int WIDTH = (BITS + (CYCLES * CIPHERS) - 1) / (CYCLES * CIPHERS);
  // The other protections draw on the same seed, with the nonces below this.
  static constexpr int FIRST_NONCE = 0x8000;
  static_assert(BITS >= 1 && CIPHERS <= MAX_CIPHERS, "a source gives 1 to 16,384 bits a cycle");
  static_assert(NONCE >= 0 && NONCE < FIRST_NONCE / MAX_CIPHERS, "NONCE must be from 0 to 511");

 public:
  using Masks = UInt<BITS>;

  void connect(Stream<Seed>& seeds, Stream<Masks>& masks) {
    KEMFORGE_DATAFLOW;
    run(generator, seeds, drawn);
    run(outlet, drawn, masks);
  }

 private:
  class MaskCiphers {
   public:
    void step(Stream<Seed>& seeds, Stream<Masks>& out) {
      KEMFORGE_PIPELINE;
      Ciphers ciphers = ciphers_;
      Pieces pieces;
      for (int index = 0; index < PIECES; ++index) {
        const int younger = index + CIPHERS;
        pieces[index] = younger < PIECES ? pieces_[younger] : ciphers[younger - PIECES].advance();
      }
      const bool warm = ciphers_[0].warm();
      const bool due = warm && cycle_.last();
      if (due ? out.write_nb(OFF ? Masks{0} : joined(pieces)) : seeded_) {
        ciphers_ = ciphers;
        pieces_ = pieces;
        if (warm) {
          cycle_.advance();
        }
      }
      Seed seed;
      if (seeds.read_nb(seed)) {
        stir(seed);
      }
    }

   private:
    static constexpr int PIECES = CIPHERS * CYCLES;
    using Ciphers = Vec<Trivium<WIDTH>, CIPHERS>;
    using Pieces = Vec<UInt<WIDTH>, PIECES>;  // The oldest first.

    static Masks joined(const Pieces& pieces) {
      UInt<PIECES * WIDTH> bits = 0;
      for (int index = 0; index < PIECES; ++index) {
        set_slice<WIDTH>(bits, index * WIDTH, pieces[index]);
      }
      return bits;
    }

    void stir(const Seed& seed) {
      for (int index = 0; index < CIPHERS; ++index) {
        const int nonce = FIRST_NONCE + (NONCE * MAX_CIPHERS) + index;
        ciphers_[index].stir(trivium_key(seed[0], seed[1], static_cast<std::uint16_t>(nonce)));
      }
      cycle_.reset();
      seeded_ = true;
    }

    Ciphers ciphers_{};
    Pieces pieces_;
    Counter<CYCLES> cycle_;
    bool seeded_ = false;
  };

  MaskCiphers generator;
  // Flip-flops, so that the ciphers' glitches reach no gadget.
  std::conditional_t<CYCLES == 1, Fifo<Masks, 1>, Mailbox<Masks>> drawn;
  Forward<Masks> outlet;
};

}  // namespace gadget
}  // namespace kemforge
