"""Compiles a design's Verilog, as it is shipped, into a library that shows all of its state."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

from kemforge import progress
from kemforge.cache import cached_folder, digest
from kemforge.core.build import Core
from kemforge.hls import Design
from kemforge.sim import verilator
from kemforge.sim.instrumented.harness import HARNESS, Stream
from kemforge.sim.instrumented.signals import Kind, Signal, tasks_of
from kemforge.sim.instrumented.subject import MAKERS, Subject
from kemforge.tools import environment_of

_HERE = Path(__file__).parent


@dataclass(frozen=True)
class Model:
    """`Machine(model)` is a running copy of it."""

    library: Path
    signals: list[Signal]
    streams: Sequence[Stream]
    wipe_cycles: int

    @property
    def tasks(self) -> list[str]:
        return tasks_of(self.signals)


def instrument_core(core: Core) -> Model:
    return _build(Subject.of_core(core))


def instrument_design(design: Design, verilog: Sequence[Path]) -> Model:
    return _build(Subject.of_design(design, verilog))


def _configuration(subject: Subject) -> str:
    # Were they public for writing, Verilator would evaluate all logic thrice a cycle.
    rules = {
        f'public_flat_rd -module "{x.module}" -var "{x.name.rpartition(".")[2]}"\n'
        for _, x in subject.variables
    }
    # Inlined, an `output reg` would be a mere copy of its parent's net, and lose a write.
    drivers = (file.stem for file in subject.verilog if "output reg" in file.read_text())
    rules |= {f'no_inline -module "{module}"\n' for module in drivers}
    return "".join(["`verilator_config\n", *sorted(rules)])


def _build(subject: Subject) -> Model:
    def fill(folder: Path) -> None:
        public, library = folder / "public.vlt", folder / "model.so"
        with progress.step(f"Compiling an instrumented model of {subject.title}"):
            public.write_text(_configuration(subject))
            sources = [public, *subject.verilog, subject.write_harness(folder)]
            verilator.compile_model(sources, HARNESS, _HERE / "machine.cpp", library, shared=True)
        (folder / "signals.json").write_text(json.dumps([asdict(x) for x in subject.signals]))

    makers = [_HERE / name for name in ("machine.cpp", "meter.hpp", "model.py")]
    files = [*subject.verilog, *MAKERS, *makers, Path(verilator.__file__)]
    key = digest(subject.harness, environment_of("verilator"), files=files)
    folder = cached_folder("instrumented", key, fill)
    listed = json.loads((folder / "signals.json").read_text())
    signals = [Signal(**x | {"kind": Kind(x["kind"])}) for x in listed]
    return Model(folder / "model.so", signals, subject.streams, subject.wipe_cycles)
