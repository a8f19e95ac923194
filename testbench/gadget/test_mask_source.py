import random
from functools import cache
from itertools import pairwise
from pathlib import Path

import pytest

import prng
from support.kernel import Kernel, pack

NONCE = 0x8000 + 3 * 64
# Bits, cycles a beat, ciphers, and the bits that each cipher gives a cycle.
NARROW, WIDE, KECCAK = (50, 1, 1, 50), (601, 1, 3, 201), (1600, 2, 4, 200)


@cache
def source(shape, off=False):
    defines = {"MASK_BITS": shape[0], "MASK_CYCLES": shape[1], "MASKS_OFF": int(off)}
    return Kernel(Path(__file__).with_name("mask_source.cpp"), defines=defines)


def orders(*seeds_and_beats):
    return {
        "orders": [int.from_bytes(seed, "little") | beats << 128 for seed, beats in seeds_and_beats]
    }


def first_beats(shape, seed, beats):
    bits, cycles, ciphers, width = shape
    size = beats * cycles * width // 8 + 1
    streams = [
        int.from_bytes(prng.trivium(seed, NONCE + i, size), "little") for i in range(ciphers)
    ]
    pieces = [stream >> width * cycle for cycle in range(beats * cycles) for stream in streams]
    each = cycles * ciphers
    return [pack(pieces[each * beat :][:each], width) % 2**bits for beat in range(beats)]


@pytest.mark.parametrize("shape", [NARROW, pytest.param(WIDE, marks=pytest.mark.campaign), KECCAK])
def test_the_first_seed_gives_triviums_key_stream_at_the_full_rate(shape):
    seed = random.Random(1).randbytes(16)
    run = source(shape).check(orders((seed, 30)))
    assert run.outputs["masks"] == first_beats(shape, seed, 30)
    assert {b - a for a, b in pairwise(run.times["masks"])} == {shape[1]}


def test_a_later_seed_is_added_to_the_state():
    a, b, c = (bytes([byte]) * 16 for byte in range(3))
    tails = [
        source(NARROW).rtl(orders((first, 5), (second, 40))).outputs["masks"][8:]
        for first, second in [(a, b), (c, b), (a, c), (a, a)]
    ]
    beats = [beat for tail in tails for beat in tail]
    beats += [beat for seed in (a, b, c) for beat in first_beats(NARROW, seed, 45)]
    assert len(set(beats)) == len(beats) == 4 * 37 + 3 * 45


def test_seeds_are_taken_while_no_mask_is():
    rng = random.Random(2)
    inputs = orders((rng.randbytes(16), 1), *[(rng.randbytes(16), 0) for _ in range(50)])
    times = source(NARROW).rtl(inputs).times["orders"]
    assert len(times) == 51
    assert times[-1] - times[1] <= 2 * 50


def test_with_the_masks_off_every_beat_is_zero():
    assert source(NARROW, off=True).c(orders((bytes(range(16)), 9)))["masks"] == [0] * 9
