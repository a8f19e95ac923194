// The bitwise AND of two secrets, in a cycle. A share of the result is logic on registers of its
// own domain, so a gadget that is not an HpcAnd may need it settled() first.
#pragma once

#include "base/barrier.hpp"
#include "gadget/refresh.hpp"

namespace kemforge {
namespace gadget {

// Domain-oriented masking (Gross, Mangard and Korak). A gate sees a share of a and another share of
// b, so the two must be shared independently, and so must all that their glitches show.
template <int W, int N = FIRST_ORDER>
struct DomAnd : Gadget {
  static constexpr int RANDOM_BITS = pairs(N) * W;

  template <class Masks>
  static SecretBits<W, N> of(const SecretBits<W, N>& a, const SecretBits<W, N>& b, Masks& masks) {
    using Bits = UInt<W>;
    SecretBits<W, N> product;
    for (int i = 0; i < N; ++i) {
      share(product, i) = barrier<Bits>(share(a, i) & share(b, i));
    }
    for (int i = 0; i < N; ++i) {
      for (int j = i + 1; j < N; ++j) {
        const Bits mask = masks.template bits<W>();
        share(product, i) ^= barrier<Bits>((share(a, i) & share(b, j)) ^ mask);
        share(product, j) ^= barrier<Bits>((share(a, j) & share(b, i)) ^ mask);
      }
    }
    return product;
  }
};

// HPC3 (Knichel and Moradi). A gate sees shares of one index only, so a and b may be related in any
// way, and any circuit without a loop of these and of share-wise maps is secure.
template <int W, int N = FIRST_ORDER>
struct HpcAnd : Gadget {
  static constexpr int RANDOM_BITS = 2 * pairs(N) * W;

  template <class Masks>
  static SecretBits<W, N> of(const SecretBits<W, N>& a, const SecretBits<W, N>& b, Masks& masks) {
    using Bits = UInt<W>;
    SecretBits<W, N> own;
    SecretBits<W, N> crossed{};
    for (int i = 0; i < N; ++i) {
      share(own, i) = share(a, i) & share(b, i);
    }
    for (int i = 0; i < N; ++i) {
      for (int j = i + 1; j < N; ++j) {
        const Bits blind = masks.template bits<W>();
        const Bits mask = masks.template bits<W>();
        const auto cross = [&](int to, int from) {
          share(crossed, to) ^= share(a, to) & barrier<Bits>(share(b, from) ^ blind);
          const Bits correction = (~share(a, to) & blind) ^ mask;
          // With two shares, one register can hold both of a domain's own terms.
          if (N == FIRST_ORDER) {
            share(own, to) ^= correction;
          } else {
            share(crossed, to) ^= barrier(correction);
          }
        };
        cross(i, j);
        cross(j, i);
      }
    }
    return settled(own) ^ crossed;
  }
};

}  // namespace gadget
}  // namespace kemforge
