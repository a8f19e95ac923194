// The operations, with their coins and the pairwise check of new keys.
#include <string.h>

#include "kemforge_internal.h"

typedef enum { GIVEN, FROM_OPTIONS, ON_CHIP } coin_source;

static size_t coin_bytes(const kemforge_core* core, kemforge_operation operation) {
  if (operation == KEMFORGE_ENCRYPT) return KEMFORGE_ENCRYPT_COINS_BYTES;
  const bool keygen = operation == KEMFORGE_KEYGEN || operation == KEMFORGE_KEYGEN_KEEP;
  return keygen ? core->scheme.bytes.keygen_coins : core->scheme.bytes.encaps_coins;
}

// Runs a job that takes coins. With GIVEN they are the job's data.
static kemforge_status run_with_coins(kemforge_core* core, kemforge_job job, coin_source source) {
  uint8_t* coins = kemforge_scratch_of(core).coins;
  const size_t count = coin_bytes(core, job.operation);
  kemforge_status refusal = source == GIVEN && !job.data ? KEMFORGE_BAD_ARGUMENT : KEMFORGE_OK;
  if (source == FROM_OPTIONS && core->options.random) {
    if (core->options.random(coins, count) != 0) refusal = KEMFORGE_RANDOM_FAILED;
    job.data = coins;
  }
  const kemforge_status status = refusal == KEMFORGE_OK ? kemforge_run(core, &job, 1)
                                                        : kemforge_refuse(core, &job, 1, refusal);
  kemforge_wipe(coins, count);
  return status;
}

static kemforge_status encaps(kemforge_core* core, uint8_t* ciphertext, uint8_t* secret,
                              const uint8_t* ek, const uint8_t* coins, coin_source source) {
  const kemforge_job job = {KEMFORGE_ENCAPS, ek, coins, ciphertext, secret, KEMFORGE_OK, NULL};
  return run_with_coins(core, job, source);
}

static kemforge_status encrypt_message(kemforge_core* core, uint8_t* ciphertext,
                                       const uint8_t* message, const uint8_t* ek,
                                       const uint8_t* coins, coin_source source) {
  const kemforge_job job = {KEMFORGE_ENCRYPT, ek, coins, ciphertext, NULL, KEMFORGE_OK, message};
  return run_with_coins(core, job, source);
}

// The end of ek is as random as the key's coins were. In ML-KEM it is the matrix seed.
static const uint8_t* derive(const kemforge_core* core, uint8_t* bytes, size_t count,
                             const uint8_t* ek, unsigned attempt) {
  const size_t size = core->scheme.bytes.ek;
  for (size_t i = 0; i < count; ++i) bytes[i] = (uint8_t)(ek[size - 1 - i % size] ^ attempt);
  return bytes;
}

// Sends a secret to ek, or a message if the core has no KEM, and recovers it with dk or the kept
// key. The coins come from where the key's came; if those were given, from ek.
static kemforge_status round_trip(kemforge_core* core, const uint8_t* ek, const uint8_t* dk,
                                  coin_source source, unsigned attempt) {
  const kemforge_scratch scratch = kemforge_scratch_of(core);
  const kemforge_sizes* bytes = &core->scheme.bytes;
  const size_t count = coin_bytes(core, bytes->secret ? KEMFORGE_ENCAPS : KEMFORGE_ENCRYPT);
  const uint8_t* coins = source == GIVEN ? derive(core, scratch.coins, count, ek, attempt) : NULL;
  kemforge_job recover = {.key = dk, .data = scratch.ciphertext, .secret = scratch.received};
  kemforge_status status;
  if (bytes->secret) {
    status = encaps(core, scratch.ciphertext, scratch.sent, ek, coins, source);
    recover.operation = dk ? KEMFORGE_DECAPS : KEMFORGE_DECAPS_KEPT;
  } else {
    const uint8_t* message = derive(core, scratch.sent, bytes->message, ek, attempt);
    status = encrypt_message(core, scratch.ciphertext, message, ek, coins, source);
    recover.operation = KEMFORGE_DECRYPT;
  }
  if (status == KEMFORGE_OK) status = kemforge_run(core, &recover, 1);
  const size_t compared = bytes->secret ? bytes->secret : bytes->message;
  const bool differ =
      status == KEMFORGE_OK && !kemforge_secrets_equal(scratch.sent, scratch.received, compared);
  kemforge_wipe_scratch(core);
  return differ ? KEMFORGE_BAD_KEY : status;
}

// FIPS 203, 7.1, on ek as the caller got it.
static kemforge_status check_pair(kemforge_core* core, const uint8_t* ek, const uint8_t* dk,
                                  coin_source source) {
  if (core->options.skip_pairwise_check) return KEMFORGE_OK;
  for (unsigned attempt = 0; attempt < kemforge_attempts(core); ++attempt) {
    const kemforge_status status = round_trip(core, ek, dk, source, attempt);
    if (status != KEMFORGE_BAD_KEY) return status;
  }
  return kemforge_distrust(core);
}

static kemforge_status keypair(kemforge_core* core, uint8_t* ek, uint8_t* dk, const uint8_t* coins,
                               coin_source source) {
  if (!core->transport) return KEMFORGE_NO_CORE;
  const kemforge_job job = {.operation = KEMFORGE_KEYGEN, .data = coins, .output = dk};
  kemforge_status status = ek ? run_with_coins(core, job, source) : KEMFORGE_BAD_ARGUMENT;
  if (status == KEMFORGE_OK) {
    memcpy(ek, dk + core->scheme.bytes.before_ek, core->scheme.bytes.ek);
    status = check_pair(core, ek, dk, source);
  }
  if (status != KEMFORGE_OK && ek) kemforge_wipe(ek, core->scheme.bytes.ek);
  if (status != KEMFORGE_OK && dk) kemforge_wipe(dk, core->scheme.bytes.dk);
  return status;
}

static kemforge_status keypair_keep(kemforge_core* core, uint8_t* ek, const uint8_t* coins,
                                    coin_source source) {
  const kemforge_job job = {.operation = KEMFORGE_KEYGEN_KEEP, .data = coins, .output = ek};
  kemforge_status status = run_with_coins(core, job, source);
  if (status != KEMFORGE_OK) return status;
  status = check_pair(core, ek, NULL, source);
  if (status != KEMFORGE_OK) {  // An unchecked key does not stay.
    core->transport->reset(core->transport);
    kemforge_wipe(ek, core->scheme.bytes.ek);
  }
  return status;
}

kemforge_status kemforge_keypair(kemforge_core* core, uint8_t* ek, uint8_t* dk) {
  return keypair(core, ek, dk, NULL, FROM_OPTIONS);
}

kemforge_status kemforge_keypair_derand(kemforge_core* core, uint8_t* ek, uint8_t* dk,
                                        const uint8_t* coins) {
  return keypair(core, ek, dk, coins, GIVEN);
}

kemforge_status kemforge_keypair_keep(kemforge_core* core, uint8_t* ek) {
  return keypair_keep(core, ek, NULL, ON_CHIP);
}

kemforge_status kemforge_keypair_keep_derand(kemforge_core* core, uint8_t* ek,
                                             const uint8_t* coins) {
  return keypair_keep(core, ek, coins, GIVEN);
}

kemforge_status kemforge_encaps(kemforge_core* core, uint8_t* ciphertext, uint8_t* secret,
                                const uint8_t* ek) {
  return encaps(core, ciphertext, secret, ek, NULL, FROM_OPTIONS);
}

kemforge_status kemforge_encaps_derand(kemforge_core* core, uint8_t* ciphertext, uint8_t* secret,
                                       const uint8_t* ek, const uint8_t* coins) {
  return encaps(core, ciphertext, secret, ek, coins, GIVEN);
}

kemforge_status kemforge_encaps_kept(kemforge_core* core, uint8_t* ciphertext, uint8_t* secret) {
  const kemforge_job job = {KEMFORGE_ENCAPS_KEPT, NULL, NULL, ciphertext, secret,
                            KEMFORGE_OK,          NULL};
  return run_with_coins(core, job, FROM_OPTIONS);
}

kemforge_status kemforge_decaps(kemforge_core* core, uint8_t* secret, const uint8_t* ciphertext,
                                const uint8_t* dk) {
  kemforge_job job = {KEMFORGE_DECAPS, dk, ciphertext, NULL, secret, KEMFORGE_OK, NULL};
  return kemforge_run(core, &job, 1);
}

kemforge_status kemforge_decaps_kept(kemforge_core* core, uint8_t* secret,
                                     const uint8_t* ciphertext) {
  kemforge_job job = {KEMFORGE_DECAPS_KEPT, NULL, ciphertext, NULL, secret, KEMFORGE_OK, NULL};
  return kemforge_run(core, &job, 1);
}

kemforge_status kemforge_encrypt(kemforge_core* core, uint8_t* ciphertext, const uint8_t* message,
                                 const uint8_t* ek) {
  return encrypt_message(core, ciphertext, message, ek, NULL, FROM_OPTIONS);
}

kemforge_status kemforge_encrypt_derand(kemforge_core* core, uint8_t* ciphertext,
                                        const uint8_t* message, const uint8_t* ek,
                                        const uint8_t* coins) {
  return encrypt_message(core, ciphertext, message, ek, coins, GIVEN);
}

kemforge_status kemforge_decrypt(kemforge_core* core, uint8_t* message, const uint8_t* ciphertext,
                                 const uint8_t* dk) {
  kemforge_job job = {KEMFORGE_DECRYPT, dk, ciphertext, NULL, message, KEMFORGE_OK, NULL};
  return kemforge_run(core, &job, 1);
}

kemforge_status kemforge_split_key(kemforge_core* core, uint8_t* shares, const uint8_t* dk) {
  if (!core->transport) return KEMFORGE_NO_CORE;
  if (!shares) return KEMFORGE_BAD_ARGUMENT;
  const size_t size = core->scheme.bytes.dk;
  if (!dk || !core->options.random || core->options.random(shares, size) != 0) {
    kemforge_wipe(shares, 2 * size);
    return dk ? KEMFORGE_RANDOM_FAILED : KEMFORGE_BAD_ARGUMENT;
  }
  kemforge_xor_into(memcpy(shares + size, shares, size), dk, size);
  return KEMFORGE_OK;
}

kemforge_status kemforge_load_dk_shares(kemforge_core* core, const uint8_t* shares) {
  kemforge_job job = {.operation = KEMFORGE_LOAD_DK_SHARES, .key = shares};
  return kemforge_run(core, &job, 1);
}

kemforge_status kemforge_decaps_shares(kemforge_core* core, uint8_t* secret,
                                       const uint8_t* ciphertext, const uint8_t* shares) {
  kemforge_job job = {KEMFORGE_DECAPS_SHARES, shares, ciphertext, NULL, secret, KEMFORGE_OK, NULL};
  return kemforge_run(core, &job, 1);
}

kemforge_status kemforge_load_ek(kemforge_core* core, const uint8_t* ek) {
  kemforge_job job = {.operation = KEMFORGE_LOAD_EK, .key = ek};
  return kemforge_run(core, &job, 1);
}

kemforge_status kemforge_load_dk(kemforge_core* core, const uint8_t* dk) {
  kemforge_job job = {.operation = KEMFORGE_LOAD_DK, .key = dk};
  return kemforge_run(core, &job, 1);
}
