"""First-order probing with glitches and transitions.

A probe on a wire sees every register, input and memory word that feeds it through logic, in one
cycle and in the next. The inputs of registers and memories, and the outputs, see the most.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from enum import StrEnum

from kemforge.probing.distribution import distance
from kemforge.probing.expressions import Expressions, Node
from kemforge.probing.gates import Gate, Gates, Net
from kemforge.probing.reduction import independent_parts, reduce
from kemforge.probing.stimulus import Stimulus
from kemforge.probing.unrolling import ControlLeakError, Held, Traffic, Unrolling

TRAFFIC = (Traffic(), Traffic(0.3, 1), Traffic(0.6, 2))


class Verdict(StrEnum):
    SECURE = "secure"
    LEAKS = "leaks"
    UNDECIDED = "undecided"


@dataclass(frozen=True)
class Model:
    """A distance up to `bias` is put down to masks that are not quite uniform."""

    transitions: bool = True
    bias: float = 0.0


@dataclass(frozen=True)
class Finding:
    """A probe that leaks, or that is too large to decide, in which case it has no distance."""

    probe: str
    when: str
    distance: float | None
    secrets: list[str]
    sees: list[str]


@dataclass
class Outcome:
    """Observations are those that differ. Masks alone settle the ones that are not `enumerated`."""

    probes: int = 0
    cycles: int = 0
    observations: int = 0
    enumerated: int = 0
    distance: float = 0.0
    # The first for each register, after which it is probed no further.
    findings: list[Finding] = field(default_factory=list)

    @property
    def verdict(self) -> Verdict:
        if any(finding.distance for finding in self.findings):
            return Verdict.LEAKS
        return Verdict.UNDECIDED if self.findings else Verdict.SECURE


def probes_of(gates: Gates) -> dict[frozenset[Net], str]:
    """The nets at which each cone of logic starts, and the name of where it ends."""
    cones: dict[Net, frozenset[Net]] = {}

    def cone(nets: Sequence[Net]) -> frozenset[Net]:
        return frozenset().union(*(cones.get(net, (net,)) for net in nets))

    for part in gates.logic:
        own = () if isinstance(part, Gate) else (part.output,)
        cones[part.output] = cone([*part.inputs, *own])
    ports = {net: name.removesuffix("_data") for name, nets in gates.ports.items() for net in nets}
    probes = {cones[net]: name for net, name in ports.items() if net in cones}
    probes |= {cone([x.data, x.enable, *x.write_address]): x.name for x in gates.memories}
    return probes | {cone(x.inputs): x.name for x in gates.flip_flops}


def check_probing(
    gates: Gates,
    stimulus: Stimulus,
    model: Model,
    declassified: Collection[str] = (),
    most_cycles: int | None = None,
    traffics: Sequence[Traffic] = TRAFFIC,
) -> Outcome:
    probes = probes_of(gates)
    names = {x.output: x.name for x in gates.flip_flops}
    names |= {x.output: x.name for x in gates.memories}
    names |= {net: port for port, nets in gates.ports.items() for net in nets}
    outcome = Outcome(len(probes))
    for traffic in traffics:
        unrolling = Unrolling(gates, stimulus, declassified)
        judge = _Judge(unrolling.graph, model, outcome, names)
        before: Held = {}
        try:
            for cycle, now in enumerate(unrolling.cycles(traffic, most_cycles)):
                outcome.cycles += 1
                changed = {net for net, nodes in now.items() if nodes != before.get(net)}
                for cone, name in probes.items():
                    if not changed.isdisjoint(cone):
                        held = [now, before] if model.transitions else [now]
                        judge.examine(name, f"cycle {cycle}, {traffic}", cone, held)
                before = now
        except ControlLeakError as error:
            outcome.findings.append(Finding(str(error), str(traffic), 1.0, [], []))
            break
    return outcome


class _Judge:
    def __init__(
        self, graph: Expressions, model: Model, outcome: Outcome, names: dict[Net, str]
    ) -> None:
        self._graph, self._model, self._outcome, self._names = graph, model, outcome, names
        self._seen: set[frozenset[Node]] = set()
        self._parts: dict[frozenset[Node], list[tuple[float | None, list[str]]]] = {}
        self._failed = {finding.probe for finding in outcome.findings}

    def examine(self, probe: str, when: str, cone: frozenset[Net], held: Sequence[Held]) -> None:
        observed = frozenset(node for each in held for net in cone for node in each.get(net, ()))
        if probe in self._failed or observed in self._seen:
            return
        self._seen.add(observed)
        outcome, parts = self._outcome, independent_parts(self._graph, observed)
        counted = [each for part in parts for each in self._count(part)]
        outcome.observations += 1
        outcome.enumerated += bool(counted)
        for found, secrets in sorted(counted, key=lambda each: not each[0]):
            outcome.distance = max(outcome.distance, found or 0)
            if found is None or found > self._model.bias:
                nets = (net for net in sorted(cone) if any(net in each for each in held))
                sees = dict.fromkeys(self._names[net] for net in nets)
                outcome.findings.append(Finding(probe, when, found, secrets, [*sees]))
                self._failed.add(probe)
                break

    def _count(self, part: frozenset[Node]) -> list[tuple[float | None, list[str]]]:
        if part not in self._parts:
            self._parts[part] = [
                (distance(circuit), [sharing.name for sharing in sharings])
                for circuit, sharings in reduce(self._graph, self._graph.with_public_bits(part))
            ]
        return self._parts[part]
