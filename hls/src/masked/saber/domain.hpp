// One domain of a masked Saber core: the wiring of kem/saber/core.hpp, on one share.
#pragma once

#include <type_traits>

#include "kem/saber/core.hpp"
#include "masked/poly_domain.hpp"

namespace kemforge {
namespace masked {
namespace saber {

using kemforge::saber::Rounding;

template <class Protections, class Plain>
struct Set : Plain {};

template <class Ring, int LANES, Widths WIDTHS>
struct Links : PolyLinks<Ring, LANES, WIDTHS> {
  static constexpr bool SELECTS_FOR_MOVER = true;

  FromBoth<bool> more;
};

// A constant is added to a secret in one domain only. The 1 that turns an inverted addend into its
// negative is no such constant: each share needs it.
struct OffsetRemover {
  void step(Stream<Rounding>& in, Stream<Rounding>& out) {
    KEMFORGE_PIPELINE;
    Rounding rounding = in.read();
    rounding.offset = rounding.inverts_addend ? 1 : 0;
    out.write(rounding);
  }
};

template <int INDEX, class Links>
class Guard : public PolyDomain<INDEX, Links> {
  using Base = PolyDomain<INDEX, Links>;

 public:
  using Base::plug;

  template <class Network>
  void plug_network(At<Joint::SPONGE> joint, Network& sponge, Stream<HashCommand>& commands,
                    Stream<Word>& message, Stream<bool>& more, Stream<Routed<Word>>& digest) {
    KEMFORGE_DATAFLOW;
    Base::plug_network(joint, sponge, commands, message, more, digest);
    this->links->more.give(Base::domain(), more);
  }

  template <class Task, class Commands, class... Streams>
  void plug(At<Joint::ADDER> /*joint*/, Task& rounder, Commands& commands, Streams&... streams) {
    KEMFORGE_DATAFLOW;
    run(editor, commands, roundings);
    run(rounder, roundings, streams...);
  }

  // Saber's encoder is a Packer and no more.
  template <class Task, class... Streams>
  void plug(At<Joint::ENCODER> joint, Task& packer, Streams&... streams) {
    KEMFORGE_DATAFLOW;
    Base::plug_network(joint, packer, streams...);
  }

 private:
  std::conditional_t<INDEX == 0, Forward<Rounding>, OffsetRemover> editor;
  Fifo<Rounding, 0> roundings;
};

}  // namespace saber
}  // namespace masked

template <class Protections, class Plain>
struct OneSet<masked::saber::Set<Protections, Plain>>
    : masked::MaskedSets<Protections, OneSet<Plain>> {};

}  // namespace kemforge
