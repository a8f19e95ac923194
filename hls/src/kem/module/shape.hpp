// What a module-LWE core is built for: its parameter sets and its amount of hardware.
#pragma once

#include <algorithm>

#include "arith/modular.hpp"
#include "base/choices.hpp"
#include "kem/protocol.hpp"
#include "route/fields.hpp"

namespace kemforge {
namespace module {

// What may differ between the sets of one core: a row of FIPS 203's Table 2. A noise's width is
// the random bits that a sample takes, 2 eta for a binomial one.
struct Parameters {
  int k, secret_width, error_width, du, dv;
};

// SetList has what protocol.hpp asks of it, and
//   Ring, parameters(index), and the template Sampler<LANES, WIDTHS> of the noise
//   PRNG, REJECTION_STEPS, SYMBOL_BITS and REPEATS, which are the same for all its sets
//
// LANES           coefficients a beat
// MATRIX_SPONGES  Keccak units that only expand the matrix; with 0 the one main unit does it
// BUTTERFLIES     of one iterative transform; 0 gives two feed-forward ones instead
// UNROLL          multipliers, in a ring without a transform
template <class SetList, int LANE_COUNT, int MATRIX_SPONGE_COUNT, int BUTTERFLY_COUNT,
          int UNROLL_FACTOR = 1>
struct Shape {
  static_assert(LANE_COUNT == 2 || LANE_COUNT == 4 || LANE_COUNT == 8, "LANES must be 2, 4 or 8");
  static_assert(0 <= MATRIX_SPONGE_COUNT && MATRIX_SPONGE_COUNT <= 4,
                "MATRIX_SPONGES must be 0 to 4");

  using Sets = SetList;
  using Ring = typename Sets::Ring;
  using Beat = Coeffs<Ring, LANE_COUNT>;

  static constexpr int LANES = LANE_COUNT;
  static constexpr int BUTTERFLIES = BUTTERFLY_COUNT;
  static constexpr int UNROLL = UNROLL_FACTOR;
  static constexpr int BEATS = Ring::N / LANES;

  static constexpr bool HAS_KEM = Sets::layout(0).secret != 0;
  static constexpr bool HAS_DECRYPTOR = false;  // As a protected core has: see protect/sets.hpp.
  static constexpr bool MASKED = false;         // One of two domains: see masked/module.hpp.
  static constexpr bool TRIVIUM_MATRIX = Sets::PRNG != Prng::SHAKE;
  static constexpr bool TRIVIUM_NOISE = Sets::PRNG == Prng::TRIVIUM;
  static constexpr int MATRIX_SPONGES = TRIVIUM_MATRIX ? 0 : MATRIX_SPONGE_COUNT;
  static constexpr bool SHARES_SPONGE = !TRIVIUM_MATRIX && MATRIX_SPONGES == 0;
  static constexpr int MATRIX_STREAMS = MATRIX_SPONGES == 0 ? 1 : MATRIX_SPONGES;

  static constexpr int poly_words(int width) { return Ring::N * width / WORD_BITS; }

  // The sets come in rising order of rank.
  static constexpr int MAX_RANK = Sets::parameters(Sets::COUNT - 1).k;
  static constexpr int MAX_CIPHERTEXT_WORDS = Sets::layout(Sets::COUNT - 1).ciphertext;
  static constexpr int MESSAGE_WORDS = poly_words(Sets::SYMBOL_BITS) / Sets::REPEATS;

  static constexpr Widths widths_of(int Parameters::* first, int Parameters::* second) {
    Widths all = 0;
    for (int index = 0; index < Sets::COUNT; ++index) {
      all |= widths(Sets::parameters(index).*first, Sets::parameters(index).*second);
    }
    return all;
  }

  static constexpr Widths NOISE_WIDTHS =
      widths_of(&Parameters::secret_width, &Parameters::error_width);
  static constexpr Widths DECODED_WIDTHS =
      widths(Ring::BITS) | widths_of(&Parameters::du, &Parameters::dv);
  static constexpr Widths ENCODED_WIDTHS = DECODED_WIDTHS | widths(Sets::SYMBOL_BITS);
};

}  // namespace module
}  // namespace kemforge
