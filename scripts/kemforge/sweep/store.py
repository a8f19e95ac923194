"""Finished points, kept in the cache by the content of all that went into them."""

import json
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from importlib import metadata
from pathlib import Path
from tempfile import NamedTemporaryFile

from kemforge.cache import digest
from kemforge.errors import ToolError
from kemforge.paths import HLS_SRC, PACKAGE, ROOT, RTL_WRAPPERS, SAGE, cache_dir
from kemforge.sweep.inputs import Inputs
from kemforge.sweep.points import Point, Result, Status
from kemforge.vendor.programs import VITIS

# The parts of the package that can change a figure. tools.py pins the outside programs.
_MAKERS = (
    *(f"{name}/**/*" for name in ("core", "hls", "kernels", "params", "sim", "synth", "vendor")),
    *("bench/benchmark.py", "bench/cycles.py", "protect/*.py", "tools.py"),
    *("sweep/measure.py", "sweep/points.py", "sweep/sets.py"),
)


def fingerprint() -> str:
    """Of this installation: two with the same one give the same figures."""
    files = [file for pattern in _MAKERS for file in PACKAGE.glob(pattern)]
    files += [file for folder in (HLS_SRC, RTL_WRAPPERS, SAGE) for file in folder.rglob("*")]
    files += (ROOT / "scripts" / "tcl").glob("vitis*")
    sources = sorted(x for x in files if "__pycache__" not in x.parts and x.is_file())
    versions = [metadata.version(name) for name in ("xls-python", "kyber-py")]
    return digest(versions, files=sources)


def key_of(point: Point, inputs: Inputs, installation: str) -> str:
    """Neither a point's labels count, nor where its files lie."""
    bare = replace(point, group="", labels={}, profile="", kernel=inputs.name_of(point.kernel))
    return digest(bare, inputs.key, installation, _vitis() if point.backend != "open" else "")


def _vitis() -> str:
    """On a cluster, this machine need not have it."""
    with suppress(ToolError):
        return str(Path(VITIS.command()[0]).resolve())
    return ""


@dataclass(frozen=True)
class Limits:
    """`memory` is in bytes. None stands for the worker's share of its machine."""

    seconds: float
    memory: int | None = None


@dataclass(frozen=True)
class Record:
    """A result, and the limits under which it came about."""

    result: Result
    limits: Limits

    def settles(self, limits: Limits) -> bool:
        """Whether another try, under these limits, would end the same way."""
        if self.result.status is Status.TIMEOUT:
            return limits.seconds <= self.limits.seconds
        if self.result.status is Status.OUT_OF_MEMORY:
            return (limits.memory or 0) <= (self.limits.memory or 0)
        return self.result.status not in (Status.ERROR, Status.UNMEASURED)


class Store:
    def __init__(self) -> None:
        self._folder = cache_dir() / "points"

    def load(self, key: str) -> Record | None:
        # A power cut can leave an empty file, and then the point is measured again.
        with suppress(FileNotFoundError, json.JSONDecodeError):
            data = json.loads((self._folder / f"{key}.json").read_bytes())
            return Record(Result.from_dict(data["result"]), Limits(**data["limits"]))
        return None

    def save(self, key: str, record: Record) -> None:
        """The file appears whole or not at all."""
        self._folder.mkdir(parents=True, exist_ok=True)
        with NamedTemporaryFile("w", dir=self._folder, suffix=".part", delete=False) as file:
            json.dump(asdict(record), file)
        Path(file.name).replace(self._folder / f"{key}.json")
