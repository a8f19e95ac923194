// The library that machine.py calls: a circuit's cycles, and the far ends of its streams.
#include "cells.hpp"

namespace lockstep {

using Words = Piece<std::uint64_t>;

// `beats` is indexed by beat, 64-bit word and lane.
struct Stream {
  std::int64_t is_input;
  std::int64_t width;
  std::int64_t data;     // An input's cell, or where an output's nets are listed.
  std::int64_t offer;    // The cell of our side of the handshake.
  std::int64_t willing;  // The net of the design's side.
  std::int64_t last;     // A net.
  std::uint64_t* beats;
  std::int64_t capacity;
  std::int64_t moved;
  std::int64_t awaited;  // Packets.

  std::uint64_t* lanes_of(int bit) const {
    return beats + (moved * ((width + 63) / 64) + bit / 64) * LANES;
  }
};

struct Ports {
  const Circuit& circuit;
  Evaluator& evaluator;
  bool in_step = true;

  void offer(const Stream& stream) {
    const bool offers = stream.moved < stream.capacity;
    evaluator.drive(circuit.cells[stream.offer], [=](int) { return everywhere(offers); });
    if (stream.is_input == 0) return;
    evaluator.drive(circuit.cells[stream.data], [&](int bit) {
      return offers ? Words::gather(stream.lanes_of(bit), bit % 64) : Lanes{};
    });
  }

  // Whether a beat passes.
  bool transfer(Stream& stream) {
    if (stream.moved == stream.capacity || !common(stream.willing)) return false;
    for (int bit = 0; stream.is_input == 0 && bit < stream.width; ++bit) {
      const Lanes& value = circuit.nets[circuit.operands[stream.data + bit]];
      std::uint64_t* const words = stream.lanes_of(bit);
      for (int piece = 0; piece < Words::COUNT; ++piece) {
        const auto earlier = bit % 64 == 0 ? Words::Numbers{} : Words::load(words, piece);
        Words::store(words, piece, earlier | Words::spread(value, piece) << bit % 64);
      }
    }
    ++stream.moved;
    stream.awaited -= static_cast<std::int64_t>(common(stream.last));
    return true;
  }

  bool common(std::int64_t net) {
    in_step = in_step && any(circuit.nets[net]) == all(circuit.nets[net]);
    return any(circuit.nets[net]);
  }
};

}  // namespace lockstep

using lockstep::Circuit;
using lockstep::LANES;
using lockstep::Meter;
using lockstep::Stream;

extern "C" {

Meter* lockstep_meter(const std::int32_t* channel_of, int channels, bool weighs) {
  return new Meter(channel_of, channels, weighs);
}

void lockstep_close(Meter* meter) { delete meter; }

// Sets a pin of one bit, for the cycles that follow.
void lockstep_set(const Circuit* circuit, std::int64_t cell, bool level) {
  lockstep::Evaluator evaluator(*circuit, nullptr);
  evaluator.drive(circuit->cells[cell], [=](int) { return lockstep::everywhere(level); });
}

// Returns the cycles that ran, or -1 if the lanes' handshakes differ. With a meter, `samples` is
// indexed by cycle, channel and lane.
std::int64_t lockstep_run(const Circuit* circuit, Stream* streams, int count, std::int64_t cycles,
                          bool until_answered, Meter* meter, float* samples) {
  lockstep::Evaluator evaluator(*circuit, meter);
  lockstep::Ports ports{*circuit, evaluator};
  std::vector<bool> moved(count, true);
  for (std::int64_t cycle = 0; cycle < cycles; ++cycle) {
    for (int i = 0; i < count; ++i) {
      if (moved[i]) ports.offer(streams[i]);
    }
    evaluator.settle();
    bool awaits = false;
    for (int i = 0; i < count; ++i) {
      moved[i] = ports.transfer(streams[i]);
      awaits = awaits || streams[i].awaited > 0;
    }
    if (!ports.in_step) return -1;
    evaluator.tick();
    if (meter != nullptr) meter->sample(samples + cycle * (meter->channels() + 1) * LANES);
    if (until_answered && !awaits) return cycle + 1;
  }
  return cycles;
}

// The lanes of each row fall into `groups` equal parts. Adds each part's sums of the first four
// powers to `sums`, which is indexed by row, part and power.
void lockstep_add_powers(const float* samples, std::int64_t rows, int groups, double* sums) {
  using Floats = float __attribute__((ext_vector_type(8)));
  using Doubles = double __attribute__((ext_vector_type(8)));
  const std::int64_t size = LANES / groups;
  for (std::int64_t part = 0; part < rows * groups; ++part, samples += size, sums += 4) {
    Doubles powers[4] = {};
    for (std::int64_t i = 0; i < size / 8; ++i) {
      Floats some;
      std::memcpy(&some, samples + 8 * i, sizeof some);
      const auto x = __builtin_convertvector(some, Doubles);
      powers[0] += x;
      powers[1] += x * x;
      powers[2] += x * x * x;
      powers[3] += (x * x) * (x * x);
    }
    for (int power = 0; power < 4; ++power) {
      const Doubles& p = powers[power];
      const auto half = p.lo + p.hi;
      sums[power] += (half[0] + half[2]) + (half[1] + half[3]);
    }
  }
}

}  // extern "C"
