// What the two domains' byte paths have in common: the front end, the sponge and the Collector.
#pragma once

#include "gadget/sponge.hpp"
#include "masked/byte_domain.hpp"
#include "masked/collector.hpp"
#include "masked/splitter.hpp"
#include "masked/zeros.hpp"

namespace kemforge {
namespace masked {

// A family's masked core calls each method once, after it has connected both domains.
template <class Protections, class Program>
class ByteGadgets {
  static constexpr Needs NEEDS = Program::scripts().needs;
  using Sponge =
      gadget::Sponge<NEEDS.rate_words, NEEDS.hashed_words, NEEDS.squeezed_blocks, NEEDS.prefixes>;

 public:
  // `more` answers the on-demand squeezes.
  void connect(ByteLinks& links, Stream<AxisBeat>& request, Stream<AxisBeat>& response,
               Stream<Word>& entropy, Stream<bool>& more) {
    KEMFORGE_DATAFLOW;
    front_end.connect(request, response, entropy, front, seed_words);
    splitter.run_on(front.arriving, unpredictable, front.payload, arriving, links.payload.fifo);
    links.arriving.connect(arriving);
    run(decrypted, links.decrypted.stream(), front.decrypted);
    zeros.run_on(links.zero_words);
    sponge.connect(links.hashes.stream(), links.to_sponge.fifo, more, links.squeezed.fifo);
  }

  // `collector` is a Collector, or has its streams.
  template <class Network>
  void collect(ByteLinks& links, Network& collector) {
    KEMFORGE_DATAFLOW;
    collector.connect(links.collects.stream(), links.encoded.fifo, links.secrets.fifo,
                      links.expected.fifo, unreduced, links.stored.stream(), front.verdicts,
                      front.results, links.selected.fifo);
  }

  // The jobs go to the domains, and to the gadgets that have scripts of their own.
  template <class... Jobs>
  void schedule(ByteLinks& links, Jobs&... jobs) {
    KEMFORGE_DATAFLOW;
    links.scheduled.connect(front.scheduled, jobs...);
  }

  // The seeds go to the generators here, and to those of the family's gadgets.
  template <class... Seeds>
  void seed(Seeds&... seeds) {
    KEMFORGE_DATAFLOW;
    run(seeder, seed_words, unpredictable, splitter.seeds, zeros.seeds, sponge.seeds, seeds...);
  }

  Fifo<bool, 2> unreduced;  // The family's Decoder writes it.

 private:
  FrontEndFor<Program> front_end;
  JobStreams front;
  Seeder seeder;
  Supplied<Protections, Splitter<typename Program::Sets>, SPLITTER> splitter;
  Supplied<Protections, ZeroWords, ZERO_WORDS> zeros;
  Supplied<Protections, Sponge, SPONGE, Sponge::CYCLES_A_MASK> sponge;
  Forward<bool> decrypted;

  Mailbox<Word> seed_words;
  Fifo<bool, 2> unpredictable;
  Fifo<JobKind, 2> arriving;
};

}  // namespace masked
}  // namespace kemforge
