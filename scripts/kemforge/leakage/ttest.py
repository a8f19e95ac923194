"""Welch's t-test of first and second order, on two independent sets of traces."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray
from scalib.metrics import Ttest

from kemforge.errors import InputError
from kemforge.leakage.batches import Batch, cut_at
from kemforge.leakage.simulation import WHOLE, Bench

if TYPE_CHECKING:
    from kemforge.leakage.lockstep import LockstepBench

THRESHOLD = 4.5
ORDERS = (1, 2)
# What stands for the infinite t of two classes that are each constant, and differ.
GREATEST_T = 1e6
_LEAST_IN_A_CLASS = 10
# A leak's register is sought with as many traces as should give it this t, and no fewer than these.
_CLOSE_UP_T, _LEAST_CLOSE_UPS = 15, 200

Floats = NDArray[np.float64]


@dataclass(frozen=True)
class Finding:
    """A channel's greatest confirmed |t| of one order, and how many of its samples leak."""

    channel: str
    order: int
    t: float
    time: int
    leaking_samples: int
    register: str | None = None

    @property
    def leaks(self) -> bool:
        return self.t > THRESHOLD


@dataclass(frozen=True)
class TTest:
    """`t` is indexed by set, order, time and channel."""

    t: Floats
    channels: Sequence[str]
    times: Sequence[int]
    traces: int

    @cached_property
    def confirmed(self) -> Floats:
        """The lesser |t| of the two sets where their signs agree, and elsewhere 0."""
        return np.asarray(np.abs(self.t).min(axis=0) * (self.t[0] * self.t[1] > 0))

    def findings(self) -> list[Finding]:
        """By order, and the greatest first."""
        found = [
            Finding(name, order, float(t.max()), self.times[t.argmax()], int(np.sum(t > THRESHOLD)))
            for order, by_time in zip(ORDERS, self.confirmed, strict=True)
            for name, t in zip(self.channels, by_time.T, strict=True)
        ]
        return sorted(found, key=lambda finding: (finding.order, -finding.t))


def t_test(
    batches: Iterable[Batch], traces: int, channels: Sequence[str], times: Sequence[int]
) -> TTest:
    """The first half of so many traces is one set, and the second half the other."""
    sets, sizes = [Ttest(d=len(ORDERS)), Ttest(d=len(ORDERS))], np.zeros((2, 2), int)
    for done, batch in cut_at(batches, [traces // 2, traces]):
        half = int(done > traces // 2)
        sets[half].fit_u(
            batch.traces.reshape(len(batch.traces), -1), batch.labels.astype(np.uint16)
        )
        sizes[half] += np.bincount(batch.labels, minlength=2)
        if done == traces:
            break
    if sizes.min() < _LEAST_IN_A_CLASS:
        raise InputError(
            f"each half of the traces needs {_LEAST_IN_A_CLASS} of each class, but the halves have "
            f"{sizes[0].tolist()} and {sizes[1].tolist()}: interleave the classes at random"
        )
    t = np.nan_to_num([each.get_ttest() for each in sets]).clip(-GREATEST_T, GREATEST_T)
    return TTest(t.reshape(2, len(ORDERS), len(times), len(channels)), channels, times, traces)


def t_from_powers(sums: Floats, traces: int) -> Floats:
    """The same t, by order. `sums` ends with the class and the power, from the first to the fourth,
    and each class has so many traces."""
    mean, m2, m3, m4 = np.moveaxis(sums, -1, 0) / traces
    variance = (m2 - mean**2).clip(min=0)
    fourth = m4 - mean * (4 * m3 - mean * (6 * m2 - 3 * mean**2))
    moments = (mean, variance), (variance, (fourth - variance**2).clip(min=0))
    with np.errstate(divide="ignore", invalid="ignore"):
        t = [(x[..., 0] - x[..., 1]) / np.sqrt(spread.sum(-1) / traces) for x, spread in moments]
    return np.asarray(np.nan_to_num(t).clip(-GREATEST_T, GREATEST_T))


def t_test_of(bench: Bench, batches: Iterable[Batch] | None = None) -> TTest:
    """`batches` are those of the bench's `fixed_against_random`."""
    batches = bench.fixed_against_random() if batches is None else batches
    return t_test(batches, bench.setup.traces, [*bench.tasks, WHOLE], bench.window)


def with_registers(bench: Bench | LockstepBench, findings: Sequence[Finding]) -> list[Finding]:
    """Names, for each task that leaks, the signal that leaks most by itself in that cycle.

    None may do so: two shares, say, leak at second order only in their sum.
    """
    leaks = [finding for finding in findings if finding.leaks and finding.channel != WHOLE]
    if not leaks:
        return list(findings)
    signals = bench.signals_of(*(leak.channel for leak in leaks))
    cycles = sorted({leak.time for leak in leaks})
    enough = bench.setup.traces * (_CLOSE_UP_T / min(leak.t for leak in leaks)) ** 2
    traces = min(bench.setup.traces, max(_LEAST_CLOSE_UPS, int(enough)))
    if isinstance(bench, Bench):
        close = t_test(bench.close_up(signals, cycles), traces, [*map(str, signals)], cycles)
    else:
        close = bench.close_up(signals, cycles, traces)

    def named(leak: Finding) -> Finding:
        t = close.confirmed[ORDERS.index(leak.order), cycles.index(leak.time)]
        t = t * [signal.task == leak.channel for signal in signals]
        return replace(leak, register=str(signals[t.argmax()]) if t.max() > THRESHOLD else None)

    return [named(finding) if finding in leaks else finding for finding in findings]
