#pragma once

#include <cstdint>

#include "kem/protocol.hpp"

// The bits of the feature word for what stands around the engine.
#ifndef KEMFORGE_WRAPPER_FEATURES
#define KEMFORGE_WRAPPER_FEATURES 0
#endif

namespace kemforge {

// The answers to INFO, one set after another.
template <class Sets>
struct InfoWords {
  static constexpr int SIZE = Sets::COUNT * INFO_WORDS;

  static constexpr std::uint64_t at(int index) {
    const Layout set = Sets::layout(index / INFO_WORDS);
    std::uint64_t word = 0;
    for (int byte = 0; byte < WORD_BYTES; ++byte) {
      const int offset = index % INFO_WORDS * WORD_BYTES + byte;
      const int value = offset < NAME_OFFSET ? number(set, offset / 4) >> (offset % 4 * 8) & 0xFF
                                             : letter(set.name, offset - NAME_OFFSET);
      word |= static_cast<std::uint64_t>(value) << (8 * byte);
    }
    return word;
  }

 private:
  static constexpr int NAME_OFFSET = 32;

  static constexpr int number(const Layout& set, int index) {
    const int features = int{set.research} | int{set.ek_follows_secret} << 1 | set.protections |
                         KEMFORGE_WRAPPER_FEATURES | WORD_BYTES * set.message << 16;
    const int numbers[] = {PROTOCOL_VERSION,
                           features,
                           WORD_BYTES * set.ek,
                           WORD_BYTES * set.dk,
                           WORD_BYTES * set.ciphertext,
                           WORD_BYTES * set.secret,
                           WORD_BYTES * set.keygen_coins,
                           WORD_BYTES * set.encaps_coins};
    return numbers[index];
  }

  static constexpr int letter(const char* name, int index) {
    return index == 0 || *name == 0 ? *name : letter(name + 1, index - 1);
  }
};

}  // namespace kemforge
