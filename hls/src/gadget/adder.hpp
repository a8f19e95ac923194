#pragma once

#include "gadget/and.hpp"

namespace kemforge {
namespace gadget {

// a + b + carry on Boolean shares, with the carry out on top. It ripples, a bit a cycle.
template <int W, int N = FIRST_ORDER>
struct Adder {
  static constexpr int RANDOM_BITS = W * HpcAnd<1, N>::RANDOM_BITS;

  template <class Masks>
  static SecretBits<W + 1, N> of(const SecretBits<W, N>& a, const SecretBits<W, N>& b,
                                 SecretBits<1, N> carry, Masks& masks) {
    SecretBits<W + 1, N> sum{};
    for (int i = 0; i < W; ++i) {
      const auto x = slice<1>(a, i);
      const auto differ = x ^ slice<1>(b, i);
      set_slice<1>(sum, i, differ ^ carry);
      carry = x ^ HpcAnd<1, N>::of(differ, x ^ carry, masks);
    }
    set_slice<1>(sum, W, carry);
    return sum;
  }
};

}  // namespace gadget
}  // namespace kemforge
