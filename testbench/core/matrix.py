"""The cores and the kinds of traffic that the tests cross."""

from itertools import product
from pathlib import Path

import pytest

from kemforge.core.profiles import shipped_profiles
from kemforge.core.sets import SETS, find_set, set_names
from kemforge.protect import Protections
from kemforge.sim.simulator import Traffic

TRAFFIC = {
    "one-at-a-time": Traffic(seed=1),
    "back-to-back": Traffic(overlap=True, seed=2),
    "stalls": Traffic(overlap=True, idle_percent=30, back_pressure_percent=30, seed=3),
    "slow-source": Traffic(overlap=True, idle_percent=85, seed=4),
    "slow-sink": Traffic(overlap=True, back_pressure_percent=85, seed=5),
}
PROFILES = ("fast", "compact")
OWN_SETS = {file.stem: file for file in sorted(Path(__file__).with_name("sets").glob("*.toml"))}

# A core is a set and a profile. These cheap ones get every test in `make test`.
_HIDING = "blind,shift,shuffle,redundant"
PROTECTED = (f"small-module+{_HIDING},crt", "compact")
_BOTH = [("small-module", "compact"), ("small-lwe", "fast"), PROTECTED]
_KEM_ONLY = [("mlwe-512", "fast"), ("lightsaber", "fast")]
_CPA_ONLY = [("rlwe-256-cpa", "fast"), ("small-lwe-cpa", "compact")]
PROTECTED_ML_KEM = [
    (f"ml-kem-768+{_HIDING},crt", "fast"),
    ("ml-kem-512+crt", "compact"),
    ("ml-kem-1024+blind,shuffle=network,split", "compact"),
]
_PROTECTED_LWE = [("small-lwe+blind,shuffle,split", "fast"), ("small-lwe+shuffle", "compact")]
_PROTECTED_CPA = [("rlwe-256-cpa+shift,shuffle=lfsr,crt", "compact")]
DUAL = [("small-module+dual", "compact"), ("small-lwe+dual", "fast"), ("lightsaber+dual", "fast")]
DUAL += [("ml-kem+dual", "compact"), (f"small-module+{_HIDING},crt,dual", "compact")]
MASKED_SETS = ("ml-kem-512", "ml-kem-768", "ml-kem-1024", "lightsaber", "saber", "firesaber")
MASKED_SETS += ("rlwe-1024", "oder-1024")
MASKED = ("ml-kem-512+masked", "fast")
MASKED_MIXES = [
    ("oder-1024+masked,shuffle,blind", "compact"),
    ("ml-kem-768+masked,crt", "fast"),
    ("ml-kem-512+masked,shuffle,blind,shift,crt", "compact"),
]
EVERY_MASKED = [(f"{name}+masked", profile) for name in MASKED_SETS for profile in PROFILES]
EVERY_MASKED += MASKED_MIXES
# The other shipped sets that `make test` builds. The rest differ from one of these, or from a
# variant or a random set that it builds, only in their numbers.
_BUILT = [(name, "fast") for name in ("frodokem-640", "saber")]
_BUILT += [(name, "compact") for name in ("firesaber", "lwe-640", "seo-512", "oder-1024")]
_BUILT += _KEM_ONLY


def set_named(name):
    """A shipped set, a variant, or a file of sets/; after a +, its protections."""
    name, _, protect = name.partition("+")
    core_set = find_set(str(OWN_SETS.get(name, name)))
    return core_set.protected(Protections.parse(protect), research=True)


def on_core(set_name, profile):
    """Keeps a core's tests on one worker, so that no worker waits while another builds it."""
    return pytest.mark.xdist_group(f"{set_name}-{profile}")


def chosen(quick, in_campaign=()):
    """The parameters of the fixture `rtl`."""
    return [
        pytest.param(
            core,
            id="-".join(core),
            marks=[on_core(*core), *([] if core in quick else [pytest.mark.campaign])],
        )
        for core in dict.fromkeys([*quick, *in_campaign])
    ]


def _in_every_profile(names):
    return [(name, profile) for name in names for profile in shipped_profiles(find_set(name))]


def _in_main_profiles(names):
    """But two, whose ranks meet those profiles in the set ml-kem."""
    spared = ("ml-kem-512", "fast"), ("ml-kem-1024", "compact")
    return [core for core in product(names, PROFILES) if core not in spared]


def cores(names):
    return chosen(_in_main_profiles(names), _in_every_profile(names))


def on(parameters):
    return pytest.mark.parametrize("rtl", parameters, indirect=True)


def shipped(names):
    """Those of these sets that `make test` builds, and in the campaign all in every profile."""
    quick = [core for core in _BUILT if core[0] in names]
    return chosen(quick, _in_every_profile(names))


def _and_in_the_campaign(quick, names, protected):
    crossed = [(name, profile) for name, _ in quick for profile in PROFILES]
    return chosen(quick, [*crossed, *_in_every_profile(names), *protected])


_KEM = [*_in_main_profiles(SETS), *_KEM_ONLY, *_BOTH, MASKED]
MASKED_CORES = chosen([MASKED], EVERY_MASKED)
_PROTECTED_KEM = PROTECTED_ML_KEM + _PROTECTED_LWE + DUAL + EVERY_MASKED
KEM_CORES = _and_in_the_campaign(_KEM, set_names(), _PROTECTED_KEM)
CPA_CORES = _and_in_the_campaign([*_BOTH, *_CPA_ONLY], [], _PROTECTED_CPA + _PROTECTED_LWE)
ALL_CORES = _and_in_the_campaign([*_KEM, *_CPA_ONLY], set_names(), _PROTECTED_KEM + _PROTECTED_CPA)
# What the client, the C driver and the package are tried on, besides ML-KEM.
OTHER_CORES = chosen([("small-lwe", "fast")], [("frodokem-640", "fast"), ("rlwe-256-cpa", "fast")])
