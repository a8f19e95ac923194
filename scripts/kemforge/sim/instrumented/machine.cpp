// The library that machine.py calls: a model behind the harness, and the far ends of its streams.
// Lint against: kemforge_instrumented
#include <cstdint>

#include "Vtop.h"
#include "Vtop__Syms.h"
#include "meter.hpp"
#include "verilated.h"
#include "verilated_syms.h"

// Verilator's own function that evaluates all combinational logic.
bool Vtop___024root___eval_stl(Vtop___024root* root, unsigned char first);  // NOLINT

namespace instrumented {

// An input offers its beats in turn. An output takes beats while it has room.
struct Stream {
  std::int64_t is_input;
  std::int64_t words;
  std::uint64_t* beats;
  std::int64_t capacity;
  std::int64_t moved;
  std::int64_t awaited;  // Packets.
};

struct Machine {
  VerilatedContext context;
  Vtop top{(context.threads(1), &context), ""};

  void clock(int level) {
    top.clk = level;
    top.eval();
  }

  void offer(const Stream* streams, int count) {
    top.offered = 0;
    for (std::int64_t i = 0, first = 0; i < count; first += streams[i++].words) {
      const Stream& stream = streams[i];
      const bool offers = stream.moved < stream.capacity;
      top.offered |= static_cast<std::uint64_t>(offers) << i;
      for (std::int64_t word = 0; stream.is_input != 0 && word < stream.words; ++word) {
        top.in_data[first + word] = offers ? stream.beats[stream.moved * stream.words + word] : 0;
      }
    }
  }

  // Whether any packet is still awaited.
  bool transfer(Stream* streams, int count) {
    bool awaits = false;
    for (std::int64_t i = 0, first = 0; i < count; first += streams[i++].words) {
      Stream& stream = streams[i];
      if (((top.offered & top.willing) >> i & 1) != 0) {
        for (std::int64_t word = 0; stream.is_input == 0 && word < stream.words; ++word) {
          stream.beats[stream.moved * stream.words + word] = top.out_data[first + word];
        }
        ++stream.moved;
        stream.awaited -= static_cast<std::int64_t>(top.last >> i & 1);
      }
      awaits = awaits || stream.awaited > 0;
    }
    return awaits;
  }
};

}  // namespace instrumented

using instrumented::Machine;

extern "C" {

Machine* machine_open(std::int64_t wipe_cycles) {
  auto* machine = new Machine;
  for (std::int64_t cycle = -1; cycle <= wipe_cycles; ++cycle) {
    machine->top.wipe = cycle >= 0 && cycle < wipe_cycles;
    machine->top.rst = 1;
    machine->clock(0);
    machine->clock(1);
  }
  machine->top.rst = 0;
  machine->clock(0);
  return machine;
}

void machine_close(Machine* machine) {
  Verilated::threadContextp(&machine->context);  // Scopes sign off from the thread's context.
  delete machine;
}

// Everything that changes as the model runs lies in this one object.
void* machine_state(Machine* machine) { return machine->top.rootp->vlSymsp; }
std::int64_t machine_state_bytes() { return sizeof(Vtop__Syms); }

void* machine_find(Machine* machine, const char* scope_name, const char* name) {
  const VerilatedScope* scope = machine->context.scopeFind(scope_name);
  const VerilatedVar* variable = scope != nullptr ? scope->varFind(name) : nullptr;
  return variable != nullptr ? variable->datap() : nullptr;
}

void machine_settle(Machine* machine) { Vtop___024root___eval_stl(machine->top.rootp, 1); }

// Returns the cycles that ran. `meter` may be null.
std::int64_t machine_run(Machine* machine, instrumented::Stream* streams, int count,
                         std::int64_t cycles, bool until_answered,
                         const instrumented::Meter* meter) {
  Verilated::threadContextp(&machine->context);
  if (meter != nullptr) meter->start();
  for (std::int64_t cycle = 0; cycle < cycles; ++cycle) {
    machine->offer(streams, count);
    machine->clock(0);
    const bool awaits = machine->transfer(streams, count);
    if (meter != nullptr) meter->before_edge();
    machine->clock(1);
    if (meter != nullptr) meter->after_edge(cycle);
    if (until_answered && !awaits) return cycle + 1;
  }
  return cycles;
}

}  // extern "C"
