#pragma once

namespace kemforge {

// One share of a fresh sharing of zero. Added to a share of a secret, it makes a new one.
template <class T>
struct Zero {
  T share;
};

}  // namespace kemforge
