// What protections add to the plain-LWE wiring: a Decryptor beside the multiplier.
#pragma once

#include "protect/lwe/decryptor.hpp"
#include "protect/seeded_guard.hpp"

namespace kemforge {
namespace protect {
namespace lwe {

template <class Protections, class Shape>
class Guard : public SeededGuard {
 public:
  using Unguarded::plug;

  template <class... Parts>
  void open(Parts&... parts) {
    KEMFORGE_DATAFLOW;
    SeededGuard::open(parts...);
    decryptor.connect(seeds, ends.operands, ends.products);
  }

  template <class Task, class... Streams>
  void plug(At<Joint::ADDER> /*joint*/, Task& adder, Streams&... streams) {
    KEMFORGE_DATAFLOW;
    run(adder, streams..., ends);
  }

 private:
  struct Ends {
    Fifo<typename Shape::Beat, 2> operands;
    Fifo<typename Shape::Beat, 2> products;
  };

  Decryptor<Plan<Protections, Shape>> decryptor;
  Ends ends;
};

}  // namespace lwe
}  // namespace protect
}  // namespace kemforge
