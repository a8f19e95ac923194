// The engine inside a protected kemforge_core.
#include "kem/module/core.hpp"
#include "protect/chosen.hpp"
#include "protect/chosen_shape.hpp"
#include "protect/guard.hpp"
#include "protect/sets.hpp"

void kemforge_engine(kemforge::Stream<kemforge::AxisBeat>& request,
                     kemforge::Stream<kemforge::AxisBeat>& response,
                     kemforge::Stream<kemforge::Word>& entropy) {
  using kemforge::protect::Chosen;
  using Shape = kemforge::protect::ProtectedShape<Chosen, kemforge::protect::ChosenShape>;
  static kemforge::module::Core<Shape, kemforge::protect::Guard<Chosen, Shape>> core;
  core.connect(request, response, entropy);
}
