"""Shrinks what a probe sees to the small circuits that decide whether it leaks.

Every step keeps the joint distribution of the observation and the secrets.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass

from kemforge.probing.expressions import Expressions, Node, Sharing


@dataclass(frozen=True)
class Circuit:
    """Its wires are numbered from 0, so the same logic in another cycle is an equal circuit."""

    uniform: tuple[int, ...]
    # A modulus, and the wire of each bit of each share; None if nothing reads the bit.
    secrets: tuple[tuple[int, tuple[tuple[int | None, ...], ...]], ...]
    # The output, truth table and inputs of each, in order of evaluation.
    gates: tuple[tuple[int, int, tuple[int, ...]], ...]
    observed: tuple[int, ...]


def independent_parts(graph: Expressions, observed: Collection[Node]) -> list[frozenset[Node]]:
    """Those that have every share of some secret. Beats and lanes are often such parts."""
    complete, rest, parts = graph.complete(graph.support_of(observed)), set(observed), []
    while complete:
        variables, part = complete & -complete, set[Node]()
        while True:
            variables = graph.with_other_shares(variables)
            if not (joining := {node for node in rest if graph.support[node] & variables}):
                break
            part |= joining
            rest -= joining
            variables |= graph.support_of(joining)
        complete &= ~variables
        parts.append(frozenset(part))
    return parts


def reduce(graph: Expressions, observed: Collection[Node]) -> list[tuple[Circuit, list[Sharing]]]:
    """Independent circuits, each with the secrets of which it has every share."""
    frontier, gates, uniform = set(observed), set[Node](), set[Node]()
    while True:
        once = twice = 0
        for node in frontier:
            twice |= once & graph.support[node]
            once |= graph.support[node]
        if not (complete := graph.complete(once)):
            return []
        # A one-time pad: a uniform bit that reaches the observation through one XOR alone.
        pads = once & ~twice & ~complete
        if padded := {node for node in frontier if graph.linear[node] & pads}:
            frontier -= padded
            uniform |= padded
            continue
        if not (inner := [node for node in frontier if graph.operands[node]]):
            return list(_circuits(graph, observed, gates, uniform, frontier))
        # A node with a linear mask is kept whole for as long as it may yet turn out to be padded.
        opened = [node for node in inner if not graph.linear[node]] or [max(inner)]
        gates.update(opened)
        frontier.update(operand for node in opened for operand in graph.operands[node])
        frontier -= gates


def _circuits(
    graph: Expressions,
    observed: Collection[Node],
    gates: set[Node],
    uniform: set[Node],
    variables: set[Node],
) -> Iterator[tuple[Circuit, list[Sharing]]]:
    sharings = {node: graph.sharing_of[node] for node in variables if node in graph.sharing_of}
    neighbours: dict[Node, list[Node]] = defaultdict(list)
    links = [(node, operand) for node in gates for operand in graph.operands[node]]
    anchors: dict[Sharing, Node] = {}
    links += [(node, anchors.setdefault(sharing, node)) for node, sharing in sharings.items()]
    for a, b in links:
        neighbours[a].append(b)
        neighbours[b].append(a)

    present = graph.support_of(sharings)
    whole = [sharing for sharing in anchors if not sharing.variables & ~present]
    seen: set[Node] = set()
    for start in sorted(anchors[sharing] for sharing in whole):
        if start in seen:
            continue
        members = [start]
        seen.add(start)
        for node in members:
            members += (new := set(neighbours[node]) - seen)
            seen |= new
        wires = {node: wire for wire, node in enumerate(sorted(members))}
        own = list(dict.fromkeys(sharings[node] for node in wires if node in sharings))
        yield (
            Circuit(
                tuple(wires[x] for x in wires if x not in gates and x not in sharings),
                tuple((x.modulus, _wired(x, wires, uniform)) for x in own),
                tuple(
                    (wires[x], graph.tables[x], tuple(wires[y] for y in graph.operands[x]))
                    for x in wires
                    if x in gates
                ),
                tuple(wires[x] for x in wires if x in observed),
            ),
            [sharing for sharing in own if sharing in whole],
        )


def _wired(
    sharing: Sharing, wires: dict[Node, int], uniform: set[Node]
) -> tuple[tuple[int | None, ...], ...]:
    return tuple(
        tuple(None if bit in uniform else wires.get(bit) for bit in share)
        for share in sharing.shares
    )
