"""Which faults a campaign injects, and what it counts."""

import json
import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from itertools import accumulate
from pathlib import Path
from random import Random

from kemforge import progress
from kemforge.cache import cached_folder, digest
from kemforge.errors import InputError
from kemforge.faults.fault import Effect, Fault, registers_of, stored
from kemforge.faults.outcomes import Outcome, Tally
from kemforge.faults.rig import Rig
from kemforge.faults.subjects import Subject
from kemforge.sim.instrumented import Kind, Model, Signal

FAULTS_PER_INPUT = 250
_MOST_EXAMPLES = 20  # Of each outcome.
_NARROW_BITS = 16


@dataclass(frozen=True)
class Plan:
    """`tasks` are parts of paths; none means everything. A sweep takes no `count`."""

    count: int = 1000
    seed: int = 0
    tasks: tuple[str, ...] = ()
    effects: tuple[Effect, ...] = tuple(Effect)
    lasting: int = 1
    sweep: bool = False


@dataclass
class Results:
    """`tallies` is by task and effect. `examples` has the names of each outcome's first faults."""

    title: str
    tallies: dict[tuple[str, Effect], Tally] = field(default_factory=lambda: defaultdict(Tally))
    examples: dict[Outcome, list[str]] = field(default_factory=lambda: defaultdict(list))

    def add(self, fault: Fault, outcome: Outcome) -> None:
        self.tallies[fault.task, fault.effect][outcome] += 1
        if len(self.examples[outcome]) < _MOST_EXAMPLES:
            self.examples[outcome].append(str(fault))

    def merge(self, other: Results) -> None:
        for key, tally in other.tallies.items():
            self.tallies[key].update(tally)
        for outcome, names in other.examples.items():
            self.examples[outcome] = (self.examples[outcome] + names)[:_MOST_EXAMPLES]

    @property
    def total(self) -> Tally:
        return Tally(sum(self.tallies.values(), Tally()))

    @property
    def by_task(self) -> dict[str, Tally]:
        return self._grouped(0)

    @property
    def by_effect(self) -> dict[str, Tally]:
        return self._grouped(1)

    def record(self) -> dict[str, object]:
        cells = sorted(self.tallies.items())
        return {
            "subject": self.title,
            "total": self.total.record(),
            "by_kind": {name: tally.record() for name, tally in self.by_effect.items()},
            "by_task": {name: tally.record() for name, tally in self.by_task.items()},
            "by_task_and_kind": [{"task": t, "kind": e, "outcomes": x} for (t, e), x in cells],
            "examples": dict(self.examples),
        }

    def _grouped(self, part: int) -> dict[str, Tally]:
        groups: dict[str, Tally] = defaultdict(Tally)
        for key, tally in self.tallies.items():
            groups[key[part]].update(tally)
        return dict(sorted(groups.items()))


def sites_of(model: Model, parts: Sequence[str]) -> list[Signal]:
    """The registers and memories whose task, FIFO or name has one of `parts` between its dots."""

    def matches(signal: Signal, part: str) -> bool:
        return any(f".{part}." in f".{path}." for path in (signal.task, signal.owner, signal))

    signals = stored(model.signals)
    for part in parts:
        if not any(matches(signal, part) for signal in signals):
            raise InputError(f"no task, FIFO or register is named {part}; --list shows them")
    return [x for x in signals if not parts or any(matches(x, part) for part in parts)]


class _Chooser:
    def __init__(self, model: Model, plan: Plan) -> None:
        self.plan, self.sites = plan, sites_of(model, plan.tasks)
        bits = {kind: sum(x.bits for x in self.sites if x.kind == kind) for kind in Kind}
        self.weights = list(accumulate(site.bits / bits[site.kind] for site in self.sites))
        owners = dict.fromkeys(site.owner for site in self.sites)
        self.registers = {owner: registers_of(owner, model.signals) for owner in owners}

    def drawn(self, rig: Rig, number: int, rng: Random) -> Iterator[Fault]:
        """Half strike registers, since most bits of the memories are idle. All else is uniform."""
        for _ in range(min(FAULTS_PER_INPUT, self.plan.count - number * FAULTS_PER_INPUT)):
            (site,) = rng.choices(self.sites, cum_weights=self.weights)
            effect, cycle = rng.choice(self.plan.effects), rng.randrange(rig.cycles)
            yield self._fault(number, effect, site, cycle, rng)

    def swept(self, rig: Rig, number: int, rng: Random) -> Iterator[Fault]:
        """Every effect on every register, whenever its owner works. Every flip of a narrow one."""
        controls = {
            owner: [x for x in group if x.width <= _NARROW_BITS] or group
            for owner, group in self.registers.items()
        }
        for owner, cycles in rig.busy_cycles(controls).items():
            sites = [x for x in self.sites if x.owner == owner and x.kind == Kind.REGISTER]
            for cycle in cycles:
                for effect in self.plan.effects:
                    for site in sites[:1] if effect == Effect.SKIP else sites:
                        if effect == Effect.FLIP and site.width <= _NARROW_BITS:
                            for bit in range(site.width):
                                yield self._fault(number, effect, site, cycle, rng, bit)
                        elif site.width > 1 or effect == Effect.SKIP or not self._flips:
                            yield self._fault(number, effect, site, cycle, rng)

    @property
    def _flips(self) -> bool:
        """If so, the other effects add nothing for a register of one bit."""
        return Effect.FLIP in self.plan.effects

    def _fault(
        self, number: int, effect: Effect, site: Signal, cycle: int, rng: Random, bit: int = -1
    ) -> Fault:
        signals, word, value = self.registers[site.owner], 0, 0
        if effect != Effect.SKIP:
            signals, word = (site,), rng.randrange(site.words)
        if effect == Effect.FLIP:
            value = 1 << (rng.randrange(site.width) if bit < 0 else bit)
        elif effect == Effect.RANDOM:
            value = rng.getrandbits(site.width)
        return Fault(number, effect, signals, cycle, word, value, self.plan.lasting)


def run_campaign(subject: Subject, plan: Plan) -> Results:
    """The results do not depend on the number of processors."""
    chooser = _Chooser(subject.model, plan)
    processors = os.process_cpu_count() or 1

    def run_batch(batch: int) -> Results:
        number = 0 if plan.sweep else batch
        rig, rng = Rig(subject, plan.seed, number), Random(f"faults {plan.seed} {number}")
        if plan.sweep:
            faults = sweep[batch * len(sweep) // batches : (batch + 1) * len(sweep) // batches]
        else:
            faults = sorted(chooser.drawn(rig, number, rng), key=lambda fault: fault.cycle)
        results = Results(subject.title)
        for fault in faults:
            results.add(fault, rig.run(fault))
        return results

    sweep: list[Fault] = []
    if plan.sweep:
        swept = chooser.swept(Rig(subject, plan.seed, 0), 0, Random(f"sweep {plan.seed}"))
        sweep = sorted(swept, key=lambda fault: fault.cycle)
    count = len(sweep) if plan.sweep else plan.count
    batches = -(-count // FAULTS_PER_INPUT)
    results, pool = Results(subject.title), ThreadPoolExecutor(processors)
    try:
        with progress.step(f"Injecting {count:,} faults into {subject.title}"):
            for part in pool.map(run_batch, range(batches)):
                results.merge(part)
    finally:
        pool.shutdown(cancel_futures=True)
    return results


def cached_campaign(subject: Subject, plan: Plan) -> Results:
    def fill(folder: Path) -> None:
        (folder / "results.json").write_text(json.dumps(run_campaign(subject, plan).record()))

    makers = ("campaign.py", "fault.py", "rig.py", "sites.py", "subjects.py")
    files = [*subject.verilog, *map(Path(__file__).with_name, makers)]
    folder = cached_folder("faults", digest(subject.title, plan, files=files), fill)
    record, results = json.loads((folder / "results.json").read_text()), Results(subject.title)
    for cell in record["by_task_and_kind"]:
        counts = {Outcome(name): count for name, count in cell["outcomes"].items()}
        results.tallies[cell["task"], Effect(cell["kind"])].update(counts)
    results.examples.update({Outcome(name): x for name, x in record["examples"].items()})
    return results
