// Compress_d of one coefficient, from arithmetic shares to Boolean shares, exactly.
#pragma once

#include <algorithm>
#include <cstdint>

#include "base/dsp.hpp"
#include "codec/compress.hpp"
#include "gadget/convert.hpp"

namespace kemforge {
namespace gadget {

// The shortest for which the product's integer part is the quotient's, for every x below q.
constexpr Reciprocal flooring_reciprocal(std::int64_t q, int d) {
  for (int shift = 0;; ++shift) {
    const std::int64_t multiplier = (power_of_two(d + shift) + q - 1) / q;
    if ((q - 1) * ((multiplier * q) - power_of_two(d + shift)) < power_of_two(shift)) {
      return {multiplier, shift};
    }
  }
}

// floor(x * 2^D / Q). For a few bits, or for factors that outgrow a DSP block, by long division.
template <class Ring, int D, bool IN_DSP = (D > 3 && Ring::BITS <= 17)>
struct Quotient {
  static UInt<D> of(Coeff<Ring> x) { return (x << D) / Ring::Q; }
};

template <class Ring, int D>
struct Quotient<Ring, D, true> {
  static UInt<D> of(Coeff<Ring> x) {
    constexpr Reciprocal RECIPROCAL = flooring_reciprocal(Ring::Q, D);
    const UInt<D + RECIPROCAL.shift> product = dsp_multiply(x, RECIPROCAL.multiplier);
    return registered(registered(product)) >> RECIPROCAL.shift;
  }
};

// The result is in the high bits of a field, and the bits below its width are not cleared. Width
// Ring::BITS gives the coefficient itself; so does width CENTRED, but in [-Q / 2, Q / 2].
//
// Each domain divides its share times 2^D by Q. The secret's quotient is the sum of the two, and 1
// more if the two remainders reach Q; with D above d, rounding adds a whole number to it.
template <class Ring, Widths WIDTHS, int CENTRED = 0, bool BINARY = is_power_of_two(Ring::Q)>
class Compress : Gadget {
  static constexpr int W = Ring::BITS;
  static constexpr Widths ROUNDED = narrower(WIDTHS, W) & ~widths(CENTRED);
  static constexpr int D = widest(ROUNDED) + 1;

 public:
  static constexpr int RANDOM_BITS = WrappedSum<Ring>::RANDOM_BITS;

  template <class Masks>
  static Boolean<Coeff<Ring>> of(const Arithmetic<Coeff<Ring>>& x, Width width, Masks& masks) {
    const bool centres = CENTRED != 0 && width == CENTRED;
    const bool rounds = Compression<Ring, ROUNDED>::applies(width) && !centres;
    Arithmetic<Coeff<Ring>> whole = x;
    Arithmetic<Coeff<Ring>> rest = x;
    if (centres) {
      share(rest, 0) = add_mod<Ring>(share(x, 0), Ring::Q / 2);
      share(whole, 0) = share(rest, 0) - (Ring::Q / 2);
    }
    if (rounds) {
      for (int index = 0; index < FIRST_ORDER; ++index) {
        const UInt<D> quotient = Quotient<Ring, D>::of(share(x, index));
        share(whole, index) = quotient << (W - D);
        share(rest, index) = (share(x, index) << D) - (quotient * Ring::Q);
      }
      share(whole, 0) += rounding(width);
    }
    return WrappedSum<Ring>::of(whole, rest, !rounds, masks);
  }

 private:
  // Half a unit of the result, and ones below the quotient, through which the carry reaches it.
  static Coeff<Ring> rounding(Width width) {
    Coeff<Ring> addend = power_of_two(W - D) - 1;
    for (int d = 1; d < D; ++d) {
      if (contains(ROUNDED, d) && width == d) {
        addend |= power_of_two(W - d - 1);
      }
    }
    return addend;
  }
};

// Modulo a power of two, the high bits are the truncated value at every width.
template <class Ring, Widths WIDTHS, int CENTRED>
struct Compress<Ring, WIDTHS, CENTRED, true> {
  static constexpr int RANDOM_BITS = A2B<Ring>::RANDOM_BITS;

  template <class Masks>
  static Boolean<Coeff<Ring>> of(const Arithmetic<Coeff<Ring>>& x, Width /*width*/, Masks& masks) {
    return A2B<Ring>::of(x, masks);
  }
};

}  // namespace gadget
}  // namespace kemforge
