"""The arguments that mean the same in every command."""

import os
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer

from kemforge.package.wrapper import Bus


class Backend(StrEnum):
    OPEN = "open"
    VITIS = "vitis"


SET_ARGUMENT = typer.Argument(
    metavar="SET",
    help="A set of `kemforge list`, such as ml-kem-768 or saber, or a TOML parameter file.",
    show_default=False,
)
PROFILE_OPTION = typer.Option(
    "--profile",
    metavar="NAME",
    show_default="fast",
    help="A profile of `kemforge list`, or a directives file.",
)
SetName = Annotated[str, SET_ARGUMENT]
Profile = Annotated[str, PROFILE_OPTION]
Research = Annotated[
    bool,
    typer.Option(
        "--research", help="Allow a weak, CPA or Trivium set, or a protection known to be broken."
    ),
]
Protect = Annotated[
    str,
    typer.Option(
        "--protect",
        metavar="A,B",
        show_default=False,
        help="Countermeasures of `kemforge list`, such as blind,shuffle or redundant,crt.",
    ),
]
SET_OR_KERNEL_ARGUMENT = typer.Argument(
    metavar="SET",
    help="A set of `kemforge list`, such as ml-kem-768 or saber, a TOML parameter file, or the "
    "kernel.toml of your own kernel.",
    show_default=False,
)
SetOrKernel = Annotated[str, SET_OR_KERNEL_ARGUMENT]
Replace = Annotated[
    list[str] | None,
    typer.Option(
        "--replace",
        metavar="TASK=KERNEL",
        help="Put your own kernel in the place of a task. If its file names one, omit TASK=.",
    ),
]
Rank = Annotated[
    int | None,
    typer.Option(min=2, max=4, help="For the set ml-kem: 2, 3 or 4 picks 512, 768 or 1024."),
]
BackendChoice = Annotated[
    Backend,
    typer.Option(
        "--backend", case_sensitive=False, help="The HLS flow: Clang and XLS, or your Vitis HLS."
    ),
]
AmdPart = Annotated[
    str,
    typer.Option(
        "--part", metavar="PART", help="For AMD's tools: a part of `kemforge list`, or its number."
    ),
]
Width = Annotated[
    int | None,
    typer.Option(
        metavar="BITS",
        show_default="64",
        help="The width of the request and response streams: 32, 64 or 128.",
        rich_help_panel="Wrapper",
    ),
]
BusName = Annotated[
    Bus,
    typer.Option(
        case_sensitive=False,
        help="Two streams, or registers and an interrupt for a processor without DMA.",
        rich_help_panel="Wrapper",
    ),
]
Prefix = Annotated[
    str,
    typer.Option(
        metavar="TEXT",
        help="Put this before every module's name, so that two cores can share a design.",
        rich_help_panel="Wrapper",
    ),
]
Json = Annotated[bool, typer.Option("--json", help="Print the result as JSON.")]


def folder_option(help: str, **settings: Any) -> Any:
    """A folder to write to. One that cannot be made is refused before any work is done."""
    return typer.Option(metavar="DIR", help=help, callback=_writable_folder, **settings)


def file_option(help: str, metavar: str = "FILE") -> Any:
    """Likewise, a file to write."""
    return typer.Option(metavar=metavar, help=help, callback=_writable_file, dir_okay=False)


def _writable_folder(folder: Path | None) -> Path | None:
    if folder is None:
        return None
    folder = _at_home(folder)
    nearest = next(each for each in (folder, *folder.parents) if os.path.lexists(each))
    if not nearest.is_dir():
        raise typer.BadParameter(f"{nearest} is not a folder.")
    if not os.access(nearest, os.W_OK | os.X_OK):
        raise typer.BadParameter(f"you may not write to {nearest}.")
    return folder


def _writable_file(file: Path | None) -> Path | None:
    if file is None:
        return None
    _writable_folder(file.parent)
    return _at_home(file)


def _at_home(path: Path) -> Path:
    """A shell leaves the ~ of --out=~/ip alone, and a folder called ~ is dangerous to remove."""
    return Path(os.path.expanduser(path))  # noqa: PTH111 (Path's own raises on ~draft)


def examples(*lines: str) -> str:
    return "\n".join(["Examples:", *(f"  kemforge {line}" for line in lines)])
