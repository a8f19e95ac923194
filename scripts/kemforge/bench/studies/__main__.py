"""`python -m kemforge.bench.studies` runs the shipped sweeps, and writes their pages after each.

It may be stopped at any time, and goes on from what the cache has.
"""

from pathlib import Path
from time import monotonic
from typing import Annotated

import typer

from kemforge.bench.studies.pages import STUDIES, index_page, study_files
from kemforge.cli.output import say, show_step
from kemforge.sweep.points import Status
from kemforge.sweep.run import Options, run_sweep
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
    start, statuses = monotonic(), []
    for sweep in map(sweeps.__getitem__, only or STUDIES):
        left = None if minutes is None else max(0, minutes - (monotonic() - start) / 60)
        with show_step(f"The sweep {sweep.name}, of {len(sweep.points)} points"):
            results = run_sweep(sweep, Options(jobs=jobs, minutes=left))
        for file, content in study_files(sweep, results).items():
            (folder / file).write_bytes(content)
        statuses += [result.status for result in results]
    say(f"{statuses.count(Status.OK)} of {len(statuses)} points have figures; see {folder}")
    if {Status.WRONG, Status.ERROR} & set(statuses):
        raise typer.Exit(1)


if __name__ == "__main__":
    typer.run(write_studies)
