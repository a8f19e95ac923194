"""The C driver and keys as shares."""

from random import Random

import pytest

from core.matrix import MASKED, on_core
from core.oracles import ML_KEM
from core.protocol_model import xor
from drivers.system import BAD_ARGUMENT, BAD_KEY, OK, RANDOM_FAILED, UNKNOWN, Out

EK, DK = ML_KEM[2].keygen(Random(1).randbytes(64))
CIPHERTEXT, SECRET = ML_KEM[2].encaps(EK, bytes(32))
MASK = Random(2).randbytes(len(DK))
SHARES = MASK + xor(MASK, DK)
on_the_masked_core = pytest.mark.campaign, on_core(*MASKED)


@pytest.fixture(params=[pytest.param(MASKED, marks=on_the_masked_core, id="masked")])
def masked(request, boot):
    system = boot(*request.param)
    assert system.mmio(1) == OK
    return system


def first_word(data):
    return int.from_bytes(data[:4], "little")


@pytest.mark.parametrize("random", [False, True])
def test_shares_work_and_with_a_random_source_neither_they_nor_dk_cross_the_bus(masked, random):
    c = masked
    assert c.start(2, random) == OK
    for key, load, decaps in (DK, c.load_dk, c.decaps), (SHARES, c.load_dk_shares, c.decaps_shares):
        c.watch(first_word(key))
        assert decaps(c.SECRET, CIPHERTEXT, key) == (OK, SECRET)
        assert load(key) == OK
        assert c.decaps_kept(c.SECRET, CIPHERTEXT) == (OK, SECRET)
        assert c.watched_writes() == (0 if random else 2)
    assert c.load_dk_shares(MASK + MASK) == BAD_KEY
    status, ek, dk = c.keypair(c.EK, c.DK)
    assert (status, ek) == (OK, ML_KEM[2].ek_inside(dk))
    assert c.keypair_keep(c.EK)[0] == OK


def test_a_failing_random_source_fails_the_call_and_the_next_works(masked):
    c = masked
    assert c.start(2, random=True) == OK
    c.random_fails(1)
    assert c.decaps(c.SECRET, CIPHERTEXT, DK) == (RANDOM_FAILED, bytes(32))
    c.random_fails(0)
    assert c.decaps(c.SECRET, CIPHERTEXT, DK) == (OK, SECRET)


@pytest.mark.xdist_group("c-driver")
def test_splitting_needs_a_random_source_and_a_plain_core_refuses_shares(unopened):
    c, room = unopened, Out(len(SHARES))
    assert c.start(2) == OK
    assert c.split_key(room, DK) == (RANDOM_FAILED, bytes(room))
    assert c.start(2, random=True) == OK
    assert c.split_key(room, None) == (BAD_ARGUMENT, bytes(room))
    status, shares = c.split_key(room, DK)
    first, second = shares[: len(DK)], shares[len(DK) :]
    assert (status, xor(first, second)) == (OK, DK)
    assert DK not in (first, second)
    assert c.load_dk_shares(shares) == UNKNOWN
    assert c.decaps(c.SECRET, CIPHERTEXT, DK) == (OK, SECRET)
