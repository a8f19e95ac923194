#pragma once

#include "kem/protocol.hpp"

namespace kemforge {

// Answers each ticket: a header with the status, then the job's results if the status is DONE.
// Otherwise they are dropped. It alone knows whether the kept key may be used.
template <class Sets>
class Responder {
 public:
  void step(Stream<Ticket>& tickets, Stream<bool>& coins_repeated, Stream<Verdict>& verdicts,
            Stream<Result>& results, Stream<AxisBeat>& response) {
    KEMFORGE_PIPELINE;
    switch (phase_) {
      case AWAIT:
        ticket_ = tickets.read();
        phase_ = status_so_far() == DONE ? JUDGE : REFUSE;
        break;
      case REFUSE:
        response.write(header(status_so_far(), true));
        if (replaces_key()) {
          kept_ = {};
        }
        phase_ = status_so_far() == UNKNOWN_REQUEST ? AWAIT : JUDGE;
        break;
      case JUDGE:
        judge(verdicts.read(), ticket_.drew_coins && coins_repeated.read(), response);
        break;
      case FORWARD:
      case DROP: {
        const Result result = results.read();
        if (phase_ == FORWARD) {
          response.write({result.data, ALL_BYTES, result.last});
        }
        phase_ = result.last ? AWAIT : phase_;
        break;
      }
    }
  }

 private:
  enum Phase : std::uint8_t { AWAIT, REFUSE, JUDGE, FORWARD, DROP };

  struct KeptKey {
    bool has_ek = false;
    bool has_dk = false;
    bool ek_unreduced = false;  // Legal inside a dk, which can then only decapsulate.
    UInt<bits_for(Sets::COUNT - 1)> set = 0;
  };

  Status status_so_far() const {
    return static_cast<Status>(+slice<bits_for(WRONG_LENGTH)>(ticket_.header.flags_or_status, 0));
  }
  bool is(Operation operation) const { return ticket_.header.operation == operation; }
  bool replaces_key() const { return is(LOAD_EK) || is(LOAD_DK) || is(KEYGEN_KEEP); }

  AxisBeat header(Status status, bool last) const {
    Header answer = ticket_.header;
    answer.flags_or_status = status;
    return {answer.word(), ALL_BYTES, last};
  }

  Status key_status(const Verdict& verdict) const {
    const bool same_set = kept_.set == set_index<Sets>(ticket_.header);
    if ((is(ENCAPS_KEPT) && !(kept_.has_ek && same_set)) ||
        (is(DECAPS_KEPT) && !(kept_.has_dk && same_set))) {
      return NO_KEY;
    }
    const bool bad_ek = is(ENCAPS_KEPT) ? kept_.ek_unreduced : verdict.ek_unreduced && !is(LOAD_DK);
    return bad_ek || verdict.dk_hash_differs ? BAD_KEY : DONE;
  }

  void judge(const Verdict& verdict, bool bad_coins, Stream<AxisBeat>& response) {
    const Status of_key = key_status(verdict);
    // A masked core with a stuck source checks zeros, and not the key that was sent.
    constexpr bool MASKED = Sets::layout(0).masked;
    const Status status =
        (MASKED ? of_key != NO_KEY : of_key == DONE) && bad_coins ? BAD_ENTROPY : of_key;
    const bool unanswered = status_so_far() == DONE;
    const bool done = unanswered && status == DONE;
    if (unanswered) {
      response.write(header(status, !(done && verdict.has_results)));
    }
    if (replaces_key()) {
      kept_.has_ek = done;
      kept_.has_dk = done && !is(LOAD_EK);
      kept_.ek_unreduced = verdict.ek_unreduced;
      kept_.set = set_index<Sets>(ticket_.header);
    } else if (is(ZEROIZE) && done) {
      kept_ = {};
    }
    const Phase with_results = done ? FORWARD : DROP;
    phase_ = verdict.has_results ? with_results : AWAIT;
  }

  Ticket ticket_;
  KeptKey kept_;
  Phase phase_ = AWAIT;
};

}  // namespace kemforge
