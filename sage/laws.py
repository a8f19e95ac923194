"""Distributions on the integers, and the upper tail of a sum of independent ones.

A tail of 2^-200 is lost in the rounding of a plain FFT. So each distribution is first tilted by
exp(theta x), with the theta that moves the sum's mean to the threshold. The convolution is then
accurate just where it is read, and the tilt is undone exactly. Stopping before the convolution
leaves Chernoff's bound.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import exp, gcd, inf, log, sqrt

import numpy as np

_WIDEST_LAW = 1 << 12
_LONGEST_CONVOLUTION = 1 << 22


def _log_sum(terms: np.ndarray) -> np.ndarray:
    largest = terms.max(axis=-1)
    return largest + np.log(np.exp(terms - largest[..., None]).sum(axis=-1))


@dataclass(frozen=True)
class Law:
    values: np.ndarray
    log_chances: np.ndarray

    @classmethod
    def of(cls, counts: Mapping[int, int]) -> Law:
        possible = {value: count for value, count in counts.items() if count}
        weights = np.array(list(possible.values()), float)
        return cls(np.array(list(possible)), np.log(weights / weights.sum()))

    @property
    def bound(self) -> int:
        return int(abs(self.values).max())

    @cached_property
    def mean(self) -> float:
        return float(self.values @ np.exp(self.log_chances))

    def log_mgf(self, theta: np.ndarray) -> np.ndarray:
        """ln E exp(theta x), for each theta."""
        return _log_sum(self.log_chances + np.multiply.outer(theta, self.values))

    @cached_property
    def variance_proxy(self) -> float:
        """A v with ln E exp(theta (x - mean)) <= v theta^2 / 2: the grid's largest, and 1% more."""
        grid = np.geomspace(1e-2, 1e3, 400) / max(1, self.bound)
        theta = np.concatenate([grid, -grid])
        return 1.01 * float((2 * (self.log_mgf(theta) - theta * self.mean) / theta**2).max())


@dataclass(frozen=True)
class WideLaw:
    """A law too wide to list. Less a mean of at most 1 either way, it is more concentrated than
    the uniform distribution on [-bound, bound]."""

    bound: int
    mean = 1

    def log_mgf(self, theta: np.ndarray) -> np.ndarray:
        x = np.maximum(abs(theta) * self.bound, 1e-6)
        return abs(theta) * self.mean + x + np.log(-np.expm1(-2 * x) / (2 * x))

    @property
    def variance_proxy(self) -> float:
        return self.bound**2 / 3


def rounding_error(q: int, d: int) -> Law | WideLaw:
    """Decompress(Compress(x)) - x, for a uniform x.

    With y = Compress(x), t = q y - 2^d x is uniform on the multiples of gcd(q, 2^d) in
    (-q/2, q/2], and the error is t / 2^d, rounded.
    """
    if 2**d >= q:
        return Law.of({0: 1})
    reach, step = (q >> d + 1) + 1, gcd(q, 2**d)
    if 2 * reach > _WIDEST_LAW:
        return WideLaw(reach + 2)

    def up_to(error: int) -> int:
        return min(max(2**d * error + 2 ** (d - 1) - 1, -q // 2), q // 2) // step

    return Law.of({error: up_to(error) - up_to(error - 1) for error in range(-reach, reach + 1)})


@dataclass(frozen=True)
class Terms:
    """`count` independent terms, each a draw of `factor` times the sum of a draw of each addend."""

    count: int
    factor: Law
    addends: Sequence[Law | WideLaw]

    @property
    def bound(self) -> int:
        return self.count * self.factor.bound * sum(addend.bound for addend in self.addends)

    def log_mgf(self, theta: float) -> float:
        given_factor = sum(addend.log_mgf(theta * self.factor.values) for addend in self.addends)
        return self.count * float(_log_sum(self.factor.log_chances + given_factor))

    def tilted(self, theta: float) -> tuple[np.ndarray, np.ndarray]:
        """The values of one term, with repeats, and their chances after the tilt."""
        least, chances = 0, np.ones(1)
        for addend in self.addends:
            offsets = addend.values - addend.values.min()
            chances = np.convolve(chances, np.bincount(offsets, np.exp(addend.log_chances)))
            least += addend.values.min()
        (possible,) = chances.nonzero()
        values = np.multiply.outer(self.factor.values, least + possible).ravel()
        logs = np.add.outer(self.factor.log_chances, np.log(chances[possible])).ravel()
        logs += theta * values
        return values, np.exp(logs - _log_sum(logs))


def minimum(convex: Callable[[float], float], largest: float = 20) -> tuple[float, float]:
    """A theta up to `largest` where the function is least, and its value there."""
    low, high = log(largest) - 35, log(largest)
    while high - low > 1e-3:
        left, right = low + 0.45 * (high - low), low + 0.55 * (high - low)
        low, high = (low, right) if convex(exp(left)) < convex(exp(right)) else (left, high)
    return exp(low), convex(exp(low))


def log_tail(parts: Sequence[Terms], threshold: int, sign: int = 1) -> tuple[float, bool]:
    """ln P(sign * sum >= threshold), and whether that is exact rather than Chernoff's bound."""
    if sum(part.bound for part in parts) < threshold:
        return -inf, True
    theta, chernoff = minimum(
        lambda theta: sum(part.log_mgf(sign * theta) for part in parts) - theta * threshold
    )
    if any(isinstance(addend, WideLaw) for part in parts for addend in part.addends):
        return chernoff, False

    laws = [(part.count, *part.tilted(sign * theta)) for part in parts]
    mean = sum(count * (sign * x @ p) for count, x, p in laws)
    variance = sum(count * ((x - x @ p) ** 2 @ p) for count, x, p in laws)
    reach = abs(mean - threshold) + 12 * sqrt(variance) + sum(abs(x).max() for _, x, _ in laws)
    size = 2 << int(reach).bit_length()
    if size > _LONGEST_CONVOLUTION:
        return chernoff, False
    spectrum = np.ones(size // 2 + 1, complex)
    for count, x, p in laws:
        spectrum *= np.fft.rfft(np.bincount(sign * x % size, p, size)) ** count
    tail = np.roll(np.fft.irfft(spectrum), -threshold)[: size // 2]
    share = float(tail @ np.exp(-theta * np.arange(size // 2)))
    # Below this, the FFT's own error would show.
    return (chernoff + log(share), True) if share > 1e-9 else (chernoff, False)
