#pragma once

#include "kem/front_end.hpp"
#include "kem/joints.hpp"
#include "protect/choices.hpp"

namespace kemforge {
namespace protect {

// The base of every Guard whose front end draws a seed for each decryption.
class SeededGuard : public Unguarded {
 public:
  template <class FrontEnd, class... Streams>
  void open(FrontEnd& front_end, Streams&... streams) {
    KEMFORGE_DATAFLOW;
    front_end.connect(streams..., seeds);
  }

 protected:
  Fifo<Word, MAX_OPEN_REQUESTS * SEED_WORDS> seeds;
};

}  // namespace protect
}  // namespace kemforge
