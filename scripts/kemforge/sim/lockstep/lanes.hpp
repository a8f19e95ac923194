// One bit of a design, in all of its copies.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

namespace lockstep {

constexpr int LANES = 512;
using Lanes = std::uint64_t __attribute__((vector_size(LANES / 8)));

inline bool any(Lanes bit) { return __builtin_reduce_or(bit) != 0; }
inline bool all(Lanes bit) { return !any(~bit); }
inline Lanes everywhere(bool bit) { return Lanes{} - static_cast<std::uint64_t>(bit); }
inline Lanes choose(Lanes select, Lanes low, Lanes high) { return low ^ (select & (low ^ high)); }

// A full adder. Returns the carry.
inline Lanes add_to(Lanes& sum, Lanes a, Lanes b) {
  const Lanes carry = (a & b) | (sum & (a | b));
  sum ^= a ^ b;
  return carry;
}

// From and to a number for each lane, at least a byte wide. A piece is as many as fill a vector.
template <typename Number>
struct Piece {
  static constexpr int SIZE = sizeof(Lanes) / sizeof(Number);
  static constexpr int COUNT = LANES / SIZE;
  using Bits = bool __attribute__((ext_vector_type(SIZE)));
  using Numbers = Number __attribute__((ext_vector_type(SIZE)));

  static Numbers load(const Number* numbers, std::ptrdiff_t piece) {
    Numbers some;
    std::memcpy(&some, numbers + piece * SIZE, sizeof some);
    return some;
  }

  static void store(Number* numbers, std::ptrdiff_t piece, Numbers some) {
    std::memcpy(numbers + piece * SIZE, &some, sizeof some);
  }

  static Numbers spread(const Lanes& bit, int piece) {
    Bits bits;
    std::memcpy(&bits, reinterpret_cast<const char*>(&bit) + piece * SIZE / 8, SIZE / 8);
    return __builtin_convertvector(bits, Numbers) & 1;
  }

  static Lanes gather(const Number* numbers, int position) {
    Lanes bit;
    for (int piece = 0; piece < COUNT; ++piece) {
      const Bits bits = __builtin_convertvector(load(numbers, piece) >> position & 1, Bits);
      std::memcpy(reinterpret_cast<char*>(&bit) + piece * SIZE / 8, &bits, SIZE / 8);
    }
    return bit;
  }
};

}  // namespace lockstep
