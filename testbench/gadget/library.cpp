// Lint with: -DDEGREE=256 -DMODULUS=3329 -DSHARES=2
// A top for each gadget of the library, on values as wide as MODULUS needs. Item i of a port's beat
// is share i, and each gadget takes as many of an Operands' members as it has use for.
#include "gadget/adder.hpp"
#include "gadget/convert.hpp"
#include "support/any_ring.hpp"

using namespace kemforge;
using namespace kemforge::gadget;

constexpr int W = AnyRing::BITS;
constexpr int SHIFT = W / 2;

struct Operands {
  UInt<W> a;
  UInt<W> b;
  UInt<1> carry;
};

template <int N>
using In = Stream<Vec<Operands, N>>;
template <int N>
using Out = Stream<Vec<UInt<W + 1>, N>>;
template <class Any>
using Masks = Stream<UInt<Any::RANDOM_BITS>>;

template <Sharing SHARING, int N>
struct Secrets {
  Shares<SHARING, UInt<W>, N> a;
  Shares<SHARING, UInt<W>, N> b;
  Shares<SHARING, UInt<1>, N> carry;
};

// Which operands a gadget takes.
struct Unary {
  template <class Any, class X, class Dealt>
  static auto call(const X& x, Dealt& dealer) {
    return Any::of(x.a, dealer);
  }
};

struct Binary {
  template <class Any, class X, class Dealt>
  static auto call(const X& x, Dealt& dealer) {
    return Any::of(x.a, x.b, dealer);
  }
};

struct Ternary {
  template <class Any, class X, class Dealt>
  static auto call(const X& x, Dealt& dealer) {
    return Any::of(x.a, x.b, x.carry, dealer);
  }
};

template <class Any, class Arity, Sharing SHARING, int N>
struct Alone : Gadget {
  void step(In<N>& in, Out<N>& out, Masks<Any>& masks) {
    KEMFORGE_PIPELINE;
    const Vec<Operands, N> operands = in.read();
    Dealer<Any::RANDOM_BITS> dealer(masks.read());
    Secrets<SHARING, N> x;
    for (int index = 0; index < N; ++index) {
      share(x.a, index) = operands[index].a;
      share(x.b, index) = operands[index].b;
      share(x.carry, index) = operands[index].carry;
    }
    const auto result = Arity::template call<Any>(x, dealer);
    KEMFORGE_ASSERT(dealer.is_empty(), "RANDOM_BITS is more than the gadget takes");
    Vec<UInt<W + 1>, N> shares;
    for (int index = 0; index < N; ++index) {
      shares[index] = share(result, index);
    }
    out.write(shares);
  }
};

template <class Any, class Arity, Sharing SHARING, int N>
void connect(In<N>& in, Out<N>& out, Masks<Any>& masks) {
  static Alone<Any, Arity, SHARING, N> alone;
  run(alone, in, out, masks);
}

// Every share-wise operator at once, and then a refresh.
struct Mixture : BooleanRefresh<W, SHARES> {
  using Bits = SecretBits<W, SHARES>;

  template <class Dealt>
  static Bits of(const Bits& a, const Bits& b, const SecretBits<1, SHARES>& carry, Dealt& dealer) {
    Boolean<Vec<UInt<W>, 2>, SHARES> beat{};
    set_lane(beat, 0, (~a ^ 5) << 1);
    set_lane(beat, 1, select(false, a, (b & 6) >> 1));
    return BooleanRefresh::of(lane_of(beat, 0) ^ lane_of(beat, 1) ^ spread<W>(carry), dealer);
  }
};

using AnyRefresh = BooleanRefresh<W, SHARES>;
using AnyResidueRefresh = ArithmeticRefresh<AnyRing, SHARES>;
using AnyDomAnd = DomAnd<W, SHARES>;
using AnyHpcAnd = HpcAnd<W, SHARES>;
using AnyAdder = Adder<W, SHARES>;

void mixture(In<SHARES>& in, Out<SHARES>& out, Masks<Mixture>& masks) {
  connect<Mixture, Ternary, Sharing::BOOLEAN>(in, out, masks);
}

void boolean_refresh(In<SHARES>& in, Out<SHARES>& out, Masks<AnyRefresh>& masks) {
  connect<AnyRefresh, Unary, Sharing::BOOLEAN>(in, out, masks);
}

void arithmetic_refresh(In<SHARES>& in, Out<SHARES>& out, Masks<AnyResidueRefresh>& masks) {
  connect<AnyResidueRefresh, Unary, Sharing::ARITHMETIC>(in, out, masks);
}

void dom_and(In<SHARES>& in, Out<SHARES>& out, Masks<AnyDomAnd>& masks) {
  connect<AnyDomAnd, Binary, Sharing::BOOLEAN>(in, out, masks);
}

void hpc_and(In<SHARES>& in, Out<SHARES>& out, Masks<AnyHpcAnd>& masks) {
  connect<AnyHpcAnd, Binary, Sharing::BOOLEAN>(in, out, masks);
}

void adder(In<SHARES>& in, Out<SHARES>& out, Masks<AnyAdder>& masks) {
  connect<AnyAdder, Ternary, Sharing::BOOLEAN>(in, out, masks);
}

void a2b(In<2>& in, Out<2>& out, Masks<A2B<AnyRing>>& masks) {
  connect<A2B<AnyRing>, Unary, Sharing::ARITHMETIC>(in, out, masks);
}

void b2a(In<2>& in, Out<2>& out, Masks<B2A<AnyRing>>& masks) {
  connect<B2A<AnyRing>, Unary, Sharing::BOOLEAN>(in, out, masks);
}

void shift(In<2>& in, Out<2>& out, Masks<ArithmeticShift<W, SHIFT>>& masks) {
  connect<ArithmeticShift<W, SHIFT>, Unary, Sharing::ARITHMETIC>(in, out, masks);
}
