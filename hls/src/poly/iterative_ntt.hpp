// A memory-based NTT and inverse NTT (FIPS 203, Algorithms 9 and 10) with any number of
// butterflies.
//
// Every layer has the same geometry: butterfly k reads positions k and k + N/2, and writes its two
// results side by side. The inverse runs on the same wiring, with its input and output in
// bit-reversed positions. Loading, transforming and unloading overlap, so a polynomial takes
// LAYERS * N / (2 * BUTTERFLIES) cycles unless the streams are slower.
#pragma once

#include <algorithm>
#include <cstdint>

#include "arith/modular.hpp"
#include "arith/multiplier.hpp"
#include "arith/reduce.hpp"
#include "base/barrier.hpp"
#include "base/counter.hpp"
#include "base/task.hpp"
#include "poly/banked_ram.hpp"
#include "poly/factor_rom.hpp"
#include "poly/order.hpp"
#include "poly/outlet.hpp"
#include "poly/reorder.hpp"
#include "poly/roots.hpp"
#include "route/tie_off.hpp"

namespace kemforge {
namespace detail {

// The order of the streams: natural, but with the factors in bit-reversed positions for the
// inverse.
template <class Ring, int WIDTH>
struct StreamOrder {
  static constexpr int LEAF = LEAF_DEGREE<Ring>;

  static constexpr std::int64_t reverse(std::int64_t index) {
    return (bit_reverse<Ring::LAYERS>(index / LEAF) * LEAF) | (index % LEAF);
  }

  static constexpr int LANES = WIDTH;
  static constexpr int BEATS = Ring::N / LANES;
  static constexpr int LANE_MASK = (LANES - 1) | reverse(LANES - 1);

  std::int64_t position(std::int64_t beat, int lane) const { return moved((beat * LANES) | lane); }
  std::int64_t beat_of(std::int64_t position) const { return moved(position) / LANES; }
  std::int64_t moved(std::int64_t index) const { return inverse ? reverse(index) : index; }

  bool inverse;
};

template <class Ring, int BUTTERFLIES>
using OperandOrder = FoldedOrder<Ring::N, 2 * BUTTERFLIES>;

template <class Ring, int BUTTERFLIES>
using ResultOrder = PairedOrder<Ring::N, 2 * BUTTERFLIES, LEAF_DEGREE<Ring>>;

// The operands or the results of one step of all butterflies.
template <class Ring, int BUTTERFLIES>
struct ButterflyRow {
  Coeffs<Ring, 2 * BUTTERFLIES> values;
  bool inverse;
};

// Collects a polynomial, and gives it out as the first layer's operands.
template <class Ring, int LANES, int BUTTERFLIES>
class LoadOperands {
  using Row = ButterflyRow<Ring, BUTTERFLIES>;
  using From = StreamOrder<Ring, LANES>;
  using Buffer = ReorderBuffer<Coeff<Ring>, Ring::N, From, OperandOrder<Ring, BUTTERFLIES>, 1>;

 public:
  using Out = Outlet<Row, Buffer::BLOCK_RAM>;

  void step(Stream<bool>& inverse, Stream<Coeffs<Ring, LANES>>& in, typename Out::Ends& out) {
    KEMFORGE_PIPELINE;
    const bool room = buffer_.can_take();
    const auto front = [&] { return Row{buffer_.front(), order_.inverse}; };
    if (sender_.send(out, buffer_.can_give(order_), front)) {
      buffer_.pop();
    }
    Coeffs<Ring, LANES> beat;
    if (room && in.read_nb(beat)) {
      if (buffer_.between_polynomials()) {
        order_.inverse = inverse.read();
      }
      buffer_.take(beat, order_);
    }
  }

 private:
  From order_{};
  Buffer buffer_;
  typename Out::Sender sender_;
};

// Collects the last layer's results, and gives them out in natural order. It offers room for a
// whole polynomial at a time, so that the butterflies never have to stall.
template <class Ring, int LANES, int BUTTERFLIES>
class UnloadResults {
  using To = StreamOrder<Ring, LANES>;
  using Buffer = ReorderBuffer<Coeff<Ring>, Ring::N, ResultOrder<Ring, BUTTERFLIES>, To, 1>;

 public:
  using Out = Outlet<Coeffs<Ring, LANES>, Buffer::BLOCK_RAM>;

  void step(Stream<ButterflyRow<Ring, BUTTERFLIES>>& in, Stream<bool>& room,
            typename Out::Ends& out) {
    KEMFORGE_PIPELINE;
    const bool has_room = buffer_.can_take();
    offered_ = has_room && (offered_ || room.write_nb(true));
    if (sender_.send(out, buffer_.can_give({}, order_), [&] { return buffer_.front(order_); })) {
      buffer_.pop();
    }
    ButterflyRow<Ring, BUTTERFLIES> row;
    if (in.read_nb(row)) {
      order_.inverse = row.inverse;
      buffer_.take(row.values);
    }
  }

 private:
  bool offered_ = false;
  To order_{};
  Buffer buffer_;
  typename Out::Sender sender_;
};

// Forward, with w = -zeta:       x + zeta y,   x - zeta y.
// Inverse, with w = -1 / 2 zeta: (x + y) / 2,  (x - y) / 2 zeta.
template <class Ring>
Coeffs<Ring, 2> two_way_butterfly(bool inverse, Residue<Ring> x, Residue<Ring> y,
                                  typename Multiplier<Ring>::Factor w) {
  const auto mean = halve<Ring>(x + choose(inverse, y, x));
  const auto product = Multiplier<Ring>::multiply(y - zero_unless(inverse, x), w);
  return {reduce<Ring>(registered(mean - zero_unless(!inverse, product))),
          reduce<Ring>(registered(product + zero_unless(!inverse, mean)))};
}

// From the memory, through the multiplier, a sum and its reduction, back into the memory.
template <class Ring>
constexpr int BUTTERFLY_STAGES = Multiplier<Ring>::STAGES + (Ring::BITS <= 15 ? 4 : 6);

// Runs all layers between the two pages of its memory. A layer starts by reading what was written
// half a layer before, so it has to pause only if the butterflies' pipeline is longer than that.
template <class Ring, int LANES, int BUTTERFLIES>
class RunLayers {
  using Row = ButterflyRow<Ring, BUTTERFLIES>;
  using Operands = OperandOrder<Ring, BUTTERFLIES>;
  using Results = ResultOrder<Ring, BUTTERFLIES>;
  static constexpr int LEAF = LEAF_DEGREE<Ring>;
  static constexpr int STEPS = Operands::BEATS;  // in a layer
  static constexpr int ROOTS = 1 << Ring::LAYERS;
  template <int SPACING>
  using PagesFor =
      BankedRam<Coeff<Ring>, Ring::N, 2, Operands::LANE_MASK | Results::LANE_MASK, SPACING>;
  // Block RAM takes a cycle to read, and has a register behind it.
  static constexpr int STAGES = BUTTERFLY_STAGES<Ring> + (PagesFor<1>::BLOCK_RAM ? 2 : 0);
  static constexpr int DISTANCE = std::max(RingTraits<Ring>::lead(STEPS), +STAGES);
  static constexpr int PAUSE = DISTANCE - RingTraits<Ring>::lead(STEPS);
  using Pages = PagesFor<DISTANCE>;

 public:
  void step(Stream<Row>& in, Stream<bool>& room, Stream<Row>& out) {
    KEMFORGE_PIPELINE;
    if (!pause_.first()) {
      pause_.advance();
      return;
    }
    const bool page = bit(layer_.value(), 0);
    Row fetched;
    bool token;
    if (first_layer_) {
      if (!in.read_nb(fetched)) {
        return;
      }
    } else if (before_last_layer_ && !room.read_nb(token)) {
      return;
    } else {
      const auto values = pages_.read(!page, Operands{}, step_.value());
      // Block RAM leaves no time for the set-up of a DSP block, which may take the next register
      // in.
      fetched = {Pages::BLOCK_RAM ? registered(values) : values, inverse_};
    }
    inverse_ = fetched.inverse;
    const Row operands = registered(fetched);

    Row results{{}, operands.inverse};
    for (int i = 0; i < BUTTERFLIES; ++i) {
      const auto pair = two_way_butterfly<Ring>(operands.inverse, bounded<Ring>(operands.values[i]),
                                                bounded<Ring>(operands.values[BUTTERFLIES + i]),
                                                twiddle((step_.value() * BUTTERFLIES) | i));
      results.values[paired_lane<2 * BUTTERFLIES, LEAF>(0, i)] = pair[0];
      results.values[paired_lane<2 * BUTTERFLIES, LEAF>(1, i)] = pair[1];
    }

    if (layer_.last()) {
      out.write(results);
    } else {
      pages_.write(page, Results{}, step_.value(), results.values);
    }
    before_last_layer_ = step_.last() && layer_.value() == Ring::LAYERS - 2;
    if (step_.last()) {
      first_layer_ = layer_.last();
      layer_.advance();
      note_progress();
      pause_.advance();
    }
    step_.advance();
  }

 protected:
  // The forward factors, then the inverse ones.
  struct Twiddles {
    static constexpr int SIZE = 2 * ROOTS;

    static constexpr int at(int index) {
      constexpr std::int64_t HALF = (odd_part(Ring::Q) + 1) / 2;
      return Multiplier<Ring>::prepare(
          index < ROOTS ? -Roots<Ring>::zeta(Direction::FORWARD, index)
                        : -Roots<Ring>::zeta(Direction::INVERSE, index - ROOTS) * HALF);
    }
  };

  typename Multiplier<Ring>::Factor twiddle(std::int64_t k) const {
    const std::int64_t blocks = inverse_ ? (ROOTS / 2) >> layer_.value() : 1 << layer_.value();
    const std::int64_t path = inverse_ ? bit_reverse<Ring::LAYERS - 1>(k / LEAF) : k / LEAF;
    const UInt<Ring::LAYERS> root = blocks | (path & (blocks - 1));
    const UInt<Ring::LAYERS + 1> address = (inverse_ ? ROOTS : 0) | root;
    // Block RAM has a register of its own.
    const auto index = IS_LONG_TABLE<Twiddles> ? address : registered(address);
    return Multiplier<Ring>::Factor::of(FactorRom<Twiddles>::read(index));
  }

  bool inverse_ = false;
  // What the reads depend on has registers of its own, to keep the handshake short.
  bool first_layer_ = true;
  bool before_last_layer_ = false;
  Counter<Ring::LAYERS> layer_;
  typename RingTraits<Ring>::template Steps<STEPS> step_;
  Counter<PAUSE + 1> pause_;
  Pages pages_;
};

}  // namespace detail

// `inverse` takes one token for each polynomial. Beats are in natural order and in [0, Q).
template <class Ring, int LANES, int BUTTERFLIES>
class IterativeNtt {
  using Beat = Coeffs<Ring, LANES>;
  using Row = detail::ButterflyRow<Ring, BUTTERFLIES>;
  using Load = detail::LoadOperands<Ring, LANES, BUTTERFLIES>;
  using Unload = detail::UnloadResults<Ring, LANES, BUTTERFLIES>;

  static_assert(has_ntt<Ring>() && is_power_of_two(LANES) && is_power_of_two(BUTTERFLIES),
                "LANES and BUTTERFLIES are powers of two");
  static_assert(BUTTERFLIES <= Ring::N / 8, "a layer takes at least four steps");

 public:
  void connect(Stream<bool>& inverse, Stream<Beat>& in, Stream<Beat>& out) {
    KEMFORGE_DATAFLOW;
    run(load_, inverse, in, operands_.ends);
    operands_.connect();
    run(layers_, operands_.beats(), room_, results_);
    run(unload_, results_, room_, unloaded_.ends);
    unloaded_.connect();
    run(forward_, unloaded_.beats(), out);
  }

 private:
  Load load_;
  typename Load::Out operands_;
  detail::RunLayers<Ring, LANES, BUTTERFLIES> layers_;
  Fifo<Row, 0> results_;
  Mailbox<bool> room_;
  Unload unload_;
  typename Unload::Out unloaded_;
  Forward<Beat> forward_;  // write_nb needs a Fifo, which the caller's stream may not be.
};

}  // namespace kemforge
