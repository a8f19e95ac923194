"""The tables of `kemforge synth`."""

from collections.abc import Mapping, Sequence
from itertools import groupby

from kemforge.synth.area import Area
from kemforge.synth.ecp5 import Routing
from kemforge.synth.parts import Part
from kemforge.synth.timing import PathStep
from kemforge.synth.xilinx import (
    BY_TASK,
    TIMED_FAMILY,
    Synthesis,
    estimated_mhz,
    estimated_vivado_luts,
)
from kemforge.tables import Table, brams, figure

AREA_COLUMNS = (">LUTs", ">as memory", ">Flip-flops", ">Carries", ">DSPs", ">BRAMs")


def area_cells(area: Area) -> list[str]:
    counts = area.luts, area.memory_luts, area.flip_flops, area.carries, area.dsps
    return [*map(figure, counts), brams(area.brams)]


def summary_table(title: str, part: Part, result: Synthesis | Routing) -> Table:
    used = result.area if isinstance(result, Synthesis) else result
    rows = [
        [name, brams(count), f"{count / capacity:.0%}"]
        for name, count, capacity in (
            ("LUTs", used.luts, part.luts),
            ("Flip-flops", used.flip_flops, part.flip_flops),
            ("DSPs", used.dsps, part.dsps),
            ("BRAMs", used.brams, part.brams),
        )
    ]
    notes = []
    if isinstance(result, Routing):
        rows.append(["Routed clock, MHz", figure(result.mhz, 1), ""])
    else:
        rows.append(["Carry cells", figure(result.area.carries), ""])
        rows.append(["Logic delay, ns", figure(result.delay_ns, 2), ""])
        notes.append(
            f"Estimates for Vivado: {estimated_vivado_luts(result.area.luts):,} LUTs, "
            f"{estimated_mhz(result.delay_ns):.0f} MHz on Artix-7 -1."
        )
        if result.method == BY_TASK:
            notes.append("Each task was synthesised alone, so all of these figures are estimates.")
        if result.family != TIMED_FAMILY:
            notes.append("The delay is that of 7-series: Yosys has no timing for UltraScale+.")
    return Table(title, ["Resource", ">Used", f">Of {part.name}"], rows, notes)


def blocks_table(synthesis: Synthesis, most: int | None = None) -> Table:
    blocks = sorted(synthesis.blocks.items(), key=lambda item: -item[1].area.luts)
    rows = [
        [name, *area_cells(block.area), figure(block.delay_ns, 2)] for name, block in blocks[:most]
    ]
    rest = blocks[len(rows) :]
    luts = sum(block.area.luts for _, block in rest)
    notes = [f"{len(rest)} smaller ones have {luts:,} LUTs together."] if rest else []
    return Table("Tasks and FIFOs", ["Block", *AREA_COLUMNS, ">Delay, ns"], rows, notes)


def path_table(title: str, path: Sequence[PathStep], sources: Mapping[str, str]) -> Table:
    """One row for each stretch of the path inside one block, with that block's C++."""
    rows = []
    for block, stretch in groupby(path, key=lambda step: step.block):
        steps = list(stretch)
        runs = [(cell, len(list(run))) for cell, run in groupby(step.cell for step in steps)]
        cells = " ".join(cell if count == 1 else f"{cell}×{count}" for cell, count in runs)
        rows.append([figure(steps[-1].arrival_ns, 2), block, sources.get(block, ""), cells])
    notes = [f"From {path[0].signal or path[0].block} to {path[-1].signal or path[-1].block}."]
    return Table(title, [">ns", "Block", "C++", "Cells"], rows, notes)
