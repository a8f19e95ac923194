"""Folders that are filled once and found again by the hash of what went into them."""

import hashlib
import re
import shutil
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

from filelock import FileLock

from kemforge.paths import cache_dir

_COMPLETE = ".complete"
# The bridge names some registers after their line of C++, as in `barrier_line99_2_s6`.
_LINE_IN_NAME = re.compile(rb"_line\d\w*")
_PORT_OR_STATEMENT = re.compile(rb"^  ((?:in|out)put wire [^,\n]*|(?:wire|assign) [^;]*;),?", re.M)
_unfilled_kinds: ContextVar[tuple[str, ...]] = ContextVar("unfilled_kinds", default=())


class NotCachedError(Exception):
    """See `without_filling`."""


@contextmanager
def without_filling(*kinds: str) -> Iterator[None]:
    """Inside, asking for a folder of these kinds that the cache lacks is a NotCachedError."""
    token = _unfilled_kinds.set(kinds)
    try:
        yield
    finally:
        _unfilled_kinds.reset(token)


def digest(*parts: object, files: Iterable[Path] = ()) -> str:
    """A key over the parts' repr and over the files' names and contents, but not their folders.

    Verilog keeps its key when lines of its C++ move, so that its measurements outlive such edits.
    """
    state = hashlib.sha256(repr(parts).encode())
    # A task's module and that of its logic are joined by name, so they share one numbering.
    numberings: dict[str, dict[bytes, int]] = defaultdict(dict)
    for file in files:
        content = file.read_bytes()
        if file.suffix == ".v":
            content = _renumbered(content, numberings[file.stem.removesuffix("_logic")])
        if file.name.endswith("_logic.v"):
            content = _sorted(content)
        state.update(file.name.encode() + hashlib.sha256(content).digest())
    return state.hexdigest()[:16]


def _renumbered(verilog: bytes, numbers: dict[bytes, int]) -> bytes:
    """With the names that hold a line told apart by their order of appearance instead."""
    return _LINE_IN_NAME.sub(lambda x: b"_#%d" % numbers.setdefault(x[0], len(numbers)), verilog)


def _sorted(logic: bytes) -> bytes:
    """XLS orders ports and continuous assignments by their names. That order means nothing."""
    pieces = _PORT_OR_STATEMENT.split(logic)
    return b"".join(pieces[::2]) + b"\n".join(sorted(pieces[1::2]))


def cached_folder(kind: str, key: str, fill: Callable[[Path], object]) -> Path:
    """The folder `kind/key` of the cache, after `fill` has once run to its end on it.

    It is filled in place, because a conda environment cannot be moved. The marker is written
    last, so that the remains of an interrupted run are thrown away. The lock makes a second run
    wait for the first, and the system releases it if its holder dies.
    """
    folder = cache_dir() / kind / key
    if (folder / _COMPLETE).exists():
        return folder
    if kind in _unfilled_kinds.get():
        raise NotCachedError(kind)
    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(folder.with_name(f"{key}.lock")):
        if not (folder / _COMPLETE).exists():
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir()
            fill(folder)
            (folder / _COMPLETE).touch()
    return folder
