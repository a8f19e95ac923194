// The ring of a sweep's parameters MODULUS, REDUCTION and EVERY_TERM.
#pragma once

#include "base/bits.hpp"
#include "base/choices.hpp"

struct SweptRing {
  static constexpr int N = 256;
  static constexpr int Q = KEMFORGE_MODULUS;
  static constexpr int BITS = kemforge::bits_for(Q - 1);
  static constexpr kemforge::Reduction REDUCTION = kemforge::Reduction::KEMFORGE_REDUCTION;
  static constexpr bool REDUCES_EVERY_TERM = KEMFORGE_EVERY_TERM != 0;
};
