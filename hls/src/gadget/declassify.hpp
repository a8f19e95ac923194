// The one way from shares to a plain value.
#pragma once

#include <cstdint>

#include "arith/modular.hpp"
#include "base/barrier.hpp"
#include "gadget/linear.hpp"

namespace kemforge {
namespace gadget {

enum class Because : std::uint8_t {
  IT_LEAVES_THE_CORE,   // A word of the response, at the output port.
  IT_CAME_IN_PUBLIC,    // An ek or a ciphertext, or what follows from those alone.
  IT_IS_PUBLISHED,      // Made from secrets, but part of the ek or the ciphertext that is sent.
  IT_TELLS_OF_A_FAULT,  // A check on one share, which passes whatever that share is.
};

class Declassifier : Gadget {
  template <class T, int N>
  friend T declassify(const Boolean<T, N>& secret, Because reason, bool when);
  template <class Ring, int N>
  friend Coeff<Ring> declassify(const Arithmetic<Coeff<Ring>, N>& secret, Because reason,
                                bool when);

  template <class Secret, class Join>
  static auto open(const Secret& secret, bool when, Join join) {
    using T = typename Secret::Share;
    T value = 0;
    for (int index = 0; index < Secret::COUNT; ++index) {
      const T declassified = barrier(when ? share(secret, index) : T{0});
      value = index == 0 ? declassified : join(value, declassified);
    }
    return value;
  }
};

// The secret if `when`, and otherwise 0, a cycle later. Hardware computes both arms of a branch, so
// an `if` around the call protects nothing: only `when` keeps other secrets' shares from meeting.
template <class T, int N>
T declassify(const Boolean<T, N>& secret, Because /*reason*/, bool when) {
  return Declassifier::open(secret, when, [](const T& a, const T& b) -> T { return a ^ b; });
}

template <class Ring, int N>
Coeff<Ring> declassify(const Arithmetic<Coeff<Ring>, N>& secret, Because /*reason*/, bool when) {
  return Declassifier::open(secret, when, [](auto a, auto b) { return add_mod<Ring>(a, b); });
}

}  // namespace gadget
}  // namespace kemforge
