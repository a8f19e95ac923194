#include "gadget/mask_source.hpp"

#ifndef MASK_BITS
#define MASK_BITS 600
#endif
#ifndef MASK_CYCLES
#define MASK_CYCLES 1
#endif
#ifndef MASKS_OFF
#define MASKS_OFF false
#endif

using namespace kemforge;

using Source = gadget::MaskSource<MASK_BITS, 3, MASKS_OFF, MASK_CYCLES>;

struct Order {
  gadget::Seed seed;
  std::uint8_t beats;
};

// Passes on each order's seed, and then so many beats: the source by itself never stops.
struct Customer {
  std::uint8_t left = 0;

  void step(Stream<Order>& orders, Stream<gadget::Seed>& seeds, Stream<Source::Masks>& in,
            Stream<Source::Masks>& out) {
    KEMFORGE_PIPELINE;
    if (left == 0) {
      const Order order = orders.read();
      seeds.write(order.seed);
      left = order.beats;
    } else {
      out.write(in.read());
      --left;
    }
  }
};

struct Bench {
  Source source;
  Customer customer;
  Mailbox<gadget::Seed> seeds;
  Fifo<Source::Masks, 0> drawn;

  void connect(Stream<Order>& orders, Stream<Source::Masks>& masks) {
    KEMFORGE_DATAFLOW;
    run(customer, orders, seeds, drawn, masks);
    source.connect(seeds, drawn);
  }
};

void top(Stream<Order>& orders, Stream<Source::Masks>& masks) {
  static Bench bench;
  bench.connect(orders, masks);
}
