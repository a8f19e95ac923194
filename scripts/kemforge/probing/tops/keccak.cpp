// The masked Sponge, and its Permuter alone with lanes of LANE_BITS.
#include "gadget/sponge.hpp"
#include "ports.hpp"

using namespace kemforge;
using gadget::Boolean;

#ifndef LANE_BITS
#define LANE_BITS 1
#endif

using Permuting = gadget::MaskedPermuter<2, UInt<LANE_BITS>>;

void permuter(Stream<Permuting::Input>& in, Stream<bool>& more, Stream<Permuting::Output>& out,
              Stream<Permuting::Masks>& masks) {
  static Permuting gadget;
  run(gadget, in, more, out, masks);
}

using Hashing = gadget::Sponge<MAX_RATE_WORDS, 511, 16, true>;

void sponge(Stream<HashCommand>& commands, Stream<Word>& message_0, Stream<Word>& message_1,
            Stream<bool>& more, Stream<Routed<Word>>& digest_0, Stream<Routed<Word>>& digest_1,
            Stream<UInt<Hashing::RANDOM_BITS>>& masks) {
  static Hashing gadget;
  static Ports<Boolean<Word>> message;
  static Ports<Boolean<Routed<Word>>> digest;
  gadget.connect(commands, message.from(message_0, message_1), more, digest.to(digest_0, digest_1),
                 masks);
}
