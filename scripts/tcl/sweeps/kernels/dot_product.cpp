// The sum of TERMS products modulo Q, at a product a cycle (Zijlstra's thesis, section 4.2).
// The sum is reduced at the end, whether or not each term was.
// Lint with: -DKEMFORGE_MODULUS=7681 -DKEMFORGE_REDUCTION=TABLES -DKEMFORGE_EVERY_TERM=0
// Lint with: -DKEMFORGE_TERMS=20
#include <cstdint>
#include <type_traits>

#include "arith/reduce.hpp"
#include "base/barrier.hpp"
#include "base/counter.hpp"
#include "base/task.hpp"
#include "ring.hpp"

using namespace kemforge;

template <class Ring, int TERMS>
class DotProduct {
  using Unreduced = Product<Residue<Ring>, Residue<Ring>>;
  using Term = std::conditional_t<Ring::REDUCES_EVERY_TERM, Residue<Ring>, Unreduced>;
  using Sum = Bounded<0, TERMS * Term::MAX>;

 public:
  void step(Stream<Coeffs<Ring, 2>>& pairs, Stream<Coeff<Ring>>& sums) {
    KEMFORGE_PIPELINE;
    const auto pair = registered(pairs.read());
    const auto product = registered(multiply(bounded<Ring>(pair[0]), bounded<Ring>(pair[1])));
    const Term term =
        Term::of(Ring::REDUCES_EVERY_TERM ? std::int64_t{reduce<Ring>(product)} : product.value());
    const Sum sum = Sum::of(sum_.value() + term.value());
    if (position_.last()) {
      sums.write(reduce<Ring>(registered(sum)));
    }
    sum_ = position_.last() ? Sum{} : sum;
    position_.advance();
  }

 private:
  Sum sum_{};
  Counter<TERMS> position_;
};

void top(Stream<Coeffs<SweptRing, 2>>& pairs, Stream<Coeff<SweptRing>>& sums) {
  static DotProduct<SweptRing, KEMFORGE_TERMS> product;
  run(product, pairs, sums);
}
