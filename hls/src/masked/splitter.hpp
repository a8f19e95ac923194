#pragma once

#include "base/barrier.hpp"
#include "base/counter.hpp"
#include "base/ram.hpp"
#include "base/rom.hpp"
#include "kem/reception.hpp"
#include "masked/crossings.hpp"

namespace kemforge {
namespace masked {

// Turns each payload word into fresh shares, a word a cycle. With a mask r:
//   a word w that was sent            (w ^ r, r)
//   a word of a dk sent as a, then b  (b ^ r, a ^ r), so a waits here for b
//   a coin c from the entropy port    (c, r): the coin is c ^ r, which no register ever holds
// While the masks can be predicted, zeros take the place of the payload.
template <class Sets>
class Splitter : gadget::Gadget {
  using Plans = Receptions<Sets>;
  static constexpr int DK_WORDS = Sets::layout(0).dk;
  static_assert(Plans::SIZE <= 1 << JobKind::WIDTH, "a JobKind must hold a Plan's index");

 public:
  static constexpr int RANDOM_BITS = WORD_BITS;

  void step(Stream<JobKind>& arrivals, Stream<bool>& unpredictable, Stream<Word>& payload,
            Stream<JobKind>& jobs, SharedFifo<Boolean<Word>>& out, Stream<Word>& masks) {
    KEMFORGE_PIPELINE;
    if (!active_) {
      begin(arrivals.read(), jobs);
      return;
    }
    if (awaits_seed_) {
      admits_ = unpredictable.read();
      awaits_seed_ = false;
      return;
    }
    const Word sent = payload.read();
    const Word word = admits_ ? sent : Word{0};
    const Word mask = masks.read();
    if (part_ == FIRST_SHARE) {
      first_share_.write(key_word_.value(), word);
    } else {
      const Word first = part_ == SECOND_SHARE ? first_share_.read(key_word_.value()) : Word{0};
      // Gated apart, or a glitch would show a coin.
      const Word mask_if_sent = barrier(words_left_ <= drawn_words_ ? Word{0} : mask);
      Boolean<Word> shares;
      share(shares, 0) = word ^ mask_if_sent;
      share(shares, 1) = first ^ mask;
      out.write(shares);
    }
    advance();
  }

 private:
  enum Part : std::uint8_t { FIRST_SHARE, SECOND_SHARE, WHOLE };
  using Plan = Reception::Plan;

  void begin(JobKind index, Stream<JobKind>& jobs) {
    const Plan plan = Rom<Plans>::read(index);
    jobs.write(index >> Plans::FLAG_BITS);
    active_ = plan.first_phase != Reception::CLOSE;
    awaits_seed_ = true;
    words_left_ = Rom<Lengths>::read(index);
    drawn_words_ = plan.drawn_words;
    part_ = (index & KEY_AS_SHARES) != 0 ? FIRST_SHARE : WHOLE;
  }

  void advance() {
    active_ = words_left_ != 1;
    --words_left_;
    if (part_ != WHOLE) {
      if (key_word_.last()) {
        part_ = part_ == FIRST_SHARE ? SECOND_SHARE : WHOLE;
      }
      key_word_.advance();
    }
  }

  struct Lengths {
    static constexpr int SIZE = Plans::SIZE;
    static constexpr int at(int index) {
      return Plans::at(index).sent_words + Plans::at(index).drawn_words;
    }
  };

  Ram<Word, DK_WORDS, DK_WORDS> first_share_;
  Counter<DK_WORDS> key_word_;
  UInt<bits_for(Plans::most(&Plan::sent_words))> words_left_ = 0;
  UInt<bits_for(Plans::most(&Plan::drawn_words))> drawn_words_ = 0;
  Part part_ = WHOLE;
  bool active_ = false;
  bool awaits_seed_ = false;
  bool admits_ = false;
};

}  // namespace masked
}  // namespace kemforge
