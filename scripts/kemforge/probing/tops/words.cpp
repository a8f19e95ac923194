// The gadgets of the byte path: where words become shares, and where shares become a key.
#include "masked/comparator.hpp"
#include "masked/selector.hpp"
#include "masked/splitter.hpp"
#include "masked/twin.hpp"
#include "ports.hpp"

using namespace kemforge;
using gadget::Boolean;

#ifndef WORDS
#define WORDS 136
#endif

// A set whose keys and coins are two words long.
struct TinySets {
  static constexpr int COUNT = 1;
  static constexpr int FIRST_ID = 0;

  static constexpr Layout layout(int /*index*/) {
    Layout layout{"tiny", true, 2, 2, 2, 2, 2, 2, 0};
    layout.masked = true;
    return layout;
  }
};

void splitter(Stream<JobKind>& arrivals, Stream<bool>& unpredictable, Stream<Word>& payload,
              Stream<JobKind>& jobs, Stream<Word>& out_0, Stream<Word>& out_1,
              Stream<Word>& masks) {
  static masked::Splitter<TinySets> gadget;
  static Ports<Boolean<Word>> out;
  run(gadget, arrivals, unpredictable, payload, jobs, out.to(out_0, out_1), masks);
}

void witness(Stream<Collect>& commands, Stream<Word>& in_0, Stream<Word>& in_1, Stream<Word>& out_0,
             Stream<Word>& out_1, Stream<Word>& shown) {
  static masked::CiphertextPublisher<WORDS> gadget;
  static Ports<Boolean<Word>> in;
  static Ports<Boolean<Word>> out;
  run(gadget, commands, in.from(in_0, in_1), out.to(out_0, out_1), shown);
}

using Comparing = masked::Comparator<WORDS>;
using Selecting = masked::Selector<true>;

// The comparison's bit goes on to select a key, as in a core.
void selection(Stream<Word>& differences_0, Stream<Word>& differences_1, Stream<bool>& ends,
               Stream<masked::Pick>& picks, Stream<Word>& words_0, Stream<Word>& words_1,
               Stream<Word>& changes_0, Stream<Word>& changes_1, Stream<Verdict>& verdicts,
               Stream<Result>& results, Stream<Word>& selected_0, Stream<Word>& selected_1,
               Stream<UInt<Comparing::RANDOM_BITS>>& comparator_masks,
               Stream<UInt<Selecting::RANDOM_BITS>>& selector_masks) {
  static Comparing comparator;
  static Selecting selector;
  static Ports<Boolean<Word>> differences;
  static Ports<Boolean<Word>> words;
  static Ports<Boolean<Word>> changes;
  static Ports<Boolean<Word>> selected;
  static gadget::SharedFifo<gadget::SecretBits<1>> outcomes;
  run(comparator, differences.from(differences_0, differences_1), ends, outcomes, comparator_masks);
  run(selector, picks, words.from(words_0, words_1), changes.from(changes_0, changes_1), outcomes,
      verdicts, results, selected.to(selected_0, selected_1), selector_masks);
}
