// What each share can do alone. None of it takes a mask or a cycle.
#pragma once

#include <cstdint>
#include <type_traits>

#include "base/bits.hpp"
#include "gadget/shares.hpp"

namespace kemforge {
namespace gadget {

using kemforge::set_slice;
using kemforge::slice;

// The functions below are the only way in, and none lets a share out.
class Linear : Gadget {
 public:
  template <class Map, Sharing SHARING, class T, int N, class... Others>
  static auto map(Map map, const Shares<SHARING, T, N>& secret, const Others&... others) {
    static_assert(std::is_empty<Map>::value,
                  "a map that captures could carry one share to another: pass public values as "
                  "arguments");
    using Like = Shares<SHARING, bool, N>;
    Shares<SHARING, decltype(map(share(secret, 0), part(Like{}, others, 0)...)), N> result;
    for (int index = 0; index < N; ++index) {
      share(result, index) = map(share(secret, index), part(Like{}, others, index)...);
    }
    return result;
  }

  template <class Secret>
  static Secret known(const typename Secret::Share& value) {
    Secret secret{};
    share(secret, 0) = value;
    return secret;
  }

 private:
  template <class Like, class Public>
  static Public part(Like /*like*/, const Public& value, int /*index*/) {
    return value;
  }

  template <class Like, Sharing SHARING, class T, int N>
  static auto part(Like /*like*/, const Shares<SHARING, T, N>& secret, int index) {
    static_assert(std::is_same<Like, Shares<SHARING, bool, N>>::value,
                  "the secrets are not shared in the same way");
    return share(secret, index);
  }
};

// map(secret, others...), for a map that is linear in the secrets among its arguments. It is called
// for each index, with that share of every secret and with the public values whole.
template <class Map, class Secret, class... Others>
auto share_wise(Map map, const Secret& secret, const Others&... others) {
  return Linear::map(map, secret, others...);
}

// A public value in the place of a secret: (value, 0, ...).
template <class Secret>
Secret known(const typename Secret::Share& value) {
  return Linear::known<Secret>(value);
}

template <int W, int N = FIRST_ORDER>
using SecretBits = Boolean<UInt<W>, N>;

template <class T, int N>
Boolean<T, N> operator^(const Boolean<T, N>& a, const Boolean<T, N>& b) {
  return share_wise([](const T& x, const T& y) -> T { return x ^ y; }, a, b);
}

template <class T, int N>
Boolean<T, N> operator^(const Boolean<T, N>& a, const typename Boolean<T, N>::Share& value) {
  return a ^ known<Boolean<T, N>>(value);
}

template <class T, int N>
Boolean<T, N> operator~(const Boolean<T, N>& a) {
  return a ^ T{-1};
}

template <class T, int N>
Boolean<T, N> operator&(const Boolean<T, N>& a, const typename Boolean<T, N>::Share& value) {
  return share_wise([](const T& x, const T& y) -> T { return x & y; }, a, value);
}

template <class T, int N>
Boolean<T, N> operator<<(const Boolean<T, N>& a, std::int64_t count) {
  return share_wise([](const T& x, std::int64_t by) -> T { return x << by; }, a, count);
}

template <class T, int N>
Boolean<T, N> operator>>(const Boolean<T, N>& a, std::int64_t count) {
  return share_wise([](const T& x, std::int64_t by) -> T { return x >> by; }, a, count);
}

// Bits past the top read as 0, so this also widens.
template <int W, class T, int N>
SecretBits<W, N> slice(const Boolean<T, N>& a, std::int64_t low) {
  return share_wise([](const T& x, std::int64_t from) { return slice<W>(x, from); }, a, low);
}

template <int W, class T, int N>
void set_slice(Boolean<T, N>& a, std::int64_t low, const SecretBits<W, N>& value) {
  const auto replaced = [](T x, std::int64_t from, const UInt<W>& bits) {
    set_slice<W>(x, from, bits);
    return x;
  };
  a = share_wise(replaced, a, low, value);
}

// W copies of a bit.
template <int W, int N>
SecretBits<W, N> spread(const SecretBits<1, N>& a) {
  return share_wise([](UInt<1> x) { return UInt<W>{x != 0 ? -1 : 0}; }, a);
}

// condition ? a : b, for a public condition.
template <Sharing SHARING, class T, int N>
Shares<SHARING, T, N> select(bool condition, const Shares<SHARING, T, N>& a,
                             const Shares<SHARING, T, N>& b) {
  return condition ? a : b;
}

template <Sharing SHARING, class T, int LANES, int N>
Shares<SHARING, T, N> lane_of(const Shares<SHARING, Vec<T, LANES>, N>& beat, int lane) {
  return share_wise([](const Vec<T, LANES>& x, int at) { return x[at]; }, beat, lane);
}

template <Sharing SHARING, class T, int LANES, int N>
void set_lane(Shares<SHARING, Vec<T, LANES>, N>& beat, int lane,
              const Shares<SHARING, T, N>& value) {
  const auto replaced = [](Vec<T, LANES> x, int at, const T& item) {
    x[at] = item;
    return x;
  };
  beat = share_wise(replaced, beat, lane, value);
}

}  // namespace gadget
}  // namespace kemforge
