"""Results go to standard output, and progress and errors to standard error."""

import json
from collections.abc import Iterator, Sized
from contextlib import contextmanager
from dataclasses import asdict, is_dataclass
from pathlib import Path
from typing import Any

import rich.box
import rich.table
from rich.console import Console
from rich.progress import Progress, SpinnerColumn, TextColumn, TimeElapsedColumn

from kemforge.tables import Table

_PIPED_WIDTH = 200


def _console(stderr: bool) -> Console:
    # No markup, so that brackets in a user's file name stay as they are.
    console = Console(stderr=stderr, markup=False, emoji=False, highlight=False)
    if not console.is_terminal:
        console.width = _PIPED_WIDTH
    return console


out = _console(stderr=False)
err = _console(stderr=True)
_steps = Progress(
    SpinnerColumn(),
    TextColumn("{task.description}", markup=False),
    TimeElapsedColumn(),
    console=err,
    transient=True,
    redirect_stdout=False,
)


@contextmanager
def show_step(description: str) -> Iterator[None]:
    """A spinner and a clock on a terminal; elsewhere one line."""
    if not err.is_terminal:
        err.print(f"{description} ...", soft_wrap=True)
        yield
        return
    _steps.start()
    task = _steps.add_task(description)
    try:
        yield
    finally:
        _steps.remove_task(task)
        if not _steps.tasks:
            _steps.stop()


def say(text: str, style: str | None = None) -> None:
    """One line that is never wrapped, so that paths and hex can be copied."""
    out.print(text, style=style, soft_wrap=True)


def warn(*texts: str) -> None:
    for text in texts:
        err.print(f"warning: {text}", style="yellow", soft_wrap=True)


def count_of_files(files: Sized, changed: bool) -> str:
    return counted(files, "file") + ("" if changed else ", unchanged")


def counted(items: Sized, noun: str) -> str:
    return f"{len(items)} {noun}{'s' * (len(items) != 1)}"


def print_table(table: Table) -> None:
    say(table.title, style="bold")
    for part in _fitted(table):
        grid = rich.table.Table(
            box=rich.box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True
        )
        for index in part:
            heading = table.columns[index].removeprefix(">")
            is_figure = heading != table.columns[index]
            grid.add_column(heading, justify="right" if is_figure else "left", overflow="fold")
        for row in table.rows:
            grid.add_row(*(row[index] for index in part))
        out.print(grid)
        if part[-1] == len(table.columns) - 1:
            for note in table.notes:
                out.print(note, style="dim")
        out.print()


def _fitted(table: Table) -> list[list[int]]:
    """Text may wrap but figures may not, so those that overflow the terminal go in a second table.
    Each part starts with the first column."""
    headings = [column.removeprefix(">") for column in table.columns]
    columns = zip(headings, *table.rows, strict=True)
    widths = [min(2 + max(map(len, cells)), out.width // 2) for cells in columns]
    parts = [[0]]
    for index, column in enumerate(table.columns[1:], start=1):
        used = sum(widths[each] for each in parts[-1])
        if column.startswith(">") and len(parts[-1]) > 1 and used + widths[index] > out.width:
            parts.append([0])
        parts[-1].append(index)
    return parts


def print_json(value: object) -> None:
    print(json_text(value))


def json_text(value: object) -> str:
    return json.dumps(value, indent=2, default=_plain, ensure_ascii=False)


def _plain(value: object) -> Any:
    if isinstance(value, bytes):
        return value.hex()
    if isinstance(value, Path):
        return str(value)
    if is_dataclass(value) and not isinstance(value, type):
        return asdict(value)
    raise TypeError(f"{type(value).__name__} has no JSON form")
