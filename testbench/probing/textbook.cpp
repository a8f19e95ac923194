// Ways to multiply two shared bits, and to move one, whose security the literature has settled.
// They share a top so that one synthesis serves them all.
#include <cstdint>

#include "base/barrier.hpp"
#include "base/bits.hpp"
#include "base/task.hpp"
#include "gadget/declassify.hpp"

using namespace kemforge;
using Bit = UInt<1>;
using Shared = gadget::Boolean<Bit>;
using Factors = Stream<Vec<Shared, 2>>;

enum class Flaw : std::uint8_t { NONE, NO_REGISTERS, STALE_MASK, EQUAL_FACTORS };

// Domain-oriented masking. Without its registers it is Ishai, Sahai and Wagner's product.
template <Flaw FLAW>
class Product : gadget::Gadget {
 public:
  void step(Factors& in, Stream<Bit>& masks, Stream<Shared>& out) {
    KEMFORGE_PIPELINE;
    const auto factors = in.read();
    const Shared a = factors[0];
    const Shared b = factors[FLAW == Flaw::EQUAL_FACTORS ? 0 : 1];
    const Bit fresh = masks.read();
    mask_ = FLAW == Flaw::STALE_MASK && used_ ? mask_ : fresh;
    used_ = true;
    Shared product;
    for (int i = 0; i < 2; ++i) {
      const Bit across = settled((share(a, i) & share(b, 1 - i)) ^ mask_);
      share(product, i) = settled(share(a, i) & share(b, i)) ^ across;
    }
    out.write(product);
  }

 private:
  static Bit settled(Bit x) { return FLAW == Flaw::NO_REGISTERS ? x : barrier(x); }

  Bit mask_ = 0;
  bool used_ = false;
};

// Both shares through one register, one after the other.
class Serializer : gadget::Gadget {
 public:
  void step(Stream<Shared>& in, Stream<Bit>& out) {
    KEMFORGE_PIPELINE;
    Bit next = waiting_;
    if (!second_) {
      const Shared secret = in.read();
      next = share(secret, 0);
      waiting_ = share(secret, 1);
    }
    second_ = !second_;
    out.write(barrier(next));
  }

 private:
  Bit waiting_ = 0;
  bool second_ = false;
};

// A published bit is added to a secret, which it does not hide.
class Padder : gadget::Gadget {
 public:
  void step(Factors& in, Stream<Bit>& out) {
    KEMFORGE_PIPELINE;
    const auto bits = in.read();
    const Bit pad = declassify(bits[0], gadget::Because::IT_IS_PUBLISHED, true);
    out.write(barrier(Bit{share(bits[1], 0) ^ pad}) ^ share(bits[1], 1));
  }
};

void top(Factors& dom_in, Stream<Bit>& dom_masks, Stream<Shared>& dom, Factors& isw_in,
         Stream<Bit>& isw_masks, Stream<Shared>& isw, Factors& stale_in, Stream<Bit>& stale_masks,
         Stream<Shared>& stale, Factors& square_in, Stream<Bit>& square_masks,
         Stream<Shared>& square, Stream<Shared>& serial_in, Stream<Bit>& serial, Factors& padded_in,
         Stream<Bit>& padded) {
  static Product<Flaw::NONE> dom_product;
  static Product<Flaw::NO_REGISTERS> isw_product;
  static Product<Flaw::STALE_MASK> stale_product;
  static Product<Flaw::EQUAL_FACTORS> square_product;
  static Serializer serial_mover;
  static Padder padded_adder;
  run(dom_product, dom_in, dom_masks, dom);
  run(isw_product, isw_in, isw_masks, isw);
  run(stale_product, stale_in, stale_masks, stale);
  run(square_product, square_in, square_masks, square);
  run(serial_mover, serial_in, serial);
  run(padded_adder, padded_in, padded);
}
