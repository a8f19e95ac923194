"""shares.cpp as a target, whose secret is masked afresh for each trace."""

from functools import cache
from pathlib import Path

import numpy as np

from kemforge.leakage.targets import Target, random_bytes
from kemforge.sim.instrumented import instrument_design
from support.kernel import Kernel

BEATS = 24


@cache
def kernel_of(planted=False):
    return Kernel(Path(__file__).with_suffix(".cpp"), defines={"PLANTED": "1"} if planted else {})


@cache
def model_of(planted=False):
    kernel = kernel_of(planted)
    return instrument_design(kernel.design, kernel.verilog)


class Shares(Target):
    title, public_bytes = "two shares", BEATS

    def __init__(self, planted=False, masked=True):
        self.model, self.masked, self.awaited = model_of(planted), masked, {"c": BEATS}

    def draw_secrets(self, rng, count):
        return random_bytes(rng, count, BEATS)

    def inputs(self, secrets, publics, rng):
        masks = random_bytes(rng, *secrets.shape) * np.uint8(self.masked)
        return ({"a": a, "b": b} for a, b in zip(secrets ^ publics ^ masks, masks, strict=True))
