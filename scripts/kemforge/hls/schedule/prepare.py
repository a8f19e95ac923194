"""Shapes the graph for LUTs and carry chains before it is scheduled."""

from collections.abc import Sequence
from itertools import batched

from kemforge.hls.graph.node import Node, is_fixed, make, topological, undefined
from kemforge.hls.graph.wiring import bit_slice
from kemforge.hls.schedule.delays import IN_GATES, WIRING, has_carry_chain, is_table

_LUT_OPERATIONS = ("select", "and", "or", "xor")
_MOST_GATE_BITS = 6


def _four_way(node: Node, index: Node, cases: list[Node]) -> Node:
    """A wide multiplexer as layers of one LUT a bit, between which a stage may end."""
    for low in range(0, index.width, 2):
        picks = bit_slice(index, low, min(2, index.width - low))
        groups, cases = batched(cases, 4, strict=False), []
        for group in groups:
            possible = list(dict.fromkeys(case for case in group if case.op != "undefined"))
            if len(possible) <= 1:
                cases.append(possible[0] if possible else undefined(node.width))
            else:
                cases.append(_like(node, make("select", node.width, (picks, *group))))
    return cases[0]


def _like(old: Node, new: Node) -> Node:
    new.name, new.origin = new.name or old.name, new.origin or old.origin
    return new


def logic_behind(node: Node) -> list[Node]:
    """The LUT operations that a value is wired to."""
    if node.op in WIRING:
        return [found for operand in node.operands for found in logic_behind(operand)]
    return [node] if node.op in _LUT_OPERATIONS else []


def _better_in_gates(node: Node, feeds_logic: bool) -> bool:
    """Logic synthesis cannot merge a carry chain with what surrounds it. A counter that only
    counts keeps its chain, which then needs no LUTs."""
    width = node.operands[0].width
    if node.op == "ult":
        return width <= _MOST_GATE_BITS or is_fixed(node.operands[1])
    constant = any(map(is_fixed, node.operands))
    return width <= 2 or (feeds_logic and width <= (_MOST_GATE_BITS if constant else 4))


def prepare(roots: Sequence[Node]) -> list[Node]:
    order = topological(roots)
    feeding: set[Node] = set()
    for node in reversed(order):
        if node.op not in WIRING or node in feeding:
            feeding.update(node.operands)
    new: dict[Node, Node] = {}
    for node in order:
        operands, param = [new[operand] for operand in node.operands], node.param
        if has_carry_chain(node) and _better_in_gates(node, node in feeding):
            param = IN_GATES
        elif node.op == "add" and logic_behind(operands[0]) and not logic_behind(operands[1]):
            # A carry cell needs its first operand on a wire; the second may stay inside the LUT.
            operands.reverse()
        if node.op == "select" and operands[0].width > 2 and not is_table(node):
            new[node] = _four_way(node, operands[0], operands[1:])
        elif operands:
            new[node] = _like(node, make(node.op, node.width, operands, param))
        else:
            new[node] = node
    return [new[root] for root in roots]
