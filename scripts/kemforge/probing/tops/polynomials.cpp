// Lint with: -DFIELDS=2,4 -DMODULUS=13
// The gadget networks that make or take polynomials. FIELDS lists the widths.
#include "gadget/compressor.hpp"
#include "gadget/decoder.hpp"
#include "gadget/sampler.hpp"
#include "masked/module/publishers.hpp"
#include "ports.hpp"
#include "ring.hpp"

using namespace kemforge;
using gadget::Arithmetic;
using gadget::Boolean;

#ifndef LANE_COUNT
#define LANE_COUNT 2
#endif
#ifndef COPIES
#define COPIES 1
#endif

using Beat = Routed<Coeffs<Ring, LANE_COUNT>>;

#ifdef SAMPLER
using Network = gadget::Sampler<Ring, LANE_COUNT, widths(FIELDS)>;
using Symbols = UInt<LANE_COUNT>;

void sampler(Stream<NoiseCommand>& commands, Stream<Word>& coins_0, Stream<Word>& coins_1,
             Stream<Symbols>& message_0, Stream<Symbols>& message_1, Stream<Beat>& out_0,
             Stream<Beat>& out_1, Stream<UInt<Network::RANDOM_BITS>>& masks) {
  static Network gadget;
  static Ports<Boolean<Word>> coins;
  static Ports<Boolean<Symbols>> message;
  static Ports<Arithmetic<Beat>> out;
  gadget.connect(commands, coins.from(coins_0, coins_1), message.from(message_0, message_1),
                 out.to(out_0, out_1), masks);
}
#else
using Compressing = gadget::Compressor<Ring, LANE_COUNT, widths(FIELDS), COPIES>;
using Cut = Compressing::Beat;

void compressor(Stream<Cut>& in_0, Stream<Cut>& in_1, Stream<Cut>& out_0, Stream<Cut>& out_1,
                Stream<UInt<Compressing::RANDOM_BITS>>& masks) {
  static Compressing gadget;
  static Ports<Arithmetic<Cut>> in;
  static Ports<Boolean<Cut>> out;
  gadget.connect(in.from(in_0, in_1), out.to(out_0, out_1), masks);
}

using Decoding = gadget::Decoder<Ring, LANE_COUNT, widths(FIELDS)>;

void decoder(Stream<DecodeCommand>& commands, Stream<Word>& in_0, Stream<Word>& in_1,
             Stream<Beat>& out_0, Stream<Beat>& out_1, Stream<bool>& unreduced,
             Stream<UInt<Decoding::RANDOM_BITS>>& masks) {
  static Decoding gadget;
  static Ports<Boolean<Word>> in;
  static Ports<Arithmetic<Beat>> out;
  gadget.connect(commands, in.from(in_0, in_1), out.to(out_0, out_1), unreduced, masks);
}

using Key = Coeffs<Ring, LANE_COUNT>;

void publisher(Stream<bool>& publishes, Stream<Key>& in_0, Stream<Key>& in_1, Stream<Key>& out_0,
               Stream<Key>& out_1) {
  static masked::module::KeyPublisher<Ring, LANE_COUNT> gadget;
  static Ports<Arithmetic<Key>> in;
  static Ports<Arithmetic<Key>> out;
  run(gadget, publishes, in.from(in_0, in_1), out.to(out_0, out_1));
}
#endif
