"""Follows every share through a whole netlist, to show that they meet only inside gadgets."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from kemforge.core.build import ENGINE_INSTANCE, TOP, Core
from kemforge.errors import InputError, ToolError
from kemforge.hls import Design, FifoInfo, TaskInfo
from kemforge.probing.flows import Flows, mapped_flows, word_level_flows
from kemforge.probing.gates import Net
from kemforge.probing.labels import Labelling, Structure
from kemforge.probing.stimulus import is_masks
from kemforge.synth.cores import blocks_of


def check_core(core: Core, family: str | None = None) -> Structure:
    """On the netlist that is mapped for the family, or without one on the word-level netlist."""
    return _check(core.verilog, TOP, ENGINE_INSTANCE, core.tasks, core.fifos, family)


def check_design(design: Design, verilog: Sequence[Path], family: str | None = None) -> Structure:
    return _check(verilog, design.top, "", design.tasks, design.fifos, family)


def _check(
    verilog: Sequence[Path],
    top: str,
    scope: str,
    tasks: list[TaskInfo],
    fifos: list[FifoInfo],
    family: str | None,
) -> Structure:
    if not any(task.is_gadget for task in tasks):
        raise InputError("it has no gadget, so nothing in it is masked: add --protect masked")
    blocks = blocks_of(tasks, fifos, scope)
    if family:
        flows = mapped_flows(verilog, top, blocks, family)
    else:
        flows = word_level_flows(verilog, top, blocks)
    labelling = Labelling(flows, tasks, fifos)
    labelling.spread(_mask_nets(flows, scope, tasks, fifos))
    return labelling.result()


def _mask_nets(
    flows: Flows, scope: str, tasks: Sequence[TaskInfo], fifos: Sequence[FifoInfo]
) -> list[Net]:
    def way_back(stream: str) -> Iterator[str]:
        """Its wires, back to the generator: a DSP may have absorbed their last register."""
        for fifo in (each for each in fifos if each.path == stream):
            yield f"{fifo.instance}_in_data"
            if fifo.depth == 0:
                for earlier in (each for each in fifos if each.consumer == fifo.producer):
                    yield from way_back(earlier.path)

    found = []
    for task in tasks:
        for port in task.ports:
            if task.is_gadget and port.direction == "in" and is_masks(port.name):
                wires = f"{task.instance}.{port.name}_data", *way_back(port.stream)
                names = (f"{scope}.{wire}".lstrip(".") for wire in wires)
                if not (name := next((each for each in names if each in flows.names), None)):
                    raise ToolError(f"the netlist has lost the masks of {task.path}")
                found += [net for net in flows.names[name] if net > 1]
    if not found:
        raise InputError("no gadget takes any mask, so nothing in it is masked")
    return found
