"""What every study's page has: its command, its findings, and the points that lack figures."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from kemforge.bench.pages import page_text
from kemforge.bench.studies import cores, front, kernels
from kemforge.bench.studies.pictures import Part, Picture
from kemforge.paths import ROOT
from kemforge.sweep.output.groups import groups_of
from kemforge.sweep.output.records import tools_of
from kemforge.sweep.output.tables import failure_table
from kemforge.sweep.points import Result, Sweep
from kemforge.tables import Table

STUDIES: dict[str, Callable[[Sequence[Result]], Iterable[Part]]] = {
    "ml-kem": front.ml_kem,
    "reduction": kernels.reduction,
    "schoolbook": kernels.schoolbook,
    "parallelism": cores.parallelism,
    "lwe-unrolling": cores.lwe_unrolling,
    "throughput": cores.throughput,
    "rejection": kernels.rejection,
    "prng": cores.prng,
    "cca": cores.cca,
    "parts": cores.parts,
}
_IN_A_CELL = str.maketrans("`|", "'/")
_METHOD = """\
Each page is a [sweep](../../docs/sweeps.md) of `scripts/tcl/sweeps/`. Every point gave right
answers on its RTL and was synthesised whole, by [this method](../../docs/measurement.md).

- Vivado has not run our designs. ~ marks an estimate of its result on Artix-7 -1, from Yosys's.
  The thesis's figures are Vivado's own.
- Our BRAMs are of 36 kbit. The thesis's tables name no size, and its text speaks of 18 kbit ones.
- Our cores also hold key generation and the AXI shell, and their times include the key's transfer.
- Where the thesis has a plot but no table, only the figures in its text stand beside ours.
- ? stands for a figure that was not measured. Each page ends with such points, and why."""


def study_files(sweep: Sweep, results: Sequence[Result]) -> dict[str, bytes]:
    files: dict[str, bytes] = {}
    parts: list[str | Table] = []
    for part in STUDIES[sweep.name](results):
        if not isinstance(part, Picture):
            parts.append(part)
        elif part.svg:
            files[f"{part.stem}.svg"] = part.svg
            parts.append(f"![{part.description}]({part.stem}.svg)")
    tools = ", ".join(f"{name} {release}" for name, release in tools_of(results).items())
    origin = (
        f"`make studies` writes this page, by [this method](README.md), with {tools}.\n"
        f"`kemforge sweep {sweep.name} --out DIR` gives its points as a report to explore."
    )
    text = page_text(f"# {sweep.title}", sweep.summary, origin, *parts, _without_figures(results))
    return files | {f"{sweep.name}.md": text.encode()}


def _without_figures(results: Sequence[Result]) -> Table:
    table = failure_table(groups_of(results), "Points without figures")
    rows = [
        [name, status, "`{}`".format(reason.replace(f"{ROOT}/", "").translate(_IN_A_CELL))]
        for name, status, reason in table.rows
    ]
    return replace(table, rows=rows)


def index_page(sweeps: Iterable[Sweep]) -> str:
    rows = [[f"[{x.name}]({x.name}.md)", x.summary, str(len(x.points))] for x in sweeps]
    columns = ["Sweep", "About", ">Points"]
    intro = "`make studies` writes this folder, and goes on from what it has already measured."
    return page_text("# Studies", intro, Table("Pages", columns, rows), "## Method", _METHOD)
