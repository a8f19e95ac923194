// What protections add to the module family's wiring, at the joints of kem/joints.hpp: a Decryptor
// that does every decryption and, with `crt`, the checks around it.
#pragma once

#include <algorithm>
#include <type_traits>

#include "kem/module/depths.hpp"
#include "protect/audit.hpp"
#include "protect/decryptor.hpp"
#include "protect/quarantine.hpp"
#include "protect/seeded_guard.hpp"
#include "protect/twin.hpp"

namespace kemforge {
namespace protect {

// Where the core has feed-forward transforms, the Decryptor gets a butterfly for each lane. A share
// cannot be decoded alone, so in a masked core no number of its coefficients makes a symbol.
template <class Protections, class Shape>
using PlanFor = Plan<Protections, typename Shape::Ring, Shape::MAX_RANK, Shape::Sets::SYMBOL_BITS,
                     Shape::MASKED ? 0 : Shape::Sets::REPEATS, Shape::LANES,
                     Shape::BUTTERFLIES != 0 ? Shape::BUTTERFLIES
                                             : std::min(+Shape::LANES, Shape::Ring::N / 32)>;

template <class Protections, class Shape>
class DecryptionGuard : public SeededGuard {
 protected:
  using Beat = typename Shape::Beat;
  using Decryption = PlanFor<Protections, Shape>;

 public:
  using Unguarded::plug;

  template <class... Parts>
  void open(Parts&... parts) {
    KEMFORGE_DATAFLOW;
    SeededGuard::open(parts...);
    decryptor.connect(seeds, u, s, v, symbols, faults);
    run(widener, symbols, message);
  }

  template <class Task, class... Streams>
  void plug(At<Joint::DECODER_SWITCH> /*joint*/, Task& decoder_switch, Streams&... streams) {
    KEMFORGE_DATAFLOW;
    run(decoder_switch, streams..., u, v);
  }

  template <class Task, class... Streams>
  void plug(At<Joint::OPERANDS> /*joint*/, Task& operands, Streams&... streams) {
    KEMFORGE_DATAFLOW;
    run(operands, streams..., s);
  }

  template <class Task, class... Streams>
  void plug(At<Joint::ADDER> /*joint*/, Task& adder, Streams&... streams) {
    KEMFORGE_DATAFLOW;
    run(adder, streams..., message);
  }

 protected:
  Fifo<bool, 2> faults;

 private:
  // The core's Encoder takes coefficients, so each symbol becomes the one that stands for it.
  struct Widener {
    void step(Stream<typename Decryption::Symbols>& in, Stream<Beat>& out) {
      KEMFORGE_PIPELINE;
      using Ring = typename Shape::Ring;
      const auto widen = [](std::int64_t x) -> Coeff<Ring> {
        return Decryption::DECODES ? decompressed<Ring>(x, Decryption::SYMBOL_BITS) : x;
      };
      out.write(each_lane(widen, in.read()));
    }
  };

  Decryptor<Decryption> decryptor;
  Widener widener;
  Fifo<Beat, 2> u;
  Fifo<Beat, 2> s;
  Fifo<Beat, 2> v;
  Fifo<typename Decryption::Symbols, 2> symbols;
  Fifo<Beat, 1> message;
};

// The checks of `crt` that work on a share as well as on a whole secret.
template <class Protections, class Shape>
class AuditGuard : public DecryptionGuard<Protections, Shape> {
  using Inner = DecryptionGuard<Protections, Shape>;

 public:
  using Inner::plug;

  template <class... Streams>
  void plug(At<Joint::BROADCAST> /*joint*/, Broadcast& broadcast, Streams&... streams) {
    KEMFORGE_DATAFLOW;
    run(broadcast, streams..., audit.script.jobs);
  }

  template <class Task, class In, class Errors, class Other>
  void plug(At<Joint::NOISE_SWITCH> /*joint*/, Task& noise_switch, In& in, Errors& errors,
            Other& to_transform) {
    KEMFORGE_DATAFLOW;
    run(noise_switch, in, audit.noise.in, to_transform);
    audit.noise.connect(errors);
  }

  template <class Task, class Commands, class In, class Addends, class Other>
  void plug(At<Joint::NTT_FORK> /*joint*/, Task& ntt_fork, Commands& commands, In& in,
            Addends& addends, Other& vector) {
    KEMFORGE_DATAFLOW;
    run(ntt_fork, commands, in, audit.transformed.in, vector);
    audit.transformed.connect(addends);
  }

  template <class Task, class Commands, class Decoded, class Noise, class Transformed,
            class Products, class Inverted, class Out, class... Others>
  void plug(At<Joint::ADDER> joint, Task& adder, Commands& commands, Decoded& decoded, Noise& noise,
            Transformed& transformed, Products& products, Inverted& inverted, Out& out,
            Others&... others) {
    KEMFORGE_DATAFLOW;
    Inner::plug(joint, adder, commands, decoded, noise, transformed, audit.products, audit.inverted,
                audit.sums, others...);
    audit.connect(products, inverted, out);
  }

 protected:
  Audit<Shape> audit;
};

template <class Protections, class Shape>
class FaultGuard : public AuditGuard<Protections, Shape> {
  using Inner = AuditGuard<Protections, Shape>;

 public:
  using Inner::plug;

  template <class FrontEnd>
  void open(FrontEnd& front_end, Stream<AxisBeat>& request, Stream<AxisBeat>& response,
            Stream<Word>& entropy, JobStreams& front) {
    KEMFORGE_DATAFLOW;
    twin.witness.open(request);
    Inner::open(front_end, twin.witness.request, quarantine.in, entropy, front);
    quarantine.connect(response, this->faults, this->audit.faults, twin.verdict_faults,
                       twin.result_faults, twin.witness.faults);
  }

  template <class... Streams>
  void plug(At<Joint::BROADCAST> /*joint*/, Broadcast& broadcast, Streams&... streams) {
    KEMFORGE_DATAFLOW;
    run(broadcast, streams..., this->audit.script.jobs, twin.script.jobs);
  }

  template <class Task, class In, class Sponge, class Secrets, class Expected, class... Others>
  void plug(At<Joint::MOVER_SWITCH> /*joint*/, Task& mover_switch, In& in, Sponge& sponge,
            Secrets& secrets, Expected& /*which the twin fills*/, Others&... others) {
    KEMFORGE_DATAFLOW;
    run(mover_switch, in, sponge, secrets, twin.to_expect, others...);
  }

  template <class Task, class... Streams>
  void plug(At<Joint::COLLECTOR> /*joint*/, Task& collector, Streams&... streams) {
    KEMFORGE_DATAFLOW;
    twin.connect(collector, streams...);
  }

 private:
  Twin<module::ProgramOf<Shape>, module::Depths<Shape>::EXPECTED> twin;
  QuarantineFor<typename Shape::Sets> quarantine;
};

template <class Protections, class Shape>
using Guard = std::conditional_t<Protections::CRT, FaultGuard<Protections, Shape>,
                                 DecryptionGuard<Protections, Shape>>;

}  // namespace protect
}  // namespace kemforge
