#pragma once

#include "base/rom.hpp"
#include "kem/health_test.hpp"
#include "kem/reception.hpp"

namespace kemforge {

// Turns any packet into a job with a payload of exactly the right length, or into no job. A short
// packet is padded and a long one drained, so no later task has an error path. Coins end a payload;
// on request they come from the entropy port, but never for a malformed packet.
// With SPLITS_DECAPS, a REENCRYPT_KEPT job follows each DECAPS_KEPT.
// With a stream `seeds`, no job that needs masks starts before their seed has gone there.
template <class Sets, bool SPLITS_DECAPS>
class Receiver : Reception {
 public:
  template <class... Seeds>
  void step(Stream<AxisBeat>& request, Stream<Word>& entropy, Stream<Word>& payload,
            Stream<Coin>& drawn, Stream<JobKind>& arriving, Stream<JobKind>& jobs,
            Stream<Ticket>& tickets, Seeds&... seeds) {
    KEMFORGE_PIPELINE;
    if (SEED_WORDS != 0 && seed_steps_ != 0) {
      draw_seed(entropy, drawn, seeds...);
      return;
    }
    if (word_waits_) {
      payload.write(word_);
      if (drew_) {
        drawn.write({word_, phase_ == CLOSE});
      }
    }
    word_waits_ = phase_ == PAYLOAD || phase_ == COINS;
    announce(arriving, jobs);

    const bool had_ended = ended_ && phase_ != HEADER;
    bool whole = false;
    if (phase_ == COINS) {
      drew_ = ended_ && well_formed_;
      if (drew_) {
        word_ = entropy.read();
      }
    } else if (!had_ended) {
      const AxisBeat beat = request.read();
      word_ = beat.data;
      ended_ = beat.last;
      whole = beat.keep == ALL_BYTES;
      if (phase_ == HEADER) {
        open(Header::of(beat.data), whole);
        return;
      }
    }

    if (phase_ == PAYLOAD) {
      well_formed_ = well_formed_ && whole;
      phase_ = words_left_ == 1 ? coins_or_close() : PAYLOAD;
      --words_left_;
    } else if (phase_ == COINS) {
      phase_ = coins_left_ == 1 ? CLOSE : COINS;
      --coins_left_;
    } else {
      if (phase_ == CLOSE) {
        tickets.write(ticket(had_ended));
      }
      phase_ = ended_ ? HEADER : DRAIN;
    }
  }

 private:
  static constexpr int SEED_WORDS = Sets::layout(0).mask_seed;

  using Plans = Receptions<Sets>;

  static JobKind job_of(const Header& header) {
    const auto set = set_index<Sets>(header);
    return job_kind(set < Sets::COUNT ? +set : 0, header.operation % JOBS_A_SET);
  }

  // Whether the bits that pick a Plan are the only ones set.
  static bool has_plan(const Header& header) {
    bool known_set = false;
    for (int index = 0; index < Sets::COUNT; ++index) {
      known_set |= header.set == Sets::FIRST_ID + index;
    }
    return known_set && header.operation / JOBS_A_SET == 0 &&
           (header.flags_or_status & ~Plans::FLAGS) == 0 && header.reserved == 0;
  }

  void open(const Header& header, bool whole) {
    const JobKind job = job_of(header);
    const Plan plan = Rom<Plans>::read(Plans::index(job, header));
    header_ = header;
    well_formed_ = whole;
    known_ = has_plan(header) && plan.known;
    drew_ = false;
    words_left_ = plan.sent_words;
    coins_left_ = plan.drawn_words;
    phase_ = known_ ? plan.first_phase : CLOSE;
    opened_ = known_;
    if (SEED_WORDS != 0) {
      seed_steps_ = known_ && Plans::seeds(operation_of(job)) ? SEED_WORDS + 1 : 0;
    }
  }

  // Each word leaves a step after it came, as a coin does.
  template <class... Seeds>
  void draw_seed(Stream<Word>& entropy, Stream<Coin>& drawn, Seeds&... seeds) {
    if (seed_steps_ <= SEED_WORDS) {
      write_to(1, word_, seeds...);
      drawn.write({word_, seed_steps_ == 1 && !coins_follow_seed()});
    }
    if (seed_steps_ != 1) {
      word_ = entropy.read();
    }
    --seed_steps_;
  }

  // Then one health test covers both.
  bool coins_follow_seed() const {
    return Plans::MASKED && (header_.flags_or_status & DRAW_COINS) != 0;
  }

  Phase coins_or_close() const { return coins_left_ != 0 ? COINS : CLOSE; }

  // A job starts a step after its header, so that no stall depends on the request's data.
  void announce(Stream<JobKind>& arriving, Stream<JobKind>& jobs) {
    const JobKind job = job_of(header_);
    if (opened_) {
      arriving.write(Plans::MASKED ? Plans::index(job, header_) : +job);
    }
    if (opened_ || (phase_ == CLOSE && reencrypts_)) {
      jobs.write(opened_ ? +job : job | REENCRYPT_KEPT);
    }
    if (opened_) {
      reencrypts_ = SPLITS_DECAPS && operation_of(job) == DECAPS_KEPT;
    } else if (phase_ == CLOSE) {
      reencrypts_ = false;
    }
    opened_ = false;
  }

  Ticket ticket(bool ended_in_time) const {
    const Status framing = well_formed_ && ended_in_time ? DONE : WRONG_LENGTH;
    Header header = header_;
    header.flags_or_status = known_ ? framing : UNKNOWN_REQUEST;
    const bool seeded = SEED_WORDS != 0 && known_ && Plans::seeds(header_.operation);
    return {header, drew_ || (seeded && !coins_follow_seed())};
  }

  Word word_;  // Padding repeats it; the results of a padded job are dropped.
  Header header_;
  UInt<bits_for(Plans::most(&Plan::sent_words))> words_left_ = 0;
  UInt<bits_for(Plans::most(&Plan::drawn_words))> coins_left_ = 0;
  Phase phase_ = HEADER;
  bool word_waits_ = false;
  bool ended_ = false;
  bool known_ = false;
  bool well_formed_ = false;
  bool drew_ = false;
  bool opened_ = false;
  bool reencrypts_ = false;
  UInt<bits_for(SEED_WORDS + 1)> seed_steps_ = 0;
};

}  // namespace kemforge
