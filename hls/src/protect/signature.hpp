#pragma once

#include "base/bits.hpp"

namespace kemforge {
namespace protect {

// The signature of a run of values, after one more. A change to any one of them changes it.
template <class Value>
Value signed_with(const Value& signature, const Value& value) {
  return (signature << 1 | signature >> (Value::WIDTH - 1)) ^ value;
}

}  // namespace protect
}  // namespace kemforge
