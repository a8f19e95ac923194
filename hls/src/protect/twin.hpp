// A second Collector, with a script and a copy of the expected ciphertext of its own. A fault in
// either one's comparison or selection makes them disagree, and the Witness vouches for the copy.
#pragma once

#include "base/barrier.hpp"
#include "kem/byte_path.hpp"
#include "protect/witness.hpp"

namespace kemforge {
namespace protect {

// The copy comes through a barrier, so synthesis cannot tell that the two are equal.
template <class T>
struct Duplicator {
  void step(Stream<T>& in, Stream<T>& original, Stream<T>& copy) {
    KEMFORGE_PIPELINE;
    const T value = in.read();
    original.write(value);
    copy.write(barrier(value));
  }
};

inline bool differ(const Result& a, const Result& b) {
  return a.data != b.data || a.last != b.last;
}

inline bool differ(const Verdict& a, const Verdict& b) {
  return a.ek_unreduced != b.ek_unreduced || a.dk_hash_differs != b.dk_hash_differs ||
         a.has_results != b.has_results;
}

template <class T>
struct Comparer {
  void step(Stream<T>& original, Stream<T>& copy, Stream<T>& out, Stream<bool>& faults) {
    KEMFORGE_PIPELINE;
    const T value = original.read();
    faults.write(differ(value, copy.read()));
    out.write(value);
  }
};

template <class T>
struct Inlet {
  Duplicator<T> duplicator;
  Fifo<T, 2> original;
  Fifo<T, 2> copy;

  void connect(Stream<T>& in) {
    KEMFORGE_DATAFLOW;
    run(duplicator, in, original, copy);
  }
};

template <class T>
struct Outlet {
  Comparer<T> comparer;
  Fifo<T, 2> original;
  Fifo<T, 2> copy;

  void connect(Stream<T>& out, Stream<bool>& faults) {
    KEMFORGE_DATAFLOW;
    run(comparer, original, copy, out, faults);
  }
};

template <class Program, int EXPECTED_WORDS>
class Twin {
 public:
  // Runs `first` and the second Collector. `expected` is filled from `to_expect`.
  void connect(CollectorFor<Program>& first, Stream<Collect>& commands, Stream<Word>& encoded_in,
               Stream<Word>& secrets_in, Stream<Word>& expected, Stream<bool>& unreduced_in,
               Stream<bool>& stored_in, Stream<Verdict>& verdicts_out, Stream<Result>& results_out,
               Stream<Word>& selected) {
    KEMFORGE_DATAFLOW;
    script.connect();
    encoded.connect(encoded_in);
    secrets.connect(secrets_in);
    unreduced.connect(unreduced_in);
    stored.connect(stored_in);
    run(expected_duplicator, to_expect, expected, expected_copy);
    run(first, commands, encoded.original, secrets.original, expected, unreduced.original,
        stored.original, verdicts.original, results.original, selected);
    witness.connect(script.commands, expected_copy);
    run(second, witness.commands, encoded.copy, secrets.copy, witness.expected, unreduced.copy,
        stored.copy, verdicts.copy, results.copy, selected);
    verdicts.connect(verdicts_out, verdict_faults);
    results.connect(results_out, result_faults);
  }

  Player<PartOf<Program, ByteScripts, Collect, &ByteScripts::collector>,
         JOB_KINDS<typename Program::Sets>>
      script;
  Witness<typename Program::Sets, Program::scripts().needs.collected_words> witness;
  Fifo<Word, 2> to_expect;
  Fifo<bool, 2> verdict_faults;
  Fifo<bool, 2> result_faults;

 private:
  static_assert(!Program::scripts().needs.selects_for_mover, "only responses are compared");

  CollectorFor<Program> second;
  Inlet<Word> encoded;
  Inlet<Word> secrets;
  Inlet<bool> unreduced;
  Inlet<bool> stored;
  Duplicator<Word> expected_duplicator;
  Fifo<Word, EXPECTED_WORDS> expected_copy;
  Outlet<Verdict> verdicts;
  Outlet<Result> results;
};

}  // namespace protect
}  // namespace kemforge
