// Counts, in each cycle, the bits of a model that change or are set. The layouts are meter.py's.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>
#include <span>

namespace instrumented {

inline std::uint64_t word_at(const unsigned char* address) {
  std::uint64_t word = 0;
  std::memcpy(&word, address, sizeof word);
  return word;
}

// Some bits of eight bytes of the model, so that neighbouring registers cost one count.
struct Tap {
  const unsigned char* address;
  std::uint64_t mask;
  std::uint64_t memory;  // All ones for the Hamming distance, and zero for the weight.
  std::uint64_t before;
  std::uint64_t channel;
};

// Some bits of whichever word of a memory the write address selects.
struct CellTap {
  const unsigned char* first_word;
  std::uint64_t mask;
  std::uint64_t stride;
  std::uint64_t words;
  const unsigned char* write_address;
  std::uint64_t address_mask;
  std::uint64_t channel;
  const unsigned char* selected;
  std::uint64_t before;
};

struct Meter {
  Tap* taps;
  std::int64_t tap_count;
  CellTap* cells;
  std::int64_t cell_count;
  std::int64_t channels;
  std::int16_t* samples;  // A row of channels for each cycle.

  void start() const {
    for (Tap& tap : std::span(taps, tap_count)) tap.before = word_at(tap.address) & tap.memory;
  }

  void before_edge() const {
    for (CellTap& cell : std::span(cells, cell_count)) {
      const std::uint64_t index = word_at(cell.write_address) & cell.address_mask;
      cell.selected = cell.first_word + std::min(index, cell.words - 1) * cell.stride;
      cell.before = word_at(cell.selected);
    }
  }

  // The taps are sorted by channel.
  [[gnu::target("popcnt")]] void after_edge(std::int64_t cycle) const {
    std::int16_t* const row = samples + cycle * channels;
    std::fill_n(row, channels, 0);
    for (Tap *tap = taps, *end = taps + tap_count; tap != end;) {
      const std::uint64_t channel = tap->channel;
      int count = 0;
      for (; tap != end && tap->channel == channel; ++tap) {
        const std::uint64_t now = word_at(tap->address);
        count += std::popcount((now ^ tap->before) & tap->mask);
        tap->before = now & tap->memory;
      }
      row[channel] = saturated(count);
    }
    for (const CellTap& cell : std::span(cells, cell_count)) {
      const int count = std::popcount((word_at(cell.selected) ^ cell.before) & cell.mask);
      row[cell.channel] = saturated(row[cell.channel] + count);
    }
  }

  static std::int16_t saturated(int count) {
    return static_cast<std::int16_t>(std::min(count, INT16_MAX));
  }
};

}  // namespace instrumented
