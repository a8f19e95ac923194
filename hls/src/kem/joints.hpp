// The places in a core's wiring where protections step in. A Guard runs the task at each of them,
// with the streams that the wiring gives it or with its own in between.
#pragma once

#include <cstdint>

#include "base/task.hpp"

namespace kemforge {

enum class Joint : std::uint8_t {
  BROADCAST,
  MOVER,
  MOVER_SWITCH,
  SPONGE,
  COLLECTOR,
  MATRIX,
  SAMPLER,
  NOISE_SWITCH,
  DECODER,
  DECODER_SWITCH,
  NTT_FORK,
  OPERANDS,
  ADDER,
  ENCODER,
};

template <Joint>
struct At {};

// The Guard that adds nothing. protect/ and masked/ have the others.
struct Unguarded {
  template <class FrontEnd, class... Streams>
  static void open(FrontEnd& front_end, Streams&... streams) {
    KEMFORGE_DATAFLOW;
    front_end.connect(streams...);
  }

  template <Joint JOINT, class Task, class... Streams>
  static void plug(At<JOINT> /*joint*/, Task& task, Streams&... streams) {
    KEMFORGE_DATAFLOW;
    run(task, streams...);
  }

  template <Joint JOINT, class Network, class... Streams>
  static void plug_network(At<JOINT> /*joint*/, Network& network, Streams&... streams) {
    KEMFORGE_DATAFLOW;
    network.connect(streams...);
  }
};

}  // namespace kemforge
