// Lint with: -DDEGREE=64 -DMODULUS=97 -DLANE_COUNT=2 -DFIELDS=4
// The masked Sampler, and its nonlinear task alone.
#include "gadget/sampler.hpp"

#include "route/tie_off.hpp"
#include "support/any_ring.hpp"

using namespace kemforge;
using gadget::Arithmetic;
using gadget::Boolean;
using gadget::Domain;
using gadget::SharedFifo;

using Sampler = gadget::Sampler<AnyRing, LANE_COUNT, widths(FIELDS)>;
using Symbols = UInt<LANE_COUNT>;
using Beat = Routed<Coeffs<AnyRing, LANE_COUNT>>;
using Masks = UInt<Sampler::RANDOM_BITS>;

// Each share has ports of its own, so that the two stall apart, as a core's domains may.
struct Bench {
  Vec<Forward<Word>, 2> coin_entrances;
  Vec<Forward<Symbols>, 2> message_entrances;
  Sampler sampler;
  Vec<Forward<Beat>, 2> exits;
  SharedFifo<Boolean<Word>> coins;
  SharedFifo<Boolean<Symbols>> message;
  SharedFifo<Arithmetic<Beat>> sampled;

  template <int INDEX>
  void connect_share(Domain<INDEX> domain, Stream<Word>& its_coins, Stream<Symbols>& its_message,
                     Stream<Beat>& out) {
    KEMFORGE_DATAFLOW;
    run(coin_entrances[INDEX], its_coins, coins[domain]);
    run(message_entrances[INDEX], its_message, message[domain]);
    run(exits[INDEX], sampled[domain], out);
  }
};

void top(Stream<NoiseCommand>& commands, Stream<Word>& coins_0, Stream<Word>& coins_1,
         Stream<Symbols>& message_0, Stream<Symbols>& message_1, Stream<Beat>& out_0,
         Stream<Beat>& out_1, Stream<Masks>& masks) {
  static Bench bench;
  bench.connect_share(Domain<0>{}, coins_0, message_0, out_0);
  bench.connect_share(Domain<1>{}, coins_1, message_1, out_1);
  bench.sampler.connect(commands, bench.coins, bench.message, bench.sampled, masks);
}

void beats(Stream<Boolean<Sampler::Coins>>& in, Stream<Arithmetic<Beat>>& out,
           Stream<Masks>& masks) {
  static Sampler::MaskedSampler sampler;
  run(sampler, in, out, masks);
}
