// The steps on byte strings that every scheme's algorithms are written in. Each adds commands to
// the scripts of the BytePath's tasks. Values have no names here: every stream delivers them in the
// order of the steps. This runs in the compiler; the hardware holds its output in small ROMs.
#pragma once

#include <algorithm>
#include <cstdint>

#include "hash/sha3.hpp"
#include "kem/collector.hpp"
#include "kem/mover.hpp"
#include "route/script.hpp"

namespace kemforge {

// Most seeds, hashes and shared secrets are 32 bytes.
constexpr int KEY_WORDS = 4;

// The first output of the payload's fork and of the sponge's switch. A scheme's own follow.
constexpr Ways TO_MOVER = 1;

enum Awaits : std::uint8_t { NOTHING = 0, MODULUS_CHECK = 1, STORING = 2 };
enum Ending : std::uint8_t { MORE, END };

constexpr std::uint8_t byte(int value) { return static_cast<std::uint8_t>(value); }
constexpr std::uint16_t last_of(int beats) { return static_cast<std::uint16_t>(beats - 1); }

// The most that the scripts ask of each task, which is built for no more.
struct Needs {
  int received_words = 2;
  int moved_words = 2;
  int collected_words = INFO_WORDS;
  int slots = 1;
  int shortest_slot = KEY_WORDS;
  int longest_slot = 2;
  int rate_words = 0;
  int hashed_words = 1;
  int squeezed_blocks = 1;
  bool prefixes = false;
  bool compares = false;
  bool selects_for_mover = false;
};

// A scheme's struct of scripts derives from this.
struct ByteScripts {
  Script<ForkCommand> payload;
  Script<Move> mover;
  Script<HashCommand> sponge;
  Script<Collect> collector;
  Needs needs;
};

class ByteSteps {
 public:
  constexpr ByteSteps(ByteScripts& scripts, int job) : scripts_(scripts), job_(job) {}

  // With no ways, the words are dropped.
  constexpr void receive(int words, int ways) {
    raise(scripts_.needs.received_words, words);
    scripts_.payload.add(job_, {byte(ways), last_of(words)});
  }

  // ---- The Mover ----

  constexpr void move(Move::From from, int to, int words = KEY_WORDS) {
    add({from, byte(to), {}, false, {}, last_of(words)});
  }
  constexpr void save(Move::From from, SlotNumber slot, int also_to = 0, int words = KEY_WORDS) {
    add({from, byte(also_to), {}, true, slot, last_of(words)});
  }
  constexpr void recall(SlotNumber slot, int to, int words = KEY_WORDS) {
    add({Move::SLOT, byte(to), slot, false, {}, last_of(words)});
  }
  // For a secret that outlives the job. A masked core's Mover writes it back as new shares.
  constexpr void recall_kept(bool masked, SlotNumber slot, int to, int words = KEY_WORDS) {
    add({Move::SLOT, byte(to), slot, masked, masked ? slot : SlotNumber{}, last_of(words)});
  }
  constexpr void copy(SlotNumber from, SlotNumber to, int words = KEY_WORDS) {
    add({Move::SLOT, 0, from, true, to, last_of(words)});
  }

  // ---- The sponge, on the next words that are moved to it ----

  constexpr void hash(HashFunction function, Message message, int words, Ways to = TO_MOVER) {
    hash(function, message, squeeze_words(function, words, to));
  }
  constexpr void hash(HashFunction function, Message message, Squeeze squeeze) {
    Needs& needs = scripts_.needs;
    raise(needs.rate_words, function.rate_words);
    raise(needs.hashed_words, message.words);
    raise(needs.squeezed_blocks, squeeze.last_block + 1);
    needs.prefixes |= message.prefix.present;
    scripts_.sponge.add(job_, hash_command(function, message, squeeze));
  }

  // ---- The response ----

  // Gives the job's verdict, which comes before its results. A comparison that has failed by now
  // counts as a failed hash check.
  constexpr void report(int awaits, Ending ending = MORE) {
    const bool checks = (awaits & MODULUS_CHECK) != 0;
    const bool stores = (awaits & STORING) != 0;
    scripts_.collector.add(job_, {Collect::REPORT, {}, 0, ending == END, checks, stores, 0});
  }
  constexpr void send(Collect::From from, int words, Ending ending = MORE) {
    collect(Collect::SEND, from, words, ending);
  }
  // With the next words that were moved to Move::EXPECTED.
  constexpr void compare(Collect::From from, int words) {
    scripts_.needs.compares = true;
    collect(Collect::COMPARE, from, words, MORE);
  }
  // Ends the job with these words or, if a comparison failed, with the next expected ones.
  constexpr void send_selected(Collect::From from, int words) {
    collect(Collect::SELECT, from, words, END);
  }
  // The same choice, for the Mover to take as Move::SELECTED.
  constexpr void select_for_mover(Collect::From from, int words) {
    scripts_.needs.selects_for_mover = true;
    collect(Collect::SELECT, from, words, MORE);
  }

  // ---- The operations that are the same in every scheme ----

  constexpr void info() {
    report(NOTHING);
    collect(Collect::SEND_INFO, {}, INFO_WORDS, END);
  }
  constexpr void zeroize() { report(NOTHING, END); }

 private:
  static constexpr void raise(int& most, int value) { most = std::max(most, value); }

  constexpr void add(const Move& move) {
    Needs& needs = scripts_.needs;
    const int words = move.last_beat + 1;
    raise(needs.moved_words, words);
    if (move.saves) {
      raise(needs.slots, move.to_slot + slots_for(words));
      raise(needs.longest_slot, words);
      needs.shortest_slot = std::min(needs.shortest_slot, words);
    }
    scripts_.mover.add(job_, move);
  }

  constexpr void collect(Collect::Action action, Collect::From from, int words, Ending ending) {
    raise(scripts_.needs.collected_words, words);
    const int info = action == Collect::SEND_INFO ? set_index_of(job_) : 0;
    scripts_.collector.add(job_,
                           {action, from, last_of(words), ending == END, false, false, byte(info)});
  }

  ByteScripts& scripts_;
  int job_;
};

// The scripts of every job that the sets offer. `Algorithms(scripts, job).assemble(operation)` adds
// one job's commands, for all but INFO and ZEROIZE.
template <class SetList, class Scripts, class Algorithms>
struct Program {
  using Sets = SetList;

  static constexpr Scripts assemble() {
    Scripts scripts;
    for (int job = 0; job < JOB_KINDS<Sets>; ++job) {
      const int operation = operation_of(job);
      const int requested = operation == REENCRYPT_KEPT ? DECAPS_KEPT : operation;
      if (operation == INFO) {
        ByteSteps(scripts, job).info();
      } else if (operation == ZEROIZE) {
        ByteSteps(scripts, job).zeroize();
      } else if (Sets::layout(set_index_of(job)).offers(requested)) {
        Algorithms(scripts, job).assemble(operation);
      }
    }
    return scripts;
  }

  static constexpr Scripts SCRIPTS = assemble();
  static constexpr const Scripts& scripts() { return SCRIPTS; }

  // Plays one of the scripts.
  template <class Command, Script<Command> Scripts::* MEMBER>
  using Commands = Player<PartOf<Program, Scripts, Command, MEMBER>, JOB_KINDS<Sets>>;
};

template <class SetList, class Scripts, class Algorithms>
constexpr Scripts Program<SetList, Scripts, Algorithms>::SCRIPTS;

}  // namespace kemforge
