// The same secret in new shares: a mask for each pair of shares, and a cycle.
#pragma once

#include "arith/modular.hpp"
#include "base/barrier.hpp"
#include "gadget/dealer.hpp"
#include "gadget/linear.hpp"

namespace kemforge {
namespace gadget {

constexpr int pairs(int shares) { return shares * (shares - 1) / 2; }

// Each share through a barrier of its own, which ends its glitches.
template <Sharing SHARING, class T, int N>
Shares<SHARING, T, N> settled(const Shares<SHARING, T, N>& secret) {
  return share_wise([](const T& x) { return barrier(x); }, secret);
}

template <int W, int N = FIRST_ORDER>
struct BooleanRefresh : Gadget {
  static constexpr int RANDOM_BITS = pairs(N) * W;

  template <class Masks>
  static SecretBits<W, N> of(SecretBits<W, N> x, Masks& masks) {
    for (int i = 0; i < N; ++i) {
      for (int j = i + 1; j < N; ++j) {
        const UInt<W> mask = masks.template bits<W>();
        share(x, i) ^= mask;
        share(x, j) ^= mask;
      }
    }
    return settled(x);
  }
};

template <class Ring, int N = FIRST_ORDER>
struct ArithmeticRefresh : Gadget {
  static constexpr int RANDOM_BITS = pairs(N) * residue_bits<Ring>();

  template <class Masks>
  static Arithmetic<Coeff<Ring>, N> of(Arithmetic<Coeff<Ring>, N> x, Masks& masks) {
    for (int i = 0; i < N; ++i) {
      for (int j = i + 1; j < N; ++j) {
        const Coeff<Ring> mask = masks.template residue<Ring>();
        share(x, i) = add_mod<Ring>(share(x, i), mask);
        share(x, j) = sub_mod<Ring>(share(x, j), mask);
      }
    }
    return settled(x);
  }
};

}  // namespace gadget
}  // namespace kemforge
