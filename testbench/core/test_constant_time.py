"""Handshakes depend on the matrix seed and on stalls, and on nothing secret."""

from dataclasses import replace

import pytest

from core import protocol_model as model
from core.checks import check_against_model
from core.matrix import ALL_CORES, TRAFFIC, chosen, cores, on
from core.requests import Requests, flip_bit
from kemforge.core.sets import SETS

SESSION = (model.ENCAPS, model.DECAPS, model.LOAD_DK, model.DECAPS_KEPT, model.ENCAPS_KEPT)
SESSION += (model.ENCRYPT, model.DECRYPT, model.KEYGEN, model.KEYGEN_KEEP, model.DECAPS_KEPT)


def session(core_set, variant):
    """The same operations for every variant, with other secrets, messages and ciphertexts.

    Where sampling the matrix takes a varying time, its seed is the last 32 bytes of ek, and comes
    from the first 32 bytes of the coins. Those stay the same.
    """
    requests = Requests(core_set, seed=f"secrets {variant}")
    scheme = requests.schemes[-1]
    coins = bytes(32) + requests.random(scheme, "keygen_coins")[32:]
    ek, dk = scheme.keygen(coins)
    if variant % 4:  # Another key with that seed. No ciphertext is valid for it.
        other_ek, other_dk = requests.key(scheme)
        dk = scheme.with_ek(other_dk, other_ek[:-32] + ek[-32:])
    if variant == 1:
        dk = bytes(scheme.ek_offset) + dk[scheme.ek_offset :]
    ciphertext = requests.ciphertext(scheme, dk)
    if variant == 4:
        ciphertext = flip_bit(ciphertext, -1)
    packets = [
        requests.valid(
            op, scheme, dk, shares=requests.masked, ciphertext=ciphertext, keygen_coins=coins
        )
        for op in SESSION
        if op in requests.operations
    ]
    drawing = model.ENCAPS_KEPT if scheme.kem else model.ENCRYPT
    return [*packets, requests.valid(drawing, scheme, dk, draws=True)], requests.entropy(64)


def handshakes(rtl, packets, traffic):
    """Every valid and ready of every port, task and FIFO, in every cycle."""
    return rtl.trace(packets, traffic)[1].samples.tobytes()


@on(ALL_CORES)
@pytest.mark.parametrize("traffic", ["one-at-a-time", "back-to-back", "stalls"])
def test_secrets_do_not_move_any_handshake(rtl, traffic):
    traces = set()
    for variant in range(6):
        packets, entropy = session(rtl.core.set, variant)
        offered = replace(TRAFFIC[traffic], entropy=entropy)
        responses = check_against_model(rtl, rtl.core.set, packets, offered)
        assert {response.packet.status for response in responses} == {model.DONE}
        traces.add(handshakes(rtl, packets, offered))
    assert len(traces) == 1


@on([*cores(SETS), *chosen([("mlwe-512", "fast")])])
def test_the_matrix_seed_does_move_them(rtl):
    """So the test above can see a dependence on data."""
    requests = Requests(rtl.core.set, seed="matrices")
    packets = [requests.valid(model.KEYGEN, requests.schemes[0]) for _ in range(2)]
    assert len({handshakes(rtl, [packet], TRAFFIC["one-at-a-time"]) for packet in packets}) == 2
