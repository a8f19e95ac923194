"""Coins from the entropy port, and its health test."""

from dataclasses import replace
from io import BytesIO

import pytest

from core import protocol_model as model
from core.dialogue import resized
from core.matrix import CPA_CORES, KEM_CORES, TRAFFIC, cores, on
from core.protocol_model import (
    BAD_ENTROPY,
    DECAPS_KEPT,
    DONE,
    ENCAPS,
    ENCAPS_KEPT,
    ENCRYPT,
    KEYGEN,
    KEYGEN_KEEP,
    LOAD_DK,
    NO_KEY,
    WRONG_LENGTH,
)
from kemforge.sim.simulator import DeadlockError

# A masked core takes a seed before the coins, and mixes masks into them: see test_masked.py.
UNMASKED_CORES = [core for core in KEM_CORES if "masked" not in core.id]


def next_coins(core, *fields):
    """The entropy, cut into these fields."""
    entropy = BytesIO(core.entropy)
    return [entropy.read(core.scheme.sizes[f"{field}_coins"]) for field in fields]


@on(UNMASKED_CORES)
def test_the_coins_are_the_next_words_and_a_malformed_request_takes_none(core):
    coins = next_coins(core, "keygen", "encaps", "encaps", "keygen")
    ek, dk = core.scheme.keygen(coins[0])
    core.expect(WRONG_LENGTH, resized(core.valid(KEYGEN, draws=True), 9))
    core.expect(DONE, core.valid(KEYGEN_KEEP, draws=True), core.valid(ENCAPS_KEPT, draws=True))
    core.expect(DONE, core.valid(ENCAPS, dk, draws=True), core.valid(KEYGEN, draws=True))
    assert core.check()[1:] == [
        ek,
        b"".join(core.scheme.encaps(ek, coins[1])),
        b"".join(core.scheme.encaps(ek, coins[2])),
        core.scheme.keygen(coins[3])[1],
    ]


@on(CPA_CORES)
def test_encryption_draws_its_coins_but_not_its_message(core):
    (coins,) = next_coins(core, "encrypt")
    core.entropy = 2 * coins
    message = core.requests.random(core.scheme, "message")
    for status in DONE, BAD_ENTROPY:
        core.expect(status, core.valid(ENCRYPT, draws=True, message=message))
    assert core.check()[0] == core.scheme.encrypt(core.ek, message, coins)


@pytest.mark.parametrize("period", ["zeros", "ones", 1, 2, 3, 7])
def test_stuck_or_cycling_entropy_never_gives_a_key(core, period):
    cycle = {"zeros": bytes(8), "ones": b"\xff" * 8}.get(period) or core.entropy[: 8 * period]
    core.entropy = core.entropy[-16:] * core.requests.masked + cycle * 100
    core.expect(DONE, core.valid(LOAD_DK))
    core.expect(BAD_ENTROPY, *(core.valid(op, draws=True) for op in (KEYGEN, ENCAPS, ENCAPS_KEPT)))
    needs_a_seed = core.rtl.core.set.protections.draws_masks
    core.expect(BAD_ENTROPY if needs_a_seed else DONE, core.valid(DECAPS_KEPT))
    core.expect(BAD_ENTROPY, core.valid(KEYGEN_KEEP, draws=True))
    core.expect(NO_KEY, core.valid(ENCAPS_KEPT), core.valid(DECAPS_KEPT))
    core.check()


@on(UNMASKED_CORES)
def test_the_health_test_reaches_across_requests_and_recovers(core):
    first, second, third, fourth = next_coins(core, *["keygen"] * 4)
    oldest_remembered = (first + second)[-8 * model.REMEMBERED_WORDS :][:8]
    core.entropy = first + second + oldest_remembered + third[8:] + fourth
    for status in DONE, DONE, BAD_ENTROPY, DONE:
        core.expect(status, core.valid(KEYGEN, draws=True))
    core.check()


@pytest.mark.parametrize("rtl", cores(["ml-kem-512"]), indirect=True)
def test_a_core_waits_for_entropy_until_zeroize(core):
    request, dry = (
        core.valid(KEYGEN, draws=True),
        replace(TRAFFIC["one-at-a-time"], entropy=core.entropy[:56]),
    )
    with pytest.raises(DeadlockError):
        core.rtl.run([request], dry)
    (response,) = core.rtl.run([request], replace(dry, zeroize_cycles=[5000]))
    assert response.packet.status == model.ABORTED
