"""A group's points and its published peers on common axes, and its Pareto fronts."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from kemforge.bench.peers import ENCAPSULATORS, ENCAPSULATORS_NOTE, PEERS
from kemforge.bench.thesis import THESIS_ROWS
from kemforge.sweep.output.groups import Group, Measured
from kemforge.synth.parts import find_part
from kemforge.synth.xilinx import estimated_vivado_luts

TOTAL = "total"
RESOURCES = {"luts": "LUTs", "dsps": "DSPs", "brams": "BRAMs"}
_KEM_OPERATIONS = ("keygen", "encaps", "decaps")


@dataclass(frozen=True)
class Mark:
    """`times` are in µs, by operation and in `TOTAL`. None is not known."""

    name: str
    times: dict[str, float]
    luts: float | None
    dsps: float | None
    brams: float | None
    note: str = ""


@dataclass(frozen=True)
class Chart:
    """`ours` are in the order of the group's measured points.

    Peers' LUTs are Vivado's, so beside them Yosys's become estimates of Vivado's: `as_vivado`.
    """

    group: Group
    ours: list[Mark]
    peers: list[Mark]
    as_vivado: bool

    def axis(self, resource: str) -> str:
        scaled = resource == "luts" and self.as_vivado
        return "Vivado LUTs (ours estimated)" if scaled else RESOURCES[resource]

    @property
    def time_axis(self) -> str:
        figures = [each.figures for each in self.group.measured]
        sums = {" + ".join(each.main_operations) for each in figures}
        what = sums.pop() if len(sums) == 1 else "time"
        return f"{what}, µs" + ("" if all(each.routed for each in figures) else " (estimated)")

    def front(self, resource: str) -> list[int]:
        return pareto_front([(getattr(each, resource), each.times[TOTAL]) for each in self.ours])

    def fronts(self) -> list[list[str]]:
        """For each point, the resources on whose front it lies, but for blocks that none uses."""
        used = [x for x in RESOURCES if x == "luts" or any(getattr(each, x) for each in self.ours)]
        members = {resource: set(self.front(resource)) for resource in used}
        return [[each for each in used if i in members[each]] for i in range(len(self.ours))]


def pareto_front(costs: Sequence[tuple[float, float]]) -> list[int]:
    """The places of the pairs that no other beats, by rising first cost. Equal pairs all stay."""
    front: list[int] = []
    for index in sorted(range(len(costs)), key=costs.__getitem__):
        if not front or costs[index][1] < costs[front[-1]][1] or costs[index] == costs[front[-1]]:
            front.append(index)
    return front


def chart_of(group: Group) -> Chart:
    # A changed set has no peers, and nor has a part that counts four-input LUTs.
    points = [each.point for each in group.measured]
    sets = list(dict.fromkeys(point.set for point in points if not point.set_keys))
    if any(find_part(part).family == "ecp5" for part in {point.part for point in points}):
        sets = []
    peers = [mark for name in sets for mark in _peers(name, f", {name}" * (len(sets) > 1))]
    as_vivado = bool(peers) and any(point.backend == "open" for point in points)
    return Chart(
        group, [_mark(group, each, as_vivado) for each in group.measured], peers, as_vivado
    )


def _mark(group: Group, measured: Measured, as_vivado: bool) -> Mark:
    figures, area = measured.figures, measured.figures.area
    times = {name: timing.median / figures.mhz for name, timing in figures.cycles.items()}
    scaled = as_vivado and measured.point.backend == "open"
    luts = estimated_vivado_luts(area.luts) if scaled else area.luts
    times = {TOTAL: figures.latency_us} | times
    return Mark(group.caption(measured.point), times, luts, area.dsps, area.brams)


def _peers(set_name: str, suffix: str) -> Iterator[Mark]:
    for row in filter(None, (peer.row(set_name) for peer in PEERS)):
        if row.microseconds and row.mhz:
            cycles = zip(_KEM_OPERATIONS, row.cycles or (), strict=False)
            times = {TOTAL: row.microseconds} | {name: count / row.mhz for name, count in cycles}
            yield Mark(row.design + suffix, times, row.vivado_luts, row.dsps, row.brams, row.note)
    for each in ENCAPSULATORS.get(set_name, ()):
        name, times = f"{each.design}, {each.device}{suffix}", {"encaps": float(each.microseconds)}
        yield Mark(name, times, each.luts, each.dsps, None, ENCAPSULATORS_NOTE)
    for best in (row for row in THESIS_ROWS if row.name == set_name):
        times = {op.label: time for op, time in zip(best.ops, best.microseconds, strict=True)}
        note = "the thesis's fastest on xc7a200t; published"
        yield Mark(f"Zijlstra{suffix}", times, best.luts, best.dsps, None, note)
