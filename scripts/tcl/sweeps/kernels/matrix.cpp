// The public matrix of a module set from Trivium (Zijlstra's thesis, section 5.6.1).
// Lint with: -DKEMFORGE_MODULUS=7681 -DKEMFORGE_REDUCTION=TABLES -DKEMFORGE_EVERY_TERM=0
// Lint with: -DKEMFORGE_LANES=4 -DKEMFORGE_STEPS=1
#include "ring.hpp"
#include "sample/trivium_matrix.hpp"

using namespace kemforge;

void top(Stream<UniformCommand>& commands, Stream<Word>& seed, Stream<Word>& other_seed,
         Stream<Coeffs<SweptRing, KEMFORGE_LANES>>& entries) {
  static TriviumMatrix<SweptRing, KEMFORGE_LANES, KEMFORGE_STEPS> matrix;
  matrix.connect(commands, seed, other_seed, entries);
}
