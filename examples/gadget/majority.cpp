// The bitwise majority of three secrets, from the gadget library. `kemforge probe` checks it.
#include "base/task.hpp"
#include "gadget/and.hpp"

using namespace kemforge;

using Secret = gadget::SecretBits<8>;
using And = gadget::HpcAnd<8>;
using Masks = UInt<And::RANDOM_BITS>;

// Both factors hold x[0]. A DomAnd here would give the same answers, and leak.
struct Majority : gadget::Gadget {
  void step(Stream<Vec<Secret, 3>>& in, Stream<Secret>& out, Stream<Masks>& masks) {
    KEMFORGE_PIPELINE;
    const Vec<Secret, 3> x = in.read();
    gadget::Dealer<And::RANDOM_BITS> dealer(masks.read());
    out.write(x[0] ^ And::of(x[0] ^ x[1], x[0] ^ x[2], dealer));
  }
};

void majority(Stream<Vec<Secret, 3>>& in, Stream<Secret>& out, Stream<Masks>& masks) {
  static Majority gadget;
  run(gadget, in, out, masks);
}
