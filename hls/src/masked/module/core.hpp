// The block diagram of a masked module-LWE core. docs/masking.md has the picture.
#pragma once

#include "masked/byte_gadgets.hpp"
#include "masked/module/checks.hpp"
#include "masked/module/protected_domain.hpp"
#include "masked/module/publishers.hpp"

namespace kemforge {
namespace masked {
namespace module {

template <class Protections, class Shape>
class Core {
  using Ring = typename Shape::Ring;
  using Program = kemforge::module::ProgramOf<Shape>;
  template <int INDEX>
  using Half =
      kemforge::module::Core<Shape, DomainGuard<INDEX, Protections, Shape>, MatrixEnds<Shape>>;
  template <class Gadget, int NONCE>
  using WithMasks = Supplied<Protections, Gadget, NONCE>;

  static constexpr int LANES = Shape::LANES;

 public:
  void connect(Stream<AxisBeat>& request, Stream<AxisBeat>& response, Stream<Word>& entropy) {
    KEMFORGE_DATAFLOW;
    first.connect(links);
    second.connect(links);
    checks.connect(links, bytes, request, response, entropy, matrix.more);
    checks.schedule(links, bytes, matrix.jobs(), computed_t.jobs);
    links.decryptor_seeds.connect();
    bytes.seed(checks.collector.seeds, sampler.seeds, decoder.seeds, compressor.seeds, zeros.seeds,
               links.decryptor_seeds.seeds);
    connect_matrix();

    links.connect(sampler, decoder, compressor, bytes.unreduced);
    computed_t.connect();
    run(key_publisher, computed_t.commands, links.queued_key.fifo, links.key);
    zeros.run_on(links.zero_beats);
  }

 private:
  void connect_matrix() {
    run(rho_in_payload, links.seed_in_payload.fifo, matrix.seed_in_payload);
    run(rho_from_mover, links.seed_from_mover.fifo, matrix.seed_from_mover);
    run(xof, links.xof.fifo, matrix.xof);
    matrix.connect();
    for (int stream = 0; stream < Shape::MATRIX_STREAMS; ++stream) {
      links.entries[stream].connect(matrix.entries[stream]);
    }
  }

  Half<0> first;
  Half<1> second;
  ProtectedLinks<Protections, Shape> links;

  ByteGadgets<Protections, Program> bytes;
  Checks<Protections, Program> checks;
  WithMasks<gadget::Sampler<Ring, LANES, Shape::NOISE_WIDTHS>, SAMPLER> sampler;
  WithMasks<gadget::Decoder<Ring, LANES, Shape::DECODED_WIDTHS>, DECODER> decoder;
  WithMasks<gadget::Compressor<Ring, LANES, Shape::ENCODED_WIDTHS, Shape::Sets::REPEATS>,
            COMPRESSOR>
      compressor;
  WithMasks<ZeroBeats<Ring, LANES>, ZERO_BEATS> zeros;

  kemforge::module::Matrix<Shape> matrix;
  SeedPublisher<gadget::Because::IT_CAME_IN_PUBLIC> rho_in_payload;
  SeedPublisher<gadget::Because::IT_IS_PUBLISHED> rho_from_mover;
  SeedPublisher<gadget::Because::IT_IS_PUBLISHED> xof;
  kemforge::module::Commands<Shape, bool, &kemforge::module::Scripts::computed_t> computed_t;
  KeyPublisher<Ring, LANES> key_publisher;
};

}  // namespace module
}  // namespace masked
}  // namespace kemforge
