"""Runs a sweep: takes what the cache has, measures the rest, and synthesises the winners flat.

Dask is imported only if there is something to measure.
"""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from kemforge.sweep.inputs import Inputs
from kemforge.sweep.keys import fingerprint, key_of
from kemforge.sweep.points import Point, Result, Status, Sweep
from kemforge.sweep.store import Limits, Record, Store
from kemforge.vendor.programs import VITIS

if TYPE_CHECKING:
    from distributed import Client

DEFAULT_SECONDS = 3600

type Winners = Callable[[list[Result]], list[Result]]
# Hears of each result, with how many are done and how many there are to do in all.
type Listener = Callable[[Result | None, int, int], None]


@dataclass(frozen=True)
class Options:
    """The limits override the script's. No point starts after `minutes`.

    With `retry`, the points that the cache knows to fail are measured again.
    """

    jobs: int | None = None
    scheduler: str | None = None
    time_limit: float | None = None
    memory_limit: int | None = None
    minutes: float | None = None
    retry: bool = False


def recall(points: Sequence[Point]) -> list[Result]:
    """What the cache has for today's sources. It starts no tool."""
    return SweepRun(Sweep("", "", "", "", list(points)), Options()).results()


def run_sweep(sweep: Sweep, options: Options, winners: Winners = lambda _: []) -> list[Result]:
    run = SweepRun(sweep, options)
    run.complete(winners)
    return run.results()


class SweepRun:
    """`results` has what is known so far, also after `complete` was interrupted."""

    def __init__(self, sweep: Sweep, options: Options) -> None:
        self._points, self._options = sweep.points, options
        self._limits = Limits(
            options.time_limit or sweep.time_limit or DEFAULT_SECONDS,
            options.memory_limit or sweep.memory_limit,
        )
        self._last_start = None if options.minutes is None else time.time() + 60 * options.minutes
        self._store, self._installation = Store(), fingerprint()
        self._inputs = {kernel: Inputs.of(kernel) for kernel in {x.kernel for x in sweep.points}}
        self._records: dict[str, Record | None] = {}
        self._tried: set[str] = set()
        self._keys: dict[tuple[str, bool], str] = {}
        self._client: Client | None = None

    @property
    def measured(self) -> int:
        """How many designs this run has sent to a worker and heard back of."""
        return len(self._tried)

    def results(self) -> list[Result]:
        return [self._result(point) for point in self._points]

    def complete(self, winners: Winners, listener: Listener = lambda *_: None) -> None:
        """A flat synthesis moves a winner's figures, so the winners are chosen until all are."""
        with ExitStack() as stack:
            wanted = [point for point in self._points if not self._flat_result(point)]
            while True:
                due = {self._key(point): point for point in wanted if self._is_due(point)}
                if due:
                    listener(None, self.measured, total := self.measured + len(due))
                    for result in self._measure(due, stack):
                        listener(result, self.measured, total)
                chosen = [x for x in winners(self.results()) if x.figures and not x.figures.flat]
                wanted = [replace(result.point, flat=True) for result in chosen]
                if not any(map(self._is_due, wanted)):
                    return

    def _key(self, point: Point) -> str:
        if (known := (point.name, point.flat)) not in self._keys:
            self._keys[known] = key_of(point, self._inputs[point.kernel], self._installation)
        return self._keys[known]

    def _record(self, point: Point) -> Record | None:
        if (key := self._key(point)) not in self._records:
            self._records[key] = self._store.load(key)
        return self._records[key]

    def _is_due(self, point: Point) -> bool:
        if self._key(point) in self._tried or self._options.minutes == 0:
            return False
        record = self._record(point)
        if not (record and record.settles(self._limits)):
            return True
        return self._options.retry and not record.result.figures

    def _flat_result(self, point: Point) -> Result | None:
        record = self._record(replace(point, flat=True))
        return replace(record.result, point=point) if record and record.result.figures else None

    def _result(self, point: Point) -> Result:
        if result := self._flat_result(point):
            return result
        if not (record := self._record(point)):
            return Result(point, Status.UNMEASURED, reason="it has not been measured yet")
        result, flat = replace(record.result, point=point), self._record(replace(point, flat=True))
        if result.figures and flat:
            warnings = [*result.figures.warnings, f"No flat synthesis: {flat.result.reason}"]
            return replace(result, figures=replace(result.figures, warnings=warnings))
        return result

    def _measure(self, due: dict[str, Point], stack: ExitStack) -> Iterator[Result]:
        from kemforge.sweep import cluster
        from kemforge.sweep.supervisor import Order

        options = self._options
        if not self._client and options.scheduler:
            self._client = stack.enter_context(cluster.remote_client(options.scheduler))
        elif not self._client:
            if any(point.backend == "vitis" for point in due.values()):
                VITIS.command()  # If it is missing, one error says so, and not each point.
            has_cores = any(point.is_core for point in self._points)
            jobs, memory = cluster.local_shares(options.jobs, self._limits.memory, has_cores)
            # With few points, each gets more of the machine.
            jobs = min(jobs, len(self._points))
            self._client = stack.enter_context(cluster.local_client(jobs, memory))
        terms = self._limits, self._installation, bool(options.scheduler), options.retry
        orders = [
            (Order(key, point, *terms, self._last_start), self._inputs[point.kernel])
            for key, point in due.items()
        ]
        for order, record in cluster.distribute(self._client, orders):
            if order.is_remote and record.settles(record.limits):
                self._store.save(order.key, record)
            self._records[order.key] = record
            self._tried.add(order.key)
            yield replace(record.result, point=order.point)
