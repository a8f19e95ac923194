// Fresh sharings of zero, with which each domain renews its share of the kept key.
#pragma once

#include "gadget/refresh.hpp"
#include "masked/crossings.hpp"
#include "route/word.hpp"
#include "route/zero.hpp"

namespace kemforge {
namespace masked {

struct ZeroWords : gadget::Gadget {
  static constexpr int RANDOM_BITS = WORD_BITS;

  void step(SharedFifo<Boolean<Zero<Word>>>& out, Stream<Word>& masks) {
    KEMFORGE_PIPELINE;
    Boolean<Zero<Word>> zero;
    share(zero, 0) = share(zero, 1) = {masks.read()};
    out.write(zero);
  }
};

template <class Ring, int LANES>
struct ZeroBeats : gadget::Gadget {
  using Beat = Zero<Coeffs<Ring, LANES>>;
  static constexpr int RANDOM_BITS = LANES * gadget::residue_bits<Ring>();

  void step(SharedFifo<Arithmetic<Beat>>& out, Stream<UInt<RANDOM_BITS>>& masks) {
    KEMFORGE_PIPELINE;
    gadget::Dealer<RANDOM_BITS> dealer(masks.read());
    Arithmetic<Beat> zero;
    for (int lane = 0; lane < LANES; ++lane) {
      const Coeff<Ring> mask = dealer.template residue<Ring>();
      share(zero, 0).share[lane] = mask;
      share(zero, 1).share[lane] = sub_mod<Ring>(0, mask);
    }
    out.write(zero);
  }
};

}  // namespace masked
}  // namespace kemforge
