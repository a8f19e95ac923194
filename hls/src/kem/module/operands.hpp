#pragma once

#include "base/ram.hpp"
#include "base/task.hpp"
#include "kem/module/shape.hpp"
#include "poly/inner_product.hpp"
#include "route/current.hpp"
#include "route/zero.hpp"

namespace kemforge {
namespace module {

struct Fetch {
  enum From : std::uint8_t { MATRIX, KEY, KEPT };

  From from;
  std::uint8_t index;  // Of the matrix stream, or of the kept polynomial.
  bool keeps;
  std::uint8_t keep_index;
  bool reports;  // That the last polynomial of a kept key is stored.
  bool multiplies;
  std::uint8_t column;
  bool fresh;
  bool last;
};

// The kept key is a table of polynomials: the rows of Â transposed, then t̂, then ŝ.
constexpr int kept_index(int max_rank, int row, int column) { return row * max_rank + column; }

// Supplies the multiplier's long-lived operand, from the matrix, a request's key or the kept key,
// and stores the kept key as it passes. A beat a cycle. Protections give it further streams.
template <class Shape>
class Operands {
  using Beat = typename Shape::Beat;
  static constexpr int BEATS = Shape::BEATS;
  static constexpr int KEPT_POLYS =
      Shape::HAS_KEM ? kept_index(Shape::MAX_RANK, Shape::MAX_RANK + 2, 0) : 1;

 public:
  template <class MatrixStreams, class... Further>
  void step(Stream<Fetch>& fetches, MatrixStreams& matrix, Stream<Beat>& key,
            Stream<ProductCommand>& products, Stream<Beat>& out, Stream<bool>& stored,
            Further&... further) {
    KEMFORGE_PIPELINE;
    if (fetch_.active()) {
      Beat beat = read(matrix, key);
      const bool served[] = {true, (serve(further, beat), true)...};
      static_cast<void>(served);
      if (fetch_->keeps) {
        kept_.write(address(fetch_->keep_index), beat);
      }
      if (fetch_->reports && fetch_.last()) {
        stored.write(true);
      }
      if (fetch_->multiplies) {
        out.write(beat);
      }
      if (fetch_->multiplies && fetch_.beat() == 0) {
        products.write({fetch_->column, fetch_->fresh, fetch_->column == 0, fetch_->last});
      }
    }
    fetch_.advance(fetches);
  }

 private:
  void serve(Stream<Beat>& decryptor, const Beat& beat) const {
    if (!fetch_->multiplies && !fetch_->keeps) {
      decryptor.write(beat);
    }
  }

  // In a masked core, a kept beat that is stored again becomes a new share.
  void serve(Stream<Zero<Beat>>& zeros, Beat& beat) const {
    const bool refreshes = fetch_->from == Fetch::KEPT && fetch_->keeps;
    const Beat zero = refreshes ? zeros.read().share : Beat{};
    for (int lane = 0; lane < Shape::LANES; ++lane) {
      beat[lane] = add_mod<typename Shape::Ring>(beat[lane], zero[lane]);
    }
  }

  std::int64_t address(UInt<bits_for(KEPT_POLYS - 1)> poly) const {
    return poly * BEATS | fetch_.beat();
  }

  template <class MatrixStreams>
  Beat read(MatrixStreams& matrix, Stream<Beat>& key) const {
    if (fetch_->from == Fetch::KEPT) {
      return kept_.read(address(fetch_->index));
    }
    if (fetch_->from == Fetch::KEY) {
      return key.read();
    }
    for (int stream = MatrixStreams::SIZE - 1; stream > 0; --stream) {
      if (fetch_->index == stream) {
        return matrix[stream].read();
      }
    }
    return matrix[0].read();
  }

  Current<Fetch, BEATS> fetch_;
  Ram<Beat, KEPT_POLYS * BEATS, BEATS> kept_;
};

}  // namespace module
}  // namespace kemforge
