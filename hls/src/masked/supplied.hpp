// Each gadget has a generator of its own, so that none waits for another's masks.
#pragma once

#include "gadget/mask_source.hpp"
#include "protect/choices.hpp"

namespace kemforge {
namespace masked {

using gadget::Seed;

// What tells the generators apart, which all get the same seeds.
enum Nonce : std::uint8_t {
  SPLITTER,
  ZERO_WORDS,
  SPONGE,
  SAMPLER,
  DECODER,
  COMPRESSOR,
  ZERO_BEATS,
  DECRYPTOR_SEEDS,
  COLLECTOR,  // A Collector takes two.
  SECOND_COLLECTOR = COLLECTOR + 2,
};

// A gadget with its generator, which gives a beat of masks every CYCLES cycles.
template <class Protections, class Consumer, int NONCE, int CYCLES = 1>
class Supplied {
 public:
  template <class... Streams>
  void connect(Streams&... streams) {
    KEMFORGE_DATAFLOW;
    source.connect(seeds, masks);
    gadget.connect(streams..., masks);
  }

  // For a gadget that is one task.
  template <class... Streams>
  void run_on(Streams&... streams) {
    KEMFORGE_DATAFLOW;
    source.connect(seeds, masks);
    run(gadget, streams..., masks);
  }

  Fifo<Seed, 0> seeds;

 private:
  Consumer gadget;
  gadget::MaskSource<Consumer::RANDOM_BITS, NONCE, Protections::MASKS_OFF, CYCLES> source;
  Fifo<UInt<Consumer::RANDOM_BITS>, 0> masks;
};

// Hands each seed to every generator, and says whether they have had one that is not from a stuck
// source. The health test gives any other its status, but too late to keep a secret from its masks.
class Seeder {
  static_assert(Seed::SIZE == protect::SEED_WORDS, "the front end draws whole seeds");

 public:
  template <class... Generators>
  void step(Stream<Word>& words, Stream<bool>& unpredictable, Generators&... generators) {
    KEMFORGE_PIPELINE;
    const Word word = words.read();
    if (has_first_) {
      has_varied_ |= word != first_;
      unpredictable.write(has_varied_);
      const bool written[] = {(generators.write({{first_, word}}), true)...};
      static_cast<void>(written);
    }
    first_ = word;
    has_first_ = !has_first_;
  }

 private:
  Word first_;
  bool has_first_ = false;
  bool has_varied_ = false;
};

}  // namespace masked
}  // namespace kemforge
