"""`python -m kemforge.protect.report` measures the protections and writes reports/protections.md.
It writes the page again after each measurement, so it may be stopped at any time."""

from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from kemforge.bench.resuming import ONLY_OPTION, Matching, Minutes, resume
from kemforge.bench.survey import Survey
from kemforge.protect.report.measurements import CACHE_KINDS, Part, measurements
from kemforge.protect.report.page import Page


def write_report(
    checkout: Path,
    only: Annotated[list[Part] | None, ONLY_OPTION] = None,
    matching: Matching = "",
    minutes: Minutes = None,
) -> None:
    survey = Survey(measurements())
    survey.recall(*CACHE_KINDS)
    write = partial(Page(survey).write, checkout / "reports")
    resume(survey, write, "reports/protections.md", only or list(Part), matching, minutes)


if __name__ == "__main__":
    typer.run(write_report)
