// One domain of a masked module-LWE core: the wiring of kem/module/core.hpp, on one share.
#pragma once

#include "kem/module/core.hpp"
#include "masked/poly_domain.hpp"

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
struct Links : PolyLinks<typename Shape::Ring, Shape::LANES, Shape::ENCODED_WIDTHS> {
  using Beat = typename Shape::Beat;

  Crossing<Boolean<Word>> seed_in_payload;
  Crossing<Boolean<Word>> seed_from_mover;
  Crossing<Boolean<Word>> xof;
  Vec<ToBoth<Beat>, Shape::MATRIX_STREAMS> entries;

  Crossing<Arithmetic<Beat>> queued_key;
  SharedFifo<Arithmetic<Beat>> key;
  SharedFifo<Arithmetic<Zero<Beat>>> zero_beats;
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
class Guard : public PolyDomain<INDEX, AllLinks, Inner> {
  using Base = PolyDomain<INDEX, AllLinks, Inner>;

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

  template <class Task, class Commands, class Entries, class Key, class... Outputs>
  void plug(At<Joint::OPERANDS> joint, Task& operands, Commands& commands, Entries& matrix,
            Key& key, Outputs&... outputs) {
    KEMFORGE_DATAFLOW;
    links->queued_key.give(domain(), key);
    Inner::plug(joint, operands, commands, matrix, links->key[domain()], outputs...,
                links->zero_beats[domain()]);
  }
};

}  // namespace module
}  // namespace masked
}  // namespace kemforge
