// De Cannière and Preneel's stream cipher. Its key has only 80 bits, so it is for research sets.
#pragma once

#include <cstdint>

#include "base/counter.hpp"
#include "base/task.hpp"
#include "route/word.hpp"

namespace kemforge {

// Both are little-endian integers, which gives the bit order of eSTREAM's vectors.
struct TriviumKey {
  UInt<80> key;
  UInt<80> iv;
};

// key = seed[0:10], and IV = seed[10:16] || 00 00 || nonce.
inline TriviumKey trivium_key(Word seed_0, Word seed_1, std::uint16_t nonce) {
  using Half = UInt<80>;
  return {Half{seed_1} << WORD_BITS | Half{seed_0}, Half{nonce} << WORD_BITS | Half{seed_1 >> 16}};
}

// BITS steps at a time. Its logic is one LUT deep for every 66 of them.
template <int BITS>
class Trivium {
  static constexpr int BLANK_STEPS = 1152;
  // The blank steps need not be whole beats, so a beat of key stream straddles two calls.
  static constexpr int SKEW = BLANK_STEPS % BITS;

 public:
  static constexpr int WARM_UP_BEATS = 2 + (BLANK_STEPS / BITS);

  // A state of zeros stays so, and the first advance() adds the key to it. That way the flip-flops'
  // reset pins do the work of a multiplexer.
  void load(const TriviumKey& secret) {
    stir(secret);
    a_ = 0;
    b_ = 0;
    c_ = 0;
  }

  // The same, but the key is added to the state as it is, which keeps what earlier keys gave it.
  void stir(const TriviumKey& secret) {
    pending_ = secret;
    warm_up_.reset();
  }

  // Whether advance() gives key stream, as it does from WARM_UP_BEATS calls after load().
  bool warm() const { return warm_up_.last(); }

  // The earliest bit is the lowest.
  UInt<BITS> advance() {
    Sequence a = a_;
    Sequence b = b_;
    Sequence c = c_;
    Sequence z = 0;
    // No tap is under 66 steps old, so a word of steps depends only on the words before it.
    for (int t = 0; t < BITS; t += WORD_BITS) {
      const auto tap = [t](const Sequence& bits, int length, int age) {
        return slice<WORD_BITS>(bits, t + length - age);
      };
      const Word from_a = tap(a, A, 66) ^ tap(a, A, 93);
      const Word from_b = tap(b, B, 69) ^ tap(b, B, 84);
      const Word from_c = tap(c, C, 66) ^ tap(c, C, 111);
      const Word into_a = from_c ^ (tap(c, C, 109) & tap(c, C, 110)) ^ tap(a, A, 69);
      const Word into_b = from_a ^ (tap(a, A, 91) & tap(a, A, 92)) ^ tap(b, B, 78);
      const Word into_c = from_b ^ (tap(b, B, 82) & tap(b, B, 83)) ^ tap(c, C, 87);
      z |= Sequence{from_a ^ from_b ^ from_c} << t;
      a |= Sequence{into_a} << (t + A);
      b |= Sequence{into_b} << (t + B);
      c |= Sequence{into_c} << (t + C);
    }
    a_ = UInt<A>{a >> BITS} ^ UInt<A>{pending_.key} << (A - 80);
    b_ = UInt<B>{b >> BITS} ^ UInt<B>{pending_.iv} << (B - 80);
    c_ = UInt<C>{c >> BITS} ^ UInt<C>{warm_up_.first() ? 0b111 : 0};
    pending_ = {0, 0};
    if (!warm()) {
      warm_up_.advance();
    }
    const UInt<BITS> beat = Sequence{earlier_} >> SKEW | z << (BITS - SKEW);
    earlier_ = z;
    return beat;
  }

 private:
  // The lengths of the three shift registers.
  static constexpr int A = 93;
  static constexpr int B = 84;
  static constexpr int C = 111;
  // A register, oldest bit first, and then the bits that enter it.
  using Sequence = UInt<C + BITS>;

  TriviumKey pending_;
  UInt<A> a_;
  UInt<B> b_;
  UInt<C> c_;
  UInt<BITS> earlier_;
  Counter<WARM_UP_BEATS + 1> warm_up_;
};

struct TriviumCommand {
  std::uint16_t nonce;
  std::uint32_t last_word;  // The number of beats, less one.
};

// For each command, takes two words of seed and gives up to MAX_BEATS beats of key stream, one a
// cycle. Between streams it pauses for 5 + 1152 / BITS cycles.
template <int BITS, int MAX_BEATS = 1 << 16>
class TriviumGenerator {
 public:
  void step(Stream<TriviumCommand>& commands, Stream<Word>& seed, Stream<UInt<BITS>>& out) {
    KEMFORGE_PIPELINE;
    if (phase_ == Phase::RUNNING) {
      const bool warm = cipher_.warm();
      const UInt<BITS> bits = cipher_.advance();
      if (warm) {
        out.write(bits);
        phase_ = beat_ == last_beat_ ? Phase::IDLE : Phase::RUNNING;
        ++beat_;
      }
    } else if (phase_ == Phase::IDLE) {
      const TriviumCommand command = commands.read();
      nonce_ = command.nonce;
      last_beat_ = command.last_word;
      beat_ = 0;
      phase_ = Phase::FIRST_WORD;
    } else if (phase_ == Phase::FIRST_WORD) {
      first_word_ = seed.read();
      phase_ = Phase::SECOND_WORD;
    } else {
      cipher_.load(trivium_key(first_word_, seed.read(), nonce_));
      phase_ = Phase::RUNNING;
    }
  }

 private:
  enum class Phase : std::uint8_t { IDLE, FIRST_WORD, SECOND_WORD, RUNNING };
  using Beat = UInt<bits_for(MAX_BEATS - 1)>;

  Trivium<BITS> cipher_;
  Word first_word_;
  std::uint16_t nonce_;
  Beat last_beat_;
  Beat beat_;
  Phase phase_ = Phase::IDLE;
};

// The same as a network, like a Sponge.
template <int BITS, int MAX_BEATS = 1 << 16>
struct TriviumBeats {
  TriviumGenerator<BITS, MAX_BEATS> generator;

  void connect(Stream<TriviumCommand>& commands, Stream<Word>& seed, Stream<UInt<BITS>>& out) {
    KEMFORGE_DATAFLOW;
    run(generator, commands, seed, out);
  }
};

using TriviumWords = TriviumBeats<WORD_BITS>;

}  // namespace kemforge
