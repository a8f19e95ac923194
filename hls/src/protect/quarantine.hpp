// Holds each response until it is whole, and turns it into status 5 if a check has failed by then.
// Every check reports before the values that it checked move on, so no faulty result can leave.
#pragma once

#include <algorithm>

#include "base/task.hpp"
#include "kem/protocol.hpp"

namespace kemforge {
namespace protect {

// MOST_WORDS are those of the longest response's payload.
template <int MOST_WORDS>
class Quarantine {
  // Only a wipe ends an alarm: requests overlap, so the fault may be any open one's. This task
  // never stalls, and keeps its output full from then on.
  struct Alarm {
    bool raised = false;

    template <class... Checks>
    void step(Stream<bool>& out, Checks&... checks) {
      KEMFORGE_PIPELINE;
      const bool failures[] = {has_failed(checks)...};
      for (const bool failure : failures) {
        raised |= failure;
      }
      if (raised) {
        out.write_nb(true);
      }
    }

    static bool has_failed(Stream<bool>& check) {
      bool failed;
      return check.read_nb(failed) && failed;
    }
  };

  struct Holder {
    void step(Stream<AxisBeat>& in, Stream<Result>& held, Stream<bool>& whole) {
      KEMFORGE_PIPELINE;
      const AxisBeat beat = in.read();
      held.write({beat.data, beat.last});
      if (beat.last) {
        whole.write(true);
      }
    }
  };

  struct Releaser {
    enum Phase : std::uint8_t { AWAIT, JUDGE, FORWARD, DROP };
    Phase phase = AWAIT;

    void step(Stream<bool>& whole, Stream<Result>& held, Stream<bool>& alarm,
              Stream<AxisBeat>& out) {
      KEMFORGE_PIPELINE;
      if (phase == AWAIT) {
        whole.read();
        phase = JUDGE;
        return;
      }
      const Result beat = held.read();
      bool token;
      const bool refuses = phase == JUDGE && alarm.read_nb(token);
      Header header = Header::of(beat.data);
      if (refuses) {
        header.flags_or_status = FAULT;
      }
      if (phase != DROP) {
        out.write({header.word(), ALL_BYTES, beat.last || refuses});
      }
      const Phase rest = refuses || phase == DROP ? DROP : FORWARD;
      phase = beat.last ? AWAIT : rest;
    }
  };

 public:
  template <class... Checks>
  void connect(Stream<AxisBeat>& response, Checks&... checks) {
    KEMFORGE_DATAFLOW;
    run(alarm, alarms, checks...);
    run(holder, in, held, whole);
    run(releaser, whole, held, alarms, response);
  }

  Fifo<AxisBeat, 1> in;

 private:
  Alarm alarm;
  Holder holder;
  Releaser releaser;
  Fifo<bool, 2> alarms;
  Fifo<Result, 1 + MOST_WORDS> held;
  Fifo<bool, 2> whole;
};

template <class Sets>
using QuarantineFor = Quarantine<std::max(
    {Sets::layout(0).dk, Sets::layout(0).ciphertext + Sets::layout(0).secret, INFO_WORDS})>;

}  // namespace protect
}  // namespace kemforge
