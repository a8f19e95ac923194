"""The command line of a report that is written again after each measurement."""

from collections.abc import Callable, Collection
from typing import Annotated

import typer

from kemforge import progress
from kemforge.bench.survey import Survey
from kemforge.cli.output import say, show_step, warn

ONLY_OPTION = typer.Option(help="Start only these. What the cache has is kept.")
Matching = Annotated[str, typer.Option(help="Start only measurements with this in their names.")]
Minutes = Annotated[
    float | None, typer.Option(min=0, help="Start no measurement after so many minutes.")
]


def resume(
    survey: Survey,
    write: Callable[[], None],
    name: str,
    kinds: Collection[str],
    matching: str,
    minutes: float | None,
) -> None:
    """Measures what the survey lacks of these kinds. `write` writes the page called `name`."""
    progress.show_steps_with(show_step)
    write()
    wanted = [job for job in survey.jobs if job.kind in kinds and matching in job.title]
    chosen = Survey(wanted, survey.results)
    for _ in chosen.measure(minutes, None):
        write()
    warn(*(f"{job.kind} of {job.title}: {error}" for job, error in chosen.failures.items()))
    say(f"{name} has {len(survey.results)} of {len(survey.jobs)} measurements")
    if chosen.failures:
        raise typer.Exit(1)
