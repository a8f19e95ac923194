"""What the report measures, the most important first."""

import json
from collections.abc import Callable
from dataclasses import astuple, dataclass, replace
from enum import StrEnum
from functools import partial
from pathlib import Path

from kemforge.bench.benchmark import run_benchmark
from kemforge.bench.cycles import Cycles, default_samples
from kemforge.bench.survey import ML_KEM_SAMPLES, Job
from kemforge.cache import cached_folder, digest
from kemforge.core.build import Core, build_core
from kemforge.core.protocol import Op
from kemforge.leakage.decapsulations import Varied
from kemforge.masking.randomness import generators_of, random_bits
from kemforge.masking.targets import MOST_CYCLES
from kemforge.masking.trials import Trial
from kemforge.paths import PACKAGE
from kemforge.probing.catalogue import probed_gadgets, tested_gadgets
from kemforge.probing.makers import STRUCTURE_MAKERS
from kemforge.probing.structure import check_core
from kemforge.probing.t_tests import t_test_gadget
from kemforge.protect.report.measurements import Measurement
from kemforge.sim.instrumented.meter import PowerModel
from kemforge.synth import xilinx
from kemforge.synth.area import Area
from kemforge.synth.cores import synthesize_core
from kemforge.tools import environment_of

CACHE_KINDS = ("kernels", "leakage", "probing")
LONG_TRACES = 100_000
_OTHER_SETS = ("ml-kem-512", "ml-kem-1024", "lightsaber", "firesaber", "oder-1024")


class Part(StrEnum):
    CYCLES = "cycles"
    RANDOMNESS = "randomness"
    T_TESTS = "t-tests"
    CONTROLS = "controls"
    GADGETS = "gadgets"
    GADGET_T_TESTS = "gadget-t-tests"
    AREA = "area"
    STRUCTURE = "structure"
    PLAIN_CYCLES = "plain-cycles"
    PLAIN_AREA = "plain-area"
    LONG_T_TESTS = "long-t-tests"


@dataclass(frozen=True)
class Row:
    set: str
    profile: str = "fast"
    protect: str = "masked"

    def __str__(self) -> str:
        return f"{self.set} {self.protect} {self.profile}"

    def core(self, masked: bool = True) -> Core:
        return build_core(self.set, self.profile, protect=self.protect * masked)


@dataclass(frozen=True)
class Size:
    area: Area
    generator_luts: int
    delay_ns: float


@dataclass(frozen=True)
class Separation:
    gadgets: int
    declassifying_flip_flops: int
    faults: list[str]


HEADLINES = [Row(name) for name in MOST_CYCLES]
MIXES = [
    Row("oder-1024", "compact", "blind,shuffle,masked"),
    Row("ml-kem-768", "fast", "crt,masked"),
]
ROWS = [*HEADLINES, *map(Row, _OTHER_SETS), *(Row(x, "compact") for x in MOST_CYCLES), *MIXES]

_REQUIRED = [Trial(name, varied) for name in MOST_CYCLES for varied in Varied]
TRIALS = [
    *_REQUIRED,
    *(Trial(name, op=Op.DECAPS, power=PowerModel.WEIGHT) for name in MOST_CYCLES),
    *(Trial(row.set, protect=row.protect, profile=row.profile) for row in MIXES),
]
LONG_TRIALS = [replace(trial, traces=LONG_TRACES) for trial in _REQUIRED]
CONTROLS = [
    *(Trial(name, Varied.CIPHERTEXT, traces=2000, planted=True) for name in MOST_CYCLES),
    *(Trial(name, traces=1000, masks_off=True) for name in MOST_CYCLES),
    # Fresh messages hide much of a two-bit difference even then, so this needs all its traces.
    *(Trial(name, Varied.CIPHERTEXT, masks_off=True) for name in MOST_CYCLES),
]


def _cycles(row: Row, masked: bool) -> dict[Op, Cycles]:
    core = row.core(masked)
    (scheme,) = core.set.schemes
    # The plain cores' figures are those of reports/README.md.
    samples = default_samples(scheme) if masked or not scheme.rank else ML_KEM_SAMPLES
    return run_benchmark(core, [scheme], samples).cycles[scheme]


def _size(row: Row, masked: bool) -> Size:
    core = row.core(masked)

    # Reading a cached netlist takes half a minute, so its figures are kept too.
    def fill(folder: Path) -> None:
        synthesis = synthesize_core(core)
        sources = tuple(task.path.rpartition(".")[0] + "." for task in generators_of(core))
        luts = sum(x.area.luts for name, x in synthesis.blocks.items() if name.startswith(sources))
        fields = astuple(synthesis.area), luts, synthesis.delay_ns
        (folder / "size.json").write_text(json.dumps(fields))

    makers = sorted((PACKAGE / "synth").glob("*.py"))
    key = digest(environment_of("yosys"), files=[*core.verilog, *makers])
    area, *rest = json.loads((cached_folder("sizes", key, fill) / "size.json").read_text())
    return Size(Area(*area), *rest)


def _structure(row: Row) -> Separation:
    core = row.core()

    def fill(folder: Path) -> None:
        found = check_core(core, xilinx.TIMED_FAMILY)
        opened = sum(each.flip_flops for each in found.declassifications)
        fields = len(found.gadgets), opened, [fault.place for fault in found.faults]
        (folder / "structure.json").write_text(json.dumps(fields))

    key = digest(environment_of("yosys"), files=[*core.verilog, *STRUCTURE_MAKERS])
    folder = cached_folder("probing", key, fill)
    return Separation(*json.loads((folder / "structure.json").read_text()))


def measurements() -> list[Job]:
    def of_rows(part: Part, measure: Callable[[Row], object]) -> list[Job]:
        return [Measurement(part, str(row), "", partial(measure, row)) for row in ROWS]

    def of_trials(part: Part, trials: list[Trial]) -> list[Job]:
        return [Measurement(part, str(trial), "", trial.recall_or_run) for trial in trials]

    return [
        *of_rows(Part.CYCLES, partial(_cycles, masked=True)),
        *of_rows(Part.RANDOMNESS, lambda row: random_bits(row.core())),
        *of_trials(Part.T_TESTS, TRIALS),
        *of_trials(Part.CONTROLS, CONTROLS),
        *(Measurement(Part.GADGETS, x.title, "", x.probe) for x in probed_gadgets()),
        *(
            Measurement(Part.GADGET_T_TESTS, x.title, "", partial(t_test_gadget, x))
            for x in tested_gadgets()
        ),
        *of_rows(Part.AREA, partial(_size, masked=True)),
        *of_rows(Part.STRUCTURE, _structure),
        *of_rows(Part.PLAIN_CYCLES, partial(_cycles, masked=False)),
        *of_rows(Part.PLAIN_AREA, partial(_size, masked=False)),
        *of_trials(Part.LONG_T_TESTS, LONG_TRIALS),
    ]
