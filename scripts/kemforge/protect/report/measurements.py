"""What the report measures, cheapest first. The cache keeps every result."""

import json
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import Any

from kemforge.bench.survey import Job
from kemforge.cache import cached_folder, digest
from kemforge.faults.claims import CLAIMS
from kemforge.faults.rig import Rig
from kemforge.faults.subjects import KernelSubject
from kemforge.leakage.rows import assess_kernel
from kemforge.params.sage import ask_sage
from kemforge.paths import SAGE
from kemforge.protect.kernel import DecryptKernel, build_kernel, synthesize_kernel, table_rows
from kemforge.protect.protections import DEFAULT_COFACTOR, Protections
from kemforge.protect.report.figures import FIGURES

CACHE_KINDS = ("figures", "kernels", "instrumented", "faults", "leakage")
# The thesis's rows, and some that it lacks.
ROWS = [row.protections for row in table_rows] + [
    Protections.parse(protect)
    for protect in (
        "crt",
        "redundant,crt",
        "redundant",
        "shuffle",
        "split=remask",
        "blind,shift,shuffle,redundant",
    )
]
# Those that are also attacked with their masks off. The greatest r stands for the others.
CONTROLLED = [row for row in ROWS if row.draws_masks and row.cofactor >= 1 << 8]
CODES = "codes"
_TABLE_2 = [(7, 3), (17, 3), (17, 5)] + [
    (q, cofactor) for q in (3329, 4621, 12289) for cofactor in (257, 1699, 7681)
]
_MAKERS = [
    SAGE / "cofactor.py",
    SAGE / "hamming_attacks.py",
    Path(__file__).with_name("figures.py"),
]


class Part(StrEnum):
    FIGURES = "figures"
    CYCLES = "cycles"
    AREA = "area"
    FAULTS = "faults"
    LEAKAGE = "leakage"
    CONTROLS = "controls"


@dataclass(frozen=True)
class Measurement(Job):
    make: Callable[[], object] = field(compare=False)

    @property
    def title(self) -> str:
        return self.set

    def run(self) -> object:
        return self.make()


@dataclass(frozen=True)
class Drawn:
    picture: Path
    numbers: Any


def _from_sage(name: str, ask: Callable[[Path], object]) -> Drawn:
    def fill(folder: Path) -> None:
        (folder / "numbers.json").write_text(json.dumps(ask(folder / "figure.png")))

    folder = cached_folder("figures", digest(name, DEFAULT_COFACTOR, files=_MAKERS), fill)
    return Drawn(folder / "figure.png", json.loads((folder / "numbers.json").read_text()))


def _codes() -> Any:
    pairs = [*_TABLE_2, *((q, DEFAULT_COFACTOR) for q in (3329, 7681, 12289))]
    return _from_sage(
        CODES, lambda _: [[*pair, ask_sage("cofactor.code_figures", *pair)] for pair in pairs]
    ).numbers


def _cycles(kernel: DecryptKernel) -> int:
    return Rig(KernelSubject(kernel), 0, 0).cycles


def _of_kernel(measure: Callable[[DecryptKernel], object], protections: Protections) -> object:
    return measure(build_kernel(protections))


def measurements() -> list[Job]:
    def job(part: Part, name: object, make: Callable[[], object]) -> Job:
        return Measurement(part, str(name), "", make)

    return [
        job(Part.FIGURES, CODES, _codes),
        *(
            job(Part.FIGURES, name, partial(_from_sage, name, draw))
            for name, draw in FIGURES.items()
        ),
        *(job(Part.CYCLES, row, partial(_of_kernel, _cycles, row)) for row in ROWS),
        *(job(Part.AREA, row, partial(_of_kernel, synthesize_kernel, row)) for row in ROWS),
        *(job(Part.FAULTS, claim.name, claim.measure) for claim in CLAIMS),
        *(job(Part.LEAKAGE, row, partial(_of_kernel, assess_kernel, row)) for row in ROWS),
        *(
            job(
                Part.CONTROLS, row, partial(_of_kernel, assess_kernel, replace(row, masks_off=True))
            )
            for row in CONTROLLED
        ),
    ]
