"""Simulated power traces, on every processor. The seed alone decides them."""

import os
import threading
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase

import numpy as np

from kemforge.errors import InputError
from kemforge.leakage.batches import (
    FIXED,
    MOST_SAMPLES,
    Batch,
    Bytes,
    Passing,
    Samples,
    as_samples,
    batch_ranges,
    in_parallel,
    require_size,
)
from kemforge.leakage.targets import Target, random_bytes
from kemforge.leakage.ttest import TTest, t_test
from kemforge.sim.instrumented import Machine, Signal
from kemforge.sim.instrumented.meter import Channel, Meter, PowerModel

WHOLE = "(whole)"


@dataclass(frozen=True)
class Setup:
    """`noise` is the deviation of Gaussian noise, in bits. `tasks` are parts of tasks' paths."""

    traces: int = 2000
    power: PowerModel = PowerModel.DISTANCE
    noise: float = 0
    seed: int = 0
    tasks: Sequence[str] = ()
    window: range | None = None


class Bench:
    """Each trace starts from a design that was just wiped."""

    def __init__(self, target: Target, setup: Setup, workers: int | None = None) -> None:
        self.target, self.setup = target, setup
        self._workers = workers or os.process_cpu_count() or 1
        self.title, self.all_tasks = target.title, target.model.tasks
        self.tasks = chosen_tasks(self.all_tasks, setup.tasks)
        rng = np.random.default_rng([setup.seed, 0])
        self.secret = target.draw_secrets(rng, 1)
        self._public = random_bytes(rng, 1, target.public_bytes)

        pilot = Machine(target.model)
        pilot.feed(next(target.inputs(self.secret, self._public, rng)), target.awaited)
        self.cycles = pilot.run(target.patience)
        target.check(pilot)
        self.durations = {self.cycles}
        self.window = window_of(setup, self.cycles)

    def signals_of(self, *tasks: str) -> list[Signal]:
        return [signal for signal in self.target.model.signals if signal.task in tasks]

    def whole(self, power: PowerModel | None = None) -> Channel:
        return Channel(WHOLE, self.signals_of(*self.tasks), power or self.setup.power)

    def fixed_against_random(self) -> Iterator[Batch]:
        """One public input, and the fixed secret or a random one. The channels are the tasks, and
        then their sum."""
        channels = [Channel(task, self.signals_of(task), self.setup.power) for task in self.tasks]
        job = _Job(channels, [self.window], self.setup.traces, self.setup.noise, summed=True)
        return self._batches(job)

    def t_test(self, passing: Passing | None = None) -> TTest:
        batches = (passing or iter)(self.fixed_against_random())
        return t_test(batches, self.setup.traces, [*self.tasks, WHOLE], self.window)

    def close_up(self, signals: Sequence[Signal], cycles: Sequence[int], traces: int) -> TTest:
        """The same test, without noise: a channel for each signal, in rising `cycles`."""
        channels = [Channel(str(signal), [signal], self.setup.power) for signal in signals]
        job = _Job(channels, [range(cycle, cycle + 1) for cycle in cycles], traces)
        return t_test(self._batches(job), traces, [x.name for x in channels], cycles)

    def known_ciphertexts(self, channels: Sequence[Channel]) -> Iterator[Batch]:
        """The fixed secret, and random public inputs."""
        job = _Job(channels, [self.window], self.setup.traces, self.setup.noise, attacks=True)
        return self._batches(job)

    def _batches(self, job: _Job) -> Iterator[Batch]:
        channels = len(job.channels) + job.summed
        require_size(job.cycles, channels, MOST_SAMPLES)
        own = threading.local()

        def start() -> None:
            own.machine = Machine(self.target.model)
            own.meter, own.wiped = Meter(own.machine, job.channels), own.machine.save()

        def simulate(part: range) -> Batch:
            rng = np.random.default_rng([self.setup.seed, 1, part.start])
            secrets, publics, labels = self._draw(job, rng, len(part))
            traces = np.zeros((len(part), job.cycles, len(job.channels)), np.int16)
            for trace, inputs in zip(
                traces, self.target.inputs(secrets, publics, rng), strict=True
            ):
                own.machine.restore(own.wiped)
                own.machine.feed(inputs, self.target.awaited)
                self._record(own.machine, own.meter, job.spans, trace)
            return Batch(_finished(traces, job, rng), labels)

        parts = batch_ranges(job.traces, job.cycles * channels)
        return in_parallel(simulate, parts, self._workers, start)

    def _draw(self, job: _Job, rng: np.random.Generator, count: int) -> tuple[Bytes, Bytes, Bytes]:
        if job.attacks:
            publics = random_bytes(rng, count, self.target.public_bytes)
            return self.secret.repeat(count, axis=0), publics, publics
        classes = rng.integers(0, 2, count, np.uint8)
        secrets = np.where(
            classes[:, None] == FIXED, self.secret, self.target.draw_secrets(rng, count)
        )
        return secrets, self._public.repeat(count, axis=0), classes

    def _record(
        self, machine: Machine, meter: Meter, spans: Sequence[range], trace: Samples
    ) -> None:
        row = 0
        for span in spans:
            machine.run(span.start - machine.cycle)
            meter.record(trace[row : row + len(span)])
            row += len(span)
        if spans[-1].stop == self.cycles:
            machine.run(self.target.patience)
            self.target.check(machine)
            self.durations.add(machine.cycle)


@dataclass(frozen=True)
class _Job:
    channels: Sequence[Channel]
    spans: Sequence[range]
    traces: int
    noise: float = 0
    summed: bool = False
    attacks: bool = False

    @property
    def cycles(self) -> int:
        return sum(map(len, self.spans))


def _finished(traces: Samples, job: _Job, rng: np.random.Generator) -> Samples:
    """With the sum and the noise."""
    if job.summed:
        whole = traces.sum(axis=2, dtype=np.int32, keepdims=True)
        traces = np.concatenate([traces, as_samples(whole)], axis=2)
    else:
        traces = as_samples(traces)  # The meter saturates.
    for trace in traces if job.noise else ():
        trace[:] = as_samples(trace + job.noise * rng.standard_normal(trace.shape, np.float32))
    return traces


def window_of(setup: Setup, cycles: int) -> range:
    window = setup.window or range(cycles)
    if window.start >= cycles:
        raise InputError(f"the window is empty: the operation takes {cycles:,} cycles")
    return range(window.start, min(window.stop, cycles))


def chosen_tasks(tasks: Sequence[str], parts: Sequence[str]) -> list[str]:
    def matches(task: str, part: str) -> bool:
        return fnmatchcase(task.lower(), f"*{part.strip().lower().replace('[', '[[]')}*")

    for part in parts:
        if not any(matches(task, part) for task in tasks):
            raise InputError(f"no task's path holds {part!r}; the tasks are {', '.join(tasks)}")
    return [task for task in tasks if not parts or any(matches(task, part) for part in parts)]
