// Shows that the ciphertext which is compared is the one that came in at the port. Otherwise one
// fault could mend a damaged ciphertext on its way to both Collectors, and have it accepted.
#pragma once

#include "kem/collector.hpp"
#include "protect/signature.hpp"
#include "protect/tee.hpp"

namespace kemforge {
namespace protect {

template <class Sets, int MAX_COLLECTED_WORDS>
class Witness {
  static constexpr int DK_WORDS = Sets::layout(0).dk;
  static constexpr int CIPHERTEXT_WORDS = Sets::layout(0).ciphertext;

  // The Receiver pads a short packet, so its signature says nothing.
  struct Testimony {
    Word signature;
    bool whole;
  };

  // Testifies once for each request that the Receiver makes a decapsulation of.
  class Listener {
   public:
    void step(Stream<AxisBeat>& in, Stream<Testimony>& testimonies) {
      KEMFORGE_PIPELINE;
      const AxisBeat beat = in.read();
      if (!in_packet_) {
        words_left_ = payload_words(beat.data);
        signature_ = 0;
      }
      const bool follows = words_left_ != 0;
      const bool whole = in_packet_ && words_left_ == 1;
      if (in_packet_ && follows) {
        signature_ = words_left_ <= CIPHERTEXT_WORDS ? signed_with(signature_, beat.data) : Word{0};
        --words_left_;
      }
      if (follows && (whole || beat.last)) {
        testimonies.write({signature_, whole});
      }
      in_packet_ = !beat.last;
    }

   private:
    // Of a decapsulation, and otherwise 0.
    static int payload_words(UInt<32> header) {
      const auto is = [&](Operation operation, int flags) {
        return Sets::layout(0).offers(operation) &&
               header == Header{operation, flags, Sets::FIRST_ID, 0, 0}.word();
      };
      if (Sets::layout(0).masked && is(DECAPS, KEY_AS_SHARES)) {
        return (2 * DK_WORDS) + CIPHERTEXT_WORDS;
      }
      if (is(DECAPS, 0)) {
        return DK_WORDS + CIPHERTEXT_WORDS;
      }
      return is(DECAPS_KEPT, 0) ? CIPHERTEXT_WORDS : 0;
    }

    Word signature_ = 0;
    UInt<bits_for((2 * DK_WORDS) + CIPHERTEXT_WORDS)> words_left_ = 0;
    bool in_packet_ = false;
  };

  // Follows a Collector's commands, to tell the ciphertexts from its other expected words.
  class Examiner {
   public:
    void step(Stream<Collect>& commands, Stream<Word>& in, Stream<Testimony>& testimonies,
              Stream<Word>& out, Stream<bool>& faults) {
      KEMFORGE_PIPELINE;
      const bool compares = command_->action == Collect::COMPARE;
      if (command_.active() && (compares || command_->action == Collect::SELECT)) {
        const Word word = in.read();
        out.write(word);
        if (compares && command_->from == Collect::ENCODER) {
          examine(word, testimonies, faults);
        }
      }
      command_.advance(commands, command_->last_beat);
    }

   private:
    void examine(Word word, Stream<Testimony>& testimonies, Stream<bool>& faults) {
      signature_ = signed_with(signature_, word);
      if (command_.last(command_->last_beat)) {
        const Testimony testimony = testimonies.read();
        faults.write(testimony.whole && testimony.signature != signature_);
        signature_ = 0;
      }
    }

    Current<Collect, MAX_COLLECTED_WORDS> command_;
    Word signature_ = 0;
  };

 public:
  // Fills `request` from the engine's port. The two ways part before any register.
  void open(Stream<AxisBeat>& port) {
    KEMFORGE_DATAFLOW;
    run(port_tee, port, request, overheard);
    run(listener, overheard, testimonies);
  }

  // Passes a Collector's inputs on to `commands` and `expected`.
  void connect(Stream<Collect>& commands_in, Stream<Word>& expected_in) {
    KEMFORGE_DATAFLOW;
    run(command_tee, commands_in, commands, own_commands);
    run(examiner, own_commands, expected_in, testimonies, expected, faults);
  }

  Fifo<AxisBeat, 0> request;
  Mailbox<Collect> commands;
  Fifo<Word, 2> expected;
  Fifo<bool, 2> faults;

 private:
  Tee<AxisBeat> port_tee;
  Listener listener;
  Tee<Collect> command_tee;
  Examiner examiner;
  Fifo<AxisBeat, 0> overheard;
  Mailbox<Collect> own_commands;
  Fifo<Testimony, 2 * MAX_OPEN_REQUESTS> testimonies;
};

}  // namespace protect
}  // namespace kemforge
