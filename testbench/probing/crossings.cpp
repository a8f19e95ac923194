// Small masked designs side by side: one that keeps its shares apart, and one for each way to fail.
#include <cstdint>

#include "base/counter.hpp"
#include "base/ram.hpp"
#include "gadget/declassify.hpp"
#include "route/tie_off.hpp"

using namespace kemforge;
using gadget::Domain;
using Byte = UInt<8>;
using Bytes = Stream<Byte>;
using Shared = gadget::SharedFifo<gadget::Boolean<Byte>>;

struct Splitter : gadget::Gadget {
  void step(Bytes& in, Bytes& masks, Shared& out) {
    KEMFORGE_PIPELINE;
    gadget::Boolean<Byte> secret;
    share(secret, 1) = masks.read();
    share(secret, 0) = in.read() ^ share(secret, 1);
    out.write(secret);
  }
};

struct Opener : gadget::Gadget {
  void step(Shared& in, Bytes& out) {
    KEMFORGE_PIPELINE;
    out.write(declassify(in.read(), gadget::Because::IT_LEAVES_THE_CORE, true));
  }
};

enum class Flaw : std::uint8_t { NONE, SUM, ONE_MEMORY, SWAP, HANDSHAKE };

// It has both shares' streams, which is no fault as long as nothing in it sees both.
template <Flaw FLAW>
struct Middle {
  Vec<Ram<Byte, 128, 128>, 2> memories;
  Ram<UInt<16>, 16, 16> wide;
  Counter<128> at;

  void step(Bytes& in_0, Bytes& in_1, Bytes& out_0, Bytes& out_1) {
    KEMFORGE_PIPELINE;
    Vec<Byte, 2> x{{in_0.read(), in_1.read()}};
    const bool skips = FLAW == Flaw::HANDSHAKE && bit(x[0], 3);
    if (FLAW == Flaw::ONE_MEMORY) {
      const UInt<16> both = wide.read(at.value() % 16);
      wide.write(at.value() % 16, x[1] << 8 | x[0]);
      x = {{both, both >> 8}};
    }
    for (int i = 0; FLAW == Flaw::NONE && i < 2; ++i) {
      const Byte earlier = memories[i].read(at.value());
      memories[i].write(at.value(), x[i]);
      x[i] = earlier + (3 * x[i]);
    }
    at.advance();
    if (!skips) {
      out_0.write(FLAW == Flaw::SWAP ? x[1] : Byte{x[0] ^ (FLAW == Flaw::SUM ? x[1] & 16 : 0)});
    }
    out_1.write(x[1]);
  }
};

template <Flaw FLAW>
struct Lane {
  Splitter splitter;
  Middle<FLAW> middle;
  Opener opener;
  Shared split;
  Shared mixed;

  void connect(Bytes& in, Bytes& masks, Bytes& out) {
    KEMFORGE_DATAFLOW;
    run(splitter, in, masks, split);
    run(middle, split[Domain<0>{}], split[Domain<1>{}], mixed[Domain<0>{}], mixed[Domain<1>{}]);
    run(opener, mixed, out);
  }
};

// Both shares in one FIFO, and then one of them at a port.
struct Careless {
  struct Pairer {
    void step(Bytes& in_0, Bytes& in_1, Stream<Vec<Byte, 2>>& out) {
      KEMFORGE_PIPELINE;
      out.write({{in_0.read(), in_1.read()}});
    }
  };

  Splitter splitter;
  Pairer pairer;
  Forward<Vec<Byte, 2>> exit;
  Shared split;
  Fifo<Vec<Byte, 2>> pairs;

  void connect(Bytes& in, Bytes& masks, Stream<Vec<Byte, 2>>& out) {
    KEMFORGE_DATAFLOW;
    run(splitter, in, masks, split);
    run(pairer, split[Domain<0>{}], split[Domain<1>{}], pairs);
    run(exit, pairs, out);
  }
};

// A gadget gets share 1 at its public input, or each share by the wire that is for the other.
template <bool BY_WIRE>
struct Smuggler {
  using Inlet = gadget::SharedFifo<gadget::Boolean<Byte>, BY_WIRE ? 0 : 2>;

  struct Copier {
    void step(Bytes& in, Bytes& out, Bytes& side) {
      KEMFORGE_PIPELINE;
      const Byte x = in.read();
      out.write(x);
      side.write(BY_WIRE ? Byte{1} : x);
    }
  };

  struct Adder : gadget::Gadget {
    void step(Inlet& in, Bytes& addend, Bytes& out) {
      KEMFORGE_PIPELINE;
      gadget::Boolean<Byte> secret = in.read();
      share(secret, 0) ^= addend.read();
      out.write(declassify(secret, gadget::Because::IT_LEAVES_THE_CORE, true));
    }
  };

  Splitter splitter;
  Forward<Byte> forward;
  Copier copier;
  Adder adder;
  Shared split;
  Inlet inlet;
  Fifo<Byte> side;

  void connect(Bytes& in, Bytes& masks, Bytes& out) {
    KEMFORGE_DATAFLOW;
    run(splitter, in, masks, split);
    run(forward, split[Domain<0>{}], inlet[Domain<BY_WIRE>{}]);
    run(copier, split[Domain<1>{}], inlet[Domain<!BY_WIRE>{}], side);
    run(adder, inlet, side, out);
  }
};

// A gadget's wires take share 0 to a task as they should, and share 1 beside it.
struct Bypass {
  using Outlet = gadget::SharedFifo<gadget::Boolean<Byte>, 0>;

  struct Tapper : gadget::Gadget {
    void step(Shared& in, Outlet& out, Bytes& side) {
      KEMFORGE_PIPELINE;
      const gadget::Boolean<Byte> secret = in.read();
      out.write(secret);
      side.write(barrier(share(secret, 1)));
    }
  };

  struct Joiner {
    void step(Bytes& in, Bytes& side, Bytes& out) {
      KEMFORGE_PIPELINE;
      out.write(in.read() ^ side.read());
    }
  };

  Splitter splitter;
  Tapper tapper;
  Joiner joiner;
  Forward<Byte> forward;
  Opener opener;
  Shared split;
  Outlet tapped;
  Fifo<Byte, 0> side;
  Shared joined;

  void connect(Bytes& in, Bytes& masks, Bytes& out) {
    KEMFORGE_DATAFLOW;
    run(splitter, in, masks, split);
    run(tapper, split, tapped, side);
    run(joiner, tapped[Domain<0>{}], side, joined[Domain<0>{}]);
    run(forward, tapped[Domain<1>{}], joined[Domain<1>{}]);
    run(opener, joined, out);
  }
};

void top(Bytes& a, Bytes& a_masks, Bytes& a_out, Bytes& b, Bytes& b_masks, Bytes& b_out, Bytes& c,
         Bytes& c_masks, Bytes& c_out, Bytes& d, Bytes& d_masks, Bytes& d_out, Bytes& e,
         Bytes& e_masks, Bytes& e_out, Bytes& f, Bytes& f_masks, Stream<Vec<Byte, 2>>& exposed,
         Bytes& g, Bytes& g_masks, Bytes& g_out, Bytes& h, Bytes& h_masks, Bytes& h_out, Bytes& i,
         Bytes& i_masks, Bytes& i_out) {
  static Lane<Flaw::NONE> sound;
  static Lane<Flaw::SUM> sum;
  static Lane<Flaw::ONE_MEMORY> memory;
  static Lane<Flaw::SWAP> swap;
  static Lane<Flaw::HANDSHAKE> handshake;
  static Careless careless;
  static Smuggler<false> aside;
  static Smuggler<true> wired;
  static Bypass bypass;
  sound.connect(a, a_masks, a_out);
  sum.connect(b, b_masks, b_out);
  memory.connect(c, c_masks, c_out);
  swap.connect(d, d_masks, d_out);
  handshake.connect(e, e_masks, e_out);
  careless.connect(f, f_masks, exposed);
  aside.connect(g, g_masks, g_out);
  wired.connect(h, h_masks, h_out);
  bypass.connect(i, i_masks, i_out);
}
