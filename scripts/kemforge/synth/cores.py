"""Synthesis of a whole core, with its cells traced to the tasks of its C++."""

from collections.abc import Sequence
from contextlib import suppress
from math import isclose
from pathlib import Path

from kemforge.cache import NotCachedError, without_filling
from kemforge.core.build import ENGINE, ENGINE_INSTANCE, TOP, Core
from kemforge.hls import Design, Directives, FifoInfo, TaskInfo
from kemforge.protect.dual import ENGINE_PATH, LAGGING
from kemforge.synth.attribution import Blocks
from kemforge.synth.by_task import synthesize_by_task
from kemforge.synth.ecp5 import Routing, place_and_route
from kemforge.synth.units import wrapper_unit
from kemforge.synth.xilinx import TIMED_FAMILY, Synthesis, synthesize

_LEAST_TASKS_TO_EVEN_OUT = 20


def synthesize_core(core: Core, family: str = TIMED_FAMILY, flat: bool = True) -> Synthesis:
    """Unless it must be `flat`, it is done by task where that is close, and the cache has no flat
    one. The result's `method` says which it was."""
    if not flat and is_close_by_task(core, family):
        with suppress(NotCachedError), without_filling("yosys"):
            return synthesize_core(core, family)
        return synthesize_core_by_task(core, family)
    return synthesize(core.verilog, TOP, family, blocks_of(core.tasks, core.fifos))


def is_close_by_task(core: Core, family: str) -> bool:
    """Whether the core is like those that were found within 5%: see docs/measurement.md."""
    return (
        family == TIMED_FAMILY
        and not core.set.protections
        and len(core.tasks) >= _LEAST_TASKS_TO_EVEN_OUT
        and isclose(core.tasks[0].budget_ns, Directives().logic_delay_ns)
    )


def synthesize_core_by_task(core: Core, family: str = TIMED_FAMILY) -> Synthesis:
    wrapper = wrapper_unit(TOP, ENGINE, core.verilog)
    return synthesize_by_task(core.tasks, core.fifos, core.verilog, family, [wrapper])


def synthesize_design(
    design: Design, verilog: Sequence[Path], family: str = TIMED_FAMILY
) -> Synthesis:
    """Of any top that the bridge made. It is flat: a kernel is too small for errors to even out."""
    blocks = blocks_of(design.tasks, design.fifos, inside="")
    return synthesize(verilog, design.top, family, blocks, quick=True)


def route_core(core: Core) -> Routing:
    return place_and_route(core.verilog, TOP, blocks_of(core.tasks, core.fifos))


def route_design(design: Design, verilog: Sequence[Path]) -> Routing:
    return place_and_route(verilog, design.top, blocks_of(design.tasks, design.fifos, inside=""))


def blocks_of(
    tasks: list[TaskInfo], fifos: list[FifoInfo], inside: str = ENGINE_INSTANCE
) -> Blocks:
    instances = {task.path: task.instance for task in tasks}
    producers = {fifo.instance: instances[fifo.producer] for fifo in fifos}
    labels = {task.instance: task.path for task in tasks}
    labels |= {fifo.instance: fifo.path for fifo in fifos} | {ENGINE_PATH: f"({LAGGING} engine)"}
    return Blocks(inside, {*instances.values(), ENGINE_PATH}, producers, labels)
