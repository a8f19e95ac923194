// The driver of a kemforge core: C99, no heap, no operating system. See docs/drivers.md.
//
// A call that fails on an open core leaves zeros in its outputs. Buffers need no alignment, and a
// call's outputs must not overlap its inputs. One thread at a time may use a core.
#ifndef KEMFORGE_H
#define KEMFORGE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// NOLINTBEGIN(modernize-use-using): this is C.

// The sets of ML-KEM, whose values are their ranks. Any other set is a kemforge_scheme.
typedef enum {
  KEMFORGE_ML_KEM_512 = 2,
  KEMFORGE_ML_KEM_768 = 3,
  KEMFORGE_ML_KEM_1024 = 4
} kemforge_set;

// FIPS 203, Table 3.
#define KEMFORGE_EK_BYTES(set) (384u * (set) + 32u)
#define KEMFORGE_DK_BYTES(set) (768u * (set) + 96u)
#define KEMFORGE_CIPHERTEXT_BYTES(set) ((set) == KEMFORGE_ML_KEM_1024 ? 1568u : 320u * (set) + 128u)
#define KEMFORGE_SECRET_BYTES 32u
#define KEMFORGE_KEYGEN_COINS_BYTES 64u
#define KEMFORGE_ENCAPS_COINS_BYTES 32u

// For every set.
#define KEMFORGE_ENCRYPT_COINS_BYTES 32u
#define KEMFORGE_INFO_BYTES 64u
#define KEMFORGE_NAME_BYTES 32u

// `secret` and `encaps_coins` are 0 in a core without the KEM, and `message` in one that does not
// encrypt.
typedef struct {
  size_t ek, dk, ciphertext, secret, keygen_coins, encaps_coins, message;
  size_t before_ek;  // inside dk
} kemforge_sizes;

// What the self-test must get when its coins and its message count up from `first_byte`.
typedef struct {
  uint8_t first_byte;
  bool checks_modulus;
  const uint8_t* accepted;  // The shared secret,
  const uint8_t* rejected;  // and that after the ciphertext's first bit is flipped.
  uint32_t encrypted;       // The CRC-32 of dk and the encrypted message.
} kemforge_answers;

// Any set: from kemforge_probe, or from a package's kemforge_scheme.h, which has the answers too.
typedef struct {
  char name[KEMFORGE_NAME_BYTES];
  kemforge_sizes bytes;
  bool research;
  const kemforge_answers* answers;  // If NULL, the self-test only checks the core against itself.
} kemforge_scheme;

typedef enum {
  // From the core.
  KEMFORGE_OK = 0,
  KEMFORGE_UNKNOWN_OPERATION = 1,
  KEMFORGE_WRONG_LENGTH = 2,
  KEMFORGE_BAD_KEY = 3,
  KEMFORGE_NO_KEY = 4,
  KEMFORGE_FAULT = 5,
  KEMFORGE_ABORTED = 6,
  KEMFORGE_BAD_ENTROPY = 7,
  // From the driver. After the first two it has reset the core, and the next call works.
  KEMFORGE_TIMEOUT = 256,
  KEMFORGE_BAD_RESPONSE,
  KEMFORGE_TEST_FAILED,
  KEMFORGE_NO_CORE,
  KEMFORGE_NO_SUCH_SET,
  KEMFORGE_BAD_ARGUMENT,
  KEMFORGE_RANDOM_FAILED,
  KEMFORGE_SYSTEM_ERROR,
  KEMFORGE_RESEARCH_SET
} kemforge_status;

const char* kemforge_status_text(kemforge_status status);

// What a transport can move now. Counts are in bytes.
typedef struct {
  size_t room;
  size_t waiting;  // All of one response,
  bool ends;       // which ends with them.
  bool aborted;    // The core was zeroized and owes no response. It stays set until `reset`.
} kemforge_readiness;

// A way to reach a core. kemforge_mmio.h and linux/kemforge_uio.h each fill one in.
typedef struct kemforge_transport kemforge_transport;
struct kemforge_transport {
  kemforge_readiness (*poll)(kemforge_transport* self);
  void (*write)(kemforge_transport* self, const uint8_t* bytes, size_t count, bool last);
  void (*read)(kemforge_transport* self, uint8_t* bytes, size_t count);
  // Wipes the core, and drops every open request and response.
  void (*reset)(kemforge_transport* self);
  // A clock, which may wrap.
  uint32_t (*microseconds)(kemforge_transport* self);
  // Rests until a response or an abort, for about `microseconds` at most. May be NULL.
  void (*rest)(kemforge_transport* self, uint32_t microseconds);
};

// All zeros are the defaults.
typedef struct {
  // The source of coins for keypair, encaps and encrypt calls; it returns 0 on success. If NULL,
  // the coins come from the core's entropy port. With it, a masked core gets each dk as new shares.
  int (*random)(uint8_t* bytes, size_t count);
  // The longest time in which nothing may move. 0 means one second, or more for a large set.
  uint32_t timeout_microseconds;
  bool skip_pairwise_check;
  bool allow_research;  // Opens a set that is not fit to protect data.
} kemforge_options;

// The scratch space that the self-test and the pairwise check need, from the members of a
// kemforge_sizes. A handle has its own, which is enough for ML-KEM and Saber.
#define KEMFORGE_WORKSPACE_BYTES(dk, ciphertext, secret, keygen_coins, encaps_coins, message) \
  ((dk) + (ciphertext) + 2 * ((secret) + (message)) + (keygen_coins) + (encaps_coins) +       \
   KEMFORGE_ENCRYPT_COINS_BYTES)
#define KEMFORGE_OWN_WORKSPACE_BYTES                                                               \
  KEMFORGE_WORKSPACE_BYTES(KEMFORGE_DK_BYTES(KEMFORGE_ML_KEM_1024),                                \
                           KEMFORGE_CIPHERTEXT_BYTES(KEMFORGE_ML_KEM_1024), KEMFORGE_SECRET_BYTES, \
                           KEMFORGE_KEYGEN_COINS_BYTES, KEMFORGE_ENCAPS_COINS_BYTES, 0)

// About 5 KB, so that no call needs much stack. The members are private.
typedef struct {
  kemforge_transport* transport;
  kemforge_options options;
  kemforge_scheme scheme;
  unsigned rank;   // 0 unless the set is one of ML-KEM's.
  unsigned ranks;  // A bit for each.
  bool several_sets;
  bool masked;
  bool trusted;
  uint32_t next_tag;
  uint8_t* workspace;  // NULL means `scratch`. Both are zero between calls.
  uint8_t scratch[KEMFORGE_OWN_WORKSPACE_BYTES];
} kemforge_core;

// For ML-KEM. Resets the core, finds its sets, and tests each. `set` is the one that the caller's
// buffers are sized for. `options` may be NULL.
kemforge_status kemforge_open(kemforge_core* core, kemforge_transport* transport, kemforge_set set,
                              const kemforge_options* options);
// The same for any set. The workspace is the driver's until the core is closed. It may be NULL if
// the handle's own is enough.
kemforge_status kemforge_open_scheme(kemforge_core* core, kemforge_transport* transport,
                                     const kemforge_scheme* scheme, uint8_t* workspace,
                                     size_t workspace_bytes, const kemforge_options* options);
size_t kemforge_workspace_bytes(const kemforge_scheme* scheme);
// Resets the core and asks for its set; an `ml-kem` core gives ML-KEM-768. `core` stays closed.
kemforge_status kemforge_probe(kemforge_core* core, kemforge_transport* transport,
                               kemforge_scheme* scheme);
// Wipes the core and the handle.
void kemforge_close(kemforge_core* core);
// Changes to another set of an `ml-kem` core.
kemforge_status kemforge_select(kemforge_core* core, kemforge_set set);
// Known answers for every set. It leaves no kept key. After a failure of this test or of a pairwise
// check, every operation gives KEMFORGE_TEST_FAILED until this test passes.
kemforge_status kemforge_self_test(kemforge_core* core);
// Returns when the core holds no secret.
kemforge_status kemforge_zeroize(kemforge_core* core);

// The KEM. A wrong ciphertext is no error: it gives a secret that nobody else has. The `derand`
// calls take their coins as an argument: for ML-KEM, d then z, or m.
kemforge_status kemforge_keypair(kemforge_core* core, uint8_t* ek, uint8_t* dk);
kemforge_status kemforge_keypair_derand(kemforge_core* core, uint8_t* ek, uint8_t* dk,
                                        const uint8_t* coins);
kemforge_status kemforge_encaps(kemforge_core* core, uint8_t* ciphertext, uint8_t* secret,
                                const uint8_t* ek);
kemforge_status kemforge_encaps_derand(kemforge_core* core, uint8_t* ciphertext, uint8_t* secret,
                                       const uint8_t* ek, const uint8_t* coins);
kemforge_status kemforge_decaps(kemforge_core* core, uint8_t* secret, const uint8_t* ciphertext,
                                const uint8_t* dk);

// The kept key. kemforge_keypair_keep always takes on-chip coins, so dk never exists outside.
kemforge_status kemforge_keypair_keep(kemforge_core* core, uint8_t* ek);
kemforge_status kemforge_keypair_keep_derand(kemforge_core* core, uint8_t* ek,
                                             const uint8_t* coins);
kemforge_status kemforge_load_ek(kemforge_core* core, const uint8_t* ek);
kemforge_status kemforge_load_dk(kemforge_core* core, const uint8_t* dk);
kemforge_status kemforge_encaps_kept(kemforge_core* core, uint8_t* ciphertext, uint8_t* secret);
kemforge_status kemforge_decaps_kept(kemforge_core* core, uint8_t* secret,
                                     const uint8_t* ciphertext);

// For a masked core, dk as two shares: twice its bytes, whose halves XOR to dk. Splitting needs the
// option `random`; with it, the other two calls also mask the shares anew as they send them.
kemforge_status kemforge_split_key(kemforge_core* core, uint8_t* shares, const uint8_t* dk);
kemforge_status kemforge_load_dk_shares(kemforge_core* core, const uint8_t* shares);
kemforge_status kemforge_decaps_shares(kemforge_core* core, uint8_t* secret,
                                       const uint8_t* ciphertext, const uint8_t* shares);

// Plain encryption, in a research set that has it. It is not safe against chosen ciphertexts.
kemforge_status kemforge_encrypt(kemforge_core* core, uint8_t* ciphertext, const uint8_t* message,
                                 const uint8_t* ek);
kemforge_status kemforge_encrypt_derand(kemforge_core* core, uint8_t* ciphertext,
                                        const uint8_t* message, const uint8_t* ek,
                                        const uint8_t* coins);
kemforge_status kemforge_decrypt(kemforge_core* core, uint8_t* message, const uint8_t* ciphertext,
                                 const uint8_t* dk);

// Batches: one job is one request of docs/protocol.md.
typedef enum {
  KEMFORGE_INFO,
  KEMFORGE_KEYGEN,
  KEMFORGE_ENCAPS,
  KEMFORGE_DECAPS,
  KEMFORGE_LOAD_EK,
  KEMFORGE_LOAD_DK,
  KEMFORGE_KEYGEN_KEEP,
  KEMFORGE_ENCAPS_KEPT,
  KEMFORGE_DECAPS_KEPT,
  KEMFORGE_ENCRYPT = 10,
  KEMFORGE_DECRYPT,
  // The key is given as shares. The second byte holds the request's flag for that.
  KEMFORGE_DECAPS_SHARES = 0x200 | KEMFORGE_DECAPS,
  KEMFORGE_LOAD_DK_SHARES = 0x200 | KEMFORGE_LOAD_DK,
  KEMFORGE_DECRYPT_SHARES = 0x200 | KEMFORGE_DECRYPT
} kemforge_operation;

// An operation ignores the members that it does not need.
typedef struct {
  kemforge_operation operation;
  const uint8_t* key;   // ek or dk
  const uint8_t* data;  // The ciphertext; or the coins, with NULL for on-chip ones.
  uint8_t* output;      // dk (KEYGEN), ek (KEYGEN_KEEP), the ciphertext, or INFO's bytes
  uint8_t* secret;      // The shared secret, or the message that DECRYPT gives
  kemforge_status status;
  const uint8_t* message;  // for ENCRYPT
} kemforge_job;

// Sends each job without waiting for those before it, so none may read another's output. Sets
// every job's status, and returns the first that is not KEMFORGE_OK. Makes no pairwise check.
kemforge_status kemforge_run(kemforge_core* core, kemforge_job* jobs, size_t count);

// Writes zeros that the compiler cannot leave out.
void kemforge_wipe(void* bytes, size_t count);

// NOLINTEND(modernize-use-using)

#ifdef __cplusplus
}
#endif
#endif
