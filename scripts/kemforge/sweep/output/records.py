"""results.json and results.csv, which hold the same, and how they are read again."""

import csv
import json
from collections.abc import Sequence
from dataclasses import replace
from importlib.metadata import version
from pathlib import Path
from typing import Any

from kemforge.errors import InputError
from kemforge.sweep.output.commands import sweep_command
from kemforge.sweep.output.field_types import check_fields
from kemforge.sweep.output.spreadsheet import read_rows, write_rows
from kemforge.sweep.points import Figures, Result, Status, Sweep
from kemforge.synth.parts import find_part

FORMAT = 1
MOST_MEBIBYTES = 256
_LARGEST_FIGURE, _SLOWEST_MHZ = 1e15, 1e-3


def basis(figures: Figures) -> dict[str, str]:
    """How each kind of figure came about. Times have the basis of the clock."""
    placed = "routed" if figures.routed else "estimated"
    return {"cycles": "simulated", "area": placed, "clock": placed}


def tools_of(results: Sequence[Result]) -> dict[str, str]:
    """Points from the cache or from a cluster may have had different versions."""
    found: dict[str, set[str]] = {}
    for figures in filter(None, (each.figures for each in results)):
        for name, release in figures.tools.items():
            found.setdefault(name, set()).add(release)
    versions = {name: ", ".join(sorted(releases)) for name, releases in found.items()}
    return {"kemforge": version("kemforge")} | versions


def _record(sweep: Sweep, result: Result) -> dict[str, Any]:
    record = {"name": result.point.name, **vars(result), "point": vars(result.point)}
    if figures := result.figures:
        cycles = {name: vars(timing) for name, timing in figures.cycles.items()}
        record["figures"] = vars(figures) | {"cycles": cycles, "area": vars(figures.area)}
        record["latency_cycles"] = figures.latency_cycles
        record["latency_us"] = float(f"{figures.latency_us:.6g}")
        record["basis"] = basis(figures)
    return record | {"command": sweep_command(sweep, result.point)}


def _description(sweep: Sweep) -> dict[str, Any]:
    return {key: value for key, value in vars(sweep).items() if key != "points"}


def json_text(sweep: Sweep, results: Sequence[Result]) -> str:
    """A line for each result, so that `diff` and `grep` work."""
    head = {"format": FORMAT, "sweep": _description(sweep), "tools": tools_of(results)}
    lines = ",\n".join(json.dumps(_record(sweep, each), ensure_ascii=False) for each in results)
    return f'{json.dumps(head, ensure_ascii=False)[:-1]}, "results": [\n{lines}\n]}}\n'


def csv_text(sweep: Sweep, results: Sequence[Result]) -> str:
    return write_rows(FORMAT, _description(sweep), [_record(sweep, each) for each in results])


def read_results(path: Path) -> tuple[Sweep, list[Result]]:
    """Either file. Like a script, it holds Tcl that `kemforge build` would evaluate."""
    if not path.is_file():
        raise InputError(f"{path}: no such file of results")
    if path.stat().st_size > MOST_MEBIBYTES << 20:
        raise InputError(f"{path} is larger than {MOST_MEBIBYTES} MiB")
    try:
        text = path.read_text(encoding="utf-8-sig")
        content = read_rows(text, FORMAT) if path.suffix.lower() == ".csv" else json.loads(text)
        if content["format"] != FORMAT:
            raise ValueError(f"its format is {content['format']!r}, but kemforge reads {FORMAT}")
        sweep = Sweep(**content["sweep"], points=[])
        check_fields(sweep)
        results = [_checked(Result.from_dict(each)) for each in content["results"]]
        return replace(sweep, points=[each.point for each in results]), results
    except KeyError as error:
        raise InputError(f"{path} is not a sweep's results: it has no {error}") from None
    except (ValueError, TypeError, AttributeError, RecursionError, InputError, csv.Error) as error:
        raise InputError(f"{path} is not a sweep's results: {error}") from None


def _checked(result: Result) -> Result:
    check_fields(result)
    name, figures = result.point.name, result.figures
    find_part(result.point.part)
    if result.point.backend not in ("open", "vitis"):
        raise ValueError(f"{name} has the unknown back end {result.point.backend!r}")
    if (result.status is Status.OK) != bool(figures):
        raise ValueError(f"{name} is {result.status}, but {'has' if figures else 'lacks'} figures")
    if figures:
        area = figures.area
        amounts = area.luts, area.flip_flops, area.dsps, area.brams, figures.delay_ns, figures.mhz
        counts = [x or 0 for timing in figures.cycles.values() for x in vars(timing).values()]
        if not all(0 <= each < _LARGEST_FIGURE for each in [*amounts, *counts]):
            raise ValueError(f"{name} has a figure that is negative, huge or not finite")
        if figures.mhz < _SLOWEST_MHZ or not figures.latency_cycles:
            raise ValueError(f"{name} has no clock, or no cycles")
    return result
