// A masked core is its family's wiring twice over, once for each share. Linear tasks need no
// change. At the joints where a task is not linear, a domain's Guard hands its streams to the
// gadgets.
#pragma once

#include <type_traits>

#include "kem/byte_path.hpp"
#include "masked/crossings.hpp"
#include "protect/sets.hpp"

namespace kemforge {
namespace masked {

// The same sets, for a front end that takes keys as shares and draws a seed for each job.
template <class Protections, class Plain>
struct MaskedSets : protect::ProtectedSets<Protections, Plain> {
  static constexpr Layout layout(int index = 0) {
    Layout layout = protect::ProtectedSets<Protections, Plain>::layout(index);
    layout.mask_seed = protect::SEED_WORDS;
    layout.masked = true;
    return layout;
  }
};

// The byte path's streams between the domains and the gadgets.
struct ByteLinks {
  static constexpr bool SELECTS_FOR_MOVER = false;  // As the scripts' Needs say.

  ToBoth<JobKind> arriving;
  ToBoth<JobKind> scheduled;
  Crossing<Boolean<Word>> payload;
  FromBoth<bool> decrypted;

  SharedFifo<Boolean<Zero<Word>>> zero_words;

  FromBoth<HashCommand> hashes;
  Crossing<Boolean<Word>> to_sponge;
  Crossing<Boolean<Routed<Word>>> squeezed;

  FromBoth<Collect> collects;
  Crossing<Boolean<Word>> encoded;
  Crossing<Boolean<Word>> secrets;
  Crossing<Boolean<Word>> expected;
  FromBoth<bool> stored;
  Crossing<Boolean<Word>> selected;
};

// Whether a domain runs the task at a joint as any core does.
constexpr bool is_plain(Joint joint) {
  return joint == Joint::BROADCAST || joint == Joint::MOVER_SWITCH ||
         joint == Joint::NOISE_SWITCH || joint == Joint::DECODER_SWITCH ||
         joint == Joint::NTT_FORK || joint == Joint::ADDER;
}

// The Guard of one domain's byte path. Links derives from ByteLinks. Inner is the Guard of any
// other protections, which then work on this share alone.
template <int INDEX, class Links, class Inner = Unguarded>
class ByteDomain : public Inner {
 protected:
  static constexpr Domain<INDEX> domain() { return {}; }

 public:
  template <Joint JOINT, class... Parts, std::enable_if_t<is_plain(JOINT), int> = 0>
  void plug(At<JOINT> joint, Parts&... parts) {
    KEMFORGE_DATAFLOW;
    Inner::plug(joint, parts...);
  }

  template <class FrontEnd>
  void open(FrontEnd& /*which the gadgets have*/, Links& shared, JobStreams& front) {
    KEMFORGE_DATAFLOW;
    links = &shared;
    links->arriving.take(domain(), front.arriving);
    links->scheduled.take(domain(), front.scheduled);
    links->payload.take(domain(), front.payload);
    links->decrypted.give(domain(), front.decrypted);
  }

  template <class Task, class... Streams>
  void plug(At<Joint::MOVER> /*joint*/, Task& mover, Streams&... streams) {
    KEMFORGE_DATAFLOW;
    run(mover, streams..., links->zero_words[domain()]);
  }

  template <class Network>
  void plug_network(At<Joint::SPONGE> /*joint*/, Network& /*sponge*/, Stream<HashCommand>& commands,
                    Stream<Word>& message, Stream<bool>& /*more*/, Stream<Routed<Word>>& digest) {
    KEMFORGE_DATAFLOW;
    links->hashes.give(domain(), commands);
    links->to_sponge.give(domain(), message);
    links->squeezed.take(domain(), digest);
  }

  template <class Task>
  void plug(At<Joint::COLLECTOR> /*joint*/, Task& /*collector*/, Stream<Collect>& commands,
            Stream<Word>& encoded, Stream<Word>& secrets, Stream<Word>& expected,
            Stream<bool>& /*unreduced*/, Stream<bool>& stored, Stream<Verdict>& /*verdicts*/,
            Stream<Result>& /*results*/, Stream<Word>& selected) {
    KEMFORGE_DATAFLOW;
    links->collects.give(domain(), commands);
    links->encoded.give(domain(), encoded);
    links->secrets.give(domain(), secrets);
    links->expected.give(domain(), expected);
    links->stored.give(domain(), stored);
    if (Links::SELECTS_FOR_MOVER) {
      links->selected.take(domain(), selected);
    }
  }

 protected:
  Links* links = nullptr;
};

}  // namespace masked
}  // namespace kemforge
