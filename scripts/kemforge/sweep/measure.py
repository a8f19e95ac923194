"""One point: it is built, its RTL is checked, and only then is it synthesised."""

import re
import time
import traceback
from contextlib import suppress
from pathlib import Path

from kemforge.cache import cached_folder, digest
from kemforge.core.sets import SETS
from kemforge.errors import ToolError
from kemforge.kernels.description import load_kernel
from kemforge.sweep.checking import checked_core, checked_kernel
from kemforge.sweep.failures import PointError, failing_as
from kemforge.sweep.figures import figures_of
from kemforge.sweep.inputs import Inputs
from kemforge.sweep.points import Point, Result, Status
from kemforge.tools import environment_of

_LONGEST_REASON = 2000
_NO_FILE = re.compile(r"no such file|there is no file|file not found", re.IGNORECASE)
_ONLY_NAMED_FILES = (
    "\nA sweep works on a copy of the kernel. Name this file in the `files` of its description, "
    "by a relative path."
)


def install_tools(point: Point) -> None:
    """So that no download counts against the point's time. `measure` reports a failure."""
    programs = ["clang", "verilator", *["yosys"] * (point.backend == "open")]
    with suppress(ToolError):
        for program in programs + ["sage"] * (point.is_core and point.set not in SETS):
            environment_of(program).prefix()


def measure(point: Point, inputs: Inputs) -> Result:
    start = time.monotonic()
    status, figures, reason, names = Status.OK, None, "", {}
    try:
        profile, kernel = _profile_of(point), None
        names[str(profile)] = "directives"
        if point.kernel:
            names[str(folder := inputs.unpacked())] = inputs.origin
            with failing_as(Status.ERROR):
                kernel = load_kernel(folder / inputs.name_of(point.kernel))
        if point.is_core:
            checked = checked_core(point, profile, kernel)
        else:
            assert kernel
            checked = checked_kernel(point, profile, kernel)
        with failing_as(Status.ERROR):
            figures = figures_of(point, checked)
        figures.warnings[:] = [_renamed(warning, names) for warning in figures.warnings]
    except PointError as error:
        status, reason = error.args
    except MemoryError:
        status, reason = Status.OUT_OF_MEMORY, "the system refused it more memory"
    except Exception as error:
        status, reason = Status.ERROR, f"{error!r}\n{traceback.format_exc(limit=-3)}"
    reason = _renamed(reason, names)[:_LONGEST_REASON]
    if point.kernel and _NO_FILE.search(reason):
        reason += _ONLY_NAMED_FILES
    return Result(point, status, figures, reason, round(time.monotonic() - start, 2))


def _renamed(text: str, names: dict[str, str]) -> str:
    """With the user's names for the copies of their files."""
    for ours, theirs in names.items():
        text = text.replace(ours, theirs)
    return text


def _profile_of(point: Point) -> Path:
    def fill(folder: Path) -> None:
        (folder / "point.tcl").write_text(point.directives)

    return cached_folder("inputs", digest(point.directives), fill) / "point.tcl"
