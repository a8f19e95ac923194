"""The ML-KEM front, and the README's picture of it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from kemforge.bench.studies.pictures import Part, Picture
from kemforge.core.profiles import directives_for, shipped_profiles
from kemforge.core.sets import find_set
from kemforge.sweep.output.charts import TOTAL, Chart, chart_of
from kemforge.sweep.output.drawing import new_figure, picture
from kemforge.sweep.output.groups import groups_of
from kemforge.sweep.output.plots import draw_front, front_plots, write_names
from kemforge.sweep.output.tables import group_table, significant
from kemforge.sweep.points import Result
from kemforge.tables import Table, figure

_PARAMETERS = {"lanes": "LANES", "sponges": "MATRIX_SPONGES", "butterflies": "BUTTERFLIES"}


def _profile_names(chart: Chart) -> list[str]:
    """For each point, the shipped profile that has its amounts of hardware, if one does."""
    core_set = find_set(chart.group.measured[0].point.set)
    shipped = {}
    for name in shipped_profiles(core_set):
        defines = directives_for(core_set, name).defines
        shipped[tuple(defines[f"KEMFORGE_{each}"] for each in _PARAMETERS.values())] = name
    points = (each.point for each in chart.group.measured)
    return [shipped.get(tuple(point.labels[x] for x in _PARAMETERS), "") for point in points]


def _headline(chart: Chart, names: Sequence[str]) -> bytes:
    drawing = new_figure(7.5, 4.2)
    axes = drawing.subplots()
    texts = draw_front(axes, chart, "luts", names)
    axes.set_title("ML-KEM-768: lower and further left is better", loc="left")
    axes.legend(frameon=False, loc="lower left")
    write_names(drawing, texts)
    return picture(drawing, ".svg")


def ml_kem(results: Sequence[Result]) -> Iterator[Part]:
    (chart,) = map(chart_of, groups_of(results))
    if not chart.ours:
        return
    names = _profile_names(chart)
    yield Picture("ml-kem", "Time against LUTs, beside other cores", _headline(chart, names))
    table = group_table(chart, "Our points")
    rows = [
        [*row, figure(round(mark.times[TOTAL] * (mark.luts or 0), -3), estimate=True), name]
        for row, mark, name in zip(table.rows, chart.ours, names, strict=True)
    ]
    notes = [
        "Cycles and times are the sum of key generation, encapsulation and decapsulation.",
        "LUTs are Yosys's. The plots and LUT·µs use the estimate of Vivado's, as other cores do.",
    ]
    columns = [*table.columns, ">LUT·µs", "Profile"]
    yield replace(table, columns=columns, rows=rows, notes=[*notes, *table.notes])
    rows = [
        [each.name, significant(each.times[TOTAL]), figure(each.luts), each.note]
        for each in chart.peers
    ]
    notes = ["For those measured by our method, the time and the LUTs are estimates too."]
    yield Table("Other cores", ["Design", ">µs", ">Vivado LUTs", "Source"], rows, notes)
    fronts = front_plots(chart, "ML-KEM-768")[".svg"]
    yield Picture("ml-kem-fronts", "Time against LUTs, DSPs and BRAMs", fronts)
