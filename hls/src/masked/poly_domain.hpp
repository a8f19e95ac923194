// The joints at which polynomials pass between Boolean and arithmetic shares, in every family.
#pragma once

#include "gadget/compressor.hpp"
#include "gadget/decoder.hpp"
#include "gadget/sampler.hpp"
#include "masked/byte_domain.hpp"

namespace kemforge {
namespace masked {

// WIDTHS are those that are encoded.
template <class Ring, int LANES, Widths WIDTHS>
struct PolyLinks : ByteLinks {
  using Beat = Coeffs<Ring, LANES>;
  using Symbols = UInt<LANES>;
  using Fields = FieldBeat<LANES, WIDTHS>;
  using Packer = kemforge::Packer<LANES, WIDTHS>;

  template <class Sampler, class Decoder, class Compressor>
  void connect(Sampler& sampler, Decoder& decoder, Compressor& compressor,
               Stream<bool>& unreduced) {
    KEMFORGE_DATAFLOW;
    sampler.connect(noises.stream(), coins.fifo, message.fifo, sampled.fifo);
    decoder.connect(decodes.stream(), to_decode.fifo, decoded.fifo, unreduced);
    compressor.connect(to_compress.fifo, compressed);
  }

  FromBoth<NoiseCommand> noises;
  Crossing<Boolean<Word>> coins;
  Crossing<Boolean<Symbols>> message;
  Crossing<Arithmetic<Routed<Beat>>> sampled;

  FromBoth<DecodeCommand> decodes;
  Crossing<Boolean<Word>> to_decode;
  Crossing<Arithmetic<Routed<Beat>>> decoded;

  Crossing<Arithmetic<Fields>> to_compress;
  SharedFifo<Boolean<Fields>> compressed;
};

// Links derives from PolyLinks.
template <int INDEX, class Links, class Inner = Unguarded>
class PolyDomain : public ByteDomain<INDEX, Links, Inner> {
  using Base = ByteDomain<INDEX, Links, Inner>;
  using Beat = typename Links::Beat;

 protected:
  using Base::domain;
  using Base::links;

 public:
  using Base::plug;
  using Base::plug_network;

  template <class Task>
  void plug(At<Joint::SAMPLER> /*joint*/, Task& /*sampler*/, Stream<NoiseCommand>& commands,
            Stream<Word>& coins, Stream<typename Links::Symbols>& message,
            Stream<Routed<Beat>>& out) {
    KEMFORGE_DATAFLOW;
    links->noises.give(domain(), commands);
    links->coins.give(domain(), coins);
    links->message.give(domain(), message);
    links->sampled.take(domain(), out);
  }

  template <class Task>
  void plug(At<Joint::DECODER> /*joint*/, Task& /*decoder*/, Stream<DecodeCommand>& commands,
            Stream<Word>& in, Stream<Routed<Beat>>& out, Stream<bool>& /*unreduced*/) {
    KEMFORGE_DATAFLOW;
    links->decodes.give(domain(), commands);
    links->to_decode.give(domain(), in);
    links->decoded.take(domain(), out);
  }

  template <class Network>
  void plug_network(At<Joint::ENCODER> /*joint*/, Network& /*encoder*/,
                    Stream<typename Links::Fields>& in, Stream<Routed<Word>>& out) {
    KEMFORGE_DATAFLOW;
    links->to_compress.give(domain(), in);
    run(packer, links->compressed[domain()], out);
  }

 private:
  typename Links::Packer packer;
};

}  // namespace masked
}  // namespace kemforge
