// How each kind of request arrives: the words that are sent, and those that are drawn as coins.
#pragma once

#include <algorithm>

#include "kem/protocol.hpp"

namespace kemforge {

struct Reception {
  enum Phase : std::uint8_t { HEADER, PAYLOAD, COINS, CLOSE, DRAIN };

  struct Plan {
    bool known;
    Phase first_phase;
    int sent_words;
    int drawn_words;
  };
};

// A table of Plans, by the job and, in the low bits, the header's flags.
template <class Sets>
struct Receptions : Reception {
  static constexpr bool MASKED = Sets::layout(0).masked;
  static constexpr int FLAGS = DRAW_COINS | (MASKED ? KEY_AS_SHARES : 0);
  static constexpr int FLAG_BITS = bits_for(FLAGS);
  static constexpr int SIZE = JOB_KINDS<Sets> << FLAG_BITS;

  static std::int64_t index(JobKind job, const Header& header) {
    return job << FLAG_BITS | (header.flags_or_status & FLAGS);
  }

  static constexpr bool seeds(int operation) {
    return MASKED ? operation != INFO && operation != ZEROIZE : decrypts(operation);
  }

  static constexpr Plan at(int index) {
    const Layout set = Sets::layout(set_index_of(index >> FLAG_BITS));
    const int operation = operation_of(index >> FLAG_BITS);
    const bool shares = (index & FLAGS & KEY_AS_SHARES) != 0;
    if (!set.offers(operation) || (shares && !takes_dk(operation))) {
      return {false, CLOSE, 0, 0};
    }
    const bool draws = (index & DRAW_COINS) != 0;
    const int drawn = draws ? set.coins(operation) : 0;
    const int sent = set.request(operation) + (shares ? set.dk : 0) - drawn;
    const Phase after_payload = drawn != 0 ? COINS : CLOSE;
    return {!draws || drawn != 0, sent != 0 ? PAYLOAD : after_payload, sent, drawn};
  }

  static constexpr int most(int Plan::* words) {
    int found = 0;
    for (int index = 0; index < SIZE; ++index) {
      found = std::max(found, at(index).*words);
    }
    return found;
  }
};

}  // namespace kemforge
