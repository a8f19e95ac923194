// Gives each share of a SharedFifo a port of its own, so that the two stall apart, as a core's
// domains may.
#pragma once

#include "gadget/shares.hpp"
#include "route/tie_off.hpp"

template <class Secret>
class Ports {
  using Port = kemforge::Stream<typename Secret::Share>;

 public:
  using Fifo = kemforge::gadget::SharedFifo<Secret>;

  Fifo& from(Port& first, Port& second) {
    run(forwards[0], first, fifo[kemforge::gadget::Domain<0>{}]);
    run(forwards[1], second, fifo[kemforge::gadget::Domain<1>{}]);
    return fifo;
  }

  Fifo& to(Port& first, Port& second) {
    run(forwards[0], fifo[kemforge::gadget::Domain<0>{}], first);
    run(forwards[1], fifo[kemforge::gadget::Domain<1>{}], second);
    return fifo;
  }

 private:
  Fifo fifo;
  kemforge::Vec<kemforge::Forward<typename Secret::Share>, 2> forwards;
};
