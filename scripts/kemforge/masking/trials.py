"""The t-tests of whole masked cores, and their controls. The cache keeps each result."""

import json
from dataclasses import asdict, astuple, dataclass, replace
from pathlib import Path

from kemforge import progress
from kemforge.cache import cached_folder, digest
from kemforge.core.build import Core, build_core
from kemforge.core.protocol import Op
from kemforge.core.sets import permitted_set
from kemforge.leakage.decapsulations import Decapsulations, Varied
from kemforge.leakage.lockstep import LockstepBench
from kemforge.leakage.makers import LEAKAGE_MAKERS
from kemforge.leakage.registers import with_registers
from kemforge.leakage.simulation import Setup
from kemforge.leakage.ttest import ORDERS, Finding
from kemforge.sim.instrumented.meter import PowerModel


@dataclass(frozen=True)
class Result:
    """`first` and `second` are the greatest findings of those orders."""

    traces: int
    cycles: int
    tasks: int
    left_out_bits: int
    leaking_tasks: int
    first: Finding
    second: Finding


@dataclass(frozen=True)
class Trial:
    set: str
    varied: Varied = Varied.SECRET
    op: Op = Op.DECAPS_KEPT
    power: PowerModel = PowerModel.DISTANCE
    traces: int = 10_000
    masks_off: bool = False
    planted: bool = False
    protect: str = "masked"
    profile: str = "fast"

    def __str__(self) -> str:
        control = " masks-off" * self.masks_off + " planted" * self.planted
        core = f"{self.set} {self.protect} {self.profile}"
        return f"{core} {self.op.label} {self.varied} {self.power} {self.traces}{control}"

    def core(self) -> Core:
        core_set = permitted_set(self.set, False, self.protect)
        protections = replace(core_set.protections, masks_off=self.masks_off)
        return build_core(core_set.protected(protections, research=True), self.profile)

    def run(self) -> Result:
        core = self.core()
        experiment = Decapsulations(core, self.op, self.varied, planted=self.planted)
        bench = LockstepBench(experiment, Setup(self.traces, self.power))
        with progress.step(f"Simulating {bench.setup.traces:,} traces of {experiment.title}"):
            findings = bench.t_test().findings()
        first, second = ([x for x in findings if x.order == order] for order in ORDERS)
        worst = first[0] if self.masks_off or self.planted else with_registers(bench, first[:1])[0]
        sizes = bench.setup.traces, bench.cycles, len(bench.tasks), experiment.left_out_bits
        leaking = sum(x.leaks for x in first if x.channel in bench.tasks)
        return Result(*sizes, leaking, worst, second[0])

    def recall_or_run(self) -> Result:
        def fill(folder: Path) -> None:
            (folder / "result.json").write_text(json.dumps(asdict(self.run())))

        key = digest(astuple(self), files=[*self.core().verilog, *LEAKAGE_MAKERS, Path(__file__)])
        fields = json.loads((cached_folder("leakage", key, fill) / "result.json").read_text())
        return Result(**fields | {order: Finding(**fields[order]) for order in ("first", "second")})
