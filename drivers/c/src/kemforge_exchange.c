// The wire protocol. Bytes move straight between the transport and the caller's buffers, in both
// directions at once, so the core never waits on a full queue. The driver copies nothing but one
// share of a dk for a masked core.
#include <string.h>

#include "kemforge_internal.h"

enum { HEADER_BYTES = 8, DRAW_COINS = 1, KEY_AS_SHARES = 2, A_SECOND = 1000000 };
// Most answers come sooner than an interrupt could wake a thread.
enum { SPIN_MICROSECONDS = 50 };

// The bytes of each member of a job.
typedef struct {
  size_t key, message, data, output, secret;
  bool data_is_coins;
} layout;

typedef struct {
  size_t job;
  size_t offset;  // in its packet
} position;

typedef struct {
  kemforge_core* core;
  kemforge_job* jobs;
  size_t count;
  position sending;
  position receiving;
  uint8_t header[HEADER_BYTES];  // of the response that is arriving
  bool masks_keys;
  bool holds_share;
} batch;

static size_t smaller(size_t a, size_t b) { return a < b ? a : b; }

static layout layout_of(const kemforge_core* core, kemforge_operation operation) {
  const kemforge_sizes* bytes = &core->scheme.bytes;
  const size_t ek = bytes->ek, dk = bytes->dk, ciphertext = bytes->ciphertext;
  const size_t secret = bytes->secret, message = bytes->message;
  switch (operation) {
    case KEMFORGE_INFO: return (layout){0, 0, 0, KEMFORGE_INFO_BYTES, 0, false};
    case KEMFORGE_KEYGEN: return (layout){0, 0, bytes->keygen_coins, dk, 0, true};
    case KEMFORGE_ENCAPS: return (layout){ek, 0, bytes->encaps_coins, ciphertext, secret, true};
    case KEMFORGE_DECAPS: return (layout){dk, 0, ciphertext, 0, secret, false};
    case KEMFORGE_LOAD_EK: return (layout){ek, 0, 0, 0, 0, false};
    case KEMFORGE_LOAD_DK: return (layout){dk, 0, 0, 0, 0, false};
    case KEMFORGE_KEYGEN_KEEP: return (layout){0, 0, bytes->keygen_coins, ek, 0, true};
    case KEMFORGE_ENCAPS_KEPT: return (layout){0, 0, bytes->encaps_coins, ciphertext, secret, true};
    case KEMFORGE_DECAPS_KEPT: return (layout){0, 0, ciphertext, 0, secret, false};
    case KEMFORGE_ENCRYPT:
      return (layout){ek, message, KEMFORGE_ENCRYPT_COINS_BYTES, ciphertext, 0, true};
    case KEMFORGE_DECRYPT: return (layout){dk, 0, ciphertext, 0, message, false};
    case KEMFORGE_DECAPS_SHARES: return (layout){2 * dk, 0, ciphertext, 0, secret, false};
    case KEMFORGE_LOAD_DK_SHARES: return (layout){2 * dk, 0, 0, 0, 0, false};
    case KEMFORGE_DECRYPT_SHARES: return (layout){2 * dk, 0, ciphertext, 0, message, false};
  }
  return (layout){0, 0, 0, 0, 0, false};
}

static bool is_complete(const kemforge_core* core, const kemforge_job* job) {
  const layout sizes = layout_of(core, job->operation);
  const bool is_known = sizes.key || sizes.data || sizes.output;
  return is_known && (job->key || !sizes.key) && (!sizes.message || job->message) &&
         (job->data || !sizes.data || sizes.data_is_coins) && (job->output || !sizes.output) &&
         (job->secret || !sizes.secret);
}

static void fail_job(const kemforge_core* core, kemforge_job* job, kemforge_status status) {
  const layout sizes = layout_of(core, job->operation);
  if (job->output) kemforge_wipe(job->output, sizes.output);
  if (job->secret) kemforge_wipe(job->secret, sizes.secret);
  job->status = status;
}

static void write_header(const batch* run, size_t job, uint8_t flags_or_status, uint8_t* header) {
  header[0] = (uint8_t)run->jobs[job].operation;
  header[1] = flags_or_status;
  header[2] = run->core->several_sets ? (uint8_t)run->core->rank : 0;
  header[3] = 0;
  kemforge_store_word(header + 4, run->core->next_tag + (uint32_t)job);
}

static bool has_shares(const kemforge_job* job) { return job->operation >> 8 == KEY_AS_SHARES; }

static bool has_dk(const kemforge_job* job) {
  return job->operation == KEMFORGE_DECAPS || job->operation == KEMFORGE_LOAD_DK ||
         job->operation == KEMFORGE_DECRYPT || has_shares(job);
}

// The scratch space holds one share at a time: a ^ r and then b ^ r, or r and then dk ^ r.
static kemforge_status next_share(kemforge_core* core, const kemforge_job* job, bool second) {
  uint8_t* share = kemforge_scratch_of(core).dk;
  const size_t size = core->scheme.bytes.dk;
  if (!second && core->options.random(share, size) != 0) return KEMFORGE_RANDOM_FAILED;
  if (has_shares(job)) kemforge_xor_into(share, job->key, size);
  if (second) kemforge_xor_into(share, job->key + (has_shares(job) ? size : 0), size);
  return KEMFORGE_OK;
}

// Sends some of the current request, and takes that from `room`.
static kemforge_status send_some(batch* run, size_t* room) {
  const kemforge_job* job = &run->jobs[run->sending.job];
  const layout sizes = layout_of(run->core, job->operation);
  const bool masks = run->masks_keys && has_dk(job);
  const size_t dk = run->core->scheme.bytes.dk;
  const size_t at = run->sending.offset, key_end = HEADER_BYTES + (masks ? 2 * dk : sizes.key);
  const size_t message_end = key_end + sizes.message;
  const size_t length = message_end + (job->data ? sizes.data : 0);
  uint8_t header[HEADER_BYTES];
  const uint8_t* source;
  size_t piece_end;
  if (at < HEADER_BYTES) {
    uint8_t flags = sizes.data_is_coins && !job->data ? DRAW_COINS : 0;
    if (masks || has_shares(job)) flags = KEY_AS_SHARES;
    write_header(run, run->sending.job, flags, header);
    source = header + at;
    piece_end = HEADER_BYTES;
  } else if (at < key_end && masks) {
    run->holds_share = true;
    const bool second = at >= HEADER_BYTES + dk;
    piece_end = second ? key_end : HEADER_BYTES + dk;
    if (at == piece_end - dk && next_share(run->core, job, second) != KEMFORGE_OK) {
      return KEMFORGE_RANDOM_FAILED;
    }
    source = kemforge_scratch_of(run->core).dk + (at + dk - piece_end);
  } else if (at < key_end) {
    source = job->key + (at - HEADER_BYTES);
    piece_end = key_end;
  } else if (at < message_end) {
    source = job->message + (at - key_end);
    piece_end = message_end;
  } else {
    source = job->data + (at - message_end);
    piece_end = length;
  }
  const size_t count = smaller(*room, piece_end - at);
  const bool last = at + count == length;
  run->core->transport->write(run->core->transport, source, count, last);
  run->sending =
      last ? (position){run->sending.job + 1, 0} : (position){run->sending.job, at + count};
  *room -= count;
  return KEMFORGE_OK;
}

// Reads the `waiting` bytes of the current response. Fails if they cannot belong to it.
static kemforge_status receive(batch* run, size_t waiting, bool ends) {
  kemforge_transport* transport = run->core->transport;
  // An error may be answered before its request is all sent, but never before it has begun.
  if (run->receiving.job >= run->sending.job + (run->sending.offset > 0)) {
    return KEMFORGE_BAD_RESPONSE;
  }
  kemforge_job* job = &run->jobs[run->receiving.job];
  const layout sizes = layout_of(run->core, job->operation);
  const size_t output_end = HEADER_BYTES + sizes.output, length = output_end + sizes.secret;
  size_t at = run->receiving.offset;
  if (waiting > length - at) return KEMFORGE_BAD_RESPONSE;

  for (const size_t end = at + waiting; at < end;) {
    uint8_t* target = at < HEADER_BYTES ? run->header + at
                      : at < output_end ? job->output + (at - HEADER_BYTES)
                                        : job->secret + (at - output_end);
    const size_t piece_end = at < HEADER_BYTES ? HEADER_BYTES : at < output_end ? output_end : end;
    const size_t count = smaller(end, piece_end) - at;
    transport->read(transport, target, count);
    at += count;
  }
  run->receiving.offset = at;
  if (!ends) return KEMFORGE_OK;

  uint8_t echo[HEADER_BYTES];
  const kemforge_status status = (kemforge_status)run->header[1];
  write_header(run, run->receiving.job, run->header[1], echo);
  if (at < HEADER_BYTES || memcmp(echo, run->header, HEADER_BYTES) != 0 ||
      (status != KEMFORGE_OK && at != HEADER_BYTES)) {
    return KEMFORGE_BAD_RESPONSE;
  }
  job->status = status == KEMFORGE_OK && at < length ? KEMFORGE_ABORTED : status;
  run->receiving = (position){run->receiving.job + 1, 0};
  return KEMFORGE_OK;
}

// An operation's work grows at most with the square of the key's length.
static uint32_t timeout_of(const kemforge_core* core) {
  if (core->options.timeout_microseconds) return core->options.timeout_microseconds;
  const uint32_t root = (uint32_t)smaller(core->scheme.bytes.ek / 4, UINT16_MAX);
  return root * root > A_SECOND ? root * root : A_SECOND;
}

// Polls until something can move.
static kemforge_status await(const batch* run, kemforge_readiness* ready) {
  kemforge_transport* transport = run->core->transport;
  const uint32_t timeout = timeout_of(run->core);
  const bool more_to_send = run->sending.job < run->count;
  const bool response_owed = run->receiving.job < run->sending.job;
  uint32_t left = timeout, before = 0;
  for (bool first = true; !ready->aborted && !ready->waiting && !(more_to_send && ready->room);
       first = false) {
    // The last poll comes after the last look at the clock: a thread that was preempted for long
    // does not blame the core.
    if (left == 0) return KEMFORGE_TIMEOUT;
    if (transport->rest && response_owed && timeout - left > SPIN_MICROSECONDS) {
      transport->rest(transport, left);
    }
    const uint32_t now = transport->microseconds(transport);
    if (!first) left -= (uint32_t)smaller(left, (uint32_t)(now - before));
    before = now;
    *ready = transport->poll(transport);
  }
  return ready->aborted ? KEMFORGE_ABORTED : KEMFORGE_OK;
}

// On a failure, the jobs from `*finished` on are lost.
static kemforge_status pump(batch* run, size_t* finished) {
  kemforge_transport* transport = run->core->transport;
  kemforge_readiness ready = transport->poll(transport);
  if (ready.aborted) {  // A zeroize between calls has aborted nothing of this one.
    transport->reset(transport);
    ready = transport->poll(transport);
  }
  while (run->receiving.job < run->count || run->sending.job < run->count) {
    kemforge_status status = await(run, &ready);
    if (status != KEMFORGE_OK) return status;
    if (ready.waiting) status = receive(run, ready.waiting, ready.ends);
    while (status == KEMFORGE_OK && ready.room && run->sending.job < run->count) {
      status = send_some(run, &ready.room);
    }
    // Words read after a zeroize are zeros, so a response counts only after one more poll.
    ready = transport->poll(transport);
    if (ready.aborted) return KEMFORGE_ABORTED;
    if (status != KEMFORGE_OK) return status;
    *finished = run->receiving.job;
  }
  return KEMFORGE_OK;
}

// Gives `failure` to the jobs from `finished` on, and clears the outputs of all that failed.
static kemforge_status conclude(const kemforge_core* core, kemforge_job* jobs, size_t count,
                                size_t finished, kemforge_status failure) {
  kemforge_status first = KEMFORGE_OK;
  for (size_t i = 0; i < count; ++i) {
    const kemforge_status status = i < finished ? jobs[i].status : failure;
    if (status != KEMFORGE_OK) fail_job(core, &jobs[i], status);
    if (first == KEMFORGE_OK) first = status;
  }
  return first;
}

kemforge_status kemforge_exchange(kemforge_core* core, kemforge_job* jobs, size_t count) {
  for (size_t i = 0; i < count; ++i) {
    if (!is_complete(core, &jobs[i])) {
      return kemforge_refuse(core, jobs, count, KEMFORGE_BAD_ARGUMENT);
    }
  }
  // The self-test, whose key is public, has that key in the scratch space.
  uint8_t* scratch = kemforge_scratch_of(core).dk;
  const bool masks_keys = core->masked && core->options.random && count && jobs->key != scratch;
  batch run = {core, jobs, count, {0, 0}, {0, 0}, {0}, masks_keys, false};
  size_t finished = 0;
  const kemforge_status failure = pump(&run, &finished);
  if (run.holds_share) kemforge_wipe(scratch, core->scheme.bytes.dk);
  if (failure != KEMFORGE_OK) core->transport->reset(core->transport);
  core->next_tag += (uint32_t)count;
  return conclude(core, jobs, count, finished, failure);
}

kemforge_status kemforge_refuse(const kemforge_core* core, kemforge_job* jobs, size_t count,
                                kemforge_status status) {
  if (core->transport) return conclude(core, jobs, count, 0, status);
  // A core that is not open has no set, so the sizes of the outputs are unknown.
  for (size_t i = 0; i < count; ++i) jobs[i].status = KEMFORGE_NO_CORE;
  return KEMFORGE_NO_CORE;
}

kemforge_status kemforge_run(kemforge_core* core, kemforge_job* jobs, size_t count) {
  return core->trusted ? kemforge_exchange(core, jobs, count)
                       : kemforge_refuse(core, jobs, count, KEMFORGE_TEST_FAILED);
}
