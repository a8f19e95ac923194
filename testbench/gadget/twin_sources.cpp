// Three mask sources on one seed. The first and the last have the same nonce, as none may.
#include "gadget/mask_source.hpp"

using namespace kemforge;
using gadget::MaskSource;
using gadget::Seed;

struct Seeder {
  void step(Stream<Seed>& in, Stream<Seed>& a, Stream<Seed>& b, Stream<Seed>& c) {
    KEMFORGE_PIPELINE;
    const Seed seed = in.read();
    a.write(seed);
    b.write(seed);
    c.write(seed);
  }
};

struct Sources {
  Seeder seeder;
  MaskSource<8, 1> first;
  MaskSource<8, 2> other;
  MaskSource<16, 1> twin;
  Vec<Mailbox<Seed>, 3> seeds;

  void connect(Stream<Seed>& in, Stream<UInt<8>>& a, Stream<UInt<8>>& b, Stream<UInt<16>>& c) {
    KEMFORGE_DATAFLOW;
    run(seeder, in, seeds[0], seeds[1], seeds[2]);
    first.connect(seeds[0], a);
    other.connect(seeds[1], b);
    twin.connect(seeds[2], c);
  }
};

void top(Stream<Seed>& seed, Stream<UInt<8>>& a, Stream<UInt<8>>& b, Stream<UInt<16>>& c) {
  static Sources sources;
  sources.connect(seed, a, b, c);
}
