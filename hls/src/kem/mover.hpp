#pragma once

#include <cstdint>

#include "base/ram.hpp"
#include "route/merge.hpp"
#include "route/switch.hpp"
#include "route/word.hpp"
#include "route/zero.hpp"

namespace kemforge {

// Where a value starts in the Mover's memory. A longer value runs on into the next slots.
using SlotNumber = std::uint16_t;
constexpr int SLOT_WORDS = 4;

constexpr int slots_for(int words) { return (words + SLOT_WORDS - 1) / SLOT_WORDS; }

struct Move {
  enum From : Source { REQUEST, DIGEST, ENCODER, SLOT, SELECTED };
  // A scheme's own outputs follow these: FIRST_OWN, 2 * FIRST_OWN, and so on.
  enum To : Ways { SPONGE = 1, SECRETS = 2, EXPECTED = 4, FIRST_OWN = 8 };

  From from;
  Ways to;
  SlotNumber from_slot;
  bool saves;
  SlotNumber to_slot;
  std::uint16_t last_beat;
};

// Builds the sponge's messages and delivers its short digests, a word a cycle. Its SLOTS slots
// hold values of SHORTEST to LONGEST words. In a masked core, a word that goes from a slot to a
// slot takes a share of zero with it.
template <int MAX_WORDS, int SLOTS, int SHORTEST, int LONGEST, bool TAKES_SELECTED>
class Mover {
 public:
  template <class... Zeros>
  void step(Stream<Move>& moves, Stream<Word>& request, Stream<Word>& digest, Stream<Word>& encoded,
            Stream<Word>& selected, Stream<Routed<Word>>& out, Zeros&... zeros) {
    KEMFORGE_PIPELINE;
    if (move_.active()) {
      Word word = TAKES_SELECTED && move_->from == Move::SELECTED
                      ? selected.read()
                      : read(move_->from % Move::SELECTED, request, digest, encoded);
      refresh(word, zeros...);
      if (move_->saves) {
        slots_.write(address(move_->to_slot), word);
      }
      out.write({word, move_->to});
    }
    move_.advance(moves, move_->last_beat);
  }

 private:
  static void refresh(Word& /*word*/) {}
  void refresh(Word& word, Stream<Zero<Word>>& zeros) const {
    if (move_->from == Move::SLOT && move_->saves) {
      word ^= zeros.read().share;
    }
  }

  Word read(Source from, Stream<Word>& request, Stream<Word>& digest, Stream<Word>& encoded) const {
    return from == Move::SLOT ? slots_.read(address(move_->from_slot))
                              : read_from<Word>(from, request, digest, encoded);
  }

  std::int64_t address(UInt<bits_for(SLOTS - 1)> slot) const {
    return LONGEST <= SLOT_WORDS ? slot * SLOT_WORDS | move_.beat() % SLOT_WORDS
                                 : slot * SLOT_WORDS + move_.beat();
  }

  Current<Move, MAX_WORDS> move_;
  Ram<Word, SLOTS * SLOT_WORDS, SHORTEST> slots_;
};

}  // namespace kemforge
