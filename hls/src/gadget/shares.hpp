// A secret as a type. Its shares are out of reach, so code can combine them only by calling a
// gadget, or by declassifying the secret for a stated reason.
#pragma once

#include <cstdint>

#include "base/task.hpp"
#include "base/vec.hpp"

namespace kemforge {
namespace gadget {

constexpr int FIRST_ORDER = 2;  // Shares.

// The secret is the XOR of the shares, or their sum modulo the ring's Q.
enum class Sharing : std::uint8_t { BOOLEAN, ARITHMETIC };

template <Sharing SHARING, class T, int N>
class Shares {
 public:
  using Share = T;
  static constexpr int COUNT = N;

 private:
  friend class Gadget;
  Vec<T, N> shares_;
};

// T may be a beat with public fields, such as its ways. Every share has a copy of those.
template <class T, int N = FIRST_ORDER>
using Boolean = Shares<Sharing::BOOLEAN, T, N>;
template <class T, int N = FIRST_ORDER>
using Arithmetic = Shares<Sharing::ARITHMETIC, T, N>;

// Whatever derives from this may take shares apart, and answers to the probing checker for it.
class Gadget {
 protected:
  template <Sharing SHARING, class T, int N>
  static T& share(Shares<SHARING, T, N>& secret, int index) {
    return secret.shares_[index];
  }
  template <Sharing SHARING, class T, int N>
  static const T& share(const Shares<SHARING, T, N>& secret, int index) {
    return secret.shares_[index];
  }
};

// The hardware that handles share INDEX of every secret, and no other.
template <int INDEX>
struct Domain {};

// A FIFO for each share. A gadget reads or writes them together, and a domain's task its own.
template <class Secret, int DEPTH = 2>
class SharedFifo : Gadget {
 public:
  using Share = typename Secret::Share;

  Secret read() {
    Secret secret;
    for (int index = 0; index < Secret::COUNT; ++index) {
      share(secret, index) = shares[index].read();
    }
    return secret;
  }

  void write(const Secret& secret) {
    for (int index = 0; index < Secret::COUNT; ++index) {
      shares[index].write(share(secret, index));
    }
  }

  template <int INDEX>
  Stream<Share>& operator[](Domain<INDEX> /*domain*/) {
    return shares[INDEX];
  }

 private:
  Vec<Fifo<Share, DEPTH>, Secret::COUNT> shares;
};

}  // namespace gadget
}  // namespace kemforge
