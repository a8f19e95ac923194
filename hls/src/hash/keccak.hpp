// The steps of a Keccak-p round (FIPS 202, 3.2). Lane (x, y) is word x + 5y. SHA-3's lanes are
// Words; narrower ones keep a masked round small enough to check exhaustively.
#pragma once

#include <cstdint>

#include "base/rom.hpp"
#include "base/vec.hpp"
#include "route/word.hpp"

namespace kemforge {
namespace keccak {

constexpr int ROUNDS = 24;
constexpr int SIDE = 5;
constexpr int STATE_WORDS = SIDE * SIDE;

using Round = UInt<bits_for(ROUNDS - 1)>;
template <class Lane>
using State = Vec<Lane, STATE_WORDS>;

constexpr int at(int x, int y) { return x % SIDE + SIDE * (y % SIDE); }

// Algorithm 2.
constexpr int rho_offset(int lane) {
  int x = 1;
  int y = 0;
  for (int t = 0; t < STATE_WORDS - 1; ++t) {
    if (at(x, y) == lane) {
      return (t + 1) * (t + 2) / 2 % WORD_BITS;
    }
    const int next_y = (2 * x + 3 * y) % SIDE;
    x = y;
    y = next_y;
  }
  return 0;
}

struct RhoOffsets {
  static constexpr int SIZE = STATE_WORDS;
  static constexpr int at(int lane) { return rho_offset(lane); }
};

// Algorithms 5 and 6.
struct RoundConstants {
  static constexpr int SIZE = ROUNDS;
  static constexpr std::uint64_t at(int round) {
    constexpr int BITS_A_ROUND = 7;
    constexpr unsigned FEEDBACK = 0x171;  // x^8 + x^6 + x^5 + x^4 + 1
    std::uint64_t constant = 0;
    unsigned lfsr = 1;
    for (int t = 0; t < BITS_A_ROUND * (round + 1); ++t) {
      if (t / BITS_A_ROUND == round) {
        constant |= std::uint64_t{lfsr & 1} << ((1 << t % BITS_A_ROUND) - 1);
      }
      lfsr = (lfsr << 1) ^ ((lfsr >> 7) * FEEDBACK);
    }
    return constant;
  }
};

template <class Lane>
Lane rotate_left(Lane lane, int count) {
  count %= Lane::WIDTH;
  return count == 0 ? lane : Lane{lane << count | lane >> (Lane::WIDTH - count)};
}

template <class Lane>
State<Lane> theta(State<Lane> state) {
  Vec<Lane, SIDE> parity{};
  for (int lane = 0; lane < STATE_WORDS; ++lane) {
    parity[lane % SIDE] ^= state[lane];
  }
  for (int x = 0; x < SIDE; ++x) {
    const Lane effect = parity[(x + SIDE - 1) % SIDE] ^ rotate_left(parity[(x + 1) % SIDE], 1);
    for (int y = 0; y < SIDE; ++y) {
      state[at(x, y)] ^= effect;
    }
  }
  return state;
}

template <class Lane>
State<Lane> rho_pi(const State<Lane>& state) {
  State<Lane> moved;
  for (int x = 0; x < SIDE; ++x) {
    for (int y = 0; y < SIDE; ++y) {
      moved[at(y, 2 * x + 3 * y)] = rotate_left(state[at(x, y)], Rom<RhoOffsets>::read(at(x, y)));
    }
  }
  return moved;
}

template <class Lane>
State<Lane> chi(const State<Lane>& state) {
  State<Lane> mixed;
  for (int x = 0; x < SIDE; ++x) {
    for (int y = 0; y < SIDE; ++y) {
      mixed[at(x, y)] = state[at(x, y)] ^ (~state[at(x + 1, y)] & state[at(x + 2, y)]);
    }
  }
  return mixed;
}

template <class Lane>
State<Lane> iota(State<Lane> state, Round round) {
  state[0] ^= Rom<RoundConstants>::read(round);
  return state;
}

}  // namespace keccak
}  // namespace kemforge
