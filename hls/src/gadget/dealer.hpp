#pragma once

#include <cstdint>

#include "arith/modular.hpp"
#include "arith/number_theory.hpp"
#include "base/barrier.hpp"
#include "base/dsp.hpp"

namespace kemforge {
namespace gadget {

// The integers modulo 2^W, where a gadget asks for a ring.
template <int W>
struct PowerOfTwo {
  static constexpr std::int64_t Q = power_of_two(W);
  static constexpr int BITS = W;
};

// n uniform bits give a residue within a statistical distance of Q / 2^(n + 2) of uniform. This
// many make that at most 2^-12.
template <class Ring>
constexpr int residue_bits() {
  return is_power_of_two(Ring::Q) ? Ring::BITS : Ring::BITS + 10;
}

// Hands out the random bits of one step, each of them once. Where a bit goes is settled at compile
// time, so deal outside of any branch that hardware decides.
template <int BITS>
class Dealer {
 public:
  explicit Dealer(const UInt<BITS>& bits) : bits_(bits) {}
  Dealer(const Dealer&) = delete;
  Dealer& operator=(const Dealer&) = delete;

  template <int W>
  UInt<W> bits() {
    KEMFORGE_ASSERT(dealt_ + W <= BITS, "the gadgets of a step need more random bits than it has");
    dealt_ += W;
    return slice<W>(bits_, dealt_ - W);
  }

  // In [0, Q): the bits are read as a fraction of Q.
  template <class Ring>
  Coeff<Ring> residue() {
    constexpr int W = residue_bits<Ring>();
    const UInt<W> fraction = bits<W>();
    if (is_power_of_two(Ring::Q)) {
      return fraction;
    }
    // A product that would outgrow a native integer loses its low bits as it is made.
    constexpr int LOW = W + Ring::BITS > 62 ? W / 2 : 0;
    const std::int64_t carried = LOW == 0 ? 0 : (fraction % power_of_two(LOW)) * Ring::Q >> LOW;
    constexpr bool SPARSE = signed_digits(Ring::Q) <= 3;
    const std::int64_t high = fraction >> LOW;
    using Product = UInt<W - LOW + Ring::BITS>;
    const Product product = SPARSE ? Product{(high * Ring::Q) + carried}
                                   : registered<Product>(dsp_multiply(high, Ring::Q, carried));
    return registered(product) >> (W - LOW);
  }

  bool is_empty() const { return dealt_ == BITS; }

 private:
  UInt<BITS> bits_;
  int dealt_ = 0;
};

}  // namespace gadget
}  // namespace kemforge
