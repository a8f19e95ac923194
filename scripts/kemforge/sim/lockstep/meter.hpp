// Counts, for each lane and channel, the bits that change in a cycle or are set after it.
#pragma once

#include <algorithm>
#include <bit>
#include <vector>

#include "lanes.hpp"

namespace lockstep {

// A counter for each lane, with a vector for each of its binary digits.
class Tally {
 public:
  void count(Lanes bit) {
    pending_[waiting_++] = bit;
    if (waiting_ == BATCH) reduce();
  }

  // Adds `sign` times the counts to `samples`, and starts afresh.
  void drain(float* samples, float sign) {
    using Counts = Piece<std::int32_t>;
    using Floats = Piece<float>;
    reduce();
    for (int piece = 0; piece < Counts::COUNT && counted_ != 0; ++piece) {
      Counts::Numbers counts = 0;
      for (int digit = digits(); digit-- > 0;) {
        counts += counts + Counts::spread(digits_[digit], piece);
      }
      const auto added = sign * __builtin_convertvector(counts, Floats::Numbers);
      Floats::store(samples, piece, Floats::load(samples, piece) + added);
    }
    std::fill_n(digits_, digits(), Lanes{});
    counted_ = 0;
  }

 private:
  static constexpr int BATCH = 32;
  static constexpr int DIGITS = 24;

  int digits() const { return std::bit_width(counted_); }

  // Each digit takes in two pending bits at a time, and passes their carry on to the next.
  void reduce() {
    counted_ += waiting_;
    for (int digit = 0; digit < digits() && waiting_ != 0; ++digit) {
      pending_[waiting_] = Lanes{};
      waiting_ = (waiting_ + 1) / 2;
      Lanes sum = digits_[digit];
      for (int i = 0; i < waiting_; ++i) {
        pending_[i] = add_to(sum, pending_[2 * i], pending_[2 * i + 1]);
      }
      digits_[digit] = sum;
    }
    waiting_ = 0;
  }

  int waiting_ = 0;
  unsigned counted_ = 0;
  Lanes digits_[DIGITS] = {};
  Lanes pending_[BATCH + 1] = {};
};

class Meter {
 public:
  // `channel_of` has an entry for each cell, which is negative if the cell is not measured.
  Meter(const std::int32_t* channel_of, int channels, bool weighs)
      : channel_of_(channel_of),
        channels_(channels),
        weighs_(weighs),
        rises_(channels),
        falls_(weighs ? channels : 0),
        weights_(falls_.size() * LANES) {}

  bool weighs() const { return weighs_; }
  int channels() const { return channels_; }
  int channel_of(std::size_t cell) const { return channel_of_[cell]; }

  void count(int channel, Lanes before, Lanes after) {
    rises_[channel].count(weighs_ ? after : before ^ after);
    if (weighs_) falls_[channel].count(before);
  }

  // A row of lanes for each channel, and one for their sum. Weights count from the meter's start.
  void sample(float* rows) {
    float* const whole = rows + static_cast<std::ptrdiff_t>(channels_) * LANES;
    std::fill_n(whole, LANES, 0);
    for (std::ptrdiff_t channel = 0; channel < channels_; ++channel) {
      float* const row = rows + channel * LANES;
      if (weighs_) {
        float* const weights = &weights_[channel * LANES];
        rises_[channel].drain(weights, 1);
        falls_[channel].drain(weights, -1);
        std::copy_n(weights, LANES, row);
      } else {
        std::fill_n(row, LANES, 0);
        rises_[channel].drain(row, 1);
      }
      for (int lane = 0; lane < LANES; ++lane) whole[lane] += row[lane];
    }
  }

 private:
  const std::int32_t* channel_of_;
  int channels_;
  bool weighs_;
  std::vector<Tally> rises_;
  std::vector<Tally> falls_;
  std::vector<float> weights_;
};

}  // namespace lockstep
