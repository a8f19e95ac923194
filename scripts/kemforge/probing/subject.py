"""A gadget to be checked: a C++ top, and what it is given."""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from functools import cached_property
from pathlib import Path

from kemforge import progress
from kemforge.cache import cached_folder, digest
from kemforge.hls import Design, Directives
from kemforge.hls.compiler import emit_llvm
from kemforge.hls.llvm.module import Module
from kemforge.hls.network import top_ports
from kemforge.kernels.build import BuiltKernel, build_top
from kemforge.probing.checker import Finding, Model, Outcome, check_probing
from kemforge.probing.gates import Gates, read_gates
from kemforge.probing.makers import PROBING_MAKERS
from kemforge.probing.stimulus import Probed, Stimulus, make_stimulus
from kemforge.synth.xilinx import TIMED_FAMILY, mapped_netlist
from kemforge.tools import environment_of


@dataclass(frozen=True)
class Subject:
    name: str
    size: str
    source: Path
    top: str
    defines: Mapping[str, int | str] = field(default_factory=dict)
    probed: Probed = field(default_factory=Probed)
    directives: Directives = field(default_factory=Directives)

    @property
    def title(self) -> str:
        return f"{self.name} {self.size}".strip()

    @cached_property
    def _built(self) -> tuple[Design, Path]:
        return build_top(self.source, self.top, self.directives, self.defines)

    @property
    def design(self) -> Design:
        return self._built[0]

    @property
    def verilog(self) -> list[Path]:
        return [self._built[1] / name for name in self.design.files]

    @cached_property
    def stimulus(self) -> Stimulus:
        module = Module(emit_llvm(self.source, {**self.directives.defines, **self.defines}))
        inputs = {port.name for port in self.design.ports if port.direction == "in"}
        ports = [port for port in top_ports(module, self.top) if port.path in inputs]
        return make_stimulus(ports, self.probed.inputs)

    def gates(self, family: str = TIMED_FAMILY) -> Gates:
        return read_gates(mapped_netlist(self.verilog, self.top, family, quick=True), self.top)

    def probe(self, family: str = TIMED_FAMILY) -> Outcome:
        """Cached by the Verilog, the inputs and the checker."""
        probed = self.probed

        def fill(folder: Path) -> None:
            gates, model = self.gates(family), Model(bias=probed.bias)
            with progress.step(f"Probing {self.title}"):
                found = check_probing(
                    gates, self.stimulus, model, probed.declassified, probed.cycles
                )
            (folder / "outcome.json").write_text(json.dumps(asdict(found)))

        files = [*self.verilog, *PROBING_MAKERS]
        key = digest(self.stimulus, probed, family, environment_of("yosys"), files=files)
        stored = json.loads((cached_folder("probing", key, fill) / "outcome.json").read_text())
        return Outcome(**stored | {"findings": [Finding(**x) for x in stored["findings"]]})


def subject_of(kernel: BuiltKernel) -> Subject:
    """Its model may define `probed(parameters)`."""
    own = kernel.description
    probed = (kernel.model.optional("probed", Probed) if own.model else None) or Probed()
    size = f"first {probed.cycles} cycles" if probed.cycles else ""
    return Subject(own.name, size, own.source, own.top, {}, probed, kernel.directives)
