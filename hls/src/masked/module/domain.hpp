// One domain of a masked module-LWE core: the wiring of kem/module/core.hpp, on one share.
#pragma once

#include "kem/module/core.hpp"
#include "masked/byte_domain.hpp"

namespace kemforge {
namespace masked {
namespace module {

template <class Protections, class Plain>
struct Shape : Plain {
  using Sets = MaskedSets<Protections, typename Plain::Sets>;
  static constexpr bool MASKED = true;
  static constexpr bool HAS_DECRYPTOR = Protections::DRAWS_MASKS || Protections::CRT;
};

template <class Shape>
struct Links : ByteLinks {
  using Beat = typename Shape::Beat;
  using Fields = FieldBeat<Shape::LANES, Shape::ENCODED_WIDTHS>;

  Crossing<Boolean<Word>> seed_in_payload;
  Crossing<Boolean<Word>> seed_from_mover;
  Crossing<Boolean<Word>> xof;
  Vec<ToBoth<Beat>, Shape::MATRIX_STREAMS> entries;

  FromBoth<NoiseCommand> noises;
  Crossing<Boolean<Word>> coins;
  Crossing<Boolean<UInt<Shape::LANES>>> message;
  Crossing<Arithmetic<Routed<Beat>>> sampled;

  FromBoth<DecodeCommand> decodes;
  Crossing<Boolean<Word>> to_decode;
  Crossing<Arithmetic<Routed<Beat>>> decoded;

  Crossing<Arithmetic<Beat>> queued_key;
  SharedFifo<Arithmetic<Beat>> key;
  SharedFifo<Arithmetic<Zero<Beat>>> zero_beats;

  Crossing<Arithmetic<Fields>> to_compress;
  SharedFifo<Boolean<Fields>> compressed;
};

// The streams of a Matrix, and no more: Â is public, so the domains share one.
template <class Shape>
struct MatrixEnds {
  Discard<JobKind> no_script;

  Fifo<JobKind, 0> ignored_jobs;
  Fifo<Word, 0> seed_in_payload;
  Fifo<Word, 0> seed_from_mover;
  Fifo<Word, 0> xof;
  Fifo<bool, 0> more;
  Vec<Fifo<typename Shape::Beat, 2>, Shape::MATRIX_STREAMS> entries;

  Stream<JobKind>& jobs() { return ignored_jobs; }
};

template <int INDEX, class Shape, class AllLinks, class Inner>
class Guard : public ByteDomain<INDEX, AllLinks, Inner> {
  using Base = ByteDomain<INDEX, AllLinks, Inner>;
  using Beat = typename Shape::Beat;
  using Fields = typename AllLinks::Fields;

 protected:
  using Base::domain;
  using Base::links;

 public:
  using Base::plug;
  using Base::plug_network;

  void plug_network(At<Joint::MATRIX> /*joint*/, MatrixEnds<Shape>& matrix) {
    KEMFORGE_DATAFLOW;
    run(matrix.no_script, matrix.ignored_jobs);
    links->seed_in_payload.give(domain(), matrix.seed_in_payload);
    links->seed_from_mover.give(domain(), matrix.seed_from_mover);
    links->xof.give(domain(), matrix.xof);
    for (int stream = 0; stream < Shape::MATRIX_STREAMS; ++stream) {
      links->entries[stream].take(domain(), matrix.entries[stream]);
    }
  }

  template <class Task>
  void plug(At<Joint::SAMPLER> /*joint*/, Task& /*sampler*/, Stream<NoiseCommand>& commands,
            Stream<Word>& coins, Stream<UInt<Shape::LANES>>& message, Stream<Routed<Beat>>& out) {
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

  template <class Task, class Commands, class Entries, class Key, class... Outputs>
  void plug(At<Joint::OPERANDS> joint, Task& operands, Commands& commands, Entries& matrix, Key& key,
            Outputs&... outputs) {
    KEMFORGE_DATAFLOW;
    links->queued_key.give(domain(), key);
    Inner::plug(joint, operands, commands, matrix, links->key[domain()], outputs...,
                links->zero_beats[domain()]);
  }

  template <class Network>
  void plug_network(At<Joint::ENCODER> /*joint*/, Network& /*encoder*/, Stream<Fields>& in,
                    Stream<Routed<Word>>& out) {
    KEMFORGE_DATAFLOW;
    links->to_compress.give(domain(), in);
    run(packer, links->compressed[domain()], out);
  }

 private:
  Packer<Shape::LANES, Shape::ENCODED_WIDTHS> packer;
};

}  // namespace module
}  // namespace masked
}  // namespace kemforge
