"""Explains why a task has no schedule, in terms of the C++."""

from collections.abc import Iterator, Sequence

from kemforge.hls.graph.node import Node
from kemforge.hls.lower.pipeline import Pipeline, Port, Register
from kemforge.hls.schedule import delays
from kemforge.hls.schedule.delays import SETTLED, Arrival
from kemforge.hls.schedule.scheduler import deadlines, evaluation_order

# A time in picoseconds, and the operations on the way.
type _Path = tuple[int, tuple[Node, ...]]
type _Edges = dict[tuple[str, str], _Path]


def _holders(pipeline: Pipeline) -> Iterator[tuple[str, Node, int, Sequence[Port | Register]]]:
    """Whatever carries over from step to step: its name, value, arrival, and what updates it."""
    ports = {port.name: port for port in pipeline.ports}
    for register in pipeline.registers:
        yield register.name, register.value, 0, [register]
    for port in pipeline.ports:
        writers = [ports[x.writer] for x in pipeline.spacings if x.reader == port.name]
        if port.response and (writers or not port.answers):
            yield port.name, port.response, delays.response_time(port), writers or [port]


def _paths_from(
    pipeline: Pipeline, order: Sequence[Node], source: Node, start: int, budget: int
) -> dict[Node, _Path]:
    answering = {port.response: port for port in pipeline.ports if port.answers}
    arrivals = {source: Arrival(start)}
    paths: dict[Node, _Path] = {source: (start, ())}
    for node in order:
        port = answering.get(node)
        inputs = [port.request] if port and port.request else node.operands
        if node is source or not any(x in paths for x in inputs):
            continue
        time, trail = max((paths[x] for x in inputs if x in paths), key=lambda path: path[0])
        if port:
            next_stage = budget + delays.REGISTER_PS + delays.response_time(port)
            arrivals[node] = Arrival(
                time + (next_stage if port.latency else delays.setup_time(port))
            )
        else:
            arrivals[node] = delays.arrival_of(node, [arrivals.get(x, SETTLED) for x in inputs])
        slower = arrivals[node].time > time
        paths[node] = arrivals[node].time, (*trail, node) if slower else trail
    return paths


def _reaches(edges: _Edges, start: str, goal: str) -> bool:
    seen, size = {start}, 0
    while size != len(seen):
        size = len(seen)
        seen |= {sink for source, sink in edges if source in seen}
    return goal in seen


def _described(node: Node) -> str:
    if node.op == "input":
        return f"  the memory or register `{node.name}`"
    name = f" `{node.name}`" if node.name else ""
    return f"  {node.op}{name}" + (f" at {node.origin}" if node.origin else "")


def slowest_loop(pipeline: Pipeline, budget: int) -> str:
    """Describes the longest path between two things that must share a stage."""
    order, holders = evaluation_order(pipeline), list(_holders(pipeline))
    edges: _Edges = {}
    for source, value, start, _ in holders:
        paths = _paths_from(pipeline, order, value, start, budget)
        for sink, _, _, anchors in holders:
            ends = [end for anchor in anchors for end in deadlines(anchor) if end[0] in paths]
            if found := [(paths[node][0] + margin, paths[node][1]) for node, margin in ends]:
                edges[source, sink] = max(found, key=lambda path: path[0])
    for source, sink in sorted(edges, key=lambda edge: -edges[edge][0]):
        time, trail = edges[source, sink]
        if time > budget and _reaches(edges, sink, source):
            return "\n".join(
                [
                    f"the loop from `{source}` to `{sink}` must close in one cycle, and takes "
                    f"about {(time + delays.REGISTER_PS) / 1000:.1f} ns through",
                    *map(_described, trail),
                ]
            )
    return "one operation is slower than that, or a loop runs through several members"
