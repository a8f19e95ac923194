import random
from functools import cached_property
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import packing
from support.codec import CodecModel, N
from support.kernel import Kernel, pack
from support.words import beats, coefficients, word_bytes, words


class Codec(CodecModel):
    @cached_property
    def kernel(self):
        return Kernel(Path(__file__).with_name("codec.cpp"), defines=self.defines)

    def streams(self, to_encode=(), to_decode=(), checks=False, reports=()):
        """Both lists hold (width, polynomial), and each polynomial's number travels as its ways."""
        return {
            "to_encode": [
                pack([beat, d, number], [self.bits * self.lanes, 8, 8])
                for number, (d, f) in enumerate(to_encode)
                for beat in beats(f, self.lanes, self.bits)
            ],
            "commands": [
                pack([d, checks, number in reports, number], [8, 1, 1, 8])
                for number, (d, _) in enumerate(to_decode)
            ],
            "to_decode": [word for d, f in to_decode for word in words(packing.pack(d, f))],
        }

    def check(self, run, seed):
        rng = random.Random(seed)
        to_encode = self.polynomials(self.coefficients_to_try, rng)
        to_decode = self.polynomials(self.fields_to_try, rng)
        outputs = run(self.streams(to_encode, to_decode))

        encoded = [self.encode(d, f) for d, f in to_encode]
        assert word_bytes(outputs["encoded"]) == b"".join(encoded)
        ways = [number for number, data in enumerate(encoded) for _ in words(data)]
        assert [word >> 64 for word in outputs["encoded"]] == ways
        wanted = [self.decode(d, y) for d, fields in to_decode for y in fields]
        assert coefficients(outputs["decoded"], self.lanes, self.bits) == wanted


Q = 3329
ML_KEM = {lanes: Codec(lanes, Q, (1, 4, 5, 10, 11, 12)) for lanes in (2, 8)}
ON_RTL = [*ML_KEM.values(), Codec(2, 12289, (1, 14), repeats=4)]
AT_THE_LIMITS = [
    Codec(1, 2**30 - 35, (1, 7, 29, 30)),
    Codec(16, 2**29 + 2, (1, 3, 28, 30), repeats=16),
    Codec(4, 3000, (1, 2, 3, 11, 12)),
    Codec(8, 2**16, (1, 4, 15, 16), repeats=2),
    Codec(4, 65521, (16,)),
    Codec(4, 7681, (1, 13)),
]


@pytest.mark.parametrize(
    "codec",
    [*ON_RTL, *(pytest.param(c, marks=pytest.mark.campaign) for c in AT_THE_LIMITS)],
    ids=str,
)
def test_every_width_on_the_rtl(codec):
    codec.check(lambda inputs: codec.kernel.check(inputs).outputs, seed=1)


@pytest.mark.parametrize("codec", AT_THE_LIMITS, ids=str)
@settings(max_examples=3)
@given(seed=st.integers())
def test_the_limits_in_c_simulation(codec, seed):
    codec.check(codec.kernel.c, seed)


@settings(max_examples=25)
@given(st.integers(0, 511), st.sampled_from([Q - 1, Q, 4095]))
def test_the_modulus_check_sees_one_field_and_then_forgets(position, value):
    fields = [Q - 1] * 1024
    fields[position] = value
    keys = [(12, fields[i : i + N]) for i in range(0, 1024, N)]
    outputs = ML_KEM[8].kernel.c(ML_KEM[8].streams(to_decode=keys, checks=True, reports={1, 3}))
    assert outputs["unreduced"] == [value >= Q, False]


@pytest.mark.parametrize(("d", "cycles"), [(4, 32), (10, 40), (12, 48)])
def test_rate_is_a_beat_or_a_word_a_cycle(d, cycles):
    polynomials = [(d, [0] * N)] * 3
    times = ML_KEM[8].kernel.rtl(ML_KEM[8].streams(polynomials, polynomials)).times
    assert times["encoded"][8 * d] - times["encoded"][4 * d] == cycles
    assert times["decoded"][64] - times["decoded"][32] == cycles
