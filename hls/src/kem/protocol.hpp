// The wire protocol (docs/protocol.md), which all schemes share.
#pragma once

#include <cstdint>

#include "route/script.hpp"
#include "route/word.hpp"

namespace kemforge {

constexpr int PROTOCOL_VERSION = 1;
constexpr int INFO_WORDS = 8;
constexpr int ALL_BYTES = 0xFF;
constexpr int DRAW_COINS = 1;         // The flag for coins from the entropy port.
constexpr int KEY_AS_SHARES = 2;      // The flag for a dk that comes twice, as XOR shares.
constexpr int MAX_OPEN_REQUESTS = 8;  // Wholly received and waiting for their turn to be answered.

struct AxisBeat {
  Word data;
  UInt<WORD_BYTES> keep;
  bool last;
};

enum Operation : std::uint8_t {
  INFO,
  KEYGEN,
  ENCAPS,
  DECAPS,
  LOAD_EK,
  LOAD_DK,
  KEYGEN_KEEP,
  ENCAPS_KEPT,
  DECAPS_KEPT,
  ZEROIZE,  // The engine forgets its key and answers; the wrapper then wipes it.
  ENCRYPT,
  DECRYPT,
  // Never on the wire. DECAPS_KEPT runs as two jobs, so that another can go between them.
  REENCRYPT_KEPT = 15,
};

constexpr bool decrypts(int operation) {
  return operation == DECAPS || operation == DECAPS_KEPT || operation == DECRYPT;
}

constexpr bool takes_dk(int operation) {
  return operation == DECAPS || operation == LOAD_DK || operation == DECRYPT;
}

enum Status : std::uint8_t {
  DONE,
  UNKNOWN_REQUEST,
  WRONG_LENGTH,
  BAD_KEY,
  NO_KEY,
  FAULT,
  BAD_ENTROPY = 7
};

struct Header {
  UInt<8> operation;
  UInt<8> flags_or_status;
  UInt<8> set;
  UInt<8> reserved;
  UInt<32> tag;

  static Header of(Word word) {
    return {slice<8>(word, 0), slice<8>(word, 8), slice<8>(word, 16), slice<8>(word, 24),
            slice<32>(word, 32)};
  }
  Word word() const {
    return Word{tag} << 32 | Word{reserved} << 24 | Word{set} << 16 | Word{flags_or_status} << 8 |
           Word{operation};
  }
};

// A request that has been received. Its header has the status so far.
struct Ticket {
  Header header;
  bool drew_coins;
};

// What the protocol needs to know of a parameter set. Lengths are in words.
struct Layout {
  const char* name;
  bool research;
  int ek, dk, ciphertext;
  int secret;  // 0 in a core without the KEM's operations.
  int keygen_coins, encaps_coins;
  int message;                     // 0 in a core without ENCRYPT and DECRYPT.
  bool ek_follows_secret = false;  // Inside dk, as in FrodoKEM.
  int protections = 0;             // Their bits of INFO's feature word.
  int mask_seed = 0;               // Drawn from the entropy port for each job that needs masks.
  bool masked = false;

  static constexpr int ENCRYPT_COINS = 4;

  constexpr bool offers(int operation) const {
    switch (operation) {
      case INFO:
      case KEYGEN:
      case ZEROIZE: return true;
      case ENCRYPT:
      case DECRYPT: return message != 0;
      default: return operation < ZEROIZE && secret != 0;
    }
  }

  constexpr int coins(int operation) const {
    switch (operation) {
      case KEYGEN:
      case KEYGEN_KEEP: return keygen_coins;
      case ENCAPS:
      case ENCAPS_KEPT: return encaps_coins;
      case ENCRYPT: return ENCRYPT_COINS;
      default: return 0;
    }
  }

  constexpr int request(int operation) const {
    switch (operation) {
      case ENCAPS:
      case LOAD_EK: return ek + coins(operation);
      case ENCRYPT: return ek + message + coins(operation);
      case DECAPS:
      case DECRYPT: return dk + ciphertext;
      case LOAD_DK: return dk;
      case DECAPS_KEPT: return ciphertext;
      default: return coins(operation);
    }
  }
};

// The sets that a core serves are a struct with COUNT, FIRST_ID (byte 2 of a header for the first
// set) and layout(index). This is that struct for the one Set of a header that Sage wrote.
template <class Set, bool EK_FOLLOWS_SECRET = false>
struct OneSet {
  static constexpr int COUNT = 1;
  static constexpr int FIRST_ID = 0;

  static constexpr Layout layout(int /*index*/ = 0) {
    return {Set::name(),
            Set::RESEARCH,
            Set::EK_BYTES / WORD_BYTES,
            Set::DK_BYTES / WORD_BYTES,
            Set::CIPHERTEXT_BYTES / WORD_BYTES,
            Set::KEM ? Set::SECRET_BYTES / WORD_BYTES : 0,
            Set::KEYGEN_COIN_BYTES / WORD_BYTES,
            Set::KEM ? Set::ENCAPS_COIN_BYTES / WORD_BYTES : 0,
            Set::CPA ? Set::MESSAGE_BYTES / WORD_BYTES : 0,
            Set::KEM && EK_FOLLOWS_SECRET};
  }
};

// A job is an operation on one of the core's sets.
constexpr int JOBS_A_SET = REENCRYPT_KEPT + 1;
constexpr int job_kind(int set_index, int operation) { return set_index * JOBS_A_SET | operation; }
constexpr int operation_of(int job) { return job % JOBS_A_SET; }
constexpr int set_index_of(int job) { return job / JOBS_A_SET; }

template <class Sets>
constexpr int JOB_KINDS = Sets::COUNT * JOBS_A_SET;

template <class Sets>
UInt<bits_for(Sets::COUNT - 1)> set_index(const Header& header) {
  return Sets::COUNT == 1 ? 0 : header.set - Sets::FIRST_ID;
}

// What the checks of a job found. It comes before the job's results.
struct Verdict {
  bool ek_unreduced;
  bool dk_hash_differs;
  bool has_results;
};

struct Result {
  Word data;
  bool last;
};

}  // namespace kemforge
