// The engine inside a masked kemforge_core. The set's header gives Set, and the directives file the
// rest.
#include "masked/saber/core.hpp"
#include "protect/chosen.hpp"

void kemforge_engine(kemforge::Stream<kemforge::AxisBeat>& request,
                     kemforge::Stream<kemforge::AxisBeat>& response,
                     kemforge::Stream<kemforge::Word>& entropy) {
  using kemforge::protect::Chosen;
  static kemforge::masked::saber::Core<Chosen, kemforge::Set, KEMFORGE_LANES, KEMFORGE_TAPS> core;
  core.connect(request, response, entropy);
}
