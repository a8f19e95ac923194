"""All the files of one sweep."""

from collections.abc import Sequence
from pathlib import Path

from kemforge.sweep.output.charts import chart_of
from kemforge.sweep.output.files import OutputFolder
from kemforge.sweep.output.groups import groups_of
from kemforge.sweep.output.latex import latex_tables
from kemforge.sweep.output.plots import front_plots
from kemforge.sweep.output.records import csv_text, json_text
from kemforge.sweep.output.report import report_page
from kemforge.sweep.points import Result, Sweep

_JSON, _CSV, _LATEX, _REPORT = "results.json", "results.csv", "tables.tex", "report.html"
_PLOTS = "plots"
_MOST_PLOTTED_GROUPS = 24


def check_folder(out: Path) -> None:
    """Refuses before hours are spent what `write_results` would refuse after them."""
    OutputFolder(out).check([_JSON, _CSV, _LATEX, _REPORT])


def write_results(sweep: Sweep, results: Sequence[Result], out: Path) -> Path:
    """Returns the report's path. The figures are saved before anything is drawn."""
    folder = OutputFolder(out)
    records = {_JSON: json_text(sweep, results), _CSV: csv_text(sweep, results)}
    folder.write({name: text.encode() for name, text in records.items()})
    charts = [chart_of(group) for group in groups_of(results)]
    pages = {_LATEX: latex_tables(sweep, charts), _REPORT: report_page(sweep, results, charts)}
    folder.write({name: text.encode() for name, text in pages.items()})
    plots = {
        f"{_PLOTS}/{chart.group.stem}{suffix}": content
        for chart in [each for each in charts if each.ours][:_MOST_PLOTTED_GROUPS]
        for suffix, content in front_plots(chart, sweep.title).items()
    }
    folder.write(plots)
    folder.prune(_PLOTS, keep=plots)
    return out / _REPORT
