// The block diagram of a module-LWE core, such as ML-KEM. docs/architecture.md has the picture.
#pragma once

#include "codec/encoder.hpp"
#include "kem/byte_path.hpp"
#include "kem/module/depths.hpp"
#include "kem/module/matrix.hpp"
#include "kem/module/prf.hpp"
#include "kem/module/transforms.hpp"

namespace kemforge {
namespace module {

template <class Shape, class Guard = Unguarded, class Entries = Matrix<Shape>>
class Core {
  using Sets = typename Shape::Sets;
  using Ring = typename Shape::Ring;
  using Beat = typename Shape::Beat;
  using Encoding = Encoder<Ring, Shape::LANES, Shape::ENCODED_WIDTHS, Sets::REPEATS>;
  using Depth = Depths<Shape>;

  static constexpr int LANES = Shape::LANES;
  static constexpr int BEATS = Shape::BEATS;
  static constexpr int RANK = Shape::MAX_RANK;

 public:
  // The ports are as for BytePath.
  template <class... Ports>
  void connect(Ports&... ports) {
    KEMFORGE_DATAFLOW;
    bytes.connect(ports...);
    bytes.fork_payload_to(payload_to_decode, matrix.seed_in_payload);
    bytes.move_to(message, matrix.seed_from_mover, prf.seed);
    bytes.squeeze_to(matrix.more, prf.squeezed(coins), matrix.xof);
    bytes.schedule(matrix.jobs(), prf.jobs(), noises.jobs, decodes.jobs, ntt_sources.jobs,
                   transforms.jobs(), ntt_routes.jobs, fetches.jobs, product_routes.jobs,
                   sums.jobs);
    connect_all(noises, decodes, ntt_sources, ntt_routes, fetches, product_routes, sums);
    connect_polynomials();
  }

 private:
  void connect_polynomials() {
    bytes.guard.plug_network(At<Joint::MATRIX>{}, matrix);
    prf.connect(coins);
    message_spreader.connect(message, symbols);
    bytes.guard.plug(At<Joint::SAMPLER>{}, noise_sampler, noises.commands, coins, symbols, sampled);
    bytes.guard.plug(At<Joint::NOISE_SWITCH>{}, noise_switch, sampled, errors, noise_to_transform);
    bytes.guard.plug(At<Joint::DECODER>{}, decoder, decodes.commands, payload_to_decode, decoded,
                     bytes.unreduced);
    bytes.guard.plug(At<Joint::DECODER_SWITCH>{}, decoder_switch, decoded, decoded_addends,
                     decoded_to_transform);

    run(ntt_merge, ntt_sources.commands, transforms.forward_in, decoded_to_transform,
        noise_to_transform);
    transforms.connect();
    bytes.guard.plug(At<Joint::NTT_FORK>{}, ntt_fork, ntt_routes.commands, transforms.forward_out,
                     transformed_addends, vector);

    bytes.guard.plug(At<Joint::OPERANDS>{}, operands, fetches.commands, matrix.entries, key, terms,
                     operand, bytes.stored);
    multiplier.connect(terms, operand, vector, product);
    run(product_fork, product_routes.commands, product, product_to_add, transforms.inverse_in);

    bytes.guard.plug(At<Joint::ADDER>{}, adder, sums.commands, decoded_addends, errors,
                     transformed_addends, product_to_add, transforms.inverse_out, to_encode, key,
                     bytes.decrypted());
    bytes.guard.plug_network(At<Joint::ENCODER>{}, encoder, to_encode, encoded);
    run(encoder_switch, encoded, bytes.encoded_results, bytes.encoded_to_hash);
  }

  BytePath<ProgramOf<Shape>, Depth, Guard> bytes;

  Commands<Shape, NoiseCommand, &Scripts::noise> noises;
  Commands<Shape, DecodeCommand, &Scripts::decoder> decodes;
  Commands<Shape, Source, &Scripts::ntt_input> ntt_sources;
  Commands<Shape, ForkCommand, &Scripts::ntt_output> ntt_routes;
  Commands<Shape, Fetch, &Scripts::operands> fetches;
  Commands<Shape, ForkCommand, &Scripts::product> product_routes;
  Commands<Shape, Sum, &Scripts::adder> sums;

  Entries matrix;
  Prf<Shape> prf;
  MessageSpreader<LANES, Sets::SYMBOL_BITS, Sets::REPEATS> message_spreader;
  typename Sets::template Sampler<LANES, Shape::NOISE_WIDTHS> noise_sampler;
  Switch<Beat> noise_switch;
  Decoder<Ring, LANES, Shape::DECODED_WIDTHS> decoder;
  Switch<Beat> decoder_switch;
  Merge<Beat, BEATS> ntt_merge;
  Transforms<Shape> transforms;
  Fork<Beat, BEATS> ntt_fork;
  Operands<Shape> operands;
  Multiplier<Shape> multiplier;
  Fork<Beat, BEATS> product_fork;
  Adder<Shape> adder;
  Encoding encoder;
  Switch<Word> encoder_switch;

  Fifo<Word, Depth::PAYLOAD> payload_to_decode;
  Fifo<Word, Depth::COINS> coins;
  Fifo<Word, Depth::MESSAGES> message;
  Fifo<UInt<LANES * Sets::SYMBOL_BITS>, 2> symbols;
  Fifo<Routed<Beat>, 1> sampled;
  Fifo<Beat, (RANK + 1) * BEATS> errors;  // Makes way for the next job's secret vector.
  Fifo<Beat, 2> noise_to_transform;
  Fifo<Routed<Beat>, 0> decoded;
  Fifo<Beat, 2> decoded_addends;
  Fifo<Beat, 2> decoded_to_transform;
  Fifo<Beat, Depth::SHALLOW> transformed_addends;
  // The multiplier gives out a sum while it takes in the last factor. The tasks that want the sum
  // must not be left waiting to see the end of that factor.
  Fifo<Beat, BEATS> vector;
  Fifo<Beat, 2 * RANK * BEATS> key;  // ŝ and t̂
  Fifo<ProductCommand, 2> terms;
  Fifo<Beat, 4> operand;
  Fifo<Beat, 0> product;
  Fifo<Beat, Depth::SHALLOW> product_to_add;
  Fifo<typename Encoding::Beat, 2> to_encode;
  Fifo<Routed<Word>, 0> encoded;
};

}  // namespace module
}  // namespace kemforge
