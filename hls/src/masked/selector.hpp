#pragma once

#include "gadget/and.hpp"
#include "gadget/declassify.hpp"
#include "kem/protocol.hpp"
#include "masked/crossings.hpp"

namespace kemforge {
namespace masked {

using gadget::SecretBits;

// What becomes of one word.
struct Pick {
  enum To : std::uint8_t { RESULTS, MOVER, VERDICTS };

  To to;
  bool selects;        // Otherwise the change is 0 in both shares, and needs no mask.
  bool takes_outcome;  // Of the next comparison.
  bool last;           // Of its job.
  bool ek_unreduced;
};

// Gives word ^ (change if the comparison found a difference), with that bit still masked. Only here
// do the shares of a response meet. A word a cycle.
template <bool SELECTS_FOR_MOVER, int W = WORD_BITS>
class Selector : gadget::Gadget {
  using And = gadget::DomAnd<W>;

 public:
  static constexpr int RANDOM_BITS = And::RANDOM_BITS;

  void step(Stream<Pick>& picks, SharedFifo<SecretBits<W>>& words,
            SharedFifo<SecretBits<W>>& changes, SharedFifo<SecretBits<1>>& outcomes,
            Stream<Verdict>& verdicts, Stream<Result>& results, SharedFifo<SecretBits<W>>& selected,
            Stream<UInt<RANDOM_BITS>>& masks) {
    KEMFORGE_PIPELINE;
    using gadget::Because;
    const Pick pick = picks.read();
    gadget::Dealer<RANDOM_BITS> dealer(pick.selects ? masks.read() : UInt<RANDOM_BITS>{0});
    if (pick.takes_outcome) {
      differs_ = outcomes.read();
    }
    const SecretBits<1> differs = gadget::settled(differs_);
    const SecretBits<W> change = gadget::settled(changes.read());
    const SecretBits<W> word = words.read() ^ And::of(gadget::spread<W>(differs), change, dealer);

    // The comparison that a verdict takes is the hash check, of an ek against its hash.
    const bool judges = pick.to == Pick::VERDICTS;
    const bool bad_hash =
        declassify(differs, Because::IT_CAME_IN_PUBLIC, judges && pick.takes_outcome) != 0;
    const Word result = declassify(word, Because::IT_LEAVES_THE_CORE, pick.to == Pick::RESULTS);
    if (judges) {
      verdicts.write({pick.ek_unreduced, bad_hash, !pick.last});
    } else if (pick.to == Pick::RESULTS) {
      results.write({result, pick.last});
    } else if (SELECTS_FOR_MOVER) {
      selected.write(word);
    }
  }

 private:
  SecretBits<1> differs_{};
};

}  // namespace masked
}  // namespace kemforge
