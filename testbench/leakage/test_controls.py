"""The attack gets the key of an unprotected decryption, and of one whose masks are off."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from kyber_py.polynomials.polynomials import PolynomialRing

from kemforge.core.sets import find_set
from kemforge.leakage.correlation import Guesses
from kemforge.leakage.ring import Ring
from kemforge.leakage.rows import assess_kernel
from kemforge.leakage.ttest import THRESHOLD
from kemforge.protect import Protections
from kemforge.protect.kernel import build_kernel
from protect.decryptions import small_set

pytestmark = pytest.mark.xdist_group("leakage")
TRACES = 6000
IN_THE_CAMPAIGN = [
    *("shift", "blind,shift", "shuffle", "shuffle=network", "shuffle=lfsr", "redundant"),
    *("redundant=2^4", "redundant,crt", "split", "split=reparaz", "split=remask"),
]


def assess(protect, q=641, masks_off=False):
    protections = replace(Protections.parse(protect), masks_off=masks_off)
    return assess_kernel(build_kernel(protections, small_set(n=64, q=q, k=1)), TRACES)


def assert_broken(assessment):
    assert min(*assessment.t_whole, *assessment.t_multiplier) > THRESHOLD
    assert assessment.traces_to_key
    assert assessment.key_rank_bits < 32


def test_the_unprotected_decryption_leaks_and_gives_up_its_key():
    assert_broken(assess_kernel(build_kernel(Protections()), 3000))


def test_so_it_does_with_factors_of_degree_2():
    assert_broken(assess("none", q=577))


@pytest.mark.parametrize(
    "protect", ["blind", *(pytest.param(x, marks=pytest.mark.campaign) for x in IN_THE_CAMPAIGN)]
)
def test_a_protection_withstands_the_attack_only_with_its_masks(protect):
    assert_broken(assess(protect, masks_off=True))
    assert assess(protect).traces_to_key is None


@given(seed=st.integers(0, 2**32))
def test_the_attackers_ntt_is_that_of_fips_203(seed):
    ring, other = Ring.of(find_set("ml-kem-768").facts), PolynomialRing()
    ciphertext = np.random.default_rng(seed).integers(0, 256, (1, ring.ciphertext_bytes), "u1")
    expected = other.decode(ciphertext.tobytes()[:320], 10).decompress(10).to_ntt().coeffs
    for each in (ring, replace(ring, cofactor=257)):
        assert (each.ntt(each.u(ciphertext)[:, :256])[0] % 3329).tolist() == expected


@pytest.mark.parametrize("modulus", [0, 97, 97 * 65521])
def test_the_native_correlations_are_numpys(modulus):
    rng, size = np.random.default_rng(1), modulus or 1 << 32
    seen = rng.integers(0, size, (1, 2500, 4))
    seen[:, :, 3] = rng.integers(-32767, 32768, 2500)
    guesses = Guesses(97, [modulus])
    guesses.add(seen)
    operand, offset, neighbour, sample = seen[0].T
    predicted = np.bitwise_count((offset + np.arange(97)[:, None] * operand) % size ^ neighbour)
    assert guesses.correlations()[0] == pytest.approx(np.corrcoef(predicted, sample)[-1, :-1])
