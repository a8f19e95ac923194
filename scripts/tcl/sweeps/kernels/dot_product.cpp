// The sum of TERMS products modulo Q, at a product a cycle (Zijlstra's thesis, section 4.2).
// Lint with: -DKEMFORGE_MODULUS=7681 -DKEMFORGE_REDUCTION=TABLES -DKEMFORGE_EVERY_TERM=0
// Lint with: -DKEMFORGE_TERMS=20
#include "arith/accumulator.hpp"
#include "base/barrier.hpp"
#include "base/counter.hpp"
#include "base/task.hpp"
#include "ring.hpp"

using namespace kemforge;

template <class Ring, int TERMS>
class DotProduct {
  using Term = Product<Residue<Ring>, Residue<Ring>>;
  using Sums = Accumulator<Ring, Term, TERMS>;
  using Sum = typename Sums::Sum;

 public:
  void step(Stream<Coeffs<Ring, 2>>& pairs, Stream<Coeff<Ring>>& sums) {
    KEMFORGE_PIPELINE;
    const auto pair = registered(pairs.read());
    const Term term = registered(multiply(bounded<Ring>(pair[0]), bounded<Ring>(pair[1])));
    const Sum sum = Sums::add(sum_, term);
    if (position_.last()) {
      sums.write(Sums::finish(registered(sum)));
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
