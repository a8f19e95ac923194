// Shared by the driver's own files.
#ifndef KEMFORGE_INTERNAL_H
#define KEMFORGE_INTERNAL_H

#include "kemforge.h"

// The parts of a workspace. `sent` and `received` each hold a secret or a message.
typedef struct {  // NOLINT(modernize-use-using)
  uint8_t *dk, *ciphertext, *coins, *sent, *received;
} kemforge_scratch;

kemforge_scratch kemforge_scratch_of(kemforge_core* core);
void kemforge_wipe_scratch(kemforge_core* core);

// False if no right core gives these bytes for INFO.
bool kemforge_read_info(const uint8_t* info, kemforge_scheme* scheme);
bool kemforge_info_says_masked(const uint8_t* info);
bool kemforge_same_scheme(const kemforge_scheme* a, const kemforge_scheme* b);
const kemforge_scheme* kemforge_ml_kem(unsigned rank);
// 0 unless the scheme is one of ML-KEM's.
unsigned kemforge_rank_of(const kemforge_scheme* scheme);

// How many messages may fail to come back before the core is blamed. Only a research set fails
// often enough to be seen.
static inline unsigned kemforge_attempts(const kemforge_core* core) {
  return core->scheme.research ? 8 : 1;
}

// Words are little-endian on any processor.
static inline uint32_t kemforge_load_word(const uint8_t* bytes) {
  return bytes[0] | (uint32_t)bytes[1] << 8 | (uint32_t)bytes[2] << 16 | (uint32_t)bytes[3] << 24;
}

static inline void kemforge_store_word(uint8_t* bytes, uint32_t word) {
  bytes[0] = (uint8_t)word;
  bytes[1] = (uint8_t)(word >> 8);
  bytes[2] = (uint8_t)(word >> 16);
  bytes[3] = (uint8_t)(word >> 24);
}

static inline void kemforge_xor_into(uint8_t* target, const uint8_t* bytes, size_t count) {
  for (size_t i = 0; i < count; ++i) target[i] ^= bytes[i];
}

// kemforge_run, also for a core that has not passed its self-test.
kemforge_status kemforge_exchange(kemforge_core* core, kemforge_job* jobs, size_t count);

// Fails the jobs without sending them.
kemforge_status kemforge_refuse(const kemforge_core* core, kemforge_job* jobs, size_t count,
                                kemforge_status status);

// Takes the same time wherever the secrets differ.
bool kemforge_secrets_equal(const uint8_t* a, const uint8_t* b, size_t count);

// Wipes the core and refuses further work. Returns KEMFORGE_TEST_FAILED.
kemforge_status kemforge_distrust(kemforge_core* core);

#endif
