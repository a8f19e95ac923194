"""`python -m kemforge.bench.studies` runs the shipped sweeps, and writes their pages after each.

It may be stopped at any time, and goes on from what the cache has.
"""

from dataclasses import replace
from pathlib import Path
from time import monotonic
from typing import Annotated

import typer

from kemforge.bench.studies.pages import STUDIES, index_page, study_files
from kemforge.cache import without_filling
from kemforge.cli.output import say, show_step
from kemforge.sweep.inputs import Inputs
from kemforge.sweep.measure import measure
from kemforge.sweep.points import Point, Result, Status, Sweep
from kemforge.sweep.run import Options, recall, run_sweep
from kemforge.sweep.script import read_sweep


def write_studies(
    checkout: Path,
    only: Annotated[
        list[str] | None, typer.Option(help="Run only this sweep. It may be repeated.")
    ] = None,
    minutes: Annotated[
        float | None, typer.Option(min=0, help="Start no point after so many minutes.")
    ] = None,
    jobs: Annotated[int | None, typer.Option(min=1, help="Points at a time.")] = None,
) -> None:
    if unknown := set(only or ()) - STUDIES.keys():
        raise typer.BadParameter(f"no study {min(unknown)}; there are {', '.join(STUDIES)}")
    folder = checkout / "reports" / "studies"
    folder.mkdir(parents=True, exist_ok=True)
    sweeps = {name: read_sweep(name) for name in STUDIES}
    (folder / "README.md").write_text(index_page(sweeps.values()), encoding="utf-8")
    found = {name: _recall(sweeps[name]) for name in only or STUDIES}
    for name, results in found.items():
        _write(folder, sweeps[name], results)
    start = monotonic()
    for name, results in found.items():
        left = None if minutes is None else max(0, minutes - (monotonic() - start) / 60)
        missing = [each.point for each in results if each.status is Status.UNMEASURED]
        if missing and left != 0:
            with show_step(f"Measuring {len(missing)} points of the sweep {name}"):
                options = Options(jobs=jobs, minutes=left)
                new = iter(run_sweep(replace(sweeps[name], points=missing), options))
            results[:] = [next(new) if each.point in missing else each for each in results]
            _write(folder, sweeps[name], results)
    statuses = [each.status for results in found.values() for each in results]
    say(f"{statuses.count(Status.OK)} of {len(statuses)} points have figures; see {folder}")
    if {Status.WRONG, Status.ERROR} & set(statuses):
        raise typer.Exit(1)


def _recall(sweep: Sweep) -> list[Result]:
    """Any edit to the sources voids a finished point, but not what is known of equal Verilog."""

    def rebuilt(point: Point) -> Result:
        with without_filling("checked", "cycles", "yosys"):
            result = measure(point, Inputs.of(point.kernel))
        if result.status is Status.ERROR:
            return Result(point, Status.UNMEASURED, reason="it has not been measured yet")
        return result

    with show_step(f"Looking up the sweep {sweep.name}"):
        known = recall(sweep.points)
        return [rebuilt(x.point) if x.status is Status.UNMEASURED else x for x in known]


def _write(folder: Path, sweep: Sweep, results: list[Result]) -> None:
    for file, content in study_files(sweep, results).items():
        (folder / file).write_bytes(content)


if __name__ == "__main__":
    typer.run(write_studies)
