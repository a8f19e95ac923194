"""When each task works, starves or is blocked, and how full each FIFO gets."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from itertools import groupby

import numpy as np
from numpy.typing import NDArray

from kemforge.bench.cycles import require_right, workload
from kemforge.core.build import Core
from kemforge.core.cases import outcomes_of, requests_for, with_mask_seeds
from kemforge.core.protocol import Op
from kemforge.core.sets import Scheme
from kemforge.hls import TaskInfo
from kemforge.sim.probes import Trace
from kemforge.sim.rtl import RtlSimulator
from kemforge.sim.simulator import Response, Traffic


class State(IntEnum):
    STARVED = 0
    WORKING = 1
    BLOCKED = 2


@dataclass(frozen=True)
class TaskActivity:
    path: str
    source: str
    states: NDArray[np.uint8]

    @property
    def label(self) -> str:
        """The path, with `next.next.next` of a recursive network as `next×3`."""
        runs = ((name, len(list(run))) for name, run in groupby(self.path.split(".")))
        return ".".join(name if count == 1 else f"{name}×{count}" for name, count in runs)

    def cycles_in(self, state: State) -> int:
        return int(np.count_nonzero(self.states == state))

    def shares(self, state: State, cycles_a_column: int) -> NDArray[np.float64]:
        """The share of the cycles that it spends in a state, for each column of a picture."""
        starts = np.arange(0, len(self.states), cycles_a_column)
        counts = np.add.reduceat(self.states == state, starts, dtype=np.int64)
        return np.asarray(counts / np.diff(starts, append=len(self.states)))

    @property
    def span(self) -> tuple[int, int]:
        """The first and the last cycle of work."""
        working = np.flatnonzero(self.states == State.WORKING)
        return int(working[0]), int(working[-1])


@dataclass(frozen=True)
class FifoUse:
    path: str
    width: int
    depth: int
    high_water: int
    values: int
    full_cycles: int


@dataclass(frozen=True)
class Timeline:
    title: str
    cycles: int
    tasks: list[TaskActivity]
    fifos: list[FifoUse]

    def record(self) -> dict[str, object]:
        tasks = {
            task.path: {state.name.lower(): task.cycles_in(state) for state in State}
            | {"span": task.span, "states": (task.states + ord("0")).tobytes().decode()}
            for task in self.tasks
        }
        return {"title": self.title, "cycles": self.cycles, "tasks": tasks, "fifos": self.fifos}


def record_timeline(simulator: RtlSimulator, scheme: Scheme, op: Op, requests: int = 1) -> Timeline:
    """Back-to-back requests. The load of a kept key comes before them, and is left out."""
    core = simulator.core
    cases = workload(scheme, op, requests)
    packets = requests_for(core.set, cases)
    traffic = Traffic(overlap=True, alone=len(cases) - requests)
    responses, trace = simulator.trace(
        packets, with_mask_seeds(simulator.core.set, packets, traffic)
    )
    require_right(outcomes_of(cases, packets, responses))
    title = f"{scheme.name} {op.label}" + (f" × {requests}" if requests > 1 else "")
    return timeline_of(f"{title} ({core.profile})", core, trace, responses[-requests:])


def _states(trace: Trace, task: TaskInfo) -> NDArray[np.uint8]:
    states = np.where(trace.blocked(task), np.uint8(State.BLOCKED), np.uint8(State.STARVED))
    states[trace.working(task)] = State.WORKING
    return states


def timeline_of(title: str, core: Core, trace: Trace, responses: Sequence[Response]) -> Timeline:
    """From the first beat of the first request to the last beat of the last response, for the
    tasks that take part."""
    start, end = responses[0].requested or 0, (responses[-1].ended or 0) + 1
    window = slice(start, end)
    sources = core.sources
    tasks = [
        TaskActivity(task.path, sources[task.path], _states(trace, task)[window])
        for task in core.tasks
        if trace.moving(task)[window].any()
    ]
    fifos = [
        FifoUse(
            fifo.path,
            fifo.width,
            fifo.depth,
            high_water=int(trace.held(fifo)[window].max()),
            values=int(trace.written(fifo).moves[window].sum()),
            full_cycles=int(trace.written(fifo).refused[window].sum()),
        )
        for fifo in core.fifos
    ]
    return Timeline(title, end - start, tasks, fifos)
