"""What a sweep is made of, and what it finds. `dataclasses.asdict` turns each into JSON."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, Self

from kemforge.synth.area import Area
from kemforge.synth.parts import DEFAULT_PART

# The one operation of a kernel that stands alone: all its test inputs, back to back.
KERNEL_RUN = "run"
GIGABYTE = 10**9


@dataclass(frozen=True)
class Point:
    """One design. `group` and `labels` only say where it stands in its sweep.

    `set` is a name that `kemforge build` knows, unless `set_keys` holds the keys of its parameter
    file. It is empty for a kernel that stands alone. `kernel` is the path of a kernel's
    description, and `replaces` the task of a core whose place it takes. `directives` is a whole
    directives file, with `profile` worked into it.
    """

    group: str
    labels: dict[str, str]
    set: str = ""
    set_keys: dict[str, Any] = field(default_factory=dict)
    protect: str = ""
    kernel: str = ""
    replaces: str = ""
    profile: str = ""
    directives: str = ""
    part: str = DEFAULT_PART
    backend: str = "open"
    flat: bool = False
    samples: int | None = None

    @property
    def is_core(self) -> bool:
        return bool(self.set)

    @property
    def name(self) -> str:
        """Unique in its sweep."""
        words = [self.group, *(f"{name}={value}" for name, value in self.labels.items())]
        return " ".join(filter(None, words))


@dataclass(frozen=True)
class Timing:
    """The cycles of one operation, and the mean cycles between results when more follow.

    A kernel's run lasts from its first transfer to its last, and `first_result` is the part of it
    before the first value comes out.
    """

    median: int
    maximum: int
    interval: float | None
    first_result: int | None = None


@dataclass(frozen=True)
class Figures:
    """`cycles` are by operation, and `main_operations` are those whose sum is the point's latency.

    `area` and `delay_ns` are as the tool gives them. `mhz` is an estimate, unless `routed`.
    `flat` is false if the tasks were synthesised one by one. `checked_against` names the source of
    the right answers, and `samples` is how many inputs each operation had.
    """

    cycles: dict[str, Timing]
    main_operations: list[str]
    area: Area
    delay_ns: float
    mhz: float
    routed: bool
    flat: bool
    tools: dict[str, str]
    checked_against: str
    samples: int
    research: bool = False
    warnings: list[str] = field(default_factory=list)

    @property
    def latency_cycles(self) -> int:
        return sum(self.cycles[name].median for name in self.main_operations)

    @property
    def latency_us(self) -> float:
        return self.latency_cycles / self.mhz

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> Self:
        cycles = {name: Timing(**timing) for name, timing in data["cycles"].items()}
        return cls(**{**data, "cycles": cycles, "area": Area(**data["area"])})


class Status(StrEnum):
    OK = "ok"
    REFUSED = "refused"  # The flow cannot build it.
    WRONG = "wrong"  # Its RTL gives a wrong answer, or deadlocks.
    TIMEOUT = "timeout"
    OUT_OF_MEMORY = "out-of-memory"
    ERROR = "error"  # A tool or a worker failed. The next run tries again.
    UNMEASURED = "unmeasured"


@dataclass(frozen=True)
class Result:
    """Only a point that is OK has figures, and every other has a reason."""

    point: Point
    status: Status
    figures: Figures | None = None
    reason: str = ""
    seconds: float = 0.0

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> Self:
        figures = Figures.from_dict(data["figures"]) if data["figures"] else None
        point, status = Point(**data["point"]), Status(data["status"])
        return cls(point, status, figures, data["reason"], data["seconds"])


@dataclass(frozen=True)
class Sweep:
    """`source` is what `kemforge sweep` takes for it, and `summary` its opening comment."""

    name: str
    source: str
    title: str
    summary: str
    points: list[Point]
    time_limit: float | None = None
    memory_limit: int | None = None
