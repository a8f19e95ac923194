"""Correlation analysis of the products of the key with the ciphertext, in the NTT domain.

It favours the attacker, as an evaluation should. With the key known, a first part of the traces
tells for each coefficient which value of the multiplier shows best, and when. The other traces
then rank its guesses, with the neighbouring coefficients taken as found.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import product
from math import log2

import numpy as np
from scalib.postprocessing import rank_nbin

from kemforge.errors import InputError
from kemforge.leakage.batches import GREATEST_SAMPLE, Batch, Bytes, Floats, Samples, cut_at
from kemforge.leakage.correlation import Guesses, pearson
from kemforge.leakage.ring import Numbers, Ring
from kemforge.leakage.scalib_config import scalib_configured

COEFFICIENTS = 256
MOST_SAMPLES = 1 << 13
_MOST_Q = 1 << 16
_PROFILING_SHARE = 3
# How far away the coefficient may be that a register held before, or holds next. 0 is none.
_LAGS = (0, 1, 2, -2, 4, -4, 8, -8, 16)
# One coefficient in so many may be missing: lattice reduction finds those, as the key is small.
_MISSING_ONE_IN = 32
_FIRST_CHECK, _GROWTH = 8, 2**0.5
# SCALib's ranks are floats, so it ranks so many coefficients at a time.
_GROUP, _BINS = 16, 1024


@dataclass(frozen=True)
class Progress:
    """After so many traces. The correlations are means over the coefficients."""

    traces: int
    coefficients_found: int
    key_rank_bits: float
    right_correlation: float
    best_wrong_correlation: float


@dataclass(frozen=True)
class Attack:
    """`traces_to_key` is the count from which nearly all coefficients ranked first, if any."""

    coefficients: int
    profiling_traces: int
    progress: list[Progress]
    traces_to_key: int | None


def require_attackable(ring: Ring | None) -> Ring:
    if not (ring and ring.has_ntt):
        raise InputError("the attack needs a module set with an NTT; the t-test takes any set")
    if ring.q > _MOST_Q:
        raise InputError(f"the attack tries every value below q, which may be at most {_MOST_Q:,}")
    return ring


def require_short(samples: int) -> None:
    if samples > MOST_SAMPLES:
        raise InputError(
            f"the attack takes at most {MOST_SAMPLES:,} samples a trace, not {samples:,}: narrow "
            "them with --window"
        )


class _Values:
    """What a multiplier may hold, each as offset + guess * operand for every coefficient."""

    def __init__(self, ring: Ring, key: Bytes) -> None:
        self._ring, self.count = ring, min(ring.n, COEFFICIENTS)
        self._tags, self._step = ring.lifting(self.count)
        s_hat = ring.s_hat(key)[0, : self.count]
        self.key = (s_hat - self._tags) * pow(self._step, -1, ring.q) % ring.q
        rings = sorted({ring.q, ring.q * ring.cofactor})
        self._forms = list(product(rings, (True, False), (1, -1)[: ring.degree]))
        self.choices = list(product(range(len(self._forms)), _LAGS))
        # A plain product weighs the same for a guess and for its double, so it is a last resort.
        self.merits = [1 if lag or self._forms[form][1] else 0.5 for form, lag in self.choices]

    def modulus(self, choice: int) -> int:
        modulus, reduced, _ = self._forms[self.choices[choice][0]]
        return modulus if reduced else 0

    def of(self, ciphertexts: Bytes) -> Iterator[tuple[Numbers, Numbers, Numbers, Numbers]]:
        """For each choice: operand, offset, neighbour and the true value."""
        u_hat = self._ring.ntt(self._ring.u(ciphertexts)[:, : self._ring.n])[:, : self.count]
        forms = [self._form(u_hat, *form) for form in self._forms]
        for form, lag in self.choices:
            operand, offset, value = forms[form]
            neighbour = np.zeros_like(value)
            if lag > 0:
                neighbour[:, lag:] = value[:, :-lag]
            elif lag < 0:
                neighbour[:, :lag] = value[:, -lag:]
            yield operand, offset, neighbour, value

    def _form(
        self, u_hat: Numbers, modulus: int, reduced: bool, sign: int
    ) -> tuple[Numbers, Numbers, Numbers]:
        operand = u_hat % modulus
        offset = np.zeros_like(operand)
        if self._ring.degree == 2:  # The products of hls/src/poly/base_case.hpp.
            u0, u1 = operand[:, 0::2].copy(), operand[:, 1::2].copy()
            operand[:, 0::2], operand[:, 1::2] = u1 + sign * u0, u0
            offset[:, 1::2] = u1 * (self._tags + self._step * self.key)[0::2]
        offset, operand = offset + operand * self._tags, operand * self._step
        size = modulus if reduced else 1 << 32
        return operand % size, offset % size, (offset + operand * self.key) % size


class _Profile:
    """Correlates every choice's true prediction with every sample."""

    def __init__(self, values: _Values, samples: int) -> None:
        self._values, self._traces = values, 0
        rows = len(values.choices) * values.count
        self._x, self._y = np.zeros((2, rows, 1)), np.zeros((2, 1, samples))
        self._xy = np.zeros((rows, samples), np.float32)

    def add(self, features: Samples, ciphertexts: Bytes) -> None:
        counts = [
            np.bitwise_count(value ^ other) for *_, other, value in self._values.of(ciphertexts)
        ]
        x, y = np.hstack(counts).astype(np.float32), features.astype(np.float32)
        self._x[:, :, 0] += [x.sum(axis=0), (x * x).sum(axis=0)]
        self._y[:, 0] += [y.sum(axis=0, dtype=float), (y * y).sum(axis=0, dtype=float)]
        self._xy += x.T @ y
        self._traces += len(x)

    def best(self) -> tuple[Numbers, Numbers]:
        """For each coefficient, its choice and its sample."""
        count, peaks, times = self._values.count, [], []
        for rows in (slice(first, first + count) for first in range(0, len(self._xy), count)):
            x, y, xy = self._x[:, rows], self._y, self._xy[rows].astype(float)
            strength = np.abs(pearson(self._traces, x[0], x[1], y[0], y[1], xy))
            peaks.append(strength.max(axis=1))
            times.append(strength.argmax(axis=1))
        choices = np.argmax(np.transpose(peaks) * self._values.merits, axis=1)
        return choices, np.array(times)[choices, np.arange(count)]


def _centred(batches: Iterable[Batch]) -> Iterator[Batch]:
    """Flat traces less the first one, each with its channels' sums, which no shuffling changes.

    What nears 16 bits in the first batch, as a sum of measured samples does, is scaled down.
    """
    first, divisors = None, np.ones(1, np.int32)
    for batch in batches:
        traces = batch.traces.astype(np.int32)
        flat = np.hstack([traces.reshape(len(traces), -1), traces.sum(axis=1, dtype=np.int32)])
        if first is None:
            first = flat[0].copy()
            divisors = np.abs(flat - first).max(axis=0) // (GREATEST_SAMPLE // 2) + 1
        features = ((flat - first) // divisors).clip(-GREATEST_SAMPLE, GREATEST_SAMPLE)
        yield Batch(features.astype(np.int16), batch.labels)


def _progress(correlations: Floats, key: Numbers, traces: int) -> Progress:
    strength = np.abs(correlations)
    right = strength[np.arange(len(key)), key]
    rivals = (strength >= right[:, None] - 1e-9).sum(axis=1) - 1
    costs = traces / 2 * np.log1p(-np.square(strength).clip(max=1 - 1e-9))
    groups = (slice(first, first + _GROUP) for first in range(0, len(key), _GROUP))
    bits = sum(_rank_bits(costs[rows], key[rows], rivals[rows]) for rows in groups)
    strength[np.arange(len(key)), key] = 0
    means = float(right.mean()), float(strength.max(axis=1).mean())
    return Progress(traces, int(sum(rivals == 0)), bits, *means)


@scalib_configured()
def _rank_bits(costs: Floats, key: Numbers, rivals: Numbers) -> float:
    """The product of the coefficients' own ranks bounds what SCALib's histograms may tell."""
    least = float(np.log2(rivals + 1).sum())
    if not least or not np.ptp(costs):
        return least
    costs = costs - costs.min(axis=1, keepdims=True)
    return max(least, log2(max(1, rank_nbin(costs, key.tolist(), _BINS, "hist")[0])))


def attack(batches: Iterable[Batch], traces: int, ring: Ring, key: Bytes) -> Attack:
    """On the first coefficients of the key, which is one row. It stops once they are recovered
    at two counts in a row."""
    values, profiling = _Values(ring, key), traces // _PROFILING_SHARE
    steps = range(int(np.log((traces - profiling) / _FIRST_CHECK) / np.log(_GROWTH)))
    checks = [*(profiling + round(_FIRST_CHECK * _GROWTH**step) for step in steps), traces]
    pieces = cut_at(_centred(batches), [profiling, *checks])

    profile = None
    for done, batch in pieces:
        profile = profile or _Profile(values, batch.traces.shape[1])
        profile.add(batch.traces, batch.labels)
        if done == profiling:
            break
    assert profile
    choices, times = profile.best()

    guesses, progress = Guesses(ring.q, [*map(values.modulus, choices)]), []
    found_since = None
    for done, batch in pieces:
        observations = np.empty((values.count, len(batch.traces), 4), np.int64)
        for choice, (*fields, _) in enumerate(values.of(batch.labels)):
            chosen = choices == choice
            observations[chosen, :, :3] = np.stack([each.T[chosen] for each in fields], axis=2)
        observations[:, :, 3] = batch.traces[:, times].T
        guesses.add(observations)
        if done in checks:
            progress.append(_progress(guesses.correlations(), values.key, guesses.traces))
            if progress[-1].coefficients_found < values.count - values.count // _MISSING_ONE_IN:
                found_since = None
            elif found_since:
                break
            else:
                found_since = guesses.traces
    return Attack(values.count, profiling, progress, found_since)
