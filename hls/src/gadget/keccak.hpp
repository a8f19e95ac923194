// Keccak-p on two Boolean shares, with χ by domain-oriented masking (Groß, Mangard and Korak).
#pragma once

#include "base/task.hpp"
#include "gadget/shares.hpp"
#include "hash/permuter.hpp"

namespace kemforge {
namespace gadget {

// What a sponge does to a shared state. Between rounds the state has already been through θ, ρ and
// π, so that χ's factors come straight from flip-flops. Behind θ's glitches, the product of one
// share's bit and the other's would see both shares of a third.
template <class Lane>
class MaskedRounds : Gadget {
  using Plain = PlainRounds<Lane>;

 public:
  using State = Boolean<keccak::State<Lane>>;
  using Input = Boolean<typename Plain::Input>;
  using Output = Boolean<typename Plain::Output>;
  using Masks = UInt<keccak::STATE_WORDS * Lane::WIDTH>;

  // χ's products across the shares. They must rest in a register before begin() adds them in.
  void multiply(const State& state, const Masks& masks) {
    for (int index = 0; index < FIRST_ORDER; ++index) {
      const auto& own = share(state, index);
      const auto& other = share(state, 1 - index);
      for (int x = 0; x < keccak::SIDE; ++x) {
        for (int y = 0; y < keccak::SIDE; ++y) {
          const int lane = keccak::at(x, y);
          share(products_, index)[lane] =
              (own[keccak::at(x + 1, y)] & other[keccak::at(x + 2, y)]) ^
              slice<Lane::WIDTH>(masks, lane * Lane::WIDTH);
        }
      }
    }
  }

  State begin(State state) const {
    for (int index = 0; index < FIRST_ORDER; ++index) {
      share(state, index) = keccak::chi(share(state, index));
      for (int lane = 0; lane < keccak::STATE_WORDS; ++lane) {
        share(state, index)[lane] ^= share(products_, index)[lane];
      }
    }
    return state;
  }

  static State iota(State state, keccak::Round round) {
    share(state, 0) = keccak::iota(share(state, 0), round);
    return state;
  }

  static void end(State& state) {
    for (int index = 0; index < FIRST_ORDER; ++index) {
      share(state, index) = keccak::rho_pi(keccak::theta(share(state, index)));
    }
  }

  static void absorb(State& state, const Input& block) {
    for (int index = 0; index < FIRST_ORDER; ++index) {
      Plain::absorb(share(state, index), share(block, index));
    }
  }

  static Output squeeze(const State& state, std::uint8_t last_beat, Ways ways) {
    Output block;
    for (int index = 0; index < FIRST_ORDER; ++index) {
      share(block, index) = Plain::squeeze(share(state, index), last_beat, ways);
    }
    return block;
  }

  static bool last(const Input& block) { return Plain::last(share(block, 0)); }
  static Squeeze wanted(const Input& block) { return Plain::wanted(share(block, 0)); }

 private:
  State products_;
};

// The plain Permuter at two cycles a round, with a fresh bit for each bit of the state. The idle
// round before a message turns the zero state into fresh shares of zero, so a block need not be
// well masked when it comes.
template <int MAX_BLOCKS, class Lane = Word>
class MaskedPermuter : Gadget {
  using Rounds = MaskedRounds<Lane>;

 public:
  using Masks = typename Rounds::Masks;
  using Input = typename Rounds::Input;
  using Output = typename Rounds::Output;

  template <class In, class Out>  // SharedFifos, or Streams of shares.
  void step(In& in, Stream<bool>& more, Out& out, Stream<Masks>& masks) {
    KEMFORGE_PIPELINE;
    if (multiplied_) {
      sponge_.advance(rounds_, in, more, out);
    } else {
      rounds_.multiply(sponge_.state(), masks.read());
    }
    multiplied_ = !multiplied_;
  }

 private:
  SpongeConstruction<Rounds, MAX_BLOCKS> sponge_;
  Rounds rounds_;
  bool multiplied_ = false;
};

}  // namespace gadget
}  // namespace kemforge
