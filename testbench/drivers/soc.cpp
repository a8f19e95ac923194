// A core with the AXI4-Lite front, on the bus of a processor that runs the `main` of the shared
// library named by the first argument. The core's clock runs only during bus accesses and sleeps.
// Lint against: axi-lite
#include "soc.h"

#include <dlfcn.h>

#include <cstddef>
#include <cstdio>
#include <cstdlib>
#include <random>

#include "../../drivers/c/include/kemforge_regs.h"
#include "Vtop.h"
#include "verilated.h"

soc_state soc;

namespace {

Vtop* core;
std::mt19937_64 noise(1);

bool strikes(long& countdown) { return countdown-- == 1; }

void settle() {
  core->aclk = 0;
  core->eval();
}

void edge() {
  const bool taken = core->s_rand_tvalid && core->s_rand_tready;
  core->aclk = 1;
  core->eval();
  ++soc.cycles;
  const bool late_word = (core->s_rand_tvalid && !taken) || soc.cycles % 2048 == 0;
  core->s_rand_tvalid = soc.entropy == SOC_LATE ? late_word : soc.entropy != SOC_ABSENT;
  if (taken || core->s_rand_tdata == 0) core->s_rand_tdata = noise();
  if (soc.entropy == SOC_STUCK) core->s_rand_tdata = 0x5555555555555555;
}

// Ticks until `flag` is high at an edge, and gives what `value` was then.
template <class Value>
Value handshake(const CData& flag, const Value& value) {
  for (int waited = 0; waited < 64; ++waited) {
    settle();
    const bool done = flag != 0;
    const Value seen = value;
    edge();
    if (done) return seen;
  }
  std::fputs("the bus hangs\n", stderr);
  std::abort();
}

long begin_access() {
  if (strikes(soc.accesses_to_zeroize)) soc_zeroize();
  return soc.cycles + soc.access_cycles;
}

}  // namespace

void soc_tick() {
  settle();
  edge();
}

void soc_zeroize() {
  core->zeroize = 1;
  soc_tick();
  core->zeroize = 0;
}

int soc_irq() { return core->irq; }

uint32_t soc_read(uintptr_t address) {
  const long end = begin_access();
  ++soc.reads;
  core->s_axil_araddr = address % sizeof(kemforge_regs_t);
  core->s_axil_arvalid = 1;
  handshake(core->s_axil_arready, core->s_axil_arready);
  core->s_axil_arvalid = 0;
  const uint32_t value = handshake(core->s_axil_rvalid, core->s_axil_rdata);
  while (soc.cycles < end) soc_tick();
  const bool is_data = core->s_axil_araddr == offsetof(kemforge_regs_t, RX_DATA);
  return is_data && strikes(soc.data_reads_to_flip) ? value ^ 1 : value;
}

void soc_write(uintptr_t address, uint32_t value) {
  const long end = begin_access();
  ++soc.writes;
  soc.watched_writes += static_cast<long>(value == soc.watched_value);
  core->s_axil_awaddr = address % sizeof(kemforge_regs_t);
  core->s_axil_wdata = value;
  core->s_axil_awvalid = core->s_axil_wvalid = 1;
  handshake(core->s_axil_awready, core->s_axil_awready);
  core->s_axil_awvalid = core->s_axil_wvalid = 0;
  handshake(core->s_axil_bvalid, core->s_axil_bresp);
  while (soc.cycles < end) soc_tick();
}

int main(int argc, char** argv) {
  VerilatedContext context;
  context.threads(1);
  context.randReset(2);
  context.randSeed(1);
  Vtop model(&context, "");
  core = &model;
  core->s_axil_arvalid = core->s_axil_awvalid = core->s_axil_wvalid = core->zeroize = 0;
  core->s_axil_rready = core->s_axil_bready = 1;
  core->s_axil_wstrb = 0xF;
  for (int cycle = 0; cycle < 16; ++cycle) {
    core->aresetn = cycle >= 8;
    soc_tick();
  }

  void* firmware = argc > 1 ? dlopen(argv[1], RTLD_NOW) : nullptr;
  if (firmware == nullptr) {
    std::fprintf(stderr, "no firmware: %s\n", dlerror());
    return 2;
  }
  return reinterpret_cast<int (*)(int, char**)>(dlsym(firmware, "main"))(argc - 1, argv + 1);
}
