// For `crt`: two masked Collectors that must agree, as in protect/twin.hpp.
#pragma once

#include "masked/collector.hpp"
#include "protect/twin.hpp"

namespace kemforge {
namespace masked {

// Follows a Collector's commands, and shows the Witness those expected words that are a ciphertext.
template <int MAX_WORDS>
class CiphertextPublisher : gadget::Gadget {
 public:
  void step(Stream<Collect>& commands, SharedWords& in, SharedWords& out, Stream<Word>& shown) {
    KEMFORGE_PIPELINE;
    const bool compares = command_.active() && command_->action == Collect::COMPARE;
    const bool is_ciphertext = compares && command_->from == Collect::ENCODER;
    if (compares || (command_.active() && command_->action == Collect::SELECT)) {
      const Boolean<Word> word = in.read();
      out.write(word);
      shown.write(declassify(word, gadget::Because::IT_CAME_IN_PUBLIC, is_ciphertext));
    }
    command_.advance(commands, command_->last_beat);
  }

 private:
  Current<Collect, MAX_WORDS> command_;
};

template <class Protections, class Program>
class Twin {
  static constexpr int MAX_WORDS = Program::scripts().needs.collected_words;
  static_assert(!Program::scripts().needs.selects_for_mover, "only responses are compared");

  struct SharedInlet {
    Vec<protect::Duplicator<Word>, DOMAINS> duplicators;
    SharedWords original;
    SharedWords copy;

    void connect(SharedWords& in) {
      KEMFORGE_DATAFLOW;
      run(duplicators[0], in[Domain<0>{}], original[Domain<0>{}], copy[Domain<0>{}]);
      run(duplicators[1], in[Domain<1>{}], original[Domain<1>{}], copy[Domain<1>{}]);
    }
  };

 public:
  void connect(Stream<Collect>& commands, SharedWords& encoded_in, SharedWords& secrets_in,
               SharedWords& expected_in, Stream<bool>& unreduced_in, Stream<bool>& stored_in,
               Stream<Verdict>& verdicts_out, Stream<Result>& results_out, SharedWords& selected) {
    KEMFORGE_DATAFLOW;
    run(seed_tee, seeds, first.seeds, second.seeds);
    encoded.connect(encoded_in);
    secrets.connect(secrets_in);
    expected.connect(expected_in);
    unreduced.connect(unreduced_in);
    stored.connect(stored_in);
    connect_witness();
    first.connect(commands, encoded.original, secrets.original, expected.original,
                  unreduced.original, stored.original, verdicts.original, results.original,
                  selected);
    second.connect(witness.commands, encoded.copy, secrets.copy, witnessed, unreduced.copy,
                   stored.copy, verdicts.copy, results.copy, selected);
    verdicts.connect(verdicts_out, verdict_faults);
    results.connect(results_out, result_faults);
  }

  Fifo<Seed, 0> seeds;
  Player<PartOf<Program, ByteScripts, Collect, &ByteScripts::collector>,
         JOB_KINDS<typename Program::Sets>>
      script;
  protect::Witness<typename Program::Sets, MAX_WORDS> witness;
  Fifo<bool, 2> verdict_faults;
  Fifo<bool, 2> result_faults;

 private:
  void connect_witness() {
    script.connect();
    run(command_tee, script.commands, publisher_commands, witness_commands);
    run(publisher, publisher_commands, expected.copy, witnessed, shown);
    witness.connect(witness_commands, shown);
    run(no_reader, witness.expected);
  }

  protect::Tee<Seed> seed_tee;
  Collector<Protections, Program> first;
  Collector<Protections, Program, SECOND_COLLECTOR> second;
  SharedInlet encoded;
  SharedInlet secrets;
  SharedInlet expected;
  protect::Inlet<bool> unreduced;
  protect::Inlet<bool> stored;
  protect::Outlet<Verdict> verdicts;
  protect::Outlet<Result> results;
  protect::Tee<Collect> command_tee;
  CiphertextPublisher<MAX_WORDS> publisher;
  Discard<Word> no_reader;

  Mailbox<Collect> publisher_commands;
  Mailbox<Collect> witness_commands;
  SharedWords witnessed;
  Fifo<Word, 2> shown;
};

}  // namespace masked
}  // namespace kemforge
