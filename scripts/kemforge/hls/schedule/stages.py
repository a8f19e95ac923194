"""Applies a schedule: a value that is used in a later stage gets a register for each boundary."""

from dataclasses import dataclass, field, replace

from kemforge.hls.graph.logic import invert
from kemforge.hls.graph.node import FALSE, Node, const, is_fixed, make, new_input, topological
from kemforge.hls.lower.pipeline import LEAST_CLEARED_BITS, Pipeline, Port, Register
from kemforge.hls.names import Namer
from kemforge.hls.schedule.scheduler import Schedule


@dataclass(frozen=True)
class Carry:
    """A pipeline register in front of `stage`."""

    value: Node
    source: Node
    stage: int
    clear: Node


@dataclass
class Staged:
    """A pipeline in which no path of logic leaves its stage."""

    schedule: Schedule
    ports: list[Port] = field(default_factory=list)
    registers: list[Register] = field(default_factory=list)
    carries: list[Carry] = field(default_factory=list)
    # The port that writes the memory of each read port.
    writers: dict[str, str] = field(default_factory=dict)


type _Placed = tuple[Node, int]


def _label(node: Node) -> str:
    return node.name or (_label(node.operands[0]) if node.op == "slice" else node.op)


def _carry(value: Node, source: Node, stage: int) -> Carry:
    """A choice between a value and zero takes no LUT if the register's reset pin makes it."""
    zero = const(0, source.width)
    if source.op == "select" and len(source.operands) == 3 and source.width >= LEAST_CLEARED_BITS:
        condition, if_false, if_true = source.operands
        if if_true is zero and not is_fixed(if_false):
            return Carry(value, if_false, stage, condition)
        if if_false is zero and not is_fixed(if_true):
            return Carry(value, if_true, stage, invert(condition))
    return Carry(value, source, stage, FALSE)


def cut_into_stages(pipeline: Pipeline, schedule: Schedule) -> Staged:
    staged = Staged(schedule, writers={x.reader: x.writer for x in pipeline.spacings})
    namer, labeller = pipeline.namer.copy(), Namer()
    labels: dict[Node, str] = {}
    plain = {x.response: x.request for x in pipeline.ports if x.kind == "register"}
    placed: dict[_Placed, Node] = {}

    def needs(item: _Placed) -> list[_Placed]:
        node, stage = item
        if stage > schedule.nodes.get(node, stage):
            return [(node, stage - 1)]
        if source := plain.get(node):
            return [(source, stage - 1)]
        return [(operand, stage) for operand in node.operands]

    def build(node: Node, stage: int) -> Node:
        before = needs((node, stage))
        if before and before[0][1] < stage:
            if node not in labels:
                labels[node] = labeller(_label(node))
            value = new_input(namer(f"{labels[node]}_s{stage}"), node.width)
            staged.carries.append(_carry(value, placed[before[0]], stage))
            return value
        if not before:
            return node
        copy = make(node.op, node.width, [placed[item] for item in before], node.param)
        copy.name, copy.origin = node.name, node.origin
        return copy

    def at(node: Node, stage: int) -> Node:
        for item in topological([(node, stage)], lambda x: [] if x in placed else needs(x)):
            if item not in placed:
                placed[item] = build(*item)
        return placed[node, stage]

    for port in pipeline.ports:
        if port.kind != "register":
            stage = schedule.anchors[port.name]
            request = port.request and at(port.request, stage)
            staged.ports.append(replace(port, request=request, enable=at(port.enable, stage)))
    for x in pipeline.registers:
        inputs = [at(node, schedule.updates[x.name]) for node in (x.following, x.enable, x.clear)]
        staged.registers.append(Register(x.name, x.value, x.reset, *inputs))
    return staged
