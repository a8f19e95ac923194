"""t-tests on traces that are simulated in lockstep, hundreds at a time."""

import os
import threading
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from kemforge.errors import KemforgeError
from kemforge.leakage.batches import Batch, Bytes, Passing, as_samples, in_parallel, require_size
from kemforge.leakage.simulation import WHOLE, Setup, chosen_tasks, window_of
from kemforge.leakage.ttest import TTest, t_from_powers
from kemforge.sim.instrumented import Signal
from kemforge.sim.instrumented.meter import Channel, PowerModel
from kemforge.sim.lockstep import LANES, Circuit, Lockstep
from kemforge.sim.lockstep.machine import POWERS, LaneSamples, add_powers

# The lanes are in four groups: two independent sets, each of two classes.
_SETS = 2
CLASSES: Bytes = np.tile(np.arange(2, dtype=np.uint8), _SETS).repeat(LANES // (2 * _SETS))
MOST_SAMPLES = 1 << 24  # In one trace, over all of its channels. Each takes 128 bytes.


class Experiment(ABC):
    """One operation of a design, on two classes of inputs.

    `left_out` has the paths of the signals that no trace counts. `planted` is a control: the task
    of its first signal gains a flip-flop that holds the XOR of both signals' lowest bits.
    """

    circuit: Circuit
    title: str
    left_out: frozenset[str] = frozenset()
    planted: tuple[Signal, Signal] | None = None
    patience = 1 << 20

    @property
    def left_out_bits(self) -> int:
        return sum(x.bits for x in self.circuit.signals if x.path in self.left_out)

    @abstractmethod
    def feed(self, machine: Lockstep, rng: np.random.Generator) -> Callable[[], None] | None:
        """Gives a wiped machine the inputs of CLASSES, with fresh masks. The trace starts after
        this. It may return a check of the answers: a failed operation would show no leak."""


class LockstepBench:
    """The number of traces is rounded up to a multiple of LANES. The seed alone decides them."""

    def __init__(self, experiment: Experiment, setup: Setup, workers: int | None = None) -> None:
        self.experiment, self.title = experiment, experiment.title
        self.setup = replace(setup, traces=-(-setup.traces // LANES) * LANES)
        self._workers = workers or os.process_cpu_count() or 1
        self._signals = [x for x in experiment.circuit.signals if x.path not in experiment.left_out]
        self.all_tasks = sorted({signal.task for signal in self._signals})
        self.tasks = chosen_tasks(self.all_tasks, setup.tasks)
        self._idle = [pilot := Lockstep(experiment.circuit)]
        check = experiment.feed(pilot, np.random.default_rng([setup.seed, 0]))
        self.cycles = pilot.run(experiment.patience)
        self._check(pilot, check)
        self.durations = {self.cycles}
        self.window = window_of(setup, self.cycles)

    def signals_of(self, *tasks: str) -> list[Signal]:
        return [signal for signal in self._signals if signal.task in tasks]

    def t_test(self, passing: Passing | None = None) -> TTest:
        """Of each task, and of their sum. The sum's traces go through `passing`, in mixed order."""
        channels = [Channel(task, self.signals_of(task), self.setup.power) for task in self.tasks]
        return self._test(channels, self.window, self.setup.traces, self.setup.noise, passing)

    def close_up(self, signals: Sequence[Signal], cycles: Sequence[int], traces: int) -> TTest:
        """The same test, without noise: a channel for each signal, in rising `cycles`."""
        channels = [Channel(str(signal), [signal], self.setup.power) for signal in signals]
        test = self._test(channels, cycles, traces)
        return TTest(test.t[..., :-1], test.channels[:-1], cycles, test.traces)

    def _test(
        self,
        channels: Sequence[Channel],
        cycles: Sequence[int],
        traces: int,
        noise: float = 0,
        passing: Passing | None = None,
    ) -> TTest:
        require_size(len(cycles), len(channels) + 1, MOST_SAMPLES)
        sums, lock = np.zeros((len(cycles), len(channels) + 1, 2 * _SETS, POWERS)), threading.Lock()

        def simulate(number: int) -> Batch:
            rng, row = np.random.default_rng([self.setup.seed, 1, number]), 0
            whole = np.zeros((len(cycles), LANES), np.int16)
            for piece in self._pieces(channels, cycles, rng):
                if noise:
                    piece += noise * rng.standard_normal(piece.shape, np.float32)
                    piece.round(out=piece)
                if passing:
                    whole[row : row + len(piece)] = as_samples(piece[:, -1])
                with lock:
                    add_powers(piece, sums[row : row + len(piece)])
                row += len(piece)
            order = rng.permutation(LANES)
            return Batch(whole.T[order, :, None], CLASSES[order])

        batches = -(-traces // LANES)
        deque((passing or iter)(in_parallel(simulate, range(batches), self._workers)), maxlen=0)
        by_set = np.moveaxis(sums.reshape(*sums.shape[:2], _SETS, 2, POWERS), 2, 0)
        t = np.array([t_from_powers(each, batches * LANES // (2 * _SETS)) for each in by_set])
        return TTest(t, [*(x.name for x in channels), WHOLE], cycles, batches * LANES)

    def _pieces(
        self, channels: Sequence[Channel], cycles: Sequence[int], rng: np.random.Generator
    ) -> Iterator[LaneSamples]:
        try:
            machine = self._idle.pop()
        except IndexError:
            machine = Lockstep(self.experiment.circuit)
        machine.restart()
        check = self.experiment.feed(machine, rng)
        wanted = np.zeros(cycles[-1] + 1, bool)
        wanted[cycles] = True
        # A weight is the sum of all changes before it.
        is_weight = self.setup.power == PowerModel.WEIGHT
        at = 0 if is_weight else machine.run(cycles[0])
        pieces = machine.record(channels, len(wanted) - at, singly=bool(self.experiment.planted))
        for piece in self._with_planted_leak(pieces, machine, channels):
            rows = wanted[at : at + len(piece)]
            at += len(piece)
            if rows.any():
                yield piece if rows.all() else piece[rows]
        if at == self.cycles:
            self._check(machine, check)
        self._idle.append(machine)

    def _with_planted_leak(
        self, pieces: Iterator[LaneSamples], machine: Lockstep, channels: Sequence[Channel]
    ) -> Iterator[LaneSamples]:
        if not (shares := self.experiment.planted):
            yield from pieces
            return
        rows = [i for i, channel in enumerate(channels) if channel.name == shares[0].task]
        held: NDArray[np.uint8] = np.zeros(LANES, np.uint8)
        for piece in pieces:
            before, held = held, np.bitwise_xor(*(machine.read(x)[:, 0, 0] for x in shares))
            if rows:
                is_weight = self.setup.power == PowerModel.WEIGHT
                piece[0, [*rows, -1]] += held if is_weight else held ^ before
            yield piece

    def _check(self, machine: Lockstep, check: Callable[[], None] | None) -> None:
        if not machine.answered:
            raise KemforgeError(f"{self.title} gave no answer in time")
        if check:
            check()
