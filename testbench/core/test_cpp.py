"""The whole engine as plain C++, with its own integer types and with AMD's headers."""

from dataclasses import replace

import pytest

from core.checks import check_against_model
from core.matrix import PROFILES, TRAFFIC, set_named
from core.requests import Requests
from kemforge.sim.cpp import CppSimulator

# Each family in each profile, with AMD's types in one of them. The tests of the commands and of the
# Vitis flow run ML-KEM's compact profile with both types.
_SETS = ("ml-kem", "small-module", "small-lwe", "lightsaber")
_QUICK = {(name, *how) for name in _SETS[1:] for how in [("bitint", "fast"), ("amd", "compact")]}
_QUICK |= {("ml-kem", "bitint", "fast"), ("ml-kem", "amd", "fast")}
CASES = [
    pytest.param(
        name,
        types,
        profile,
        marks=[] if (name, types, profile) in _QUICK else pytest.mark.campaign,
    )
    for name in _SETS
    for types in ("bitint", "amd")
    for profile in PROFILES
]
CASES += [
    pytest.param(f"{name}+masked", "amd", "compact", marks=pytest.mark.campaign)
    for name in ("ml-kem-512", "lightsaber", "oder-1024")
]


@pytest.mark.parametrize(("name", "types", "profile"), CASES)
def test_c_simulation_gives_the_models_answers(name, types, profile):
    core_set = set_named(name)
    simulator = CppSimulator(core_set, profile, amd_types=types == "amd")
    source = Requests(core_set, seed="c++")
    requests, entropy = source.mix(150 if name == "ml-kem" else 40), source.entropy(1000)
    for traffic in "one-at-a-time", "back-to-back":
        check_against_model(
            simulator, core_set, requests, replace(TRAFFIC[traffic], entropy=entropy)
        )
