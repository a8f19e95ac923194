// Lets a test call the driver. A line in is a call's name and its arguments: numbers, or byte
// strings in hex with "-" for NULL. The line out is its status and its outputs.
// Lint with: -Itestbench/drivers
#define _DEFAULT_SOURCE  // NOLINT(bugprone-reserved-identifier)
#include <assert.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "kemforge_internal.h"
#include "kemforge_uio.h"
#include "soc.h"

enum { MOST_JOBS = 256, MOST_BUFFERS = 4 * MOST_JOBS, UNTOUCHED = 0xEE, MARGIN = 33 };

extern bool kernel_has_interrupt;
extern long kernel_interrupts;
void answer_with(kemforge_transport* transport, size_t length, uint8_t status);

static kemforge_core core;
static kemforge_mmio mmio;
static kemforge_uio uio;
static kemforge_transport* transport;
static uint8_t* workspace;  // with a margin after it
static size_t workspace_bytes;
static long random_fails, random_calls;

// Each buffer starts at an odd address, between margins that must stay untouched.
static struct {
  uint8_t* bytes;
  size_t count;
  bool is_output;
} buffers[MOST_BUFFERS];
static size_t buffer_count;

static const char* word(void) { return strtok(NULL, " \n"); }
static long number(void) { return strtol(word(), NULL, 10); }

static uint8_t* buffer(size_t count, bool is_output) {
  uint8_t* bytes = (uint8_t*)memset(malloc(count + 2UL * MARGIN), UNTOUCHED, count + 2UL * MARGIN);
  buffers[buffer_count].bytes = bytes;
  buffers[buffer_count].count = count;
  buffers[buffer_count++].is_output = is_output;
  return bytes + MARGIN;
}

// "-" is NULL, "+N" is room for N bytes of output, and anything else is input.
static uint8_t* argument(void) {
  const char* text = word();
  if (!text || *text == '-') return NULL;
  if (*text == '+') return buffer(strtoul(text, NULL, 10), true);
  const size_t count = strlen(text) / 2;
  uint8_t* bytes = buffer(count, false);
  for (size_t i = 0; i < count; ++i) {
    bytes[i] = (uint8_t)strtoul((char[]){text[2 * i], text[2 * i + 1], 0}, NULL, 16);
  }
  return bytes;
}

static void print_outputs(void) {
  for (size_t i = 0; i < buffer_count; ++i) {
    const uint8_t* bytes = buffers[i].bytes;
    for (size_t at = 0; at < MARGIN; ++at) {
      assert(bytes[at] == UNTOUCHED && bytes[MARGIN + buffers[i].count + at] == UNTOUCHED);
    }
    for (size_t at = 0; buffers[i].is_output && at < buffers[i].count; ++at) {
      printf(at == 0 ? " %02x" : "%02x", bytes[MARGIN + at]);
    }
    free(buffers[i].bytes);
  }
  buffer_count = 0;
  for (size_t at = 0; at < sizeof core.scratch; ++at) assert(core.scratch[at] == 0);
  for (size_t at = 0; workspace && at < workspace_bytes + MARGIN; ++at) {
    assert(workspace[at] == (at < workspace_bytes ? 0 : UNTOUCHED));
  }
}

// The bytes of the Nth call are all N.
static int counting_random(uint8_t* bytes, size_t count) {
  memset(bytes, (int)++random_calls, count);
  return (int)random_fails;
}

static uint32_t timer(void) { return (uint32_t)(soc.cycles / SOC_CYCLES_A_MICROSECOND); }

static long open_core(void) {
  const kemforge_set set = (kemforge_set)number();
  kemforge_options options = {.allow_research = false};
  options.random = number() ? counting_random : NULL;
  options.timeout_microseconds = (uint32_t)number();
  options.skip_pairwise_check = number() != 0;
  return kemforge_open(&core, transport, set, &options);
}

// Gives the name, and then the sizes and the research flag as words.
static long probe(void) {
  kemforge_scheme found;
  const kemforge_status status = kemforge_probe(&core, transport, &found);
  const kemforge_sizes* bytes = &found.bytes;
  const size_t numbers[] = {bytes->ek,      bytes->dk,           bytes->ciphertext,
                            bytes->secret,  bytes->keygen_coins, bytes->encaps_coins,
                            bytes->message, bytes->before_ek,    found.research};
  memcpy(buffer(sizeof found.name, true), found.name, sizeof found.name);
  for (size_t i = 0; i < sizeof numbers / sizeof *numbers; ++i) {
    kemforge_store_word(buffer(4, true), (uint32_t)numbers[i]);
  }
  return status;
}

// The scheme is that of a package's header, if the tests included one, or else the core's own.
static long open_scheme(void) {
  kemforge_scheme scheme;
#ifdef KEMFORGE_SCHEME_H
  scheme = KEMFORGE_SCHEME;
  assert(kemforge_workspace_bytes(&scheme) == KEMFORGE_SCHEME_WORKSPACE_BYTES);
#else
  kemforge_probe(&core, transport, &scheme);
#endif
  const kemforge_options options = {.allow_research = number() != 0};
  workspace_bytes = kemforge_workspace_bytes(&scheme) - (size_t)number();
  free(workspace);
  workspace = calloc(workspace_bytes + MARGIN, 1);
  memset(workspace + workspace_bytes, UNTOUCHED, MARGIN);
  return kemforge_open_scheme(&core, transport, &scheme, workspace, workspace_bytes, &options);
}

// Each job's status is one more output.
static long run_jobs(void) {
  static kemforge_job jobs[MOST_JOBS];
  const size_t count = (size_t)number();
  for (kemforge_job* job = jobs; job < jobs + count; ++job) {
    job->operation = (kemforge_operation)number();
    job->key = argument();
    job->data = argument();
    job->output = argument();
    job->secret = argument();
  }
  const kemforge_status status = kemforge_run(&core, jobs, count);
  for (size_t i = 0; i < count; ++i) kemforge_store_word(buffer(4, true), jobs[i].status);
  return status;
}

// From now on, no core: a request is answered by its header with a given status, and filler.
static long can_response(void) {
  const size_t length = (size_t)number();
  answer_with(transport, length, (uint8_t)number());
  return 0;
}

#define ON(text) if (strcmp(name, text) == 0)

static long operate(const char* name) {
  uint8_t* a[4];
  for (int i = 0; i < 4; ++i) a[i] = argument();
  ON("keypair") return kemforge_keypair(&core, a[0], a[1]);
  ON("keypair_derand") return kemforge_keypair_derand(&core, a[0], a[1], a[2]);
  ON("encaps") return kemforge_encaps(&core, a[0], a[1], a[2]);
  ON("encaps_derand") return kemforge_encaps_derand(&core, a[0], a[1], a[2], a[3]);
  ON("decaps") return kemforge_decaps(&core, a[0], a[1], a[2]);
  ON("keypair_keep") return kemforge_keypair_keep(&core, a[0]);
  ON("keypair_keep_derand") return kemforge_keypair_keep_derand(&core, a[0], a[1]);
  ON("load_ek") return kemforge_load_ek(&core, a[0]);
  ON("load_dk") return kemforge_load_dk(&core, a[0]);
  ON("split_key") return kemforge_split_key(&core, a[0], a[1]);
  ON("load_dk_shares") return kemforge_load_dk_shares(&core, a[0]);
  ON("decaps_shares") return kemforge_decaps_shares(&core, a[0], a[1], a[2]);
  ON("encaps_kept") return kemforge_encaps_kept(&core, a[0], a[1]);
  ON("decaps_kept") return kemforge_decaps_kept(&core, a[0], a[1]);
  ON("encrypt") return kemforge_encrypt(&core, a[0], a[1], a[2]);
  ON("encrypt_derand") return kemforge_encrypt_derand(&core, a[0], a[1], a[2], a[3]);
  ON("decrypt") return kemforge_decrypt(&core, a[0], a[1], a[2]);
  ON("self_test") return kemforge_self_test(&core);
  ON("zeroize") return kemforge_zeroize(&core);
  abort();
}

static long call(const char* name) {
  ON("mmio") return transport = &mmio.transport, kemforge_mmio_init(&mmio, 0, number() ? timer : 0);
  ON("uio") return transport = &uio.mmio.transport, kemforge_uio_open(&uio, strtok(NULL, "\n"));
  ON("uio_close") return kemforge_uio_close(&uio), 0;
  ON("open") return open_core();
  ON("probe") return probe();
  ON("open_scheme") return open_scheme();
  ON("close") return kemforge_close(&core), 0;
  ON("select") return kemforge_select(&core, (kemforge_set)number());
  ON("run") return run_jobs();

  ON("pulse_zeroize") return soc_zeroize(), 0;
  ON("entropy") return soc.entropy = (enum soc_entropy)number();
  ON("access_cycles") return soc.access_cycles = number();
  ON("zeroize_at") return soc.accesses_to_zeroize = number();
  ON("flip_read") return soc.data_reads_to_flip = number();
  ON("watch") return soc.watched_value = number(), soc.watched_writes = 0;
  ON("watched_writes") return soc.watched_writes;
  ON("canned_response") return can_response();
  ON("random_fails") return random_fails = number();
  ON("has_interrupt") return kernel_has_interrupt = number() != 0;
  ON("random_calls") return random_calls;
  ON("interrupts") return kernel_interrupts;
  ON("cycles") return soc.cycles;
  ON("accesses") return soc.reads + soc.writes;
  ON("register") return soc_read((uintptr_t)number());
  return operate(name);
}

int main(void) {
  char* line = NULL;
  size_t capacity = 0;
  while (getline(&line, &capacity, stdin) > 0) {
    const long result = call(strtok(line, " \n"));
    printf("%ld", result == KEMFORGE_SYSTEM_ERROR && *line == 'u' ? -errno : result);
    print_outputs();
    puts("");
    fflush(stdout);
  }
  free(line);
  return 0;
}
