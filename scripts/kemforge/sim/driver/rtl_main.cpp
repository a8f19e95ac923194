// Does the job on standard input with the Verilated core, which powers up with random contents.
// Its arguments are the names of `Files`, of which an empty one is not written, the cycle of
// the state, and the figures of `Patience`.
// Lint with: -DVM_TRACE=1
// Lint against: kemforge_harness
#include <algorithm>
#include <fstream>
#include <iostream>

#include "Vtop.h"
#include "traffic.hpp"
#include "verilated.h"
#include "verilated_save.h"
#if VM_TRACE
#include "verilated_fst_c.h"
#endif

namespace {

using driver::Beat;

constexpr long CYCLES_WATCHED_AT_THE_END = 256;

struct Files {
  std::string probes;    // The harness's probes in every cycle.
  std::string waveform;  // Only with VM_TRACE.
  std::string state;     // Every variable of the model at one cycle, where the run then ends.
};

// After so many cycles in which nothing moves, the core has hung.
struct Patience {
  long at_the_ports;
  long in_the_fifos;
};

class Simulation {
 public:
  Simulation(VerilatedContext& context, const driver::Job& job, const Files& files,
             const Patience& patience)
      : job_(job),
        files_(files),
        patience_(patience),
        core_(&context, ""),
        requests_(job.requests, {job.idle_percent, 4 * job.seed}),
        entropy_({job.entropy}, {job.idle_percent, 4 * job.seed + 1}),
        back_pressure_(job.back_pressure_percent, 4 * job.seed + 2),
        noise_(4 * job.seed + 3) {
    if (!files.probes.empty()) probes_.open(files.probes, std::ios::binary);
#if VM_TRACE
    core_.trace(&waveform_, 99);
    waveform_.open(files.waveform.c_str());
#endif
  }

  // False if the core stopped with work undone.
  bool run() {
    if (!power_up() || !answer_all()) return false;
    for (bool more = job_.more; more;) {
      const driver::Job next = driver::next_job(std::cin);
      requests_.refill(next.requests);
      entropy_.refill({next.entropy});
      if (!answer_all()) return false;
      more = next.more;
    }
    for (long i = 0; i < CYCLES_WATCHED_AT_THE_END; ++i) step();
    return true;
  }

  // For so many cycles, whatever the core does.
  void run_and_save_state(long cycles) {
    power_up();
    while (cycle_ < cycles) step();
    quieten_inputs();
    clock(0);
    VerilatedSave state;
    state.open(files_.state);
    state << core_;
  }

 private:
  bool answer_all() {
    while (!requests_.done() || sink_.answered() < sink_.begun()) {
      step();
      if (cycle_ - last_transfer_ > patience_.at_the_ports) return false;
      if (cycle_ - std::max(last_transfer_, last_move_) > patience_.in_the_fifos) return false;
    }
    return true;
  }

  // The shortest reset that the documentation allows, and the wipe that follows it.
  bool power_up() {
    quieten_inputs();
    for (long cycle = 0; cycle < patience_.at_the_ports; ++cycle) {
      core_.aresetn = cycle > 0;
      clock(0);
      clock(1);
      if (core_.s_axis_tready) return true;
    }
    return false;
  }

  void quieten_inputs() {
    core_.s_axis_tdata = core_.s_rand_tdata = 0;
    core_.s_axis_tvalid = core_.s_axis_tkeep = core_.s_axis_tlast = 0;
    core_.m_axis_tready = core_.s_rand_tvalid = core_.zeroize = 0;
  }

  void step() {
    const bool resets = job_.reset_cycles.contains(cycle_);
    if (resets) {
      requests_.drop_packet();
      sink_.reset(cycle_);
      quieten_inputs();
    } else {
      drive_inputs();
    }
    core_.aresetn = !resets;
    clock(0);
    if (!resets) observe_outputs();
    if (probes_.is_open()) {
      probes_.write(reinterpret_cast<const char*>(&core_.probes), sizeof core_.probes);
    }
    clock(1);
    ++cycle_;
  }

  // Noise between beats shows a core that looks at its inputs while tvalid is low.
  void drive_inputs() {
    const std::uint64_t noise = noise_();
    const std::size_t awaited = std::min(sink_.begun(), job_.requests_alone);
    core_.s_axis_tvalid = requests_.offer(sink_.answered() >= awaited);
    const Beat beat = core_.s_axis_tvalid
                          ? requests_.beat()
                          : Beat{noise, static_cast<std::uint8_t>(noise >> 9), noise % 3 == 0};
    core_.s_axis_tdata = beat.data;
    core_.s_axis_tkeep = beat.keep;
    core_.s_axis_tlast = beat.last;
    core_.s_rand_tvalid = entropy_.offer(true);
    core_.s_rand_tdata = core_.s_rand_tvalid ? entropy_.beat().data : noise;
    core_.m_axis_tready = !back_pressure_.pause();
    core_.zeroize = job_.zeroize_cycles.contains(cycle_);
  }

  void observe_outputs() {
    sink_.observe(cycle_, core_.m_axis_tvalid, core_.m_axis_tready,
                  {core_.m_axis_tdata, core_.m_axis_tkeep, core_.m_axis_tlast != 0});
    if (core_.m_axis_tvalid && core_.m_axis_tready) last_transfer_ = cycle_;
    if (core_.s_rand_tvalid && core_.s_rand_tready) {
      entropy_.taken();
      ++entropy_taken_;
    }
    if (core_.s_axis_tvalid && core_.s_axis_tready) {
      if (!requests_.in_packet()) sink_.request_began(cycle_, entropy_taken_);
      requests_.taken();
      last_transfer_ = cycle_;
    }
    if (core_.moves) last_move_ = cycle_;
    if (core_.zeroize) sink_.zeroize(cycle_);
  }

  void clock(int level) {
    core_.aclk = level;
    core_.eval();
#if VM_TRACE
    waveform_.dump(time_);
    time_ += 2500;  // picoseconds: 200 MHz
#endif
  }

  const driver::Job& job_;
  const Files& files_;
  Patience patience_;
  Vtop core_;
  driver::Source requests_;
  driver::Source entropy_;
  driver::Sink sink_;
  driver::Stalls back_pressure_;
  std::mt19937_64 noise_;
  std::ofstream probes_;
  long cycle_ = 0;
  long last_transfer_ = 0;
  long last_move_ = 0;
  long entropy_taken_ = 0;
#if VM_TRACE
  VerilatedFstC waveform_;
  std::uint64_t time_ = 0;
#endif
};

}  // namespace

int main(int argc, char** argv) {
  if (argc != 7) return 2;
  std::ios::sync_with_stdio(false);
  const driver::Job job(std::cin);
  const Files files{.probes = argv[1], .waveform = argv[2], .state = argv[3]};
  const Patience patience{.at_the_ports = std::stol(argv[5]), .in_the_fifos = std::stol(argv[6])};
  VerilatedContext context;
  context.threads(1);
  context.randReset(2);
  context.randSeed(static_cast<int>(job.seed % 1000000007) + 1);  // 0 would mean any seed
  context.traceEverOn(VM_TRACE);
  try {
    Simulation simulation(context, job, files, patience);
    if (files.state.empty()) return simulation.run() ? 0 : driver::DEADLOCK;
    simulation.run_and_save_state(std::stol(argv[4]));
    return 0;
  } catch (const std::runtime_error& broken_rule) {
    std::cerr << broken_rule.what() << '\n';
    return driver::BROKEN_RULE;
  }
}
