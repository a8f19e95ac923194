// The engine inside a masked kemforge_core of the module family.
#include "masked/module/core.hpp"
#include "protect/chosen.hpp"
#include "protect/chosen_shape.hpp"

void kemforge_engine(kemforge::Stream<kemforge::AxisBeat>& request,
                     kemforge::Stream<kemforge::AxisBeat>& response,
                     kemforge::Stream<kemforge::Word>& entropy) {
  using kemforge::protect::Chosen;
  using Shape = kemforge::masked::module::Shape<Chosen, kemforge::protect::ChosenShape>;
  static kemforge::masked::module::Core<Chosen, Shape> core;
  core.connect(request, response, entropy);
}
