// The sums behind Pearson's correlation for every guess of one coefficient: see correlation.py.
#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <span>

namespace {

constexpr int BLOCK = 64;

// What one trace gives. A guess g predicts the bits in which `neighbour` differs from
// offset + g * operand, which is reduced if there is a modulus.
struct Observation {
  std::int64_t operand;
  std::int64_t offset;
  std::int64_t neighbour;
  std::int64_t sample;
};

// No modulus is the same as 2^32: then x - modulus is x.
std::uint32_t add(std::uint32_t a, std::uint32_t b, std::uint32_t modulus) {
  return std::min(a + b, a + b - modulus);
}

}  // namespace

// Adds to three rows of `guesses` sums, a multiple of BLOCK: of the predictions, of their squares,
// and of their products with the samples. At most 1,024 observations keep these within 32 bits.
extern "C" void add_guesses(const Observation* observations, int count, std::uint32_t modulus,
                            int guesses, std::int32_t* __restrict sums) {
  std::int32_t* const squares = sums + guesses;
  std::int32_t* const products = squares + guesses;
  for (const Observation& seen : std::span(observations, count)) {
    const auto neighbour = static_cast<std::uint32_t>(seen.neighbour);
    const auto sample = static_cast<std::int32_t>(seen.sample);
    std::array<std::uint32_t, BLOCK> values{};
    std::uint32_t stride = 0;
    for (std::uint32_t& value : values) {
      value = add(seen.offset, stride, modulus);
      stride = add(stride, seen.operand, modulus);
    }
    for (int first = 0; first < guesses; first += BLOCK) {
      for (int i = 0; i < BLOCK; ++i) {
        const int predicted = std::popcount(values[i] ^ neighbour);
        sums[first + i] += predicted;
        squares[first + i] += predicted * predicted;
        products[first + i] += predicted * sample;
        values[i] = add(values[i], stride, modulus);
      }
    }
  }
}
