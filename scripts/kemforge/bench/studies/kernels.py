"""The studies of single kernels: reduction, schoolbook products and rejection sampling."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from kemforge.bench import thesis_figures as thesis
from kemforge.bench.studies.cells import (
    Measure,
    dsps,
    estimate,
    exact,
    having,
    luts,
    paired_columns,
    side_by_side,
)
from kemforge.bench.studies.pictures import THESIS, Panel, Part, plot, series_by
from kemforge.sweep.points import KERNEL_RUN, Figures, Result
from kemforge.tables import Table, figure

_LUTS = "Vivado LUTs, estimated"


def _cycles(figures: Figures) -> int:
    return figures.latency_cycles


def _microseconds(figures: Figures) -> float:
    return figures.latency_us


def _period(figures: Figures) -> float:
    return 1000 / figures.mhz


def _sum_cycles(figures: Figures) -> int:
    """From the first pair going in to its sum coming out, both included."""
    return (figures.cycles[KERNEL_RUN].first_result or 0) + 1


def _sum_ns(figures: Figures) -> float:
    return _sum_cycles(figures) * _period(figures)


def _sums_table(title: str, results: Sequence[Result], *labels: str) -> Table:
    rows = [
        [
            *(each.point.labels[name] for name in labels),
            exact(each, _sum_cycles),
            *(estimate(each, measure) for measure in (_period, _sum_ns, luts)),
            exact(each, dsps),
        ]
        for each in results
    ]
    columns = [*map(str.capitalize, labels), ">Cycles", ">Period, ns", ">ns", ">LUTs", ">DSPs"]
    return Table(title, columns, rows)


def reduction(results: Sequence[Result]) -> Iterator[Part]:
    at_23 = sorted(having(results, bits="23", terms="20"), key=lambda x: x.point.labels["method"])
    table = _sums_table("20 products of 23 bits (Table 4.1)", at_23, "method", "reduce")
    rows = []
    for each, ours in zip(at_23, table.rows, strict=True):
        row = thesis.DOT_PRODUCTS.get((each.point.labels["method"], each.point.labels["reduce"]))
        theirs = row and (row.cycles, row.period_ns, row.nanoseconds, row.slices, row.dsps)
        rows.append([*ours, *(map(str, theirs) if theirs else [""] * 5)])
    columns = [f">Thesis {name}" for name in ("cycles", "period", "ns", "slices", "DSPs")]
    notes = [
        "Cycles run from the first pair to its sum. Every kernel then takes a pair each cycle.",
        "Our `montgomery` gives the plain sum, which takes a second round to remove its factor.",
        "The thesis calls `solinas` MSC, `pseudo-mersenne` MSR, `once` RSF and `every-term` RIS. "
        "It counts slices, which have four LUTs each, and does not name its moduli.",
    ]
    yield replace(table, columns=[*table.columns, *columns], rows=rows, notes=notes)

    widths = [each for each in having(results, terms="20") if each not in at_23]
    widths += having(results, bits="23", terms="20", reduce="once")
    widths.sort(key=lambda each: int(each.point.labels["bits"]))
    notes = [
        "At 30 bits a sum of 20 products passes 62 bits, so ours reduce at every term.",
        "The thesis finds `%`, our `divide`, the slowest at each width. At 17 bits it takes 2 to "
        "2.5 times as long as the others, in 3 to 6 times the slices.",
    ]
    table = _sums_table("By width (Figure 4.3)", widths, "bits", "method", "q")
    yield replace(table, notes=notes)
    measures: dict[str, Measure] = {"ns, estimated": _sum_ns, _LUTS: luts, "DSPs": dsps}
    panels = (Panel("Bits", y, series_by(widths, "method", "bits", measures[y])) for y in measures)
    yield plot("reduction-widths", "Time, LUTs and DSPs of each method, by width", *panels)

    lengths = having(results, bits="23", method="pseudo-mersenne")
    lengths.sort(key=lambda each: int(each.point.labels["terms"]))
    notes = ["Both are `pseudo-mersenne` at 23 bits. The thesis finds `every-term` the better."]
    yield replace(_sums_table("By length (Figure 4.4)", lengths, "terms", "reduce"), notes=notes)
    panels = (
        Panel("Terms", y, series_by(lengths, "reduce", "terms", measure, numeric=True))
        for y, measure in measures.items()
    )
    yield plot("reduction-lengths", "Time, LUTs and DSPs by the number of terms", *panels)


def _product_cells(result: Result, theirs: thesis.Product | None) -> list[str]:
    estimates = (estimate(result, measure) for measure in (_period, _microseconds, luts))
    ours = [exact(result, _cycles), *estimates, exact(result, dsps)]
    if not theirs:
        return side_by_side(ours, None)
    counts = map(figure, (theirs.microseconds, theirs.luts, theirs.dsps))
    return side_by_side(ours, [figure(theirs.cycles), figure(1000 / theirs.mhz, 2), *counts])


def schoolbook(results: Sequence[Result]) -> Iterator[Part]:
    columns = paired_columns("Cycles", "Period, ns", "µs", "LUTs", "DSPs")
    clocks = [each for each in results if each.point.group == "clocks"]
    rows = []
    for each in clocks:
        unroll, period = (int(each.point.labels[name]) for name in ("unroll", "period"))
        theirs = thesis.SCHOOLBOOK_CLOCKS.get((unroll, period))
        rows.append([str(unroll), str(period), *_product_cells(each, theirs)])
    notes = [
        "q is 7681, with Barrett's reduction. The thesis's rows are its `schoolbook1`, which has "
        "fixed loop bounds, as ours has.",
        "The thesis holds one operand as constants of 5 bits. Ours loads two of 13 bits, and its "
        "cycles include that.",
        "Our flow multiplies and adds in one cycle of a DSP block, which takes 3.25 ns, and it "
        "leaves a third of the period for routing. So below 5 ns our multipliers are LUTs.",
        "We miss 2 ns. The sum's adder needs about 2.5 ns and a stream's handshake 1.5, so those "
        "points build only with the whole period for logic, and with the operands in LUT RAM. "
        "The thesis misses that target too, or takes twice the cycles.",
    ]
    yield Table("By the clock (Table 4.2)", [">Unroll", ">Target, ns", *columns], rows, notes)

    measured = series_by(clocks, "unroll", "period", _microseconds, numeric=True)
    series = {f"unroll {name}": pairs for name, pairs in measured.items()}
    for name in measured:
        published = thesis.SCHOOLBOOK_CLOCKS.items()
        pairs = [(x, row.microseconds) for (unroll, x), row in published if str(unroll) == name]
        series[f"unroll {name}{THESIS}"] = pairs
    panel = Panel("Target period, ns", "µs a product (ours estimated)", series)
    yield plot("schoolbook", "The time of a product against the clock's target", panel)

    rows = []
    for each in (each for each in results if each.point.group == "moduli"):
        q, method, factor = (each.point.labels[name] for name in ("q", "method", "unroll"))
        theirs = thesis.SCHOOLBOOK_MODULI[int(q), method, int(factor)]
        rows.append([q, method, factor, *_product_cells(each, theirs)])
    notes = ["Our target is 5 ns. The thesis gives its best result over all targets."]
    yield Table("By modulus (Table 4.3)", [">q", "Method", ">Unroll", *columns], rows, notes)


def rejection(results: Sequence[Result]) -> Iterator[Part]:
    def flip_flops(figures: Figures) -> int:
        return figures.area.flip_flops

    rows = []
    for each in results:
        steps = each.point.labels["steps"]
        bias = "0" if steps == "exact" else f"{(1 - 7681 / 2**13) ** (int(steps) + 1):.1e}"
        cells = exact(each, _cycles), estimate(each, _period), estimate(each, luts)
        rows.append([steps, bias, *cells, exact(each, flip_flops)])
    columns = [
        "Steps",
        ">Chance of a biased draw",
        ">Cycles",
        ">Period, ns",
        ">LUTs",
        ">Flip-flops",
    ]
    notes = [
        "The sampler alone, with its Trivium, for all 16 entries at 4 candidates a cycle. Nothing "
        "else in a core depends on the steps.",
        "In the thesis, 4 steps add 189 LUTs, under 4% of its core, and hardly any time. Ours "
        "draws a coefficient's candidates one after another, so steps cost cycles.",
    ]
    yield Table("The matrix of MLWE-1024 (Figure 5.12)", columns, rows, notes)
    measures: dict[str, Measure] = {_LUTS: luts, "Flip-flops": flip_flops, "Cycles": _cycles}
    panels = (Panel("Steps", y, series_by(results, "", "steps", measures[y])) for y in measures)
    yield plot("rejection", "Area and cycles by the number of rejection steps", *panels)
