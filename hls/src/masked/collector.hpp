// The Collector of kem/collector.hpp, on shares.
#pragma once

#include "kem/collector.hpp"
#include "masked/comparator.hpp"
#include "masked/selector.hpp"
#include "masked/supplied.hpp"

namespace kemforge {
namespace masked {

using SharedWords = SharedFifo<Boolean<Word>>;

// Turns each command into words for the Comparator or the Selector. It is linear. A REPORT or a
// SELECT takes the outcome of the COMPARE before it, so two of those never follow each other.
template <class Sets, int MAX_WORDS>
class Sorter {
 public:
  void step(Stream<Collect>& commands, SharedWords& encoded, SharedWords& secrets,
            SharedWords& expected, Stream<bool>& unreduced, Stream<bool>& stored,
            SharedWords& differences, Stream<bool>& ends, Stream<Pick>& picks, SharedWords& words,
            SharedWords& changes) {
    KEMFORGE_PIPELINE;
    if (command_.active()) {
      const bool compares = is(Collect::COMPARE);
      const bool last = command_.last(command_->last_beat);
      const Boolean<Word> word = read(encoded, secrets);
      const Boolean<Word> difference =
          compares || is(Collect::SELECT) ? word ^ expected.read() : Boolean<Word>{};
      if (compares) {
        KEMFORGE_ASSERT(!compared_, "the outcome of a comparison was not taken");
        differences.write(difference);
        ends.write(last);
      } else {
        picks.write(pick(last, unreduced, stored));
        words.write(word);
        changes.write(difference);
      }
      compared_ = compares && last;
    }
    command_.advance(commands, command_->last_beat);
  }

 private:
  bool is(Collect::Action action) const { return command_->action == action; }

  Boolean<Word> read(SharedWords& encoded, SharedWords& secrets) const {
    if (is(Collect::REPORT) || is(Collect::SEND_INFO)) {
      const Word info = Rom<InfoWords<Sets>>::read(command_.beat() % INFO_WORDS);
      return gadget::known<Boolean<Word>>(info);
    }
    return command_->from == Collect::ENCODER ? encoded.read() : secrets.read();
  }

  Pick pick(bool last, Stream<bool>& unreduced, Stream<bool>& stored) const {
    if (is(Collect::REPORT)) {
      const bool ek_unreduced = command_->awaits_modulus_check && unreduced.read();
      if (command_->awaits_storing) {
        stored.read();
      }
      return {Pick::VERDICTS, false, compared_, command_->ends_job, ek_unreduced};
    }
    const bool for_mover = is(Collect::SELECT) && !command_->ends_job;
    return {for_mover ? Pick::MOVER : Pick::RESULTS, is(Collect::SELECT), compared_,
            command_->ends_job && last, false};
  }

  Current<Collect, MAX_WORDS> command_;
  bool compared_ = false;
};

template <class Protections, class Program, int NONCE = COLLECTOR>
struct Collector {
  static constexpr int MAX_WORDS = Program::scripts().needs.collected_words;

  protect::Tee<Seed> seed_tee;
  Sorter<typename Program::Sets, MAX_WORDS> sorter;
  Supplied<Protections, Comparator<Program::Sets::layout(0).ciphertext>, NONCE> comparator;
  Supplied<Protections, Selector<Program::scripts().needs.selects_for_mover>, NONCE + 1> selector;

  Fifo<Seed, 0> seeds;
  SharedWords differences;
  Fifo<bool, 2> ends;
  SharedFifo<SecretBits<1>> outcomes;
  Fifo<Pick, 2> picks;
  SharedWords words;
  SharedWords changes;

  void connect(Stream<Collect>& commands, SharedWords& encoded, SharedWords& secrets,
               SharedWords& expected, Stream<bool>& unreduced, Stream<bool>& stored,
               Stream<Verdict>& verdicts, Stream<Result>& results, SharedWords& selected) {
    KEMFORGE_DATAFLOW;
    run(sorter, commands, encoded, secrets, expected, unreduced, stored, differences, ends, picks,
        words, changes);
    run(seed_tee, seeds, comparator.seeds, selector.seeds);
    comparator.run_on(differences, ends, outcomes);
    selector.run_on(picks, words, changes, outcomes, verdicts, results, selected);
  }
};

}  // namespace masked
}  // namespace kemforge
