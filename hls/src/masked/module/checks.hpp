// The Collector of a masked core and, with `crt`, the checks that stand around it and the ports.
#pragma once

#include "masked/twin.hpp"
#include "protect/quarantine.hpp"

namespace kemforge {
namespace masked {
namespace module {

template <class Protections, class Program, bool = Protections::CRT>
struct Checks {
  Collector<Protections, Program> collector;

  template <class Links, class Bytes>
  void connect(Links& links, Bytes& bytes, Stream<AxisBeat>& request, Stream<AxisBeat>& response,
               Stream<Word>& entropy, Stream<bool>& more) {
    KEMFORGE_DATAFLOW;
    bytes.connect(links, request, response, entropy, more);
    bytes.collect(links, collector);
  }

  template <class Links, class Bytes, class... Jobs>
  static void schedule(Links& links, Bytes& bytes, Jobs&... jobs) {
    KEMFORGE_DATAFLOW;
    bytes.schedule(links, jobs...);
  }
};

template <class Protections, class Program>
struct Checks<Protections, Program, true> {
  Twin<Protections, Program> collector;
  protect::QuarantineFor<typename Program::Sets> quarantine;

  template <class Links, class Bytes>
  void connect(Links& links, Bytes& bytes, Stream<AxisBeat>& request, Stream<AxisBeat>& response,
               Stream<Word>& entropy, Stream<bool>& more) {
    KEMFORGE_DATAFLOW;
    collector.witness.open(request);
    bytes.connect(links, collector.witness.request, quarantine.in, entropy, more);
    bytes.collect(links, collector);
    quarantine.connect(response, links.decryptions[0].faults, links.decryptions[1].faults,
                       links.audits[0].faults, links.audits[1].faults, collector.verdict_faults,
                       collector.result_faults, collector.witness.faults);
  }

  template <class Links, class Bytes, class... Jobs>
  void schedule(Links& links, Bytes& bytes, Jobs&... jobs) {
    KEMFORGE_DATAFLOW;
    bytes.schedule(links, jobs..., collector.script.jobs);
  }
};

}  // namespace module
}  // namespace masked
}  // namespace kemforge
