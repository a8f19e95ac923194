// A core's life: discovery, choice of set, zeroization.
#include <string.h>

#include "kemforge_internal.h"

static kemforge_status ask_info(kemforge_core* core, uint8_t* info) {
  kemforge_job job = {.operation = KEMFORGE_INFO, .output = info};
  return kemforge_exchange(core, &job, 1);
}

static kemforge_status ask_scheme(kemforge_core* core) {
  uint8_t info[KEMFORGE_INFO_BYTES];
  const kemforge_status status = ask_info(core, info);
  if (status != KEMFORGE_OK) return status;
  core->masked = kemforge_info_says_masked(info);
  return kemforge_read_info(info, &core->scheme) ? KEMFORGE_OK : KEMFORGE_NO_SUCH_SET;
}

// Byte 2 of a header must be 0 in a core with one set, and a rank in a core with several.
static kemforge_status discover(kemforge_core* core) {
  kemforge_status status = ask_scheme(core);
  core->several_sets = status == KEMFORGE_UNKNOWN_OPERATION;
  for (core->rank = KEMFORGE_ML_KEM_512; core->rank <= KEMFORGE_ML_KEM_1024; ++core->rank) {
    if (core->several_sets) status = ask_scheme(core);
    if (status != KEMFORGE_OK && status != KEMFORGE_UNKNOWN_OPERATION) return status;
    if (status == KEMFORGE_OK && kemforge_rank_of(&core->scheme) == core->rank) {
      core->ranks |= 1u << core->rank;
    }
  }
  core->rank = 0;
  return KEMFORGE_OK;
}

static kemforge_status attach(kemforge_core* core, kemforge_transport* transport,
                              const kemforge_options* options) {
  const kemforge_options chosen = options ? *options : (kemforge_options){.random = NULL};
  memset(core, 0, sizeof *core);
  if (!transport || !transport->poll) return KEMFORGE_NO_CORE;
  core->transport = transport;
  core->options = chosen;
  transport->reset(transport);
  return discover(core);
}

static kemforge_status adopt(kemforge_core* core, const kemforge_scheme* scheme, uint8_t* workspace,
                             size_t workspace_bytes) {
  const unsigned rank = kemforge_rank_of(scheme);
  if (rank) return kemforge_select(core, (kemforge_set)rank);
  if (!kemforge_same_scheme(scheme, &core->scheme)) return KEMFORGE_NO_SUCH_SET;
  if (scheme->research && !core->options.allow_research) return KEMFORGE_RESEARCH_SET;
  if (kemforge_workspace_bytes(scheme) > (workspace ? workspace_bytes : sizeof core->scratch)) {
    return KEMFORGE_BAD_ARGUMENT;
  }
  core->scheme.answers = scheme->answers;
  core->workspace = workspace;
  return KEMFORGE_OK;
}

static kemforge_status test_or_close(kemforge_core* core, kemforge_status status) {
  if (status == KEMFORGE_OK) return kemforge_self_test(core);
  kemforge_close(core);
  return status;
}

kemforge_status kemforge_open(kemforge_core* core, kemforge_transport* transport, kemforge_set set,
                              const kemforge_options* options) {
  kemforge_status status = attach(core, transport, options);
  if (status == KEMFORGE_OK) status = kemforge_select(core, set);
  return test_or_close(core, status);
}

kemforge_status kemforge_open_scheme(kemforge_core* core, kemforge_transport* transport,
                                     const kemforge_scheme* scheme, uint8_t* workspace,
                                     size_t workspace_bytes, const kemforge_options* options) {
  kemforge_status status = attach(core, transport, options);
  if (status == KEMFORGE_OK) {
    status = scheme ? adopt(core, scheme, workspace, workspace_bytes) : KEMFORGE_BAD_ARGUMENT;
  }
  return test_or_close(core, status);
}

kemforge_status kemforge_probe(kemforge_core* core, kemforge_transport* transport,
                               kemforge_scheme* scheme) {
  kemforge_status status = attach(core, transport, NULL);
  if (status == KEMFORGE_OK && core->several_sets) {
    status = kemforge_select(core, KEMFORGE_ML_KEM_768);
  }
  if (status != KEMFORGE_OK) memset(&core->scheme, 0, sizeof core->scheme);
  *scheme = core->scheme;
  kemforge_close(core);
  return status;
}

void kemforge_close(kemforge_core* core) {
  if (core->transport) core->transport->reset(core->transport);
  kemforge_wipe(core, sizeof *core);
}

kemforge_status kemforge_select(kemforge_core* core, kemforge_set set) {
  if ((unsigned)set > KEMFORGE_ML_KEM_1024 || !(core->ranks >> set & 1)) {
    return KEMFORGE_NO_SUCH_SET;
  }
  core->rank = set;
  core->scheme = *kemforge_ml_kem(set);
  return KEMFORGE_OK;
}

kemforge_status kemforge_zeroize(kemforge_core* core) {
  uint8_t info[KEMFORGE_INFO_BYTES];
  if (!core->transport) return KEMFORGE_NO_CORE;
  // A reset works whatever the core is doing, and the core answers again only after its wipe.
  core->transport->reset(core->transport);
  return ask_info(core, info);
}

kemforge_status kemforge_distrust(kemforge_core* core) {
  core->trusted = false;
  core->transport->reset(core->transport);
  return KEMFORGE_TEST_FAILED;
}

void kemforge_wipe(void* bytes, size_t count) {
  // The compiler cannot know what a volatile pointer calls.
  static void* (*const volatile clear)(void*, int, size_t) = memset;
  clear(bytes, 0, count);
}

bool kemforge_secrets_equal(const uint8_t* a, const uint8_t* b, size_t count) {
  volatile uint8_t difference = 0;
  for (size_t i = 0; i < count; ++i) {
    difference = (uint8_t)(difference | (a[i] ^ b[i]));
  }
  return difference == 0;
}

const char* kemforge_status_text(kemforge_status status) {
  switch (status) {
    case KEMFORGE_OK: return "done";
    case KEMFORGE_UNKNOWN_OPERATION: return "the core does not know the operation";
    case KEMFORGE_WRONG_LENGTH: return "the core got a request of the wrong length";
    case KEMFORGE_BAD_KEY: return "the key fails its check";
    case KEMFORGE_NO_KEY: return "the core keeps no key for this operation";
    case KEMFORGE_FAULT: return "the core detected a fault";
    case KEMFORGE_ABORTED: return "aborted by zeroize";
    case KEMFORGE_BAD_ENTROPY: return "the core's entropy source fails its health test";
    case KEMFORGE_TIMEOUT: return "no answer in time; on-chip coins and masks need entropy";
    case KEMFORGE_BAD_RESPONSE: return "the response does not fit the request";
    case KEMFORGE_TEST_FAILED: return "the core failed its self-test or a pairwise check";
    case KEMFORGE_NO_CORE: return "no kemforge core is there, or it is not open";
    case KEMFORGE_NO_SUCH_SET: return "the core was not built for this parameter set";
    case KEMFORGE_BAD_ARGUMENT: return "a buffer is NULL or too small, or the operation is unknown";
    case KEMFORGE_RANDOM_FAILED: return "the random function failed";
    case KEMFORGE_SYSTEM_ERROR: return "a system call failed; see errno";
    case KEMFORGE_RESEARCH_SET:
      return "the core has a research set, which is not fit to protect data";
  }
  return "unknown status";
}
