// The half of a core that every scheme shares: requests, hashing, comparisons and responses.
#pragma once

#include "hash/sponge.hpp"
#include "kem/byte_steps.hpp"
#include "kem/front_end.hpp"
#include "kem/joints.hpp"

namespace kemforge {

template <class Program>
using CollectorFor =
    Collector<typename Program::Sets, Program::scripts().needs.collected_words,
              Program::scripts().needs.compares, Program::scripts().needs.selects_for_mover>;

template <class Program>
using MoverFor =
    Mover<Program::scripts().needs.moved_words, Program::scripts().needs.slots,
          Program::scripts().needs.shortest_slot, Program::scripts().needs.longest_slot,
          Program::scripts().needs.selects_for_mover>;

template <class Program>
using FrontEndFor = FrontEnd<typename Program::Sets,
                             Program::scripts().collector.entries[REENCRYPT_KEPT].has_lines>;

// A scheme's wiring calls each of the five methods once, with its own streams in the order of
// their Ways, and writes the five public FIFOs. One that it has no use for takes a Silent task.
//
// Depths gives, in words: PAYLOAD (to the Mover), EXPECTED, and ENCODED (to the Mover).
template <class Program, class Depths, class Guard = Unguarded>
class BytePath {
  using Sets = typename Program::Sets;
  static constexpr Needs NEEDS = Program::scripts().needs;

  template <class Command, Script<Command> ByteScripts::* MEMBER>
  using Part = PartOf<Program, ByteScripts, Command, MEMBER>;

 public:
  // The ports are the request, response and entropy streams, or what the Guard takes instead.
  template <class... Ports>
  void connect(Ports&... ports) {
    KEMFORGE_DATAFLOW;
    guard.open(front_end, ports..., front);
    guard.plug(At<Joint::COLLECTOR>{}, collector, collects.commands, encoded_results, secrets,
               expected, unreduced, stored, front.verdicts, front.results, selected);
  }

  template <class... Jobs>
  void schedule(Jobs&... jobs) {
    KEMFORGE_DATAFLOW;
    guard.plug(At<Joint::BROADCAST>{}, broadcast, front.scheduled, moves.jobs, hashes.jobs,
               collects.jobs, jobs...);
    connect_all(moves, hashes, collects);
  }

  template <class... Outputs>
  void fork_payload_to(Outputs&... outputs) {
    KEMFORGE_DATAFLOW;
    run(payload_sequencer, front.arriving, payload_routes);
    run(payload_fork, payload_routes, front.payload, payload_to_hash, outputs...);
  }

  template <class... Outputs>
  void move_to(Outputs&... outputs) {
    KEMFORGE_DATAFLOW;
    guard.plug(At<Joint::MOVER>{}, mover, moves.commands, payload_to_hash, digests, encoded_to_hash,
               selected, moved);
    guard.plug(At<Joint::MOVER_SWITCH>{}, mover_switch, moved, to_sponge, secrets, expected,
               outputs...);
  }

  // `more` answers the on-demand squeezes.
  template <class... Outputs>
  void squeeze_to(Stream<bool>& more, Outputs&... outputs) {
    KEMFORGE_DATAFLOW;
    guard.plug_network(At<Joint::SPONGE>{}, sponge, hashes.commands, to_sponge, more, squeezed);
    run(sponge_switch, squeezed, digests, outputs...);
  }

  Fifo<Word, 2> encoded_results;                // Collect::ENCODER
  Fifo<Word, Depths::ENCODED> encoded_to_hash;  // Move::ENCODER
  Fifo<bool, 2> unreduced;                      // For each report that awaits MODULUS_CHECK.
  Fifo<bool, 2> stored;                         // For each report that awaits STORING.
  Stream<bool>& decrypted() { return front.decrypted; }
  Guard guard;

 private:
  FrontEndFor<Program> front_end;
  JobStreams front;

  Sequencer<Part<ForkCommand, &ByteScripts::payload>, JOB_KINDS<Sets>> payload_sequencer;
  Mailbox<ForkCommand> payload_routes;
  Broadcast broadcast;
  Player<Part<Move, &ByteScripts::mover>, JOB_KINDS<Sets>> moves;
  Player<Part<HashCommand, &ByteScripts::sponge>, JOB_KINDS<Sets>> hashes;
  Player<Part<Collect, &ByteScripts::collector>, JOB_KINDS<Sets>> collects;

  Fork<Word, NEEDS.received_words> payload_fork;
  MoverFor<Program> mover;
  Switch<Word> mover_switch;
  Sponge<NEEDS.rate_words, NEEDS.hashed_words, NEEDS.squeezed_blocks, NEEDS.prefixes> sponge;
  Switch<Word> sponge_switch;
  CollectorFor<Program> collector;

  Fifo<Word, Depths::PAYLOAD> payload_to_hash;
  // A memory of over 64 words is block RAM, whose output has time for a register and no more.
  Fifo<Routed<Word>, (NEEDS.slots * SLOT_WORDS > 64 ? 1 : 0)> moved;
  Fifo<Word, 2> to_sponge;
  Fifo<Routed<Word>, 0> squeezed;
  Fifo<Word, 2> digests;
  Fifo<Word, 4 * KEY_WORDS> secrets;      // Collect::SECRETS: all short results.
  Fifo<Word, Depths::EXPECTED> expected;  // What is compared with, and the rejection key.
  Fifo<Word, NEEDS.selects_for_mover ? 2 * KEY_WORDS : 0> selected;
};

}  // namespace kemforge
