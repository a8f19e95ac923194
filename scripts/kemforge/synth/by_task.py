"""Area and delay from one synthesis of each task, so that the cache serves those that stay."""

import os
from collections import defaultdict
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from dataclasses import astuple
from pathlib import Path
from tempfile import TemporaryDirectory

from kemforge import progress
from kemforge.hls import FifoInfo, TaskInfo
from kemforge.synth.area import Area
from kemforge.synth.attribution import WRAPPER
from kemforge.synth.units import Unit, unit_of
from kemforge.synth.xilinx import BY_TASK, TIMED_FAMILY, BlockReport, Synthesis, synthesize

# In a whole design, ABC trades the slack of every path for area, up to the delay of the slowest.
# A task alone is given about that delay, which by ABC's count includes wires.
_ABC_PS_A_NS = 1200


def is_close_to_flat(tasks: Sequence[TaskInfo], fifos: Sequence[FifoInfo], family: str) -> bool:
    return family == TIMED_FAMILY and len(tasks) >= 20


def synthesize_by_task(
    tasks: Sequence[TaskInfo],
    fifos: Sequence[FifoInfo],
    verilog: Sequence[Path],
    family: str,
    wrappers: Sequence[Unit] = (),
) -> Synthesis:
    """The sum of the areas, and the longest of the delays."""
    units = [*(unit_of(task, fifos, verilog) for task in tasks), *wrappers]
    goal = f"scratchpad -set abc9.D {round(_ABC_PS_A_NS * tasks[0].budget_ns)}"

    def synthesize_unit(unit: Unit) -> Synthesis:
        with TemporaryDirectory(prefix="kemforge-") as scratch:
            files = {Path(scratch, f"{name}.v"): text for name, text in unit.modules.items()}
            for file, text in files.items():
                file.write_text(text)
            prologue = [goal, *unit.prologue]
            return synthesize(list(files), unit.top, family, unit.blocks, True, prologue)

    pool = ThreadPoolExecutor(len(os.sched_getaffinity(0)))
    try:
        with progress.step(f"Synthesising those of {len(tasks)} tasks that the cache lacks"):
            futures = [pool.submit(copy_context().run, synthesize_unit, unit) for unit in units]
            results = [future.result() for future in futures]
    finally:
        pool.shutdown(cancel_futures=True)

    parts = defaultdict(list)
    owners = [*(task.path for task in tasks), *(WRAPPER for _ in wrappers)]
    for owner, result in zip(owners, results, strict=True):
        for name, block in result.blocks.items():
            parts[owner if name == WRAPPER else name].append(block)
    blocks = {name: _merged(parts[name]) for name in sorted(parts)}
    area = _sum(result.area for result in results)
    return Synthesis(family, area, max(x.delay_ns for x in results), blocks, method=BY_TASK)


def _merged(blocks: Sequence[BlockReport]) -> BlockReport:
    slowest = max(blocks, key=lambda block: block.delay_ns)
    return BlockReport(_sum(block.area for block in blocks), slowest.longest_path)


def _sum(areas: Iterable[Area]) -> Area:
    return Area(*map(sum, zip(*map(astuple, areas), strict=True)))
