"""`python -m kemforge.masking` measures the masked cores and writes reports/masking.md. It may be
stopped at any time, and goes on from what the cache has."""

from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from kemforge.bench.resuming import ONLY_OPTION, Matching, Minutes, resume
from kemforge.bench.survey import Survey
from kemforge.masking.measurements import CACHE_KINDS, Part, measurements
from kemforge.masking.page import Page


def write_report(
    checkout: Path,
    only: Annotated[list[Part] | None, ONLY_OPTION] = None,
    matching: Matching = "",
    minutes: Minutes = None,
) -> None:
    survey = Survey(measurements())
    survey.recall(*CACHE_KINDS)
    parts = only or [part for part in Part if part != Part.LONG_T_TESTS]
    write = partial(Page(survey).write, checkout / "reports")
    resume(survey, write, "reports/masking.md", parts, matching, minutes)


if __name__ == "__main__":
    typer.run(write_report)
