// The masked Sponge, and its Permuter alone with lanes of LANE_BITS.
#include "gadget/sponge.hpp"

#include "route/tie_off.hpp"

#ifndef LANE_BITS
#define LANE_BITS 1
#endif

using namespace kemforge;
using gadget::Boolean;
using gadget::Domain;
using gadget::SharedFifo;

using Sponge = gadget::Sponge<MAX_RATE_WORDS, 511, 16, true>;
using Masks = UInt<Sponge::RANDOM_BITS>;

// Each share has ports of its own, so that the two stall apart, as a core's domains may.
struct Bench {
  Vec<Forward<Word>, 2> entrances;
  Sponge sponge;
  Vec<Forward<Routed<Word>>, 2> exits;
  SharedFifo<Boolean<Word>> words;
  SharedFifo<Boolean<Routed<Word>>> squeezed;

  void connect(Stream<HashCommand>& commands, Stream<Word>& message_0, Stream<Word>& message_1,
               Stream<bool>& more, Stream<Routed<Word>>& digest_0, Stream<Routed<Word>>& digest_1,
               Stream<Masks>& masks) {
    KEMFORGE_DATAFLOW;
    run(entrances[0], message_0, words[Domain<0>{}]);
    run(entrances[1], message_1, words[Domain<1>{}]);
    sponge.connect(commands, words, more, squeezed, masks);
    run(exits[0], squeezed[Domain<0>{}], digest_0);
    run(exits[1], squeezed[Domain<1>{}], digest_1);
  }
};

void top(Stream<HashCommand>& commands, Stream<Word>& message_0, Stream<Word>& message_1,
         Stream<bool>& more, Stream<Routed<Word>>& digest_0, Stream<Routed<Word>>& digest_1,
         Stream<Masks>& masks) {
  static Bench bench;
  bench.connect(commands, message_0, message_1, more, digest_0, digest_1, masks);
}

using NarrowPermuter = gadget::MaskedPermuter<2, UInt<LANE_BITS>>;

void permuter(Stream<NarrowPermuter::Input>& in, Stream<bool>& more,
              Stream<NarrowPermuter::Output>& out, Stream<NarrowPermuter::Masks>& masks) {
  static NarrowPermuter permuter;
  run(permuter, in, more, out, masks);
}
