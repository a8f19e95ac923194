#pragma once

#include "gadget/keccak.hpp"
#include "hash/absorber.hpp"
#include "hash/squeezer.hpp"

namespace kemforge {
namespace gadget {

// The plain Sponge on Boolean shares: a block takes 48 cycles, and a message two more. Each share
// has an Absorber and a Squeezer to itself. Prefix, tail and padding are public, and join share 0.
template <int RATE_WORDS, int MAX_WORDS, int MAX_BLOCKS, bool PREFIXES>
class Sponge {
  using Permuter = MaskedPermuter<MAX_BLOCKS>;

 public:
  static constexpr int RANDOM_BITS = Permuter::Masks::WIDTH;
  static constexpr int CYCLES_A_MASK = 2;  // At least; its MaskSource may be as slow.

  void connect(Stream<HashCommand>& commands, SharedFifo<Boolean<Word>>& message,
               Stream<bool>& more, SharedFifo<Boolean<Routed<Word>>>& digest,
               Stream<UInt<RANDOM_BITS>>& masks) {
    KEMFORGE_DATAFLOW;
    run(dealer, commands, first_commands, second_commands);
    run(first_absorber, first_commands, message[Domain<0>{}], absorbed[Domain<0>{}]);
    run(second_absorber, second_commands, message[Domain<1>{}], absorbed[Domain<1>{}]);
    run(permuter, absorbed, more, permuted, masks);
    first_squeezer.connect(permuted[Domain<0>{}], digest[Domain<0>{}]);
    second_squeezer.connect(permuted[Domain<1>{}], digest[Domain<1>{}]);
  }

 private:
  struct HashDealer {
    void step(Stream<HashCommand>& in, Stream<HashCommand>& first, Stream<HashCommand>& second) {
      KEMFORGE_PIPELINE;
      HashCommand command = in.read();
      first.write(command);
      command.tail = 0;
      command.prefix.byte = 0;
      second.write(command);
    }
  };

  struct UnpaddedAbsorber : Absorber<RATE_WORDS, MAX_WORDS, PREFIXES> {
    void step(Stream<HashCommand>& commands, Stream<Word>& words, Stream<InputBlock>& blocks) {
      KEMFORGE_PIPELINE;
      this->advance(commands, words, blocks, 0);
    }
  };

  HashDealer dealer;
  Absorber<RATE_WORDS, MAX_WORDS, PREFIXES> first_absorber;
  UnpaddedAbsorber second_absorber;
  Permuter permuter;
  Squeezer<RATE_WORDS> first_squeezer;
  Squeezer<RATE_WORDS> second_squeezer;

  Mailbox<HashCommand> first_commands;
  Mailbox<HashCommand> second_commands;
  SharedFifo<typename Permuter::Input, 0> absorbed;
  SharedFifo<typename Permuter::Output, 0> permuted;
};

}  // namespace gadget
}  // namespace kemforge
