"""Area takes Yosys minutes, so `bench` and `package` hand over everything else first."""

from collections.abc import Callable
from contextlib import suppress
from typing import Annotated

import typer

from kemforge.cache import NotCachedError, without_filling
from kemforge.cli.output import err
from kemforge.errors import InputError

Synth = Annotated[
    bool,
    typer.Option(help="Add area and delay, after all else. Yosys takes minutes, once for a core."),
]
Flat = Annotated[
    bool,
    typer.Option("--flat", help="Synthesise the core as a whole, not task by task. It is slower."),
]


def check_area_options(synth: bool, flat: bool) -> None:
    if flat and not synth:
        raise InputError("--flat does not go with --no-synth")


def area_last[T](measure: Callable[[], T], deliver_the_rest: Callable[[], object]) -> T:
    """What `measure` gives. Unless the cache has that, the user first gets the rest."""
    with suppress(NotCachedError), without_filling("areas"):
        return measure()
    deliver_the_rest()
    err.print(
        "Only area and delay are left. Yosys takes minutes, once for each core; Ctrl-C loses "
        "nothing else, and --no-synth skips it.",
        soft_wrap=True,
    )
    return measure()
