// ML-KEM (FIPS 203) with its parameters free, as the commands that each job gives to the core's
// tasks. This runs in the compiler; the hardware holds its output in small ROMs.
#pragma once

#include "kem/module/assembler.hpp"

namespace kemforge {
namespace module {

template <class Shape>
class Algorithms {
  using Sets = typename Shape::Sets;
  using Ring = typename Shape::Ring;
  static constexpr int MESSAGE_WORDS = Shape::MESSAGE_WORDS;

 public:
  constexpr Algorithms(Scripts& scripts, int job)
      : core_(scripts, job),
        set_(Sets::parameters(set_index_of(job))),
        words_(Sets::layout(set_index_of(job))) {}

  constexpr void assemble(int operation) {
    switch (operation) {
      case KEYGEN: return Shape::HAS_KEM ? keygen() : keygen_without_kem();
      case KEYGEN_KEEP: return keygen_and_keep();
      case ENCAPS:
        receive_ek(true);
        core_.report(MODULUS_CHECK);
        return encaps(Key::IN_REQUEST);
      case ENCAPS_KEPT: core_.report(NOTHING); return encaps(Key::KEPT);
      case DECAPS:
        receive_dk(Slot::SPARE, false);
        decrypt_and_reject(Key::IN_REQUEST);
        core_.report(NOTHING);
        return reencrypt_and_select(Key::IN_REQUEST);
      case DECAPS_KEPT: return decrypt_and_reject(Key::KEPT);
      case REENCRYPT_KEPT: core_.report(NOTHING); return reencrypt_and_select(Key::KEPT);
      case LOAD_EK: return load_ek();
      case LOAD_DK: return load_dk();
      case ENCRYPT: return encrypt();
      case DECRYPT: return decrypt();
      default: return;
    }
  }

 private:
  enum class Key : std::uint8_t { IN_REQUEST, KEPT };

  static constexpr int kept_a_transposed(int i, int j) { return kept_index(Shape::MAX_RANK, i, j); }
  static constexpr int kept_t(int i) { return kept_index(Shape::MAX_RANK, Shape::MAX_RANK, i); }
  static constexpr int kept_s(int i) { return kept_index(Shape::MAX_RANK, Shape::MAX_RANK + 1, i); }

  static constexpr Fetch key_poly(Key key, int kept) {
    return key == Key::KEPT ? fetch(Fetch::KEPT, kept) : fetch(Fetch::KEY);
  }

  static constexpr bool refreshes(Key key) { return Shape::MASKED && key == Key::KEPT; }

  constexpr int vector_words() const { return set_.k * Shape::poly_words(Ring::BITS); }

  // Algorithm 13, K-PKE.KeyGen, from its line 2 on. The Mover takes rho and sigma from `seeds`.
  constexpr void pke_keygen(Move::From seeds, bool keeps, int t_to) {
    core_.save(seeds, Slot::RHO, MATRIX_SEED);
    core_.save(seeds, Slot::COINS);
    for (int i = 0; i < set_.k; ++i) {
      core_.sample_noise(set_.secret_width, i, TO_TRANSFORM);
      core_.ntt(NTT_OF_NOISE, TO_MULTIPLIER | TO_ADDER);
      const Sum s = alone(Sum::TRANSFORMED);
      keeps ? core_.queue_key(s) : core_.encode(s, Ring::BITS, Sum::COLLECTOR);
    }
    for (int i = 0; i < set_.k; ++i) {
      core_.sample_noise(set_.secret_width, set_.k + i, TO_TRANSFORM);
      core_.ntt(NTT_OF_NOISE, TO_ADDER);
    }
    for (int i = 0; i < set_.k; ++i) {
      for (int j = 0; j < set_.k; ++j) {
        const Fetch a = core_.sample_matrix(i, j, SEED_FROM_MOVER);
        core_.multiply(keeps ? keeping(a, kept_a_transposed(j, i)) : a, j, i == 0);
      }
      const Sum t = core_.product_plus(Sum::TRANSFORMED);
      core_.encode(keeps ? as_key(t) : t, Ring::BITS, t_to);
    }
  }

  // Algorithm 14, K-PKE.Encrypt, with the message and the coins in place.
  constexpr void pke_encrypt(Key key) {
    for (int i = 0; i < set_.k; ++i) {
      core_.sample_noise(set_.secret_width, i, TO_TRANSFORM);
      core_.ntt(NTT_OF_NOISE, TO_MULTIPLIER);
    }
    for (int i = 0; i <= set_.k; ++i) {
      core_.sample_noise(set_.error_width, set_.k + i, TO_ADDER, i == set_.k);
    }
    for (int i = 0; i < set_.k; ++i) {
      for (int j = 0; j < set_.k; ++j) {
        core_.multiply(key == Key::KEPT ? fetch(Fetch::KEPT, kept_a_transposed(i, j))
                                        : core_.sample_matrix(j, i, SEED_IN_PAYLOAD),
                       j, i == 0);
      }
      core_.encode(core_.inverse_ntt_plus(Sum::NOISE), set_.du, Sum::COLLECTOR);
    }
    for (int j = 0; j < set_.k; ++j) {
      core_.multiply(key_poly(key, kept_t(j)), j, false);
    }
    core_.encode(core_.inverse_ntt_plus(Sum::NOISE), set_.dv, Sum::COLLECTOR);
  }

  // Algorithm 15, K-PKE.Decrypt.
  constexpr void pke_decrypt(Key key, Sum::EncodedTo message_to) {
    Sum w = Shape::HAS_DECRYPTOR ? w_from_decryptor(key) : w_from_multiplier(key);
    w.is_message = key == Key::KEPT;
    core_.encode(w, Sets::SYMBOL_BITS, message_to);
  }

  constexpr Sum w_from_multiplier(Key key) {
    for (int j = 0; j < set_.k; ++j) {
      core_.decode(set_.du, TO_TRANSFORM, IS_FACTOR);
      core_.ntt(NTT_OF_DECODED, TO_MULTIPLIER);
      const Fetch s = key_poly(key, kept_s(j));
      core_.multiply(refreshes(key) ? keeping(s, kept_s(j)) : s, j, true);
    }
    core_.decode(set_.dv, TO_ADDER, IS_ADDEND);
    Sum w = core_.inverse_ntt_plus(Sum::DECODED);
    w.subtracts = true;
    return w;
  }

  constexpr Sum w_from_decryptor(Key key) {
    for (int j = 0; j < set_.k; ++j) {
      core_.decode(set_.du, TO_DECRYPTOR_U, IS_FACTOR);
      if (refreshes(key)) {
        core_.keep(key_poly(key, kept_s(j)), kept_s(j));
      }
      core_.give_to_decryptor(key_poly(key, kept_s(j)));
    }
    core_.decode(set_.dv, TO_DECRYPTOR_V, IS_ADDEND);
    return alone(Sum::DECRYPTED);
  }

  // K-PKE.KeyGen on G(d || k). Puts z in `z_slot`, and starts H(ek) on t̂.
  constexpr void start_keygen(bool keeps, Slot z_slot) {
    core_.receive(2 * KEY_WORDS, PAYLOAD_TO_MOVER);
    core_.move(Move::REQUEST, Move::SPONGE);
    core_.hash_g({KEY_WORDS, 1, byte(set_.k)});
    core_.save(Move::REQUEST, z_slot);
    pke_keygen(Move::DIGEST, keeps, Sum::COLLECTOR | Sum::MOVER);
    core_.move(Move::ENCODER, Move::SPONGE, vector_words());
    core_.hash_h(words_.ek);
  }

  // Algorithm 16, ML-KEM.KeyGen_internal: dk = ŝ || t̂ || rho || H(ek) || z.
  constexpr void keygen() {
    start_keygen(false, Slot::SPARE);
    core_.recall(Slot::RHO, Move::SPONGE | Move::SECRETS);
    core_.move(Move::DIGEST, Move::SECRETS);
    core_.recall(Slot::SPARE, Move::SECRETS);
    core_.report(NOTHING);
    core_.send(Collect::ENCODER, vector_words());
    core_.send(Collect::ENCODER, vector_words());
    core_.send(Collect::SECRETS, 3 * KEY_WORDS, END);
  }

  constexpr void keygen_and_keep() {
    start_keygen(true, Slot::KEPT_Z);
    core_.recall(Slot::RHO, Move::SPONGE);
    core_.save(Move::DIGEST, Slot::KEPT_H);
    core_.recall(Slot::RHO, Move::SECRETS);
    keep_vector(kept_s(0));
    keep_vector(kept_t(0));
    core_.report(NOTHING);
    core_.send(Collect::ENCODER, vector_words());
    core_.send(Collect::SECRETS, KEY_WORDS, END);
  }

  // Algorithm 17, ML-KEM.Encaps_internal.
  constexpr void encaps(Key key) {
    core_.receive(MESSAGE_WORDS, PAYLOAD_TO_MOVER);
    core_.move(Move::REQUEST, Move::SPONGE | MESSAGE, MESSAGE_WORDS);
    key == Key::KEPT ? core_.recall(Slot::KEPT_H, Move::SPONGE)
                     : core_.move(Move::DIGEST, Move::SPONGE);
    derive_secret_and_encrypt(key);
    core_.send(Collect::ENCODER, words_.ciphertext);
    core_.send(Collect::SECRETS, KEY_WORDS, END);
  }

  // Algorithm 18, ML-KEM.Decaps_internal, as far as it needs no message: m' and J(z || c).
  constexpr void decrypt_and_reject(Key key) {
    core_.receive(words_.ciphertext, PAYLOAD_TO_MOVER | PAYLOAD_TO_DECODER);
    key == Key::KEPT ? core_.recall_kept(Shape::MASKED, Slot::KEPT_Z, Move::SPONGE)
                     : core_.move(Move::REQUEST, Move::SPONGE);
    core_.move(Move::REQUEST, Move::SPONGE | Move::EXPECTED, words_.ciphertext);
    core_.hash_j(KEY_WORDS + words_.ciphertext);
    if (key == Key::IN_REQUEST) {
      check_hash();
    }
    core_.move(Move::DIGEST, Move::EXPECTED);
    pke_decrypt(key, Sum::MOVER);
  }

  // The rest of Algorithm 18.
  constexpr void reencrypt_and_select(Key key) {
    core_.move(Move::ENCODER, Move::SPONGE | MESSAGE, MESSAGE_WORDS);
    core_.recall(key == Key::KEPT ? Slot::KEPT_H : Slot::SPARE, Move::SPONGE);
    derive_secret_and_encrypt(key);
    core_.compare(Collect::ENCODER, words_.ciphertext);
    core_.send_selected(Collect::SECRETS, KEY_WORDS);
  }

  // (K, r) = G(m || H(ek)), then the ciphertext.
  constexpr void derive_secret_and_encrypt(Key key) {
    core_.hash_g({MESSAGE_WORDS + KEY_WORDS});
    core_.move(Move::DIGEST, Move::SECRETS);
    core_.save(Move::DIGEST, Slot::COINS);
    pke_encrypt(key);
  }

  // Queues t̂, starts the matrix on rho, and starts H(ek).
  constexpr void receive_ek(bool checks_modulus) {
    core_.receive(vector_words(), PAYLOAD_TO_MOVER | PAYLOAD_TO_DECODER);
    core_.receive(KEY_WORDS, PAYLOAD_TO_MOVER | PAYLOAD_TO_MATRIX);
    decode_vector(IS_FACTOR, checks_modulus);
    core_.move(Move::REQUEST, Move::SPONGE, vector_words());
    core_.save(Move::REQUEST, Slot::RHO, Move::SPONGE);
    core_.hash_h(words_.ek);
  }

  // Leaves z waiting at the Mover.
  constexpr void receive_dk(Slot h_slot, bool checks_modulus) {
    core_.receive(vector_words(), PAYLOAD_TO_DECODER);
    decode_vector(IS_SECRET, false);
    receive_ek(checks_modulus);
    core_.receive(2 * KEY_WORDS, PAYLOAD_TO_MOVER);
    core_.save(Move::REQUEST, h_slot, Move::EXPECTED);
  }

  constexpr void decode_vector(Ways role, bool checks_modulus) {
    for (int i = 0; i < set_.k; ++i) {
      core_.decode(Ring::BITS, TO_ADDER, role, checks_modulus, checks_modulus && i == set_.k - 1);
      core_.queue_key(alone(Sum::DECODED));
    }
  }

  // The hash check of section 7.3.
  constexpr void check_hash() {
    core_.move(Move::DIGEST, Move::SECRETS);
    core_.compare(Collect::SECRETS, KEY_WORDS);
  }

  // Public values take the place of z and ŝ, so that no earlier dk stays behind.
  constexpr void load_ek() {
    receive_ek(true);
    core_.save(Move::DIGEST, Slot::KEPT_H);
    core_.copy(Slot::RHO, Slot::KEPT_Z);
    keep_vector(kept_t(0));
    for (int i = 0; i < Shape::MAX_RANK; ++i) {
      core_.keep(fetch(Fetch::KEPT, kept_t(0)), kept_s(i));
    }
    keep_matrix();
  }

  constexpr void load_dk() {
    receive_dk(Slot::KEPT_H, true);
    core_.save(Move::REQUEST, Slot::KEPT_Z);
    check_hash();
    keep_vector(kept_s(0));
    keep_vector(kept_t(0));
    keep_matrix();
  }

  constexpr void keep_vector(int first) {
    for (int i = 0; i < set_.k; ++i) {
      core_.keep(fetch(Fetch::KEY), first + i);
    }
  }

  constexpr void keep_matrix() {
    for (int i = 0; i < set_.k; ++i) {
      for (int j = 0; j < set_.k; ++j) {
        const bool last = i == set_.k - 1 && j == set_.k - 1;
        core_.keep(core_.sample_matrix(j, i, SEED_IN_PAYLOAD), kept_a_transposed(i, j), last);
      }
    }
    core_.report(MODULUS_CHECK | STORING, END);
  }

  // ---- Encryption with no transform to a KEM, which resists only passive attacks ----

  // The coins are rho || sigma, and dk = ŝ || t̂ || rho.
  constexpr void keygen_without_kem() {
    core_.receive(2 * KEY_WORDS, PAYLOAD_TO_MOVER);
    pke_keygen(Move::REQUEST, false, Sum::COLLECTOR);
    core_.recall(Slot::RHO, Move::SECRETS);
    core_.report(NOTHING);
    core_.send(Collect::ENCODER, 2 * vector_words());
    core_.send(Collect::SECRETS, KEY_WORDS, END);
  }

  constexpr void encrypt() {
    core_.receive(vector_words(), PAYLOAD_TO_DECODER);
    core_.receive(KEY_WORDS, PAYLOAD_TO_MOVER | PAYLOAD_TO_MATRIX);
    core_.receive(MESSAGE_WORDS + KEY_WORDS, PAYLOAD_TO_MOVER);
    decode_vector(IS_FACTOR, true);
    core_.save(Move::REQUEST, Slot::RHO);
    core_.move(Move::REQUEST, MESSAGE, MESSAGE_WORDS);
    core_.save(Move::REQUEST, Slot::COINS);
    pke_encrypt(Key::IN_REQUEST);
    core_.report(MODULUS_CHECK);
    core_.send(Collect::ENCODER, words_.ciphertext, END);
  }

  constexpr void decrypt() {
    core_.receive(vector_words(), PAYLOAD_TO_DECODER);
    core_.receive(words_.dk - vector_words(), 0);
    core_.receive(words_.ciphertext, PAYLOAD_TO_DECODER);
    decode_vector(IS_SECRET, false);
    pke_decrypt(Key::IN_REQUEST, Sum::COLLECTOR);
    core_.report(NOTHING);
    core_.send(Collect::ENCODER, MESSAGE_WORDS, END);
  }

  Assembler<Shape> core_;
  Parameters set_;
  Layout words_;
};

template <class Shape>
using ProgramOf = Program<typename Shape::Sets, Scripts, Algorithms<Shape>>;

template <class Shape, class Command, Script<Command> Scripts::* MEMBER>
using Commands = typename ProgramOf<Shape>::template Commands<Command, MEMBER>;

}  // namespace module
}  // namespace kemforge
