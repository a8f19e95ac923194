// Two shares of a secret, each in hardware of its own. With PLANTED one bit of them is joined.
#include "base/bits.hpp"
#include "base/task.hpp"

namespace {

using kemforge::Stream;
using Byte = kemforge::UInt<8>;

// Gives out the value before.
struct Keeper {
  Byte kept = 0;

  void step(Stream<Byte>& in, Stream<Byte>& out) {
    KEMFORGE_PIPELINE;
    out.write(kept);
    kept = in.read();
  }
};

struct Watcher {
  bool planted = false;

  void step(Stream<Byte>& left, Stream<Byte>& right, Stream<Byte>& left_out,
            Stream<Byte>& right_out, Stream<bool>& seen) {
    KEMFORGE_PIPELINE;
    const Byte a = left.read();
    const Byte b = right.read();
    left_out.write(a);
    right_out.write(b);
    seen.write(planted);
#ifdef PLANTED
    planted = ((a ^ b) & 1) != 0;
#endif
  }
};

struct Shares {
  Keeper left;
  Keeper right;
  Watcher watcher;
  kemforge::Fifo<Byte, 16> lefts;
  kemforge::Fifo<Byte, 16> rights;

  void connect(Stream<Byte>& a, Stream<Byte>& b, Stream<Byte>& c, Stream<Byte>& d,
               Stream<bool>& seen) {
    KEMFORGE_DATAFLOW;
    run(left, a, lefts);
    run(right, b, rights);
    run(watcher, lefts, rights, c, d, seen);
  }
};

// Its timing depends on its data.
struct OddOnes {
  void step(Stream<Byte>& in, Stream<Byte>& out) {
    KEMFORGE_PIPELINE;
    const Byte value = in.read();
    if ((value & 1) != 0) out.write(value);
  }
};

}  // namespace

void odd_ones(Stream<Byte>& a, Stream<Byte>& c) {
  KEMFORGE_DATAFLOW;
  static OddOnes filter;
  run(filter, a, c);
}

void top(Stream<Byte>& a, Stream<Byte>& b, Stream<Byte>& c, Stream<Byte>& d, Stream<bool>& seen) {
  static Shares shares;
  shares.connect(a, b, c, d, seen);
}
