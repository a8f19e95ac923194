// The values of a module-LWE core that are in shares, and yet public.
#pragma once

#include "arith/modular.hpp"
#include "gadget/declassify.hpp"
#include "masked/crossings.hpp"
#include "route/current.hpp"
#include "route/word.hpp"

namespace kemforge {
namespace masked {
namespace module {

// For rho, and for what the main sponge expands it to.
template <gadget::Because REASON>
struct SeedPublisher : gadget::Gadget {
  void step(SharedFifo<Boolean<Word>>& in, Stream<Word>& out) {
    KEMFORGE_PIPELINE;
    out.write(declassify(in.read(), REASON, true));
  }
};

// Passes the key's polynomials on, a beat a cycle. A t̂ that key generation has computed in shares
// becomes a factor: the same public value in both domains.
template <class Ring, int LANES>
class KeyPublisher : gadget::Gadget {
  using Beat = Coeffs<Ring, LANES>;

 public:
  void step(Stream<bool>& computed_t, SharedFifo<Arithmetic<Beat>>& in,
            SharedFifo<Arithmetic<Beat>>& out) {
    KEMFORGE_PIPELINE;
    if (publishes_.active()) {
      Arithmetic<Beat> beat = in.read();
      for (int lane = 0; lane < LANES; ++lane) {
        const Coeff<Ring> t =
            gadget::declassify<Ring>(lane_of(beat, lane), gadget::Because::IT_IS_PUBLISHED,
                                     publishes_.active() && *publishes_);
        if (*publishes_) {
          share(beat, 0)[lane] = share(beat, 1)[lane] = t;
        }
      }
      out.write(beat);
    }
    publishes_.advance(computed_t);
  }

 private:
  Current<bool, Ring::N / LANES> publishes_;
};

}  // namespace module
}  // namespace masked
}  // namespace kemforge
