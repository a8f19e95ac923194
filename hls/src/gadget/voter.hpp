// The plain Voter's decision, on Boolean shares of centred coefficients.
#pragma once

#include "arith/modular.hpp"
#include "base/counter.hpp"
#include "codec/message.hpp"
#include "gadget/adder.hpp"

namespace kemforge {
namespace gadget {

// The distances from 0 of COUNT values in two's complement add up to `total` + `carry`.
template <int W, int COUNT>
struct Distances {
  using Half = Distances<W, COUNT / 2>;
  static constexpr int WIDTH = Half::WIDTH + 1;
  static constexpr int RANDOM_BITS = (2 * Half::RANDOM_BITS) + Adder<Half::WIDTH>::RANDOM_BITS;

  SecretBits<WIDTH> total;
  SecretBits<1> carry;

  template <class Values, class Masks>
  static Distances of(const Values& values, int first, Masks& masks) {
    const Half low = Half::of(values, first, masks);
    const Half high = Half::of(values, first + (COUNT / 2), masks);
    return {Adder<Half::WIDTH>::of(low.total, high.total, low.carry, masks), high.carry};
  }
};

template <int W>
struct Distances<W, 1> {
  static constexpr int WIDTH = W - 1;
  static constexpr int RANDOM_BITS = 0;

  SecretBits<WIDTH> total;
  SecretBits<1> carry;

  template <class Values, class Masks>
  static Distances of(const Values& values, int first, Masks& /*masks*/) {
    const auto sign = slice<1>(values[first], WIDTH);
    return {slice<WIDTH>(values[first], 0) ^ spread<WIDTH>(sign), sign};
  }
};

// Part of a task's state. Of every REPEATS beats that vote, the last leaves with LANES decisions in
// its fields' top bits. Other beats pass.
template <class Ring, int LANES, int REPEATS>
class Votes {
  static_assert(is_power_of_two(REPEATS), "the copies of a bit are summed in pairs");
  using Layout = Repetition<LANES, REPEATS>;
  using Sum = Distances<Ring::BITS, REPEATS>;
  using Comparison = Adder<Sum::WIDTH>;
  static constexpr int HELD = LANES * Layout::BEATS_A_BIT;

 public:
  static constexpr int RANDOM_BITS =
      Layout::BITS_A_BEAT * (Sum::RANDOM_BITS + Comparison::RANDOM_BITS);

  // Says whether the beat leaves.
  template <class Masks>
  bool count(Boolean<Coeffs<Ring, LANES>>& fields, bool votes, Masks& masks) {
    for (int index = 0; index < HELD; ++index) {
      const int lane = index + LANES - HELD;
      latest_[index] = lane < 0 ? latest_[index + LANES] : lane_of(fields, lane);
    }
    const bool decides = votes && beat_.value() % Layout::BEATS_A_BIT == Layout::BEATS_A_BIT - 1;
    for (int first = 0; first < HELD; first += REPEATS) {
      auto shifted = bits_ >> 1;
      set_slice<1>(shifted, LANES - 1, decision(first, masks));
      bits_ = select(decides, shifted, bits_);
    }
    const bool leaves = !votes || beat_.last();
    if (votes) {
      for (int lane = 0; lane < LANES; ++lane) {
        set_lane(fields, lane, slice<Ring::BITS>(bits_, lane) << (Ring::BITS - 1));
      }
      beat_.advance();
    }
    return leaves;
  }

 private:
  template <class Masks>
  SecretBits<1> decision(int first, Masks& masks) const {
    constexpr std::int64_t LEAST = ((std::int64_t{REPEATS} * Ring::Q) + 3) / 4;
    const Sum sum = Sum::of(latest_, first, masks);
    const auto complement = known<SecretBits<Sum::WIDTH>>(-LEAST);
    return slice<1>(Comparison::of(sum.total, complement, sum.carry, masks), Sum::WIDTH);
  }

  Vec<Boolean<Coeff<Ring>>, HELD> latest_;
  SecretBits<LANES> bits_;
  Counter<REPEATS> beat_;
};

template <class Ring, int LANES>
struct Votes<Ring, LANES, 1> {
  static constexpr int RANDOM_BITS = 0;

  template <class Masks>
  bool count(Boolean<Coeffs<Ring, LANES>>& /*fields*/, bool /*votes*/, Masks& /*masks*/) {
    return true;
  }
};

}  // namespace gadget
}  // namespace kemforge
