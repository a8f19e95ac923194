"""report.html: one page that needs no other file and no network."""

import base64
import hashlib
import json
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

from kemforge.sweep.output.charts import RESOURCES, Chart
from kemforge.sweep.output.commands import build_command, design_files, sweep_command
from kemforge.sweep.output.records import tools_of
from kemforge.sweep.output.tables import cause_of
from kemforge.sweep.points import Result, Sweep
from kemforge.synth.parts import PARTS, find_part
from kemforge.synth.xilinx import YOSYS_LUTS_A_VIVADO_LUT

_TEMPLATES = Path(__file__).with_name("templates")
_SCRIPTS = ("common.js", "chart.js", "details.js", "report.js")
_STEM = Path("point")


def report_page(sweep: Sweep, results: Sequence[Result], charts: Sequence[Chart]) -> str:
    from jinja2 import Environment, StrictUndefined

    data = {
        "groups": [_group(sweep, chart) for chart in charts],
        "parts": [asdict(part) for part in PARTS.values()],
        "lut_ratio": YOSYS_LUTS_A_VIVADO_LUT,
    }
    script = "\n".join((_TEMPLATES / name).read_text("utf-8") for name in _SCRIPTS)
    page = (_TEMPLATES / "report.html").read_text("utf-8")
    template = Environment(autoescape=True, undefined=StrictUndefined).from_string(page)
    return template.render(
        sweep=sweep,
        count=len(results),
        measured=sum(len(chart.ours) for chart in charts),
        tools=tools_of(results),
        # Without a "<", no text can end the element that holds it.
        data=json.dumps(data, separators=(",", ":")).replace("<", r"\u003c"),
        style=(_TEMPLATES / "report.css").read_text("utf-8"),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )


def _group(sweep: Sweep, chart: Chart) -> dict[str, object]:
    group = chart.group
    points = [
        _point(sweep, chart, each.result)
        | vars(each.figures)
        | {
            "area": vars(each.figures.area),
            "cycles": {name: vars(timing) for name, timing in each.figures.cycles.items()},
            "mark": vars(mark),
        }
        for each, mark in zip(group.measured, chart.ours, strict=True)
    ]
    return {
        "name": group.name,
        "labels": group.labels,
        "axes": {resource: chart.axis(resource) for resource in RESOURCES},
        "time_axis": chart.time_axis,
        "as_vivado": chart.as_vivado,
        "points": points,
        "peers": [vars(mark) for mark in chart.peers],
        "failed": [_point(sweep, chart, each) for each in group.failed],
    }


def _point(sweep: Sweep, chart: Chart, result: Result) -> dict[str, object]:
    point = result.point
    kernel = "/".join(Path(point.kernel).parts[-2:])
    return {
        "name": chart.group.caption(point),
        "values": [point.labels.get(name, "") for name in chart.group.labels],
        "subject": " with ".join(filter(None, [point.set, point.protect, kernel])),
        "part": point.part,
        "family": find_part(point.part).family,
        "status": result.status,
        "reason": result.reason,
        "cause": cause_of(result),
        "measure": sweep_command(sweep, point),
        "build": build_command(result, _STEM),
        "files": {str(name): text for name, text in design_files(point, _STEM).items()},
    }
