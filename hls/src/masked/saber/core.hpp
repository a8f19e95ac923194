// The block diagram of a masked Saber core. docs/masking.md has the picture.
#pragma once

#include "masked/byte_gadgets.hpp"
#include "masked/saber/domain.hpp"

namespace kemforge {
namespace masked {
namespace saber {

// LANES and TAPS are those of each domain.
template <class Protections, class Plain, int LANES, int TAPS>
class Core {
  using Ring = typename Plain::Ring;
  using Program = kemforge::saber::ProgramOf<Set<Protections, Plain>>;
  static constexpr Widths WIDTHS = kemforge::saber::WIDTHS_OF<Plain>;
  using Links = saber::Links<Ring, LANES, WIDTHS>;
  template <int INDEX>
  using Half = kemforge::saber::Core<Set<Protections, Plain>, LANES, TAPS, Guard<INDEX, Links>>;

  // Secrets need not come faster than the sponge squeezes them, or the multiplier takes them.
  static constexpr int CYCLES_A_SECRET_BEAT = 2;

 public:
  void connect(Stream<AxisBeat>& request, Stream<AxisBeat>& response, Stream<Word>& entropy) {
    KEMFORGE_DATAFLOW;
    first.connect(links);
    second.connect(links);
    bytes.connect(links, request, response, entropy, links.more.stream());
    bytes.collect(links, collector);
    bytes.schedule(links);
    bytes.seed(collector.seeds, sampler.seeds, decoder.seeds, compressor.seeds);
    links.connect(sampler, decoder, compressor, bytes.unreduced);
  }

 private:
  Half<0> first;
  Half<1> second;
  Links links;

  ByteGadgets<Protections, Program> bytes;
  Collector<Protections, Program> collector;
  Supplied<Protections, gadget::Sampler<Ring, LANES, widths(Plain::Noise::WIDTH)>, SAMPLER,
           CYCLES_A_SECRET_BEAT>
      sampler;
  Supplied<Protections, gadget::Decoder<Ring, LANES, WIDTHS>, DECODER, CYCLES_A_SECRET_BEAT>
      decoder;
  Supplied<Protections, gadget::Compressor<Ring, LANES, WIDTHS>, COMPRESSOR> compressor;
};

}  // namespace saber
}  // namespace masked
}  // namespace kemforge
