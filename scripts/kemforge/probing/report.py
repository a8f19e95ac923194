"""The results as tables."""

from collections.abc import Callable, Sequence
from contextlib import nullcontext, suppress
from math import log2

from kemforge.cache import NotCachedError, without_filling
from kemforge.leakage.ttest import GREATEST_T, THRESHOLD
from kemforge.probing.catalogue import probed_gadgets, tested_gadgets
from kemforge.probing.checker import Outcome
from kemforge.probing.structure import Structure
from kemforge.probing.subject import Subject
from kemforge.probing.t_tests import Leakage, t_test_gadget
from kemforge.tables import Table, figure

_MOST_FINDINGS, _MOST_NAMES = 10, 6


def _distance(value: float) -> str:
    return f"2^{log2(value):.1f}" if 0 < value < 0.01 else f"{value:.2g}"


def _t(value: float) -> str:
    return "∞" if value >= GREATEST_T else figure(value, 1)


def _some(names: Sequence[str]) -> str:
    return ", ".join(names[:_MOST_NAMES]) + ", ..." * (len(names) > _MOST_NAMES)


def probing_table(results: Sequence[tuple[Subject, Outcome | None]]) -> Table:
    def cells(x: Outcome) -> list[str]:
        counts = map(figure, (x.probes, x.cycles, x.observations, x.enumerated))
        return [*counts, _distance(x.distance), x.verdict]

    return Table(
        "First-order probing with glitches and transitions, on the mapped netlist",
        ["Gadget", "Size", ">Cones", ">Cycles", ">Observations", ">Counted", ">Distance", "Result"],
        [[s.name, s.size, *(cells(x) if x else ["?"] * 6)] for s, x in results],
        [
            "Each gadget ran back to back, and twice with random stalls. An observation is counted "
            "over every value of its shares and masks, unless one-time pads already settle it.",
            "Distance is the greatest statistical distance between an independent part of an "
            "observation, given the secrets, and its average. Masks modulo a prime are within "
            "2^-12 of uniform, so that much passes in gadgets that take them.",
        ],
    )


def findings_table(subject: Subject, outcome: Outcome) -> Table:
    rows = [
        [
            x.probe,
            x.when,
            _distance(x.distance) if x.distance else "too large to count",
            _some(x.secrets),
            _some(x.sees),
        ]
        for x in sorted(outcome.findings, key=lambda finding: not finding.distance)
    ]
    more = [f"And {len(rows) - _MOST_FINDINGS} more."] * (len(rows) > _MOST_FINDINGS)
    columns = ["A probe in front of", "When", "Distance", "Secrets", "It sees"]
    return Table(f"Probes of {subject.title}", columns, rows[:_MOST_FINDINGS], more)


def t_test_table(results: Sequence[tuple[Subject, Leakage | None]]) -> Table:
    def cells(x: Leakage) -> list[str]:
        values = x.first_order, x.second_order, x.masks_off, x.planted_bit
        passed = "passes" if x.controls_leak else "passes, but a control shows no leak"
        return [figure(x.traces), *map(_t, values), f"leaks in {x.where}" if x.leaks else passed]

    columns = [">Traces a set", ">First order", ">Second order", ">Masks off", ">Planted bit"]
    return Table(
        "Noise-free t-tests of the gadgets' RTL",
        ["Gadget", "Size", *columns, "Result"],
        [[s.name, s.size, *(cells(x) if x else ["?"] * 6)] for s, x in results],
        [
            "Secrets of 0 against random ones, in simulated Hamming distance. Each figure is the "
            "greatest |t| that two independent sets both reach, in any task and cycle.",
            f"First order must stay within {THRESHOLD}. The other three are controls, which must "
            "exceed it. The planted bit is one bit of one input that is left unmasked.",
        ],
    )


def structure_tables(title: str, netlist: str, structure: Structure) -> list[Table]:
    opened = [[x.task, x.reason, figure(x.flip_flops)] for x in structure.declassifications]
    found = [
        Table(
            f"The state of {title}, in the {netlist} netlist",
            ["Holds", ">Flip-flops and columns of memory"],
            [[label, figure(bits)] for label, bits in structure.bits.items()],
            [f"Gadgets: {', '.join(structure.gadgets)}."],
        ),
        Table("Declassifications", ["Task", "Reason", ">Flip-flops"], opened),
    ]
    faults = [[x.place, x.what, ", ".join(x.sources)] for x in structure.faults]
    note = ["The first is nearest the masks. Later ones may only follow from it."]
    return found + [Table("Faults", ["Where", "What", "From"], faults, note)] * bool(faults)


def tables(measure: bool = False) -> list[Table]:
    """Of all shipped gadgets. Without `measure`, what the cache lacks is a question mark."""

    def result[Result](check: Callable[[Subject], Result], subject: Subject) -> Result | None:
        with suppress(NotCachedError), nullcontext() if measure else without_filling("probing"):
            return check(subject)
        return None

    return [
        probing_table([(x, result(Subject.probe, x)) for x in probed_gadgets()]),
        t_test_table([(x, result(t_test_gadget, x)) for x in tested_gadgets()]),
    ]
