"""Folders that are filled once and found again by the hash of what went into them."""

import hashlib
import shutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

from kemforge.paths import cache_dir

_COMPLETE = ".complete"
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
    """A key over the parts' repr and over the files' names and contents, but not their folders."""
    state = hashlib.sha256(repr(parts).encode())
    for file in files:
        state.update(file.name.encode() + hashlib.sha256(file.read_bytes()).digest())
    return state.hexdigest()[:16]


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
    from filelock import FileLock  # Slow to import, and most runs fill nothing.

    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(folder.with_name(f"{key}.lock")):
        if not (folder / _COMPLETE).exists():
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir()
            fill(folder)
            (folder / _COMPLETE).touch()
    return folder
