"""Synthesis of a whole core, with its cells traced to the tasks of its C++."""

from collections.abc import Sequence
from pathlib import Path

from kemforge.core.build import ENGINE_INSTANCE, TOP, Core
from kemforge.hls import Design, FifoInfo, TaskInfo
from kemforge.synth.attribution import Blocks
from kemforge.synth.ecp5 import Routing, place_and_route
from kemforge.synth.xilinx import TIMED_FAMILY, Synthesis, synthesize


def synthesize_core(core: Core, family: str = TIMED_FAMILY, flat: bool = True) -> Synthesis:
    return synthesize(core.verilog, TOP, family, blocks_of(core.tasks, core.fifos))


def synthesize_design(
    design: Design, verilog: Sequence[Path], family: str = TIMED_FAMILY, flat: bool = True
) -> Synthesis:
    """Of any top that the bridge made."""
    blocks = blocks_of(design.tasks, design.fifos, inside="")
    return synthesize(verilog, design.top, family, blocks, quick=True)


def route_core(core: Core) -> Routing:
    return place_and_route(core.verilog, TOP, blocks_of(core.tasks, core.fifos))


def blocks_of(
    tasks: list[TaskInfo], fifos: list[FifoInfo], inside: str = ENGINE_INSTANCE
) -> Blocks:
    instances = {task.path: task.instance for task in tasks}
    producers = {fifo.instance: instances[fifo.producer] for fifo in fifos}
    labels = {task.instance: task.path for task in tasks}
    labels |= {fifo.instance: fifo.path for fifo in fifos}
    return Blocks(inside, set(instances.values()), producers, labels)
