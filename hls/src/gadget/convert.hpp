// Between two Boolean shares and two arithmetic shares, for any modulus.
#pragma once

#include "arith/modular.hpp"
#include "arith/number_theory.hpp"
#include "gadget/carry_chain.hpp"

namespace kemforge {
namespace gadget {

template <class Ring, int N>
Arithmetic<Coeff<Ring>, N> add_shares(const Arithmetic<Coeff<Ring>, N>& a,
                                      const Arithmetic<Coeff<Ring>, N>& b) {
  return share_wise([](Coeff<Ring> x, Coeff<Ring> y) { return add_mod<Ring>(x, y); }, a, b);
}

// A secret bit times a public residue: b0 ^ b1 is b1 if b0 is clear, and otherwise 1 - b1.
template <class Ring>
struct BitB2A : Gadget {
  static constexpr int RANDOM_BITS = residue_bits<Ring>();

  template <class Masks>
  static Arithmetic<Coeff<Ring>> of(const SecretBits<1>& x, Coeff<Ring> factor, Masks& masks) {
    using Residue = Coeff<Ring>;
    const Residue mask = masks.template residue<Ring>();
    const Residue hidden = barrier(add_mod<Ring>(mask, share(x, 1) != 0 ? +factor : 0));
    const bool flips = share(x, 0) != 0;
    Arithmetic<Residue> result;
    share(result, 0) = barrier(flips ? sub_mod<Ring>(factor, hidden) : hidden);
    share(result, 1) = barrier(flips ? mask : sub_mod<Ring>(0, mask));
    return result;
  }
};

// Two shares in [0, Q) may add up to Q or more. This finds out whether those of `rest` do, and
// gives the Boolean shares of `whole` + wraps, or if `reduces` of `whole` - Q * wraps, mod 2^BITS.
template <class Ring>
class WrappedSum : Gadget {
  static constexpr int W = Ring::BITS;
  // -Q * wraps = -Q + stays + (Q - 1) * stays. The last term leaves the low bits alone.
  static constexpr std::int64_t STEP = odd_part(Ring::Q - 1);
  static constexpr int HIGH = bits_for(STEP);
  using Top = PowerOfTwo<HIGH>;

 public:
  static constexpr int RANDOM_BITS =
      CarryOut<W>::RANDOM_BITS + BitB2A<Top>::RANDOM_BITS + BinaryA2B<W>::RANDOM_BITS_WITH_CARRY;

  template <class Masks>
  static SecretBits<W> of(Arithmetic<UInt<W>> whole, Arithmetic<Coeff<Ring>> rest, bool reduces,
                          Masks& masks) {
    share(rest, 0) -= Ring::Q;
    SecretBits<1> carry = CarryOut<W>::of(rest, masks);
    share(carry, 1) ^= reduces;
    const auto steps = BitB2A<Top>::of(carry, reduces ? +STEP : 0, masks);
    share(whole, 0) -= reduces ? +Ring::Q : 0;
    const auto corrected = [](UInt<W> part, UInt<HIGH> step) {
      set_slice<HIGH>(part, W - HIGH, slice<HIGH>(part, W - HIGH) + step);
      return part;
    };
    return BinaryA2B<W>::with_carry(share_wise(corrected, whole, steps), carry, masks);
  }
};

// The value in [0, Q) that the shares stand for.
template <class Ring, bool BINARY = is_power_of_two(Ring::Q)>
struct A2B {
  static constexpr int RANDOM_BITS = WrappedSum<Ring>::RANDOM_BITS;

  template <class Masks>
  static Boolean<Coeff<Ring>> of(const Arithmetic<Coeff<Ring>>& x, Masks& masks) {
    return WrappedSum<Ring>::of(x, x, true, masks);
  }
};

template <class Ring>
struct A2B<Ring, true> : BinaryA2B<Ring::BITS> {};

// Any value of Ring::BITS bits, reduced or not, in fresh shares mod Q.
template <class Ring, bool BINARY = is_power_of_two(Ring::Q)>
class B2A : Gadget {
  static constexpr int W = Ring::BITS;

 public:
  static constexpr int RANDOM_BITS = BinaryB2A<W + 1>::RANDOM_BITS + BitB2A<Ring>::RANDOM_BITS;

  template <class Masks>
  static Arithmetic<Coeff<Ring>> of(const SecretBits<W>& x, Masks& masks) {
    // Bit W of the value is 0, so bit W of these shares is the carry out of the bits below.
    const auto binary = BinaryB2A<W + 1>::of(slice<W + 1>(x, 0), masks);
    SecretBits<1> carry;
    Arithmetic<Coeff<Ring>> low;
    for (int index = 0; index < FIRST_ORDER; ++index) {
      share(carry, index) = slice<1>(share(binary, index), W);
      share(low, index) = reduce_once<Ring>(slice<W>(share(binary, index), 0));
    }
    constexpr std::int64_t EXCESS = Field<Ring>::residue(-power_of_two(W));
    return add_shares<Ring>(low, BitB2A<Ring>::of(carry, EXCESS, masks));
  }
};

template <class Ring>
struct B2A<Ring, true> : BinaryB2A<Ring::BITS> {};

// x >> BY on shares mod 2^W (Van Beirendonck et al.). Of the bits that are shifted out, only their
// carry is computed.
template <int W, int BY>
class ArithmeticShift {
  static_assert(0 < BY && BY < W, "a shift drops some bits and keeps some");
  using Kept = PowerOfTwo<W - BY>;

 public:
  static constexpr int RANDOM_BITS = CarryOut<BY>::RANDOM_BITS + BitB2A<Kept>::RANDOM_BITS;

  template <class Masks>
  static Arithmetic<UInt<W - BY>> of(const Arithmetic<UInt<W>>& x, Masks& masks) {
    const auto low = share_wise([](UInt<W> part) { return slice<BY>(part, 0); }, x);
    const auto high = share_wise([](UInt<W> part) { return slice<W - BY>(part, BY); }, x);
    return add_shares<Kept>(high, BitB2A<Kept>::of(CarryOut<BY>::of(low, masks), 1, masks));
  }
};

}  // namespace gadget
}  // namespace kemforge
