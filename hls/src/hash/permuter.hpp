#pragma once

#include "base/counter.hpp"
#include "base/task.hpp"
#include "hash/keccak.hpp"
#include "hash/sha3.hpp"

namespace kemforge {

using Block = Vec<Word, MAX_RATE_WORDS>;

// Padded, with zeros past the rate. `squeeze` counts in a message's last block.
template <class Lane>
struct InputBlockOf {
  Vec<Lane, MAX_RATE_WORDS> words;
  bool last;
  Squeeze squeeze;
};

template <class Lane>
struct OutputBlockOf {
  Vec<Lane, MAX_RATE_WORDS> words;
  std::uint8_t last_beat;
  Ways ways;
};

using InputBlock = InputBlockOf<Word>;
using OutputBlock = OutputBlockOf<Word>;

// What a sponge does to a state in the clear.
template <class Lane>
struct PlainRounds {
  using State = keccak::State<Lane>;
  using Input = InputBlockOf<Lane>;
  using Output = OutputBlockOf<Lane>;

  // A round is begin(), iota() and end(). Blocks enter and leave just before its end().
  static State begin(const State& state) {
    return keccak::chi(keccak::rho_pi(keccak::theta(state)));
  }
  static State iota(const State& state, keccak::Round round) { return keccak::iota(state, round); }
  static void end(State& /*state*/) {}

  static void absorb(State& state, const Input& block) {
    for (int lane = 0; lane < MAX_RATE_WORDS; ++lane) {
      state[lane] ^= block.words[lane];
    }
  }

  static Output squeeze(const State& state, std::uint8_t last_beat, Ways ways) {
    Output block;
    for (int lane = 0; lane < MAX_RATE_WORDS; ++lane) {
      block.words[lane] = state[lane];
    }
    block.last_beat = last_beat;
    block.ways = ways;
    return block;
  }

  static bool last(const Input& block) { return block.last; }
  static Squeeze wanted(const Input& block) { return block.squeeze; }
};

// The sponge construction (FIPS 202, Algorithm 8) on whole blocks, a round a call. A block enters
// or leaves beside the last round, so each takes 24 calls, and a message one more.
// `more` answers each block of an on-demand squeeze, from its last_block on.
//
// The state is zero between messages, and a round without iota keeps it so. A message's first block
// therefore enters like any other, and no multiplexer stands in front of the 1600 registers.
// One command squeezes up to MAX_BLOCKS blocks before it is asked for more.
template <class Rounds, int MAX_BLOCKS>
class SpongeConstruction {
  using Input = typename Rounds::Input;

 public:
  const typename Rounds::State& state() const { return state_; }

  template <class In, class Out>
  void advance(const Rounds& rounds, In& in, Stream<bool>& more, Out& out) {
    if (asks_) {
      asks_ = false;
      if (!more.read()) {
        finish();
      }
      return;
    }

    state_ = rounds.begin(state_);
    const bool last_round_is_next = round_.value() == keccak::ROUNDS - 2;
    if (!idle_) {
      state_ = Rounds::iota(state_, round_.value());
      round_.advance();
    }
    const Input block = absorbs_ ? in.read() : Input{};
    Rounds::absorb(state_, block);
    const bool absorbed = absorbs_;
    const bool final_block = blocks_left_ == 0;
    if (squeezes_ && !absorbed) {  // Never both; saying so keeps the two handshakes apart.
      out.write(Rounds::squeeze(state_, final_block ? squeeze_.final_last_beat : squeeze_.last_beat,
                                squeeze_.ways));
      asks_ = final_block && squeeze_.on_demand;
      blocks_left_ -= final_block ? 0 : 1;
    }
    Rounds::end(state_);
    absorbs_ = last_round_is_next && !absorbed_all_;
    squeezes_ = last_round_is_next && absorbed_all_;
    if (finishes_) {
      finish();
    }
    finishes_ = squeezes_ && final_block && !squeeze_.on_demand;
    if (absorbed) {
      idle_ = false;
      absorbed_all_ = Rounds::last(block);
      squeeze_ = Rounds::wanted(block);
      blocks_left_ = squeeze_.last_block;
    }
  }

 private:
  void finish() {
    state_ = {};
    idle_ = true;
    absorbs_ = true;
  }

  typename Rounds::State state_{};
  Squeeze squeeze_;
  UInt<bits_for(MAX_BLOCKS - 1)> blocks_left_ = 0;
  Counter<keccak::ROUNDS> round_;
  bool idle_ = true;
  bool absorbed_all_ = false;
  // What this step does. Each steers over a thousand bits, so it is worked out a step ahead.
  bool absorbs_ = true;
  bool squeezes_ = false;
  bool finishes_ = false;
  bool asks_ = false;
};

// A round a cycle.
template <int MAX_BLOCKS = 4>
struct Permuter : SpongeConstruction<PlainRounds<Word>, MAX_BLOCKS> {
  void step(Stream<InputBlock>& in, Stream<bool>& more, Stream<OutputBlock>& out) {
    KEMFORGE_PIPELINE;
    this->advance({}, in, more, out);
  }
};

}  // namespace kemforge
