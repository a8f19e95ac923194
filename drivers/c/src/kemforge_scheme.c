// What INFO says about a set, and the scratch space that follows from it.
#include <string.h>

#include "kemforge_internal.h"

enum { PROTOCOL_VERSION = 1, BEAT_BYTES = 8, HASH_AND_Z_BYTES = 64 };
// The feature word.
enum { RESEARCH = 1, EK_FOLLOWS_SECRET = 2, MASKED = 1 << 8, MESSAGE_SHIFT = 16 };
// Far above any set's, and low enough that no sum of sizes overflows.
enum { LARGEST_FIELD = 1 << 24 };

static uint32_t info_word(const uint8_t* info, size_t index) {
  return kemforge_load_word(info + 4 * index);
}

bool kemforge_read_info(const uint8_t* info, kemforge_scheme* scheme) {
  const uint32_t features = info_word(info, 1);
  kemforge_sizes* bytes = &scheme->bytes;
  size_t* const fields[] = {&bytes->ek,     &bytes->dk,           &bytes->ciphertext,
                            &bytes->secret, &bytes->keygen_coins, &bytes->encaps_coins};
  size_t any_size = bytes->message = features >> MESSAGE_SHIFT;
  for (size_t i = 0; i < sizeof fields / sizeof *fields; ++i) {
    any_size |= *fields[i] = info_word(info, 2 + i);
  }
  const size_t after_ek = bytes->secret ? HASH_AND_Z_BYTES : 0;
  bytes->before_ek =
      features & EK_FOLLOWS_SECRET ? bytes->secret : bytes->dk - after_ek - bytes->ek;
  memcpy(scheme->name, info + KEMFORGE_INFO_BYTES - KEMFORGE_NAME_BYTES, KEMFORGE_NAME_BYTES);
  scheme->research = features & RESEARCH;
  scheme->answers = NULL;
  return info_word(info, 0) == PROTOCOL_VERSION && any_size % BEAT_BYTES == 0 &&
         any_size < LARGEST_FIELD && bytes->ek > 0 && bytes->before_ek < bytes->dk &&
         bytes->before_ek + bytes->ek <= bytes->dk && scheme->name[KEMFORGE_NAME_BYTES - 1] == 0;
}

bool kemforge_info_says_masked(const uint8_t* info) { return info_word(info, 1) & MASKED; }

bool kemforge_same_scheme(const kemforge_scheme* a, const kemforge_scheme* b) {
  return memcmp(a->name, b->name, sizeof a->name) == 0 &&
         memcmp(&a->bytes, &b->bytes, sizeof a->bytes) == 0 && a->research == b->research;
}

size_t kemforge_workspace_bytes(const kemforge_scheme* scheme) {
  const kemforge_sizes* bytes = &scheme->bytes;
  return KEMFORGE_WORKSPACE_BYTES(bytes->dk, bytes->ciphertext, bytes->secret, bytes->keygen_coins,
                                  bytes->encaps_coins, bytes->message);
}

kemforge_scratch kemforge_scratch_of(kemforge_core* core) {
  const kemforge_sizes* bytes = &core->scheme.bytes;
  kemforge_scratch scratch;
  scratch.dk = core->workspace ? core->workspace : core->scratch;
  scratch.ciphertext = scratch.dk + bytes->dk;
  scratch.sent = scratch.ciphertext + bytes->ciphertext;
  scratch.received = scratch.sent + bytes->secret + bytes->message;
  scratch.coins = scratch.received + bytes->secret + bytes->message;
  return scratch;
}

void kemforge_wipe_scratch(kemforge_core* core) {
  kemforge_wipe(kemforge_scratch_of(core).dk, kemforge_workspace_bytes(&core->scheme));
}
