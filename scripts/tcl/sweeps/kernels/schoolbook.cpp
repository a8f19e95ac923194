// One product of polynomials by the schoolbook multiplier (Zijlstra's thesis, section 4.3).
// Lint with: -DKEMFORGE_MODULUS=7681 -DKEMFORGE_REDUCTION=TABLES -DKEMFORGE_EVERY_TERM=0
// Lint with: -DKEMFORGE_UNROLL=4
#include "poly/schoolbook.hpp"

#include "ring.hpp"

using namespace kemforge;
using Polynomials = Stream<Coeffs<SweptRing, 1>>;

void top(Stream<ProductCommand>& commands, Polynomials& a, Polynomials& b, Polynomials& c) {
  static SchoolbookProduct<SweptRing, 1, 1, KEMFORGE_UNROLL> product;
  product.connect(commands, a, b, c);
}
