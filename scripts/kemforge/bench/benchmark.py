"""All the figures of one core."""

import json
import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import astuple, dataclass, replace
from functools import partial
from pathlib import Path

from kemforge import progress
from kemforge.bench.area import total_area
from kemforge.bench.cycles import Cycles, main_ops, measure_cycles, measured_ops, workload
from kemforge.bench.peers import Row, our_row, peer_rows
from kemforge.bench.thesis import Entry, ThesisRow, entry_of, rows_for
from kemforge.cache import cached_folder, digest
from kemforge.core.build import Core
from kemforge.core.protocol import Op
from kemforge.core.sets import Scheme
from kemforge.records import core_record
from kemforge.sim.rtl import RtlSimulator
from kemforge.sim.simulator import DRIVER
from kemforge.synth.xilinx import Synthesis


@dataclass(frozen=True)
class Benchmark:
    core: Core
    samples: int
    cycles: dict[Scheme, dict[Op, Cycles]]
    synthesis: Synthesis | None

    def with_area(self, flat: bool) -> Benchmark:
        return replace(self, synthesis=total_area(self.core, flat))

    def title(self, scheme: Scheme) -> str:
        core = self.core
        return core.title if scheme.name == core.set.name else f"{scheme.name} on {core.title}"

    def row(self, scheme: Scheme) -> Row:
        keygen, encaps, decaps = (self.cycles[scheme][op].median for op in main_ops(scheme))
        name = f"kemforge {self.core.profile}" + (
            ", all sets" if len(self.core.set.schemes) > 1 else ""
        )
        return our_row(name, scheme, (keygen, encaps, decaps), self.synthesis)

    def against(self, row: ThesisRow) -> Entry:
        (cycles,) = self.cycles.values()
        return entry_of(row, self.core.set.name, self.core.profile, cycles, self.synthesis)

    def thesis_entries(self) -> list[Entry]:
        """Against the rows of the thesis whose operations the core has."""
        ops = next(iter(self.cycles.values()))
        return [self.against(row) for row in rows_for(self.core.set.name) if row.ops[0] in ops]

    def record(self) -> dict[str, object]:
        return core_record(self.core) | {
            "samples": self.samples,
            "area": self.synthesis and self.synthesis.area,
            "delay_ns": self.synthesis and self.synthesis.delay_ns,
            "method": self.synthesis and self.synthesis.method,
            "cycles": {
                scheme.name: {op.label: each for op, each in cycles.items()}
                for scheme, cycles in self.cycles.items()
            },
            "comparison": {
                scheme.name: [self.row(scheme), *peer_rows(scheme)] for scheme in self.cycles
            },
            "thesis": self.thesis_entries(),
        }


def run_benchmark(core: Core, schemes: Sequence[Scheme], samples: int) -> Benchmark:
    """The cycles. `with_area` adds the rest."""
    cycles = {scheme: _cached_cycles(core, scheme, samples) for scheme in schemes}
    return Benchmark(core, samples, cycles, None)


def _cached_cycles(core: Core, scheme: Scheme, samples: int) -> dict[Op, Cycles]:
    """The inputs are seeded, so the same Verilog always gives the same figures."""
    ops = measured_ops(scheme)

    def fill(folder: Path) -> None:
        measure = partial(measure_cycles, RtlSimulator(core), core.set, scheme, samples=samples)
        with (
            progress.step(f"Timing each operation of {core.title} on {inputs(samples)}"),
            ThreadPoolExecutor(os.process_cpu_count()) as pool,
        ):
            for op in ops:
                # Remembered for the threads, which would repeat the work and not hear Ctrl-C.
                workload(scheme, op, samples)
            figures = [astuple(each) for each in pool.map(measure, ops)]
        (folder / "cycles.json").write_text(json.dumps(figures))

    method = [Path(__file__).with_name("cycles.py"), *sorted(DRIVER.iterdir())]
    key = digest(scheme.name, ops, samples, files=[*core.verilog, *method])
    figures = json.loads((cached_folder("cycles", key, fill) / "cycles.json").read_text())
    return {op: Cycles(*each) for op, each in zip(ops, figures, strict=True)}


def inputs(samples: int) -> str:
    return f"{samples} random input{'s' * (samples > 1)}"
