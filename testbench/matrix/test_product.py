"""The matrix products, against NumPy's."""

import functools
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from support.kernel import Kernel, pack

LOAD_SECRET, A_TIMES_SECRET, GIVEN_TIMES_SECRET, SECRET_TIMES_A_B, DRAIN_A, DRAIN_B = range(6)


class Shape(NamedTuple):
    k: int
    m: int
    bits: int
    bound: int
    lanes: int
    stream_lanes: int

    def beats(self, lanes, *matrices):
        entries = np.concatenate([matrix.ravel() for matrix in matrices])
        return [pack(beat, self.bits) for beat in entries.reshape(-1, lanes).tolist()]


# 14 is the largest bound with which two 16-bit products share a DSP block.
FULLEST = Shape(k=24, m=8, bits=16, bound=14, lanes=2, stream_lanes=1)
SHORT_ROWS = Shape(k=16, m=8, bits=15, bound=15, lanes=16, stream_lanes=4)
UNPAIRED = Shape(k=8, m=16, bits=30, bound=127, lanes=1, stream_lanes=1)


@functools.cache
def kernel_of(shape):
    defines = {f"TEST_{name.upper()}": value for name, value in shape._asdict().items()}
    return Kernel(Path(__file__).with_name("product.cpp"), defines=defines)


def job(shape, seed, extreme):
    """All three products with one secret: the kernel's inputs, and the outputs to expect."""
    random, k, m, q = np.random.default_rng(seed), shape.k, shape.m, 2**shape.bits

    def draw(low, high, edges, *size):
        return random.choice(edges, size) if extreme else random.integers(low, high, size)

    secret = draw(-shape.bound, shape.bound + 1, [-shape.bound, -1, 1, shape.bound], m, k)
    a, b, c = (draw(0, q, [q // 2 - 1, q // 2, q - 1], *size) for size in [(k, k), (k, m), (m, k)])
    narrow = functools.partial(shape.beats, shape.stream_lanes)
    inputs = {
        "passes": [
            *(LOAD_SECRET, A_TIMES_SECRET, GIVEN_TIMES_SECRET),
            *(SECRET_TIMES_A_B, DRAIN_A, DRAIN_B),
        ],
        "generated": shape.beats(shape.lanes, a, a),
        "given": narrow(secret, c, b),
    }
    return inputs, {
        "row_sums": narrow(a @ secret.T, c @ secret.T),
        "drained": narrow(secret @ a, secret @ b),
    }


def joined(first, second):
    return {port: first[port] + second[port] for port in first}


@pytest.mark.parametrize(
    "shape",
    [FULLEST, *(pytest.param(x, marks=pytest.mark.campaign) for x in (SHORT_ROWS, UNPAIRED))],
    ids=str,
)
def test_two_jobs_on_the_rtl(shape):
    inputs, expected = map(
        joined, job(shape, 1, extreme=False), job(shape, 2, extreme=True), strict=True
    )
    run = kernel_of(shape).check(inputs, amd=shape == FULLEST)
    assert run.outputs == expected
    if shape == FULLEST:
        beats = shape.k**2 // shape.lanes
        times = run.times["generated"]
        assert times[beats - 1] - times[0] == beats - 1, "a beat of A every cycle"


@pytest.mark.parametrize("shape", [FULLEST, SHORT_ROWS, UNPAIRED], ids=str)
@settings(max_examples=15, deadline=None, derandomize=True)
@given(seed=st.integers(0, 2**32), extreme=st.booleans())
def test_any_matrices(shape, seed, extreme):
    inputs, expected = job(shape, seed, extreme)
    assert kernel_of(shape).c(inputs) == expected
