"""A core or a kernel, as the instrumented and the lockstep simulator both see it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Self

from kemforge.core.build import ENGINE_INSTANCE, TOP, Core
from kemforge.hls import Design, FifoInfo, TaskInfo
from kemforge.sim import verilator
from kemforge.sim.instrumented import harness
from kemforge.sim.instrumented.harness import HARNESS, INSTANCE, Stream
from kemforge.sim.instrumented.signals import Signal, Variable, find_variables, name_signals

_WRAPPER_WAKES_IN = 8
# The code that decides a subject's signals.
MAKERS = [Path(__file__).with_name(f"{name}.py") for name in ("harness", "signals", "subject")]


@dataclass(frozen=True)
class Subject:
    """`inside` is the path of the instance that holds the tasks, with its dot."""

    title: str
    top: str
    verilog: Sequence[Path]
    harness: str
    inside: str
    tasks: Sequence[TaskInfo]
    fifos: Sequence[FifoInfo]
    streams: Sequence[Stream]
    wipe_cycles: int

    @classmethod
    def of_core(cls, core: Core) -> Self:
        """Its streams are request, entropy and response."""
        modules = TOP, core.verilog, harness.core_harness(), f"{INSTANCE}.{ENGINE_INSTANCE}."
        wipe_cycles = core.wipe_cycles + _WRAPPER_WAKES_IN
        return cls(core.title, *modules, core.tasks, core.fifos, harness.CORE_STREAMS, wipe_cycles)

    @classmethod
    def of_design(cls, design: Design, verilog: Sequence[Path]) -> Self:
        """Of anything that `kemforge.hls.synthesize` made. Its streams are the top's arguments."""
        modules = design.top, verilog, harness.design_harness(design), f"{INSTANCE}."
        streams = harness.streams_of(design)
        return cls(design.top, *modules, design.tasks, design.fifos, streams, design.wipe_cycles)

    def write_harness(self, folder: Path) -> Path:
        file = folder / f"{HARNESS}.sv"
        file.write_text(self.harness)
        return file

    @cached_property
    def variables(self) -> list[tuple[str, Variable]]:
        with TemporaryDirectory(prefix="kemforge-") as scratch:
            top, folder = self.write_harness(Path(scratch)), Path(scratch, "tree")
            folder.mkdir()
            return find_variables(verilator.write_tree([*self.verilog, top], HARNESS, folder))

    @property
    def signals(self) -> list[Signal]:
        return name_signals(self.variables, self.inside, self.tasks, self.fifos)
