"""What only a masked core has: keys as shares, a seed for each request, and masked coins."""

from dataclasses import replace

import pytest

from core import protocol_model as model
from core.dialogue import resized, with_byte
from core.matrix import MASKED, MASKED_CORES, TRAFFIC, chosen, on, set_named
from core.protocol_model import (
    BAD_ENTROPY,
    BAD_KEY,
    DECAPS,
    DECAPS_KEPT,
    DONE,
    ENCAPS,
    KEYGEN,
    KEYGEN_KEEP,
    LOAD_DK,
    NO_KEY,
    UNKNOWN,
    WRONG_LENGTH,
)
from core.requests import Requests, flip_bit
from kemforge.sim.cpp import CppSimulator


@on(MASKED_CORES)
def test_a_key_as_shares_is_the_key(core):
    ciphertext, secret = core.scheme.encaps(core.ek, bytes(32))
    size = len(core.dk)
    for mask in bytes(size), core.dk, b"\xff" * size, core.requests.random(core.scheme, "dk"):
        shares = mask + model.xor(mask, core.dk)
        core.expect(DONE, core.packet(DECAPS, shares + ciphertext, model.SHARES))
        core.expect(DONE, core.packet(LOAD_DK, shares, model.SHARES))
        core.expect(DONE, core.packet(DECAPS_KEPT, ciphertext))
    assert core.check() == [secret, b"", secret] * 4


@on(MASKED_CORES)
def test_shares_are_checked_as_a_key_is_and_only_a_dk_comes_so(core):
    load = core.valid(LOAD_DK, shares=True)
    for share in range(2):
        place = 8 + share * len(core.dk) + core.scheme.hash_place.start
        core.expect(BAD_KEY, replace(load, data=flip_bit(load.data, 8 * place)))
    core.expect(
        WRONG_LENGTH, with_byte(load, 1, 0), with_byte(core.valid(LOAD_DK), 1, model.SHARES)
    )
    core.expect(WRONG_LENGTH, resized(load, len(load.keep) - 1), resized(load, len(load.keep) + 1))
    core.expect(UNKNOWN, with_byte(load, 1, model.SHARES | model.DRAW))
    others = [op for op in core.requests.operations if "dk" not in model.REQUEST_FIELDS[op]]
    core.expect(UNKNOWN, *(with_byte(core.valid(op), 1, model.SHARES) for op in others))
    core.expect(DONE, load, core.valid(DECAPS_KEPT))
    core.check()


@on(chosen([("ml-kem-512", "compact")]))
def test_a_core_without_masks_takes_no_shares(core):
    core.expect(UNKNOWN, *(core.valid(op, shares=True) for op in (DECAPS, LOAD_DK)))
    core.check()


@on(MASKED_CORES)
def test_a_stuck_seed_fails_any_request_and_leaves_no_kept_key(core):
    good, stuck = core.entropy, 2 * core.entropy[-8:]
    core.entropy = good[:16] + 4 * stuck + good[16:]
    core.expect(DONE, core.valid(LOAD_DK))
    core.expect(BAD_ENTROPY, *map(core.valid, (KEYGEN, DECAPS_KEPT, LOAD_DK)))
    core.expect(BAD_ENTROPY, core.valid(LOAD_DK, bytes(len(core.dk))))
    core.expect(NO_KEY, core.valid(DECAPS_KEPT))
    core.expect(DONE, core.valid(DECAPS))
    core.check()


@on(MASKED_CORES)
def test_without_a_seed_only_info_and_zeroize_are_answered(core):
    dry = replace(TRAFFIC["one-at-a-time"], entropy=core.entropy[:8])
    answered = core.rtl.run([core.valid(model.INFO), core.valid(model.ZEROIZE)], dry)
    assert [response.packet.status for response in answered] == [DONE, DONE]
    (response,) = core.rtl.run([core.valid(KEYGEN)], replace(dry, zeroize_cycles=[20_000]))
    assert response.packet.status == model.ABORTED


def drawn_keys_and_secrets(simulator, core_set):
    """Checks each operation that draws coins. Returns KEYGEN's dk, and the dk of its entropy."""
    requests = Requests(core_set, "drawn")
    (scheme,) = requests.schemes
    traffic = replace(TRAFFIC["back-to-back"], entropy=requests.entropy(100))
    _, own = requests.key(scheme)
    packets = [requests.valid(op, scheme, own, draws=True) for op in (KEYGEN, KEYGEN_KEEP, ENCAPS)]
    dk, ek, sent = (x.packet.payload for x in simulator.run(packets, traffic))
    assert scheme.decaps(own, sent[:-32]) == sent[-32:]
    assert scheme.dk_is_valid(dk)
    ciphertext, secret = scheme.encaps(scheme.ek_inside(dk), bytes(32))
    assert scheme.decaps(dk, ciphertext) == secret
    ciphertext, secret = scheme.encaps(ek, bytes(32))
    packets += [requests.packet(DECAPS_KEPT, scheme, ciphertext)]
    assert simulator.run(packets, traffic)[-1].packet.payload == secret
    return dk, scheme.keygen(traffic.entropy[16:][: scheme.sizes["keygen_coins"]])[1]


@on(MASKED_CORES)
def test_drawn_coins_give_working_keys_that_are_not_the_entropys(rtl):
    dk, of_the_entropy = drawn_keys_and_secrets(rtl, rtl.core.set)
    assert all(a != b for a, b in zip(*map(_words, (dk, of_the_entropy)), strict=True))


@pytest.mark.campaign
def test_with_the_masks_off_drawn_coins_are_the_entropy():
    masked = set_named(MASKED[0])
    core_set = masked.protected(replace(masked.protections, masks_off=True), research=True)
    dk, of_the_entropy = drawn_keys_and_secrets(CppSimulator(core_set, MASKED[1]), core_set)
    assert dk == of_the_entropy


def _words(data):
    return [data[at : at + 8] for at in range(0, len(data), 8)]
