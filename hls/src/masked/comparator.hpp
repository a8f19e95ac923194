// Whether any bit of a long secret is set, as one masked bit. No partial result is ever unmasked.
#pragma once

#include <algorithm>

#include "base/counter.hpp"
#include "gadget/and.hpp"
#include "masked/crossings.hpp"
#include "route/word.hpp"

namespace kemforge {
namespace masked {

using gadget::SecretBits;

// The OR of W independently shared bits, by a tree of ANDs. W is a power of two.
template <int W>
struct AnyOf {
  static constexpr int RANDOM_BITS = W - 1;

  template <class Masks>
  static SecretBits<1> of(const SecretBits<W>& bits, Masks& masks) {
    using gadget::slice;
    constexpr int HALF = W / 2;
    const auto low = slice<HALF>(bits, 0);
    const auto high = slice<HALF>(bits, HALF);
    return AnyOf<HALF>::of(~gadget::DomAnd<HALF>::of(~low, ~high, masks), masks);
  }
};

template <>
struct AnyOf<1> {
  static constexpr int RANDOM_BITS = 0;

  template <class Masks>
  static SecretBits<1> of(const SecretBits<1>& bit, Masks& /*masks*/) {
    return bit;
  }
};

// The OR of up to COUNT bits that come one by one. They are gathered in groups, and the groups' ORs
// in turn. An accumulator would feed an AND with its own output, whose transitions leak.
template <int COUNT, int MOST_A_GROUP>
class Gathering {
  static constexpr int GROUP = std::min(MOST_A_GROUP, 1 << bits_for(COUNT - 1));
  using Next = Gathering<(COUNT + GROUP - 1) / GROUP, MOST_A_GROUP>;

 public:
  static constexpr int RANDOM_BITS = AnyOf<GROUP>::RANDOM_BITS + Next::RANDOM_BITS;

  // The result counts in the step of the last bit.
  template <class Masks>
  SecretBits<1> add(const SecretBits<1>& bit, bool present, bool last, Masks& masks) {
    if (present) {
      gadget::set_slice<1>(group_, position_.value(), bit);
    }
    const SecretBits<1> any = AnyOf<GROUP>::of(gadget::settled(group_), masks);
    const bool closes = present && (last || position_.last());
    if (closes) {
      group_ = {};
      position_.reset();
    } else if (present) {
      position_.advance();
    }
    return next_.add(any, closes, last, masks);
  }

 private:
  SecretBits<GROUP> group_{};
  Counter<GROUP> position_;
  Next next_;
};

template <int MOST_A_GROUP>
class Gathering<1, MOST_A_GROUP> {
 public:
  static constexpr int RANDOM_BITS = 0;

  template <class Masks>
  SecretBits<1> add(const SecretBits<1>& bit, bool /*present*/, bool /*last*/, Masks& /*masks*/) {
    return bit;
  }
};

// Takes up to MAX_WORDS differences of W bits, one a cycle, and then says whether any was not zero.
template <int MAX_WORDS, int W = WORD_BITS, int MOST_A_GROUP = 16>
class Comparator : gadget::Gadget {
  using Words = Gathering<MAX_WORDS, MOST_A_GROUP>;

 public:
  static constexpr int RANDOM_BITS = AnyOf<W>::RANDOM_BITS + Words::RANDOM_BITS;

  void step(SharedFifo<SecretBits<W>>& differences, Stream<bool>& ends,
            SharedFifo<SecretBits<1>>& differs, Stream<UInt<RANDOM_BITS>>& masks) {
    KEMFORGE_PIPELINE;
    gadget::Dealer<RANDOM_BITS> dealer(masks.read());
    const bool last = ends.read();
    const SecretBits<1> word_differs = AnyOf<W>::of(gadget::settled(differences.read()), dealer);
    const SecretBits<1> any_differs = words_.add(word_differs, true, last, dealer);
    if (last) {
      differs.write(any_differs);
    }
  }

 private:
  Words words_;
};

}  // namespace masked
}  // namespace kemforge
