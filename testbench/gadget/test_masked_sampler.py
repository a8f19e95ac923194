import random
from dataclasses import dataclass
from functools import cached_property

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import packing
from kemforge.paths import PACKAGE
from noise import Binomial
from support.kernel import Kernel, pack
from support.shares import mask_beats
from support.words import coefficients, words


@dataclass(frozen=True)
class Sampler:
    lambdas: tuple
    lanes: int
    q: int
    n: int = 256

    @cached_property
    def kernel(self):
        defines = {"SAMPLER": 1, "DEGREE": self.n, "MODULUS": self.q, "LANE_COUNT": self.lanes}
        defines["FIELDS"] = ",".join(str(2 * size) for size in self.lambdas)
        return Kernel(PACKAGE / "probing/tops/polynomials.cpp", "sampler", defines)

    def jobs(self, rng):
        """Each is a noise, its fields and any message. Every other field is an extreme one."""
        jobs = []
        for size in self.lambdas * 3:
            half = 2**size - 1
            extremes = [0, half, half << size, half << size | half]
            fields = [
                rng.choice(extremes) if i % 2 else rng.getrandbits(2 * size) for i in range(self.n)
            ]
            message = [rng.getrandbits(1) for _ in range(self.n)] if len(jobs) % 3 else []
            jobs.append((Binomial(size), fields, message))
        rng.shuffle(jobs)
        return jobs

    def inputs(self, jobs, rng):
        commands, coins, symbols = [], [], []
        for number, (noise, fields, message) in enumerate(jobs):
            commands.append(pack([noise.width, bool(message), number], [8, 1, 8]))
            coins += words(packing.pack(noise.width, fields))
            symbols += [
                pack(message[i:][: self.lanes], 1) for i in range(0, len(message), self.lanes)
            ]
        masks = mask_beats(self.kernel, len(jobs) * self.n // self.lanes, rng)
        inputs = {"commands": commands, "masks": masks}
        for name, values, width in [("coins", coins, 64), ("message", symbols, self.lanes)]:
            inputs[f"{name}_1"] = second = [rng.getrandbits(width) for _ in values]
            inputs[f"{name}_0"] = [x ^ mask for x, mask in zip(values, second, strict=True)]
        return inputs

    def shares(self, outputs):
        bits = (self.q - 1).bit_length()
        return [coefficients(outputs[port], self.lanes, bits) for port in ("out_0", "out_1")]

    def check(self, outputs, jobs):
        wanted = [
            (noise.sample(field) + (message[i] if message else 0) * (self.q + 1) // 2) % self.q
            for noise, fields, message in jobs
            for i, field in enumerate(fields)
        ]
        first, second = self.shares(outputs)
        assert [(a + b) % self.q for a, b in zip(first, second, strict=True)] == wanted
        assert max(first + second) < self.q
        ways = [number for number in range(len(jobs)) for _ in range(self.n // self.lanes)]
        low = self.lanes * (self.q - 1).bit_length()
        assert [x >> low for x in outputs["out_0"]] == [x >> low for x in outputs["out_1"]] == ways


ML_KEM = Sampler((2, 3), 2, 3329)
SABER = Sampler((4,), 2, 8192)
OTHERS = {
    "lightsaber": Sampler((5,), 4, 8192),
    "rlwe-1024": Sampler((8,), 4, 12289),
    "oder": Sampler((11,), 2, 12289),
    "smallest": Sampler((1,), 1, 3, n=64),
    "widest": Sampler((1, 7, 31), 1, 2**30 - 35, n=64),
}


@pytest.mark.parametrize(
    "sampler",
    [pytest.param(ML_KEM, id="ml-kem"), pytest.param(SABER, id="saber")]
    + [pytest.param(s, id=name, marks=pytest.mark.campaign) for name, s in OTHERS.items()],
)
def test_the_shares_add_up_to_the_models_samples(sampler):
    rng = random.Random(1)
    jobs = sampler.jobs(rng)
    sampler.check(sampler.kernel.check(sampler.inputs(jobs, rng)).outputs, jobs)


@settings(max_examples=10)
@given(st.integers())
def test_any_coins_and_masks_in_c_simulation(seed):
    rng = random.Random(seed)
    jobs = ML_KEM.jobs(rng)
    ML_KEM.check(ML_KEM.kernel.c(ML_KEM.inputs(jobs, rng)), jobs)


def test_constant_shares_of_the_coins_still_give_shares_from_the_whole_ring():
    jobs = [(Binomial(2), [0] * 256, [])] * 8
    inputs = ML_KEM.inputs(jobs, random.Random(2))
    inputs["coins_0"] = inputs["coins_1"] = [0] * len(inputs["coins_0"])
    for shares in ML_KEM.shares(ML_KEM.kernel.c(inputs)):
        assert len(set(shares)) > 1400  # 2,048 uniform draws give about 1,530 values.


def test_no_cycle_is_lost_between_polynomials():
    rng = random.Random(3)
    times = ML_KEM.kernel.rtl(ML_KEM.inputs(ML_KEM.jobs(rng), rng)).times["out_0"]
    assert times == list(range(times[0], times[0] + 6 * 128))
