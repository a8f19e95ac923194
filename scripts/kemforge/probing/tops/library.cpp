// A top for each gadget of the library, at the size that the macros give.
#include "base/task.hpp"
#include "gadget/adder.hpp"
#include "gadget/convert.hpp"
#include "ring.hpp"
#include "route/tie_off.hpp"

using namespace kemforge;
using namespace kemforge::gadget;

#ifndef SHARES
#define SHARES 2
#endif

constexpr int W = Ring::BITS;
constexpr int DROPPED = W - ((W + 2) / 3);
using Bit = SecretBits<1, SHARES>;
using Bitwise = SecretBits<W, SHARES>;
using Residue = Arithmetic<Coeff<Ring>, SHARES>;
template <class G>
using Masks = Stream<UInt<G::RANDOM_BITS>>;

// A task whose step is one call of the gadget G.
template <class G>
struct Caller : Gadget {
  template <class A, class Out>
  void step(Stream<A>& a, Stream<Out>& out, Masks<G>& masks) {
    KEMFORGE_PIPELINE;
    Dealer<G::RANDOM_BITS> dealer(masks.read());
    out.write(G::of(a.read(), dealer));
  }

  template <class A, class B, class Out>
  void step(Stream<A>& a, Stream<B>& b, Stream<Out>& out, Masks<G>& masks) {
    KEMFORGE_PIPELINE;
    Dealer<G::RANDOM_BITS> dealer(masks.read());
    out.write(G::of(a.read(), b.read(), dealer));
  }

  template <class A, class Carry, class Out>
  void step(Stream<A>& a, Stream<A>& b, Stream<Carry>& carry, Stream<Out>& out, Masks<G>& masks) {
    KEMFORGE_PIPELINE;
    Dealer<G::RANDOM_BITS> dealer(masks.read());
    out.write(G::of(a.read(), b.read(), carry.read(), dealer));
  }
};

// The first operand comes out of a FIFO, as in a core.
template <class G, class A, class... Streams>
void call(Stream<A>& a, Streams&... streams) {
  static Forward<A> entrance;
  static Fifo<A> queued;
  static Caller<G> gadget;
  run(entrance, a, queued);
  run(gadget, queued, streams...);
}

using BitwiseRefresh = BooleanRefresh<W, SHARES>;
void boolean_refresh(Stream<Bitwise>& a, Stream<Bitwise>& out, Masks<BitwiseRefresh>& masks) {
  call<BitwiseRefresh>(a, out, masks);
}

using ResidueRefresh = ArithmeticRefresh<Ring, SHARES>;
void arithmetic_refresh(Stream<Residue>& a, Stream<Residue>& out, Masks<ResidueRefresh>& masks) {
  call<ResidueRefresh>(a, out, masks);
}

using Dom = DomAnd<W, SHARES>;
void dom_and(Stream<Bitwise>& a, Stream<Bitwise>& b, Stream<Bitwise>& out, Masks<Dom>& masks) {
  call<Dom>(a, b, out, masks);
}

using Hpc = HpcAnd<W, SHARES>;
void hpc_and(Stream<Bitwise>& a, Stream<Bitwise>& b, Stream<Bitwise>& out, Masks<Hpc>& masks) {
  call<Hpc>(a, b, out, masks);
}

using Sum = Adder<W, SHARES>;
void adder(Stream<Bitwise>& a, Stream<Bitwise>& b, Stream<Bit>& carry,
           Stream<SecretBits<W + 1, SHARES>>& out, Masks<Sum>& masks) {
  call<Sum>(a, b, carry, out, masks);
}

#if SHARES == 2
void a2b(Stream<Residue>& a, Stream<Bitwise>& out, Masks<A2B<Ring>>& masks) {
  call<A2B<Ring>>(a, out, masks);
}

void b2a(Stream<Bitwise>& a, Stream<Residue>& out, Masks<B2A<Ring>>& masks) {
  call<B2A<Ring>>(a, out, masks);
}

void bit_b2a(Stream<Bit>& a, Stream<Coeff<Ring>>& factor, Stream<Residue>& out,
             Masks<BitB2A<Ring>>& masks) {
  call<BitB2A<Ring>>(a, factor, out, masks);
}

using Shift = ArithmeticShift<W, DROPPED>;
void shift(Stream<Residue>& a, Stream<Arithmetic<UInt<W - DROPPED>>>& out, Masks<Shift>& masks) {
  call<Shift>(a, out, masks);
}
#endif
