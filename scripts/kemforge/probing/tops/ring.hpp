// As much of a ring as gadgets need, from the macros MODULUS and DEGREE.
#pragma once

#include "base/bits.hpp"

#ifndef MODULUS
#define MODULUS 5
#endif
#ifndef DEGREE
#define DEGREE 256
#endif

struct Ring {
  static constexpr int N = DEGREE;
  static constexpr int Q = MODULUS;
  static constexpr int BITS = kemforge::bits_for(Q - 1);
};
