// Lint with: -DDEGREE=256 -DMODULUS=3329 -DLANE_COUNT=2 -DFIELDS=1,4,10,12 -DCOPIES=4
// The masked Compressor and Decoder. Each share has ports of its own, so that the two stall apart.
#include "gadget/compressor.hpp"
#include "gadget/decoder.hpp"
#include "route/tie_off.hpp"
#include "support/any_ring.hpp"

using namespace kemforge;
using gadget::Arithmetic;
using gadget::Boolean;
using gadget::Domain;

template <class In, class Out>
struct Ends {
  gadget::SharedFifo<In> in;
  gadget::SharedFifo<Out> out;
  Vec<Forward<typename In::Share>, 2> entrances;
  Vec<Forward<typename Out::Share>, 2> exits;

  template <int INDEX>
  void connect(Domain<INDEX> domain, Stream<typename In::Share>& from,
               Stream<typename Out::Share>& to) {
    KEMFORGE_DATAFLOW;
    run(entrances[INDEX], from, in[domain]);
    run(exits[INDEX], out[domain], to);
  }
};

using AnyCompressor = gadget::Compressor<AnyRing, LANE_COUNT, widths(FIELDS), COPIES>;
using Beat = AnyCompressor::Beat;

void compressor(Stream<Beat>& in_0, Stream<Beat>& in_1, Stream<Beat>& out_0, Stream<Beat>& out_1,
                Stream<UInt<AnyCompressor::RANDOM_BITS>>& masks) {
  static struct {
    Ends<Arithmetic<Beat>, Boolean<Beat>> ends;
    AnyCompressor compressor;
  } bench;
  bench.ends.connect(Domain<0>{}, in_0, out_0);
  bench.ends.connect(Domain<1>{}, in_1, out_1);
  bench.compressor.connect(bench.ends.in, bench.ends.out, masks);
}

using AnyDecoder = gadget::Decoder<AnyRing, LANE_COUNT, widths(FIELDS)>;
using Decoded = Routed<AnyDecoder::Beat>;

void decoder(Stream<DecodeCommand>& commands, Stream<Word>& in_0, Stream<Word>& in_1,
             Stream<Decoded>& out_0, Stream<Decoded>& out_1, Stream<bool>& unreduced,
             Stream<UInt<AnyDecoder::RANDOM_BITS>>& masks) {
  static struct {
    Ends<Boolean<Word>, Arithmetic<Decoded>> ends;
    AnyDecoder decoder;
  } bench;
  bench.ends.connect(Domain<0>{}, in_0, out_0);
  bench.ends.connect(Domain<1>{}, in_1, out_1);
  bench.decoder.connect(commands, bench.ends.in, bench.ends.out, unreduced, masks);
}
