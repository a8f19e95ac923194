"""Results as tables of text, for the terminal and for LaTeX."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile
from math import floor, log10

from kemforge.sweep.output.charts import RESOURCES, Chart, chart_of
from kemforge.sweep.output.groups import Group, groups_of
from kemforge.sweep.points import Figures, Result
from kemforge.tables import Table, brams, figure

_MOST_SUMMARY_ROWS = 20
_COLUMNS = (">Cycles", ">MHz", ">µs", ">LUTs", ">FFs", ">DSPs", ">BRAMs", "Front")
_ESTIMATE_NOTE = (
    "~ marks an estimate. Area is counted before placement, unless the clock is routed."
)
_FRONT_NOTE = (
    "Front names the resources for which no point of the group is both faster and smaller."
)
_BY_TASK_NOTE = "† Synthesised task by task."


def one_line(text: str) -> str:
    """Without control characters, which XML forbids and a terminal would obey."""
    return " ".join("".join(each if each.isprintable() else " " for each in text).split())


def cause_of(result: Result) -> str:
    """A compiler's first error, or else the first line of its reason with the list below it."""
    first, *rest = result.reason.strip().splitlines() or [""]
    if error := next((line for line in (first, *rest) if "error:" in line.lower()), None):
        return error
    items = takewhile(lambda line: line.startswith(" "), rest)
    return f"{first} {', '.join(map(str.strip, items))}".strip()


def significant(value: float, estimate: bool = False) -> str:
    """Three significant digits, or all of those before the point. A count has none after it."""
    is_whole = isinstance(value, int) or not value
    decimals = 0 if is_whole else max(0, 2 - floor(log10(float(f"{value:.3g}"))))
    return figure(value, decimals, estimate)


def describe(figures: Figures) -> str:
    area, estimate = figures.area, not figures.routed
    time, clock = significant(figures.latency_us, estimate), figure(figures.mhz, 0, estimate)
    return (
        f"{time} µs at {clock} MHz, "
        f"{area.luts:,} LUTs, {area.dsps:,} DSPs, {brams(area.brams)} BRAMs"
    )


def _cells(figures: Figures, fronts: Sequence[str]) -> list[str]:
    area, estimate = figures.area, not figures.routed
    return [
        figure(figures.latency_cycles),
        figure(figures.mhz, 0, estimate),
        significant(figures.latency_us, estimate),
        figure(area.luts) + "†" * (not figures.flat),
        *map(figure, (area.flip_flops, area.dsps)),
        brams(area.brams),
        ", ".join(RESOURCES[each] for each in fronts),
    ]


def _notes(figures: Sequence[Figures]) -> list[str]:
    by_task = [_BY_TASK_NOTE] * any(not each.flat for each in figures)
    return [_ESTIMATE_NOTE, _FRONT_NOTE, *by_task]


def group_table(chart: Chart, title: str) -> Table:
    """Every measured point, with a column for each label."""
    group = chart.group
    rows = [
        [*(each.point.labels.get(name, "") for name in group.labels), *_cells(each.figures, fronts)]
        for each, fronts in zip(group.measured, chart.fronts(), strict=True)
    ]
    # A space keeps a label that starts with > from passing for a column of figures.
    headings = [f" {name}" if name.startswith(">") else name for name in group.labels]
    notes = _notes([each.figures for each in group.measured])
    return Table(title, [*headings, *_COLUMNS], rows, notes)


def failure_table(groups: Sequence[Group], title: str) -> Table:
    rows = [[x.point.name, x.status, cause_of(x)] for group in groups for x in group.failed]
    return Table(title, ["Point", "Status", "Reason"], rows)


def summary_table(results: Sequence[Result]) -> Table:
    """The points that lie on a front, each group's fastest first."""
    found = []
    for chart in map(chart_of, groups_of(results)):
        members = [
            pair for pair in zip(chart.group.measured, chart.fronts(), strict=True) if pair[1]
        ]
        for each, fronts in sorted(members, key=lambda pair: pair[0].figures.latency_us):
            name = ": ".join(filter(None, [chart.group.name, chart.group.caption(each.point)]))
            found.append((each.figures, [one_line(name), *_cells(each.figures, fronts)]))
    shown = found[:_MOST_SUMMARY_ROWS]
    notes = _notes([figures for figures, _ in shown])
    table = Table("On the fronts", ["Point", *_COLUMNS], [row for _, row in shown], notes)
    if more := len(found) - len(shown):
        return replace(table, notes=[f"The report has {more:,} more.", *notes])
    return table
