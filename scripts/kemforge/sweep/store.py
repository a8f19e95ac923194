"""Finished points, kept in the cache under their keys."""

import json
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from tempfile import NamedTemporaryFile

from kemforge.paths import cache_dir
from kemforge.sweep.points import Result, Status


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
        # A power cut can leave a damaged file, and then the point is measured again.
        with suppress(FileNotFoundError, ValueError):
            data = json.loads((self._folder / f"{key}.json").read_bytes())
            return Record(Result.from_dict(data["result"]), Limits(**data["limits"]))
        return None

    def save(self, key: str, record: Record) -> None:
        """The file appears whole or not at all."""
        self._folder.mkdir(parents=True, exist_ok=True)
        with NamedTemporaryFile("w", dir=self._folder, suffix=".part", delete=False) as file:
            json.dump(asdict(record), file)
        Path(file.name).replace(self._folder / f"{key}.json")
