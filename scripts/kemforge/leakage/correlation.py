"""Pearson's correlation of each coefficient's sample with the prediction of every guess."""

import ctypes
import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

import numpy as np

from kemforge.leakage.batches import Floats
from kemforge.leakage.ring import Numbers
from kemforge.native import compile_library, load_library

_SOURCE = Path(__file__).with_name("guesses.cpp")
_BLOCK, _MOST_AT_ONCE = 64, 1024  # as in guesses.cpp


@cache
def _library() -> ctypes.CDLL:
    pointer, number = ctypes.c_void_p, ctypes.c_int
    arguments = [pointer, number, number, number, pointer]
    return load_library(compile_library(_SOURCE, "-O3"), {"add_guesses": (None, arguments)})


def pearson(count: int, x: Floats, xx: Floats, y: Floats, yy: Floats, xy: Floats) -> Floats:
    """From the sums over so many traces. It is 0 where either side is constant."""
    spread = np.sqrt((count * xx - x * x).clip(0)) * np.sqrt((count * yy - y * y).clip(0))
    return np.asarray((count * xy - x * y) / np.where(spread > 0, spread, np.inf))


class Guesses:
    """For guesses from 0 to q - 1, and a modulus for each coefficient, of which 0 means none."""

    def __init__(self, q: int, moduli: Sequence[int]) -> None:
        self._q, self._moduli, self.traces = q, moduli, 0
        self._predictions = np.zeros((len(moduli), 3, q + -q % _BLOCK))
        self._samples = np.zeros((2, len(moduli), 1))

    def add(self, observations: Numbers) -> None:
        """Indexed by coefficient, trace and the fields of guesses.cpp's Observation."""
        library, count = _library(), observations.shape[1]

        def add_to(coefficient: int) -> None:
            total, modulus = self._predictions[coefficient], self._moduli[coefficient]
            for first in range(0, count, _MOST_AT_ONCE):
                rows = np.ascontiguousarray(observations[coefficient, first:][:_MOST_AT_ONCE])
                sums = np.zeros(total.shape, np.int32)
                library.add_guesses(
                    rows.ctypes.data, len(rows), modulus, total.shape[1], sums.ctypes.data
                )
                total += sums

        with ThreadPoolExecutor(os.process_cpu_count()) as pool:
            list(pool.map(add_to, range(len(self._moduli))))
        samples = observations[:, :, 3:].astype(float)
        self._samples += [samples.sum(axis=1), (samples * samples).sum(axis=1)]
        self.traces += count

    def correlations(self) -> Floats:
        """Indexed by coefficient and guess."""
        x, xx, xy = self._predictions[:, :, : self._q].swapaxes(0, 1)
        return pearson(self.traces, x, xx, self._samples[0], self._samples[1], xy)
