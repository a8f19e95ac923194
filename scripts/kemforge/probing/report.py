"""The results as tables."""

from collections.abc import Sequence
from math import log2

from kemforge.leakage.ttest import THRESHOLD, t_figure
from kemforge.probing.checker import Outcome, Verdict
from kemforge.probing.labels import Structure
from kemforge.probing.subject import Subject
from kemforge.probing.t_tests import Leakage
from kemforge.tables import Table, figure

_MOST_FINDINGS, _MOST_NAMES = 10, 6


def _distance(value: float) -> str:
    return f"2^{log2(value):.1f}" if 0 < value < 0.01 else f"{value:.2g}"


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
        results = {
            Verdict.SECURE: "passes",
            Verdict.LEAKS: f"leaks in {x.where}",
            Verdict.UNDECIDED: "undecided: a control shows no leak",
        }
        return [figure(x.traces), *map(t_figure, values), results[x.verdict]]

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
