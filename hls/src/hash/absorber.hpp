#pragma once

#include "base/task.hpp"
#include "hash/permuter.hpp"

namespace kemforge {

// The last 1 of pad10*1, in the rate's last word.
constexpr std::uint64_t CLOSING_BIT = std::uint64_t{1} << (WORD_BITS - 1);

// Gathers each command's message into padded blocks, a word a cycle, while the Permuter works on
// the block before. RATE_WORDS is the largest rate in use, and MAX_WORDS the longest message.
template <int RATE_WORDS, int MAX_WORDS, bool PREFIXES>
class Absorber {
 public:
  void step(Stream<HashCommand>& commands, Stream<Word>& words, Stream<InputBlock>& blocks) {
    KEMFORGE_PIPELINE;
    advance(commands, words, blocks, CLOSING_BIT);
  }

 protected:
  void advance(Stream<HashCommand>& commands, Stream<Word>& words, Stream<InputBlock>& blocks,
               std::uint64_t closing) {
    if (full_) {
      blocks.write({padded_block(closing), ended_, command_.squeeze});
      buffer_ = {};
      full_ = false;
      filled_ = 0;
    } else if (!ended_) {
      ended_ = at_tail_;
      buffer_[filled_] = next_word(words);
      at_tail_ = words_left_ == 1;
      --words_left_;
      full_ = ended_ || filled_ == rate() - 1;
      ++filled_;
      return;
    }
    if (ended_) {
      ended_ = !commands.read_nb(command_);
      words_left_ = command_.words;
      at_tail_ = words_left_ == 0;
    }
  }

 private:
  using Position = UInt<bits_for(RATE_WORDS)>;

  Position rate() const { return command_.rate_words; }

  // The prefix's place holds the byte that each word pushes out.
  Word next_word(Stream<Word>& words) {
    const bool shifts = PREFIXES && command_.prefix.present;
    const Word carried = shifts ? command_.prefix.byte : 0;
    if (at_tail_) {
      return Word{command_.tail} | carried;
    }
    const Word word = words.read();
    command_.prefix.byte = slice<8>(word, WORD_BITS - 8);
    return shifts ? Word{word << 8 | carried} : word;
  }

  Block padded_block(std::uint64_t closing) const {
    Block block{};
    for (int lane = 0; lane < RATE_WORDS; ++lane) {
      block[lane] = buffer_[lane];
      const int length = lane + 1;
      const bool ends_a_rate = length == SHA3_512.rate_words || length == SHA3_256.rate_words ||
                               length == SHAKE128.rate_words;
      if (ends_a_rate && ended_ && length == rate()) {
        block[lane] ^= closing;
      }
    }
    return block;
  }

  Vec<Word, RATE_WORDS> buffer_{};
  HashCommand command_;
  UInt<bits_for(MAX_WORDS)> words_left_ = 0;
  Position filled_ = 0;
  bool at_tail_ = false;
  bool full_ = false;
  bool ended_ = true;  // The whole message is in, or there is no command.
};

}  // namespace kemforge
