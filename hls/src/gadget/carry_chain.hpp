// Between two Boolean shares and two arithmetic shares modulo 2^W, a bit a cycle.
//
// Both directions solve x = a + p, where a is share 0 and p share 1. The carry into bit i exists
// only under a fresh mask m[i]. One masked bit travels up the chain, and for each of its two values
// the next one is worked out beforehand, by one domain after the other, under m[i + 1].
#pragma once

#include "base/barrier.hpp"
#include "gadget/dealer.hpp"
#include "gadget/linear.hpp"

namespace kemforge {
namespace gadget {
namespace chain {

// Bit 0 is `first`, and bit i + 1 is bit i of `if_set` or of `if_clear`, as bit i says. The two
// would give a secret away together, so the one that is not chosen stops at a register.
template <int W>
UInt<W + 1> follow(bool first, UInt<W> if_clear, UInt<W> if_set) {
  UInt<W + 1> bits = first;
  for (int i = 0; i < W; ++i) {
    const bool set = bit(bits, i);
    const Vec<bool, 2> chosen =
        barrier(Vec<bool, 2>{{!set && bit(if_clear, i), set && bit(if_set, i)}});
    set_slice<1>(bits, i + 1, chosen[0] != chosen[1]);
  }
  return bits;
}

}  // namespace chain

template <int W>
class BinaryA2B : Gadget {
  static_assert(W >= 2, "shares of one bit are Boolean already");
  using Bits = UInt<W>;
  using Low = UInt<W - 1>;

 public:
  static constexpr int RANDOM_BITS = W;
  static constexpr int RANDOM_BITS_WITH_CARRY = W - 1;

  template <class Masks>
  static SecretBits<W> of(const Arithmetic<Bits>& x, Masks& masks) {
    SecretBits<1> zero;
    share(zero, 0) = share(zero, 1) = masks.template bits<1>();
    return with_carry(x, zero, masks);
  }

  // x + carry. Share 0 of the carry must be a fresh mask and no more, as a CarryOut's is.
  template <class Masks>
  static SecretBits<W> with_carry(const Arithmetic<Bits>& x, const SecretBits<1>& carry,
                                  Masks& masks) {
    const Bits a = share(x, 0);
    const Bits p = share(x, 1);
    const Bits m = masks.template bits<W - 1>() << 1 | share(carry, 0);
    // The chain holds p ^ carry ^ m. Where p and the carry differ, a decides the next carry.
    const auto next = [&](Low differ) {
      const Low from_a = barrier<Low>((a & differ) ^ (m >> 1));
      return barrier<Low>(from_a ^ (p & ~differ) ^ (p >> 1));
    };
    const Low if_clear = next(m);
    const Low if_set = next(~m);
    const bool first = barrier(bit(p ^ share(carry, 1), 0));
    SecretBits<W> sum;
    share(sum, 0) = a ^ m;
    share(sum, 1) = chain::follow<W - 1>(first, if_clear, if_set);
    return sum;
  }
};

// Whether the two shares, as integers, add up to 2^W or more.
template <int W>
struct CarryOut {
  static constexpr int RANDOM_BITS = BinaryA2B<W + 1>::RANDOM_BITS;

  template <class Masks>
  static SecretBits<1> of(const Arithmetic<UInt<W>>& x, Masks& masks) {
    const auto wide = share_wise([](UInt<W> part) { return UInt<W + 1>{part}; }, x);
    return slice<1>(BinaryA2B<W + 1>::of(wide, masks), W);
  }
};

template <int W>
class BinaryB2A : Gadget {
  static_assert(W >= 2, "shares of one bit are arithmetic already");
  using Bits = UInt<W>;
  using Low = UInt<W - 1>;

 public:
  static constexpr int RANDOM_BITS = W;

  template <class Masks>
  static Arithmetic<Bits> of(const SecretBits<W>& x, Masks& masks) {
    const Bits m = masks.template bits<W>();
    const Bits x1 = share(x, 1);
    const Bits a = barrier<Bits>(share(x, 0) ^ m);
    // The chain holds p = x1 ^ carry ^ m. The next carry is a where x1 ^ m is set, and otherwise p.
    const Low from_first = barrier<Low>((~share(x, 0) & m) ^ (m >> 1));
    const Low if_clear = barrier<Low>(from_first ^ (x1 & a) ^ (x1 >> 1));
    const Low if_set = barrier<Low>(if_clear ^ ~(x1 ^ m));
    const bool first = barrier(bit(x1 ^ m, 0));
    Arithmetic<Bits> result;
    share(result, 0) = a;
    share(result, 1) = chain::follow<W - 1>(first, if_clear, if_set);
    return result;
  }
};

}  // namespace gadget
}  // namespace kemforge
