// The plain Shape of this build: for one rank of ML-KEM, or else for the Set of a header that Sage
// wrote.
#pragma once

#include "kem/ml_kem/sets.hpp"
#include "kem/module/one_set.hpp"

namespace kemforge {
namespace protect {

#ifdef KEMFORGE_MIN_RANK
using ChosenSets = ml_kem::Sets<KEMFORGE_MIN_RANK, KEMFORGE_MAX_RANK>;
#else
using ChosenSets = module::Only<Set>;
#endif

using ChosenShape =
    module::Shape<ChosenSets, KEMFORGE_LANES, KEMFORGE_MATRIX_SPONGES, KEMFORGE_BUTTERFLIES>;

}  // namespace protect
}  // namespace kemforge
