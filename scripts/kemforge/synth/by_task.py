"""Area and delay from one synthesis of each task, so that the cache serves those that stay."""

import os
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from dataclasses import replace
from functools import partial
from itertools import zip_longest
from pathlib import Path
from tempfile import TemporaryDirectory

from kemforge import progress
from kemforge.hls import FifoInfo, TaskInfo
from kemforge.synth.attribution import WRAPPER
from kemforge.synth.linking import link
from kemforge.synth.netlist import Cell
from kemforge.synth.timing import PathStep
from kemforge.synth.units import Unit, unit_of
from kemforge.synth.xilinx import BY_TASK, Mapped, Synthesis, map_design, summed_up

# In a whole design, ABC trades the slack of every path for area, up to the delay of the slowest.
# A task alone is given about that delay, which by ABC's count includes wires.
_ABC_PS_A_NS = 1200
# LUTs that lose inputs to a neighbour's constants could be packed anew. If a task has many, it is
# synthesised once more, with those constants.
_MOST_NARROWED_LUTS = 200


def synthesize_by_task(
    tasks: Sequence[TaskInfo],
    fifos: Sequence[FifoInfo],
    verilog: Sequence[Path],
    family: str,
    wrappers: Sequence[Unit] = (),
) -> Synthesis:
    """The sum of the areas, and the longest of the delays."""
    map_units = partial(_map_units, family, tasks[0].budget_ns)
    with progress.step(f"Synthesising those of {len(tasks)} tasks that the cache lacks"):
        results = map_units([*(unit_of(task, fifos, verilog, {}) for task in tasks), *wrappers])
        linked = link(tasks, [result.netlist for result in results[: len(tasks)]])
        again = {
            index: unit_of(task, fifos, verilog, linked.constants)
            for index, task in enumerate(tasks)
            if len(linked.narrowed & results[index].owners.keys()) > _MOST_NARROWED_LUTS
        }
        if again:
            for index, result in zip(again, map_units(again.values()), strict=True):
                results[index] = result
            linked = link(tasks, [result.netlist for result in results[: len(tasks)]])

    owners: dict[Cell, str] = {}
    paths: dict[str, list[PathStep]] = {}
    for task, result in zip_longest(tasks, results):
        for cell, owner in result.owners.items():
            if not task or cell in linked.kept:
                owners[cell] = task.path if task and owner == WRAPPER else owner
        paths |= result.paths
    delay_ns = max(result.delay_ns for result in results)
    return replace(summed_up(family, owners, delay_ns, paths), method=BY_TASK)


def _map_units(family: str, budget_ns: float, units: Iterable[Unit]) -> list[Mapped]:
    goal = f"scratchpad -set abc9.D {round(_ABC_PS_A_NS * budget_ns)}"

    def map_unit(unit: Unit) -> Mapped:
        with TemporaryDirectory(prefix="kemforge-") as scratch:
            files = {Path(scratch, f"{name}.v"): text for name, text in unit.modules.items()}
            for file, text in files.items():
                file.write_text(text)
            prologue = [goal, *unit.prologue]
            return map_design(list(files), unit.top, family, unit.blocks, True, prologue)

    context = copy_context()
    with ThreadPoolExecutor(os.process_cpu_count()) as pool:
        return list(pool.map(lambda unit: context.copy().run(map_unit, unit), units))
