import random
from functools import cached_property

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import packing
from kemforge.paths import PACKAGE
from support.codec import CodecModel, N
from support.kernel import Kernel, pack
from support.shares import arithmetic_shares, mask_beats
from support.words import beats, coefficients, words

SOURCE = PACKAGE / "probing/tops/polynomials.cpp"
SECRET, FACTOR, ADDEND = 0x80, 0x40, 0


class Codec(CodecModel):
    @cached_property
    def compressor(self):
        return Kernel(SOURCE, "compressor", self.defines)

    @cached_property
    def decoder(self):
        return Kernel(SOURCE, "decoder", self.defines)

    @property
    def is_binary(self):
        return self.q == 2**self.bits

    def encode(self, d, f):
        if self.is_binary:
            return packing.pack(d, [x >> (self.bits - d) for x in f])
        return super().encode(d, f)

    def shares(self, x, rng):
        """Often with one share at an end of its range, where the sum is about to wrap."""
        if rng.random() < 0.7:
            return arithmetic_shares(x, self.q, rng)
        edge = rng.choice([0, 1, self.q - 1, self.q // 2])
        return rng.sample([edge, (x - edge) % self.q], 2)

    def to_compress(self, polynomials, rng):
        """Each polynomial is (width, pairs of shares), and its number travels as its ways."""
        inputs = {
            f"in_{index}": [
                pack([beat, d, number], [self.bits * self.lanes, 8, 8])
                for number, (d, f) in enumerate(polynomials)
                for beat in beats([pair[index] for pair in f], self.lanes, self.bits)
            ]
            for index in (0, 1)
        }
        return inputs | {"masks": mask_beats(self.compressor, len(inputs["in_0"]), rng)}

    def check_compressed(self, polynomials, outputs):
        low = self.bits * self.lanes
        pairs = list(zip(outputs["out_0"], outputs["out_1"], strict=True))
        labels = []
        for number, (d, f) in enumerate(polynomials):
            count = len(f) // self.lanes // (self.repeats if d == 1 else 1)
            joined = [a ^ b for a, b in pairs[len(labels) : len(labels) + count]]
            fields = [x >> (self.bits - d) for x in coefficients(joined, self.lanes, self.bits)]
            assert packing.pack(d, fields) == self.encode(d, [sum(pair) % self.q for pair in f])
            labels += [(pack([d, number], 8),) * 2] * count
        assert [(a >> low, b >> low) for a, b in pairs] == labels

    def check_compressor(self, run, seed):
        rng = random.Random(seed)
        plain = self.polynomials(self.coefficients_to_try, rng)
        polynomials = [(d, [self.shares(x, rng) for x in f]) for d, f in plain]
        self.check_compressed(polynomials, run(self.to_compress(polynomials, rng)))

    def to_decode(self, polynomials, rng, checks=False, reports=()):
        """Each polynomial is (width, fields, role)."""
        plain = [word for d, f, _ in polynomials for word in words(packing.pack(d, f))]
        masks = [rng.getrandbits(64) for _ in plain]
        secrets = sum(role == SECRET for *_, role in polynomials)
        return {
            "commands": [
                pack([d, checks, number in reports, role | number % 64], [8, 1, 1, 8])
                for number, (d, _, role) in enumerate(polynomials)
            ],
            "in_0": [word ^ mask for word, mask in zip(plain, masks, strict=True)],
            "in_1": masks,
            "masks": mask_beats(self.decoder, secrets * self.n // self.lanes, rng),
        }

    def check_decoder(self, run, seed):
        rng = random.Random(seed)
        polynomials = [
            (d, f, role)
            for d, f in self.polynomials(self.fields_to_try, rng)
            for role in (SECRET, rng.choice([FACTOR, ADDEND]))
            if role != SECRET or d == self.bits or self.is_binary
        ]
        outputs = run(self.to_decode(polynomials, rng))
        shares = [coefficients(outputs[f"out_{i}"], self.lanes, self.bits) for i in (0, 1)]
        wanted = [(self.decode(d, y), role) for d, f, role in polynomials for y in f]
        for first, second, (value, role) in zip(*shares, wanted, strict=True):
            if role == SECRET:
                assert (first + second) % self.q == value
                assert max(first, second) < self.q
            else:
                assert (first, second) == (value, value if role == FACTOR else 0)
        ways = [role | number % 64 for number, (*_, role) in enumerate(polynomials)]
        for port in ("out_0", "out_1"):
            firsts = outputs[port][:: self.n // self.lanes]
            assert [beat >> (self.bits * self.lanes) for beat in firsts] == ways


Q = 3329
ML_KEM = Codec(4, Q, (1, 4, 5, 10, 11, 12))
SABER = Codec(2, 2**13, (1, 4, 10, 13))
ODER = Codec(2, 12289, (1, 14), repeats=4)
OTHERS = [
    Codec(2, Q, (1, 4, 10, 12)),
    Codec(4, 12289, (1, 14)),
    Codec(4, 12289, (1, 14), repeats=4),
    Codec(1, 2**30 - 35, (1, 7, 29, 30)),
    Codec(2, 7681, (1, 3, 13), repeats=16),
    Codec(4, 65537, (1, 16, 17), repeats=2),
    Codec(4, 3000, (1, 2, 3, 11, 12)),
    Codec(4, 17, (5,)),
]
CODECS = [ML_KEM, SABER, ODER, *(pytest.param(c, marks=pytest.mark.campaign) for c in OTHERS)]


@pytest.mark.parametrize("codec", CODECS, ids=str)
def test_the_compressor_is_exact_at_every_width(codec):
    amd = codec in (ML_KEM, ODER)
    codec.check_compressor(lambda inputs: codec.compressor.check(inputs, amd).outputs, seed=1)


@pytest.mark.parametrize("codec", CODECS, ids=str)
def test_the_decoder_gives_each_role_its_shares(codec):
    amd = codec is ML_KEM
    codec.check_decoder(lambda inputs: codec.decoder.check(inputs, amd).outputs, seed=1)


@settings(max_examples=10)
@given(st.sampled_from(ML_KEM.widths), st.integers(0, Q - 1), st.integers())
def test_every_sharing_of_a_coefficient_compresses_alike(d, x, seed):
    polynomials = [(d, [((x - share) % Q, share % Q) for share in range(Q + 7)])]
    inputs = ML_KEM.to_compress(polynomials, random.Random(seed))
    ML_KEM.check_compressed(polynomials, ML_KEM.compressor.c(inputs))


@settings(max_examples=10)
@given(st.integers(0, 511), st.sampled_from([Q - 1, Q, 4095]), st.sampled_from([SECRET, FACTOR]))
def test_the_modulus_check_sees_one_public_field_and_then_forgets(position, value, role):
    fields = [Q - 1] * 1024
    fields[position] = value
    keys = [(12, fields[i : i + N], role) for i in range(0, 1024, N)]
    outputs = ML_KEM.decoder.c(ML_KEM.to_decode(keys, random.Random(1), True, reports={1, 3}))
    assert outputs["unreduced"] == [value >= Q and role != SECRET, False]


def test_both_move_a_beat_a_cycle():
    rng = random.Random(1)
    compressing = ML_KEM.to_compress([(d, [(0, 0)] * N) for d in ML_KEM.widths], rng)
    decoding = ML_KEM.to_decode([(12, [0] * N, role) for role in (SECRET, FACTOR, SECRET)], rng)
    for run in (ML_KEM.compressor.rtl(compressing), ML_KEM.decoder.rtl(decoding)):
        times = run.times["out_0"]
        assert times[-1] - times[0] == len(times) - 1
        assert times[0] <= 40
