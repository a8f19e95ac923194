// The block diagram of a Saber core. docs/saber.md has the picture.
#pragma once

#include "kem/byte_path.hpp"
#include "kem/saber/algorithms.hpp"
#include "kem/saber/multiplier.hpp"
#include "route/tie_off.hpp"

namespace kemforge {
namespace saber {

// Tells the Collector that the Mover has come this far.
struct Notifier {
  void step(Stream<Word>& in, Stream<bool>& out) {
    KEMFORGE_PIPELINE;
    in.read();
    out.write(true);
  }
};

template <class Set>
using ProgramOf = Program<OneSet<Set>, Scripts, Algorithms<Set>>;

// Of the fields in keys, ciphertexts and messages.
template <class Set>
constexpr Widths WIDTHS_OF = widths(Set::Ring::BITS, Set::DU, Set::DV, 1);

// LANES  coefficients a beat
// TAPS   beats that the multiplier works on at once
template <class Set, int LANES, int TAPS, class Guard = Unguarded>
class Core {
  static_assert(LANES == 2 || LANES == 4 || LANES == 8, "LANES must be 2, 4 or 8");

  using Ring = typename Set::Ring;
  using Beat = Coeffs<Ring, LANES>;
  using Saber = ProgramOf<Set>;
  using Sampler = NoiseSampler<Ring, LANES, DistributionOf<typename Set::Noise>>;
  template <class Command, Script<Command> Scripts::* MEMBER>
  using Commands = typename Saber::template Commands<Command, MEMBER>;

  static constexpr int BEATS = Ring::N / LANES;
  static constexpr Widths WIDTHS = WIDTHS_OF<Set>;
  // One block RAM, and as deep as LUT RAM is anyway.
  static constexpr int DEEP = 512;
  static constexpr int SHALLOW = 32;

  // EXPECTED must hold a ciphertext, and ENCODED s and b: the Mover passes A on first.
  struct Depths {
    static constexpr int PAYLOAD = DEEP;
    static constexpr int EXPECTED = DEEP;
    static constexpr int ENCODED = DEEP;
  };

 public:
  // The ports are as for BytePath.
  template <class... Ports>
  void connect(Ports&... ports) {
    KEMFORGE_DATAFLOW;
    bytes.connect(ports...);
    bytes.fork_payload_to();
    bytes.move_to(to_decode, key_stored);
    bytes.squeeze_to(no_more, coins);
    bytes.schedule(decodes.jobs, samples.jobs, sources.jobs, multiplications.jobs, roundings.jobs);
    connect_all(decodes, samples, sources, multiplications, roundings);
    run(notifier, key_stored, bytes.stored);

    bytes.guard.plug(At<Joint::DECODER>{}, decoder, decodes.commands, to_decode, decoded,
                     bytes.unreduced);
    bytes.guard.plug(At<Joint::SAMPLER>{}, sampler, samples.commands, coins, no_message, sampled);
    run(merge, sources.commands, merged, decoded, sampled);
    run(poly_switch, merged, factors, secret, addends);
    multiplier.connect(multiplications.commands, factors, secret, products);
    bytes.guard.plug(At<Joint::ADDER>{}, rounder, roundings.commands, products, addends, rounded);
    bytes.guard.plug(At<Joint::ENCODER>{}, packer, rounded, packed);
    run(packer_switch, packed, bytes.encoded_results, bytes.encoded_to_hash);

    run(never_more, no_more);
    run(never_decrypted, bytes.decrypted());
    run(never_a_message, no_message);
  }

 private:
  BytePath<Saber, Depths, Guard> bytes;

  Commands<DecodeCommand, &Scripts::decoder> decodes;
  Commands<NoiseCommand, &Scripts::sampler> samples;
  Commands<Source, &Scripts::merge> sources;
  Commands<bool, &Scripts::multiplier> multiplications;
  Commands<Rounding, &Scripts::rounder> roundings;

  Notifier notifier;
  Decoder<Ring, LANES, WIDTHS> decoder;
  Sampler sampler;
  Merge<Routed<Beat>, BEATS> merge;
  Switch<Beat> poly_switch;
  Multiplier<Ring, LANES, Set::K, TAPS> multiplier;
  Rounder<Ring, LANES, WIDTHS> rounder;
  Packer<LANES, WIDTHS> packer;
  Switch<Word> packer_switch;
  Silent<bool> never_more;
  Silent<bool> never_decrypted;
  Silent<typename Sampler::Symbols> never_a_message;

  Fifo<Word, 0> key_stored;
  Fifo<Word, DEEP> to_decode;  // Lets the sponge finish A, and hash the ciphertext as it comes.
  Fifo<Word, 2> coins;
  Fifo<Routed<Beat>, 1> decoded;
  Fifo<Routed<Beat>, 1> sampled;
  Fifo<Routed<Beat>, 0> merged;
  Fifo<Beat, 2> factors;
  Fifo<Beat, Set::K * BEATS> secret;  // All of it comes before the first factor.
  Fifo<Beat, SHALLOW> addends;
  Fifo<Beat, SHALLOW> products;
  Fifo<FieldBeat<LANES, WIDTHS>, 2> rounded;
  Fifo<Routed<Word>, 0> packed;
  Fifo<bool, 0> no_more;
  Fifo<typename Sampler::Symbols, 0> no_message;
};

}  // namespace saber
}  // namespace kemforge
