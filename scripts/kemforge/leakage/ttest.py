"""Welch's t-test of first and second order, on two independent sets of traces."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scalib.metrics import Ttest

from kemforge.errors import InputError
from kemforge.leakage.batches import Batch, Floats, cut_at
from kemforge.leakage.scalib_config import scalib_configured
from kemforge.tables import figure

THRESHOLD = 4.5
ORDERS = (1, 2)
# What stands for the infinite t of two classes that are each constant, and differ.
GREATEST_T = 1e6
_LEAST_IN_A_CLASS = 10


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


@scalib_configured()
def t_test(
    batches: Iterable[Batch], traces: int, channels: Sequence[str], times: Sequence[int]
) -> TTest:
    """The first half of so many traces is one set, and the second half the other."""
    sets, sizes = [Ttest(d=len(ORDERS)), Ttest(d=len(ORDERS))], np.zeros((2, 2), int)
    for done, batch in cut_at(batches, [traces // 2]):
        half = int(done > traces // 2)
        sets[half].fit_u(
            batch.traces.reshape(len(batch.traces), -1), batch.labels.astype(np.uint16)
        )
        sizes[half] += np.bincount(batch.labels, minlength=2)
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


def t_figure(t: float) -> str:
    return "∞" if t >= GREATEST_T else figure(t, 1)
