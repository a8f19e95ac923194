// Compress_d (FIPS 203, equation 4.7) by long division, where the shipped Compressor multiplies by
// a reciprocal. One division serves every d. It takes a beat a cycle.
// Lint with: -DKEMFORGE_Q=3329 -DKEMFORGE_WIDTHS=5138
#include <cstdint>

#include "base/bits.hpp"
#include "base/task.hpp"
#include "codec/packer.hpp"

using kemforge::Stream;
using kemforge::UInt;

constexpr std::int64_t Q = KEMFORGE_Q;
constexpr kemforge::Widths WIDTHS = KEMFORGE_WIDTHS;
constexpr int BITS = kemforge::widest(WIDTHS);
constexpr int WIDEST = kemforge::widest(kemforge::narrower(WIDTHS, BITS));
using Beat = kemforge::FieldBeat<KEMFORGE_LANES, WIDTHS>;

struct Divider {
  // A field of `width` bits lies in the high bits of its coefficient.
  static UInt<BITS> compress(UInt<BITS> x, kemforge::Width width) {
    const UInt<BITS> fraction = ((x << (WIDEST + 1)) / Q) << (BITS - WIDEST - 1);
    UInt<BITS> half = 0;
    UInt<BITS> kept = 0;
    for (int d = 1; d <= WIDEST; ++d) {
      if (kemforge::contains(WIDTHS, d) && width == d) {
        half = 1 << (BITS - d - 1);
        kept = -(1 << (BITS - d));
      }
    }
    return (fraction + half) & kept;
  }

  void step(Stream<Beat>& in, Stream<Beat>& out) {
    KEMFORGE_PIPELINE;
    Beat beat = in.read();
    if (beat.width != BITS) {
      for (UInt<BITS>& field : beat.fields) {
        field = compress(field, beat.width);
      }
    }
    out.write(beat);
  }
};

void divider(Stream<Beat>& in, Stream<Beat>& out) {
  static Divider task;
  kemforge::run(task, in, out);
}
