// Where the plain key and u become the operands of the first and the second Arithmetic.
#pragma once

#include "arith/reduce.hpp"
#include "protect/masks.hpp"

namespace kemforge {
namespace protect {

template <class Plan>
struct Operands {
  Fifo<Coeffs<typename Plan::First, Plan::LANES>, 2> u;
  Fifo<Coeffs<typename Plan::Second, Plan::LANES>, 2> second_u;
  // ŝ passes the masks beside u, and then waits for u's transform: here, or in a Deck.
  static constexpr int WAITING = Plan::SHUFFLES ? 2 : Plan::K * Plan::BEATS;
  Fifo<Coeffs<typename Plan::First, Plan::LANES>, WAITING> s;
  Fifo<Coeffs<typename Plan::Second, Plan::LANES>, WAITING> second_s;
};

// A residue from BITS bits of a mask.
template <class Ring, int BITS, class Mask>
Coeff<Ring> random_residue(const Mask& mask, int low) {
  return reduce<Ring>(Bounded<0, power_of_two(BITS) - 1>::of(slice<BITS>(mask, low)));
}

// Takes both operands into Z_qq'. With `redundant`, each coefficient gains a random multiple of q:
// u's too, or a chosen ciphertext could cancel the key's. With `crt`, the second operands are the
// residues modulo q', which then say nothing of the key: they are random, or else tags.
template <class Plan>
class Lifter {
  using Layout = OperandMasks<Plan>;
  using Mask = typename Layout::Mask;
  using First = typename Plan::First;
  using Shadow = typename Plan::Shadow;
  using Second = typename Plan::Second;

 public:
  void step(Stream<typename Plan::Beat>& u, Stream<typename Plan::Beat>& s, Stream<Mask>& masks,
            Operands<Plan>& out, Stream<typename Plan::Symbols>& /*symbol_masks*/) {
    KEMFORGE_PIPELINE;
    const Mask mask = Plan::REDUNDANT ? masks.read() : Mask{0};
    lift(u.read(), mask, 0, out.u, out.second_u);
    if (Plan::REDUNDANT) {
      lift(s.read(), mask, Layout::MULTIPLE_BITS, out.s, out.second_s);
    } else {
      tag(s.read(), out);
    }
  }

 private:
  static void lift(typename Plan::Beat beat, const Mask& mask, int offset,
                   Stream<Coeffs<First, Plan::LANES>>& first,
                   Stream<Coeffs<Second, Plan::LANES>>& second) {
    Coeffs<First, Plan::LANES> lifted;
    Coeffs<Second, Plan::LANES> residues;
    for (int lane = 0; lane < Plan::LANES; ++lane) {
      lifted[lane] = beat[lane];
      if (Plan::REDUNDANT) {
        const auto multiple = random_residue<Shadow, Layout::MULTIPLE_BITS>(
            mask, (lane * Layout::LANE_BITS) + offset);
        lifted[lane] += times<Plan::Base::Q>(bounded<Shadow>(registered(multiple))).value();
        lifted[lane] = registered(lifted[lane]);
      }
      residues[lane] = reduce<Second>(bounded<First>(lifted[lane]));
    }
    first.write(lifted);
    if (Plan::CRT) {
      second.write(residues);
    }
  }

  // Makes each coefficient congruent to a tag modulo q'. No tag is 0, which would hide a fault in
  // the other factor, and neighbours differ, so that a slip shows.
  void tag(typename Plan::Beat beat, Operands<Plan>& out) {
    using Base = typename Plan::Base;
    constexpr std::int64_t INVERSE = Field<Base>::centred(Field<Base>::inverse(Plan::COFACTOR));
    Coeffs<First, Plan::LANES> lifted;
    Coeffs<Second, Plan::LANES> tags;
    for (int lane = 0; lane < Plan::LANES; ++lane) {
      const auto tag = Bounded<1, TAGS>::of(((position_ * Plan::LANES + lane) % TAGS) + 1);
      const auto quotient =
          reduce<Base>(times<INVERSE>(registered(bounded<Base>(beat[lane]) - tag)));
      lifted[lane] = (tag + times<Plan::COFACTOR>(bounded<Base>(registered(quotient)))).value();
      tags[lane] = tag.value();
    }
    out.s.write(lifted);
    out.second_s.write(tags);
    ++position_;
  }

  static constexpr int TAGS = 16;
  UInt<bits_for(TAGS / Plan::LANES - 1)> position_ = 0;
};

// Splits the key into two fresh shares, and draws a mask for each symbol of the message.
template <class Plan>
class Splitter {
  using Layout = OperandMasks<Plan>;
  using Ring = typename Plan::Base;
  using Beat = typename Plan::Beat;

 public:
  void step(Stream<Beat>& u, Stream<Beat>& s, Stream<typename Layout::Mask>& masks,
            Operands<Plan>& out, Stream<typename Plan::Symbols>& symbol_masks) {
    KEMFORGE_PIPELINE;
    const typename Layout::Mask mask = masks.read();
    write_to(3, u.read(), out.u, out.second_u);
    Beat first = s.read();
    Beat second;
    typename Plan::Symbols symbols;
    for (int lane = 0; lane < Plan::LANES; ++lane) {
      const int low = lane * Layout::LANE_BITS;
      second[lane] = registered(random_residue<Ring, Layout::SHARE_BITS>(mask, low));
      first[lane] = sub_mod<Ring>(first[lane], second[lane]);
      symbols[lane] = slice<Plan::SYMBOL_BITS>(mask, low + Layout::SHARE_BITS);
    }
    out.s.write(first);
    out.second_s.write(second);
    if (position_.value() < Plan::BEATS) {
      symbol_masks.write(symbols);
    }
    position_.advance();
  }

 private:
  Counter<Plan::K * Plan::BEATS> position_;
};

}  // namespace protect
}  // namespace kemforge
