// Saber (round 3), as the commands that each job gives to the core's tasks. This runs in the
// compiler; the hardware holds its output in small ROMs.
#pragma once

#include "kem/saber/assembler.hpp"

namespace kemforge {
namespace saber {

template <class Set>
class Algorithms {
 public:
  constexpr Algorithms(Scripts& scripts, int job) : core_(scripts, job) {}

  constexpr void assemble(int operation) {
    if (const int words = OneSet<Set>::layout().request(operation)) {
      core_.receive(words, TO_MOVER);
    }
    switch (operation) {
      case KEYGEN: return keygen();
      case KEYGEN_KEEP: return keygen_and_keep();
      case ENCAPS: receive_ek(PASSING); return encaps(PASSING);
      case ENCAPS_KEPT: return encaps(KEPT);
      case DECAPS:
        core_.move(Move::REQUEST, DECODER, S_WORDS);
        core_.decode_secret(Q_BITS, AS_SECRET, RANK);
        receive_rest_of_dk(PASSING);
        return decaps(PASSING);
      case DECAPS_KEPT: return decaps(KEPT);
      case LOAD_EK: return load_ek();
      case LOAD_DK: return load_dk();
      default: return;
    }
  }

 private:
  using Steps = Assembler<Set>;

  static constexpr int RANK = Set::K;
  static constexpr int Q_BITS = Set::Ring::BITS;
  static constexpr int P_BITS = Set::DU;
  static constexpr int T_BITS = Set::DV;

  // The specification's h1 and h2. Whatever it has modulo p is SCALE times as large here.
  static constexpr int SCALE = 1 << (Q_BITS - P_BITS);
  static constexpr int H1 = SCALE / 2;
  static constexpr int H2 = (1 << (P_BITS - 2)) - (1 << (P_BITS - T_BITS - 1)) + H1;

  static constexpr int POLY_WORDS = Steps::poly_words(Q_BITS);
  static constexpr int POLY_SLOTS = slots_for(POLY_WORDS);
  static constexpr int S_WORDS = RANK * POLY_WORDS;
  static constexpr int B_WORDS = RANK * Steps::poly_words(P_BITS);
  static constexpr int CIPHERTEXT_WORDS = B_WORDS + Steps::poly_words(T_BITS);

  // The Mover's memory holds keys as bytes, and A is expanded again for each use. Only KEPT and
  // KEPT_S outlive a job.
  enum Slot : SlotNumber {
    MESSAGE,
    SPARE,
    KEPT_S,
    KEPT = KEPT_S + (RANK * POLY_SLOTS),
    PASSING = KEPT + 3 + slots_for(B_WORDS),
  };
  // The parts of the key at KEPT or PASSING.
  static constexpr SlotNumber seed_of(Slot key) { return key; }
  static constexpr SlotNumber hash_of(Slot key) { return key + 1; }
  static constexpr SlotNumber z_of(Slot key) { return key + 2; }
  static constexpr SlotNumber b_of(Slot key) { return key + 3; }
  static constexpr SlotNumber kept_s(int i) { return KEPT_S + (i * POLY_SLOTS); }
  // Where key generation, which is given no b, puts the entries of A that come before their turn.
  static constexpr SlotNumber early_entry(int row, int column) {
    return b_of(PASSING) + (((row * (RANK - 1)) + column - 1) * POLY_SLOTS);
  }

  // Saber.PKE.KeyGen: packs s, and then b for the Collector and the Mover.
  constexpr void pke_keygen(Slot key, PackedTo s_to) {
    core_.move(Move::REQUEST, Move::SPONGE, 2 * KEY_WORDS);
    core_.expand_seed(KEY_WORDS);
    core_.sample_secret(AS_SECRET | AS_ADDEND);
    for (int i = 0; i < RANK; ++i) {
      core_.pack_addend(Q_BITS, s_to);
    }
    core_.save(Move::REQUEST, z_of(key));
    core_.save(Move::DIGEST, seed_of(key), Move::SPONGE);
    expand_transposed_matrix();
    multiply_by_matrix(PACKED_TO_COLLECTOR | PACKED_TO_MOVER);
  }

  // GenMatrix gives A by rows, and its columns are wanted.
  constexpr void expand_transposed_matrix() {
    core_.expand_seed(RANK * S_WORDS);
    for (int row = 0; row < RANK; ++row) {
      core_.move(Move::DIGEST, DECODER, POLY_WORDS);
      core_.save(Move::DIGEST, early_entry(row, 1), 0, S_WORDS - POLY_WORDS);
    }
    for (int column = 1; column < RANK; ++column) {
      for (int row = 0; row < RANK; ++row) {
        core_.recall(early_entry(row, column), DECODER, POLY_WORDS);
      }
    }
  }

  constexpr void multiply_by_matrix(int to) {
    for (int row = 0; row < RANK; ++row) {
      core_.decode_public(Q_BITS, AS_FACTOR, RANK);
      core_.multiply(row == 0);
      core_.pack_product(H1, P_BITS, to);
    }
  }

  // Saber.PKE.Enc, of MESSAGE, with the next digest as its seed.
  constexpr void pke_encrypt(Slot key, int to) {
    core_.move(Move::DIGEST, Move::SPONGE);
    core_.sample_secret(AS_SECRET);
    core_.recall(seed_of(key), Move::SPONGE);
    core_.expand_seed(RANK * S_WORDS);
    core_.move(Move::DIGEST, DECODER, RANK * S_WORDS);
    multiply_by_matrix(to);

    core_.recall(b_of(key), DECODER, B_WORDS);
    core_.decode_public(P_BITS, AS_FACTOR, RANK);
    core_.multiply(false);
    core_.recall(MESSAGE, DECODER);
    core_.decode_secret(1, AS_ADDEND);
    core_.pack_product_minus_addend(SCALE * H1, T_BITS, to);
  }

  // Saber.PKE.Dec, for the Mover. The ciphertext is also hashed, and set aside for the comparison.
  constexpr void pke_decrypt(Slot key) {
    const int everywhere = DECODER | (Move::SPONGE | Move::EXPECTED);
    for (int i = 0; i < RANK; ++i) {
      if (key == KEPT) {
        core_.recall_kept(Steps::MASKED, kept_s(i), DECODER, POLY_WORDS);
        core_.decode_secret(Q_BITS, AS_SECRET);
      }
      core_.move(Move::REQUEST, everywhere, Steps::poly_words(P_BITS));
      core_.decode_public(P_BITS, AS_FACTOR);
    }
    core_.multiply(true);
    core_.move(Move::REQUEST, everywhere, Steps::poly_words(T_BITS));
    core_.decode_public(T_BITS, AS_ADDEND);
    core_.pack_product_minus_addend(SCALE * H2, 1, PACKED_TO_MOVER);
    core_.hash_h(CIPHERTEXT_WORDS);
  }

  // Saber.KEM.KeyGen: dk = s || b || seed || H(ek) || z.
  constexpr void keygen() {
    pke_keygen(PASSING, PACKED_TO_COLLECTOR);
    core_.move(Move::ENCODER, Move::SPONGE, B_WORDS);
    core_.recall(seed_of(PASSING), Move::SPONGE | Move::SECRETS);
    core_.hash_h(B_WORDS + KEY_WORDS);
    core_.move(Move::DIGEST, Move::SECRETS);
    core_.recall(z_of(PASSING), Move::SECRETS);
    core_.report(NOTHING);
    core_.send(Collect::ENCODER, S_WORDS + B_WORDS);
    core_.send(Collect::SECRETS, 3 * KEY_WORDS, END);
  }

  constexpr void keygen_and_keep() {
    pke_keygen(KEPT, PACKED_TO_MOVER);
    core_.save(Move::ENCODER, KEPT_S, 0, S_WORDS);
    core_.save(Move::ENCODER, b_of(KEPT), Move::SPONGE, B_WORDS);
    core_.recall(seed_of(KEPT), Move::SPONGE | Move::SECRETS);
    core_.hash_h(B_WORDS + KEY_WORDS);
    core_.save(Move::DIGEST, hash_of(KEPT));
    core_.report(NOTHING);
    core_.send(Collect::ENCODER, B_WORDS);
    core_.send(Collect::SECRETS, KEY_WORDS, END);
  }

  // Saber.KEM.Encaps.
  constexpr void encaps(Slot key) {
    core_.move(Move::REQUEST, Move::SPONGE);
    core_.hash_h(KEY_WORDS);
    if (key == PASSING) {
      core_.save(Move::DIGEST, hash_of(key));
    }
    derive_from_message(Move::DIGEST, key);
    core_.save(Move::DIGEST, SPARE);
    pke_encrypt(key, PACKED_TO_COLLECTOR | PACKED_TO_MOVER);
    core_.report(NOTHING);
    core_.send(Collect::ENCODER, CIPHERTEXT_WORDS);

    core_.move(Move::ENCODER, Move::SPONGE, CIPHERTEXT_WORDS);
    core_.hash_h(CIPHERTEXT_WORDS);
    core_.recall(SPARE, Move::SPONGE);
    core_.move(Move::DIGEST, Move::SPONGE);
    send_shared_secret();
  }

  // Saber.KEM.Decaps.
  constexpr void decaps(Slot key) {
    pke_decrypt(key);
    if (key == PASSING) {
      check_hash();
    }
    core_.report(NOTHING);
    core_.save(Move::DIGEST, SPARE);
    core_.recall_kept(Steps::MASKED && key == KEPT, z_of(key), Move::EXPECTED);
    derive_from_message(Move::ENCODER, key);
    core_.move(Move::DIGEST, Move::SECRETS);
    pke_encrypt(key, PACKED_TO_COLLECTOR);
    core_.compare(Collect::ENCODER, CIPHERTEXT_WORDS);
    core_.select_for_mover(Collect::SECRETS, KEY_WORDS);

    core_.move(Move::SELECTED, Move::SPONGE);
    core_.recall(SPARE, Move::SPONGE);
    send_shared_secret();
  }

  // K || r = G(m || H(ek)).
  constexpr void derive_from_message(Move::From from, Slot key) {
    core_.save(from, MESSAGE, Move::SPONGE);
    core_.recall(hash_of(key), Move::SPONGE);
    core_.hash_g();
  }

  // H(K || H(ciphertext)), of which both parts have gone to the sponge.
  constexpr void send_shared_secret() {
    core_.hash_h(2 * KEY_WORDS);
    core_.move(Move::DIGEST, Move::SECRETS);
    core_.send(Collect::SECRETS, KEY_WORDS, END);
  }

  // Starts H(ek).
  constexpr void receive_ek(Slot key) {
    core_.save(Move::REQUEST, b_of(key), Move::SPONGE, B_WORDS);
    core_.save(Move::REQUEST, seed_of(key), Move::SPONGE);
    core_.hash_h(B_WORDS + KEY_WORDS);
  }

  constexpr void receive_rest_of_dk(Slot key) {
    receive_ek(key);
    core_.save(Move::REQUEST, hash_of(key), Move::EXPECTED);
    core_.save(Move::REQUEST, z_of(key));
  }

  constexpr void check_hash() {
    core_.move(Move::DIGEST, Move::SECRETS);
    core_.compare(Collect::SECRETS, KEY_WORDS);
  }

  // Public values take the place of s and z, so that no earlier dk stays behind.
  constexpr void load_ek() {
    receive_ek(KEPT);
    for (int i = 0; i < RANK; ++i) {
      core_.copy(b_of(KEPT), kept_s(i), POLY_WORDS);
    }
    core_.copy(seed_of(KEPT), z_of(KEPT));
    core_.save(Move::DIGEST, hash_of(KEPT));
    core_.recall(seed_of(KEPT), STORED, 1);
    core_.report(STORING, END);
  }

  constexpr void load_dk() {
    core_.save(Move::REQUEST, KEPT_S, 0, S_WORDS);
    receive_rest_of_dk(KEPT);
    check_hash();
    core_.report(NOTHING, END);
  }

  Steps core_;
};

}  // namespace saber
}  // namespace kemforge
