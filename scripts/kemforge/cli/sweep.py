"""`kemforge sweep`."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn

from kemforge.cli.options import Backend, BackendChoice, Json, examples, folder_option
from kemforge.cli.output import err, print_json, print_table, say, warn
from kemforge.errors import InputError, KemforgeError
from kemforge.sweep.output.fit import Objective
from kemforge.sweep.output.tables import cause_of, one_line, summary_table
from kemforge.sweep.points import GIGABYTE, Result, Status, Sweep
from kemforge.synth.parts import DEFAULT_PART, find_part
from kemforge.tables import Table

if TYPE_CHECKING:
    from kemforge.sweep.run import Listener

EXAMPLES = examples(
    "sweep",
    "sweep reduction --out build/reduction",
    "sweep my-sweep.tcl --fit xc7a35t --minimize latency",
    "sweep my-sweep.tcl --only lanes=4 --backend vitis",
    "sweep my-sweep.tcl --scheduler tcp://head-node:8786",
    "sweep build/reduction/results.json --out build/again",
)
_SHOWN_FAILURES = 10


def _positive(value: float | None) -> float | None:
    if value is not None and not 0 < value < 10**7:
        raise typer.BadParameter("it must be above 0 and below 10,000,000")
    return value


_running = partial(typer.Option, rich_help_panel="Running")


def sweep(
    name: Annotated[
        str | None,
        typer.Argument(
            metavar="NAME-OR-FILE",
            help="A shipped sweep, a Tcl script, or the results.json of an earlier run. "
            "Without one, the shipped sweeps are listed.",
            show_default=False,
        ),
    ] = None,
    out: Annotated[
        Path | None,
        folder_option(
            "Gets results.csv, results.json, tables, plots and report.html.",
            show_default="build/sweep-NAME",
        ),
    ] = None,
    backend: BackendChoice = Backend.OPEN,
    fit: Annotated[
        str | None,
        typer.Option(metavar="PART", help="Write the directives of the best point that fits it."),
    ] = None,
    minimize: Annotated[
        Objective | None,
        typer.Option(case_sensitive=False, show_default="latency", help="What best means."),
    ] = None,
    only: Annotated[
        list[str] | None,
        typer.Option(metavar="LABEL=VALUE", help="Keep only such points. It may be repeated."),
    ] = None,
    list_points: Annotated[
        bool, typer.Option("--list", help="Show the points and which are measured; run nothing.")
    ] = False,
    jobs: Annotated[
        int | None,
        _running(min=1, max=1024, metavar="N", help="Points at once on this machine."),
    ] = None,
    scheduler: Annotated[
        str | None, _running(metavar="ADDRESS", help="Run on the workers of a Dask scheduler.")
    ] = None,
    time_limit: Annotated[
        float | None,
        _running(metavar="SECONDS", callback=_positive, show_default="3600", help="For a point."),
    ] = None,
    memory_limit: Annotated[
        float | None,
        _running(metavar="GB", callback=_positive, show_default="its share", help="For a point."),
    ] = None,
    minutes: Annotated[
        float | None, _running(min=0, metavar="N", help="Start no point after so many minutes.")
    ] = None,
    retry: Annotated[bool, _running("--retry", help="Measure failed points again.")] = False,
    json: Json = False,
) -> None:
    """Build, check and measure many designs, and find the best that fits a part."""
    from kemforge.sweep import output
    from kemforge.sweep.output.fit import winners, write_winners
    from kemforge.sweep.run import Options, SweepRun
    from kemforge.sweep.script import read_sweep, select

    if name is None:
        _show_shipped(json)
        return
    if jobs and scheduler:
        raise InputError("--jobs is for this machine; a cluster's workers have their own threads")
    part = find_part(fit) if fit else None
    objective = minimize or (Objective.LATENCY if fit else None)
    run = None
    if Path(name).suffix.lower() in (".json", ".csv"):
        chosen, results = output.read_results(Path(name))
        kept = {point.name for point in select([x.point for x in results], only or [])}
        results = [result for result in results if result.point.name in kept]
        chosen = replace(chosen, points=[result.point for result in results])
    else:
        chosen = read_sweep(name, backend.value, fit or DEFAULT_PART)
        chosen = replace(chosen, points=select(chosen.points, only or []))
        memory = round(memory_limit * GIGABYTE) if memory_limit else None
        run = SweepRun(chosen, Options(jobs, scheduler, time_limit, memory, minutes, retry))
        results = run.results()
    if list_points:
        _show_points(chosen, results, json)
        return

    folder = out or Path("build") / f"sweep-{chosen.name}"
    if only and not run and Path(name).resolve().parent == folder.resolve():
        raise InputError(f"--only would drop the other points from {name}; choose another --out")
    output.check_folder(folder)
    folder.mkdir(parents=True, exist_ok=True)
    if run:
        try:
            with _progress_bar() as listener:
                run.complete(lambda found: winners(found, part, objective), listener)
        except KeyboardInterrupt:
            warn("stopped. The finished points are kept: run the same command to go on.")
            raise
        results = run.results()
    report = output.write_results(chosen, results, folder)
    counts = Counter(result.status.value for result in results)
    _show_failures(results)
    if not json:
        if counts[Status.OK]:
            print_table(summary_table(results))
        tally = ", ".join(f"{count:,} {status}" for status, count in counts.items())
        say(f"Points: {tally}. Measured now: {run.measured if run else 0:,}.")
        say(f"Report: {report}")
    if not counts[Status.OK]:
        raise KemforgeError(f"no point has figures; the reasons are in {folder / 'results.csv'}")
    lines = write_winners(chosen, results, folder, part, objective) if objective else []
    if json:
        summary = {"sweep": chosen.name, "points": counts, "measured": run.measured if run else 0}
        print_json(summary | {"results": folder / "results.json", "report": report, "fit": lines})
    else:
        for line in lines:
            say(line)


@contextmanager
def _progress_bar() -> Iterator[Listener]:
    """A bar on a terminal; elsewhere a line for each point."""
    words = TextColumn("{task.description}", markup=False)
    columns = BarColumn(), MofNCompleteColumn(), TimeElapsedColumn(), words
    with Progress(*columns, console=err, transient=True, disable=not err.is_terminal) as bar:
        task = bar.add_task("", visible=False)

        def listen(result: Result | None, done: int, total: int) -> None:
            latest = one_line(f"{result.point.name}: {result.status}") if result else "measuring"
            bar.update(task, completed=done, total=total, description=latest, visible=True)
            if not err.is_terminal:
                err.print(f"[{done}/{total}] {latest}", soft_wrap=True)

        yield listen


def _show_shipped(json: bool) -> None:
    from kemforge.core.profiles import summary_of
    from kemforge.sweep.script import shipped_sweeps

    summaries = {name: summary_of(file) for name, file in shipped_sweeps().items()}
    if json:
        print_json(summaries)
    else:
        print_table(Table("Shipped sweeps", ["Sweep", "What it is"], list(summaries.items())))


def _show_points(chosen: Sweep, results: list[Result], json: bool) -> None:
    if json:
        print_json(results)
    else:
        for result in results:
            say(f"{result.status:<13} {one_line(result.point.name)}")
        say(f"Points of {chosen.title}: {len(results):,}")


def _show_failures(results: list[Result]) -> None:
    failed = [x for x in results if x.status not in (Status.OK, Status.UNMEASURED)]
    for result in failed[:_SHOWN_FAILURES]:
        warn(one_line(f"{result.point.name}: {result.status}: {cause_of(result)}"))
    if len(failed) > _SHOWN_FAILURES:
        warn(f"{len(failed) - _SHOWN_FAILURES:,} more points failed; see results.csv")
