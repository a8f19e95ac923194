#pragma once

#include "kem/receiver.hpp"
#include "kem/responder.hpp"
#include "kem/scheduler.hpp"

namespace kemforge {

// What a scheme's data path gets from the front end, and owes it.
struct JobStreams {
  Fifo<Word, 2> payload;
  Fifo<JobKind, 2> arriving;  // As each payload begins. In a masked core, its Receptions::index.
  Mailbox<JobKind> scheduled;
  Fifo<bool, MAX_OPEN_REQUESTS> decrypted;  // See Scheduler.
  Fifo<Verdict, 2> verdicts;
  Fifo<Result, 2> results;
};

// The request handling that all schemes share.
template <class Sets, bool SPLITS_DECAPS>
struct FrontEnd {
  Receiver<Sets, SPLITS_DECAPS> receiver;
  HealthTest health_test;
  Scheduler scheduler;
  Responder<Sets> responder;
  Fifo<JobKind, MAX_OPEN_REQUESTS> jobs;
  Fifo<Ticket, MAX_OPEN_REQUESTS> tickets;
  Mailbox<Coin> drawn;
  Fifo<bool, 2> coins_repeated;

  template <class... Seeds>
  void connect(Stream<AxisBeat>& request, Stream<AxisBeat>& response, Stream<Word>& entropy,
               JobStreams& scheme, Seeds&... seeds) {
    KEMFORGE_DATAFLOW;
    run(receiver, request, entropy, scheme.payload, drawn, scheme.arriving, jobs, tickets,
        seeds...);
    run(health_test, drawn, coins_repeated);
    run(scheduler, jobs, scheme.decrypted, scheme.scheduled);
    run(responder, tickets, coins_repeated, scheme.verdicts, scheme.results, response);
  }
};

}  // namespace kemforge
