"""After a wipe, nothing in the RTL depends on any secret from before it."""

from dataclasses import replace

import pytest

from core import protocol_model as model
from core.checks import check_against_model
from core.dialogue import resized, with_byte
from core.matrix import ALL_CORES, TRAFFIC, on
from core.requests import Requests
from kemforge.core.protocol import Packet

BUSY = TRAFFIC["back-to-back"]
# Every buffer sees a secret in one of these.
OPERATIONS = (model.LOAD_DK, model.KEYGEN, model.DECAPS, model.ENCAPS_KEPT, model.DECAPS_KEPT)
OPERATIONS += (model.ENCAPS, model.KEYGEN_KEEP, model.DECAPS, model.KEYGEN)
CPA_OPERATIONS = (model.ENCRYPT, model.KEYGEN, model.DECRYPT, model.ENCRYPT)


def secret_work(rtl, secret):
    """The same headers and timing for every secret, and other keys, coins and entropy."""
    requests = Requests(rtl.core.set, secret)
    scheme = requests.schemes[-1]
    _, dk = requests.key(scheme)
    ops = (OPERATIONS if scheme.kem else ()) + (CPA_OPERATIONS if scheme.cpa else ())
    drawing = model.ENCAPS, model.ENCRYPT
    packets = [requests.valid(op, scheme, dk, op in drawing, requests.masked) for op in ops]
    untagged = [replace(each, data=each.data[:4] + bytes(4) + each.data[8:]) for each in packets]
    return untagged, replace(BUSY, entropy=requests.entropy(64))


def states(rtl, cycles, last=(), stop=None, **pulses):
    """The model's state after so many cycles, once for each of two secrets."""
    return [
        rtl.state_after(cycles, [*packets[:stop], *last], replace(traffic, **pulses))
        for packets, traffic in (secret_work(rtl, "one"), secret_work(rtl, "two"))
    ]


def differing_bytes(pair):
    return sum(a != b for a, b in zip(*pair, strict=True))


def responses_to_work(rtl, last=()):
    packets, traffic = secret_work(rtl, "one")
    return rtl.run([*packets, *last], traffic)


@on(ALL_CORES)
def test_without_a_wipe_the_states_differ(rtl):
    idle = responses_to_work(rtl)[-1].ended + 2 * rtl.core.wipe_cycles
    assert differing_bytes(states(rtl, idle)) > min(3000, rtl.core.set.schemes[0].sizes["dk"])


@on(ALL_CORES)
@pytest.mark.parametrize("pulse", ["zeroize_cycles", "reset_cycles"])
def test_a_pulse_at_any_moment_leaves_equal_states_in_the_stated_time(rtl, pulse):
    responses = responses_to_work(rtl)
    # While keys come in, while they are worked on, while they go out, and when all is done.
    moments = [(3, responses[2].requested + 50), (3, responses[1].began - 40)]
    moments += [(2, responses[1].began + 100), (None, responses[-1].ended + 500)]
    for stop, cycle in moments:
        pair = states(rtl, cycle + 1 + rtl.core.wipe_cycles, stop=stop, **{pulse: [cycle]})
        assert differing_bytes(pair) == 0, f"pulse in cycle {cycle}"


@on(ALL_CORES)
def test_the_request_is_answered_only_when_the_states_are_equal(rtl):
    requests = Requests(rtl.core.set, 0)
    zeroize = requests.valid(model.ZEROIZE, requests.schemes[0])
    *_, before, response = responses_to_work(rtl, [zeroize])
    assert response.packet.status == model.DONE
    assert rtl.core.wipe_cycles < response.ended - before.ended < rtl.core.wipe_cycles + 100
    assert differing_bytes(states(rtl, response.ended + 500, [zeroize])) == 0


def test_the_request_spares_its_neighbours_and_a_malformed_one_does_nothing(core):
    zeroize = core.valid(model.ZEROIZE)
    core.expect(model.DONE, core.valid(model.LOAD_DK))
    core.expect(model.UNKNOWN, with_byte(zeroize, 1, 1), with_byte(zeroize, 3, 1))
    core.expect(model.WRONG_LENGTH, resized(zeroize, 2), Packet(zeroize.data, b"\x0f"))
    core.expect(model.DONE, core.valid(model.DECAPS_KEPT), zeroize, zeroize)
    core.expect(model.NO_KEY, core.valid(model.DECAPS_KEPT), core.valid(model.ENCAPS_KEPT))
    core.expect(model.DONE, core.valid(model.DECAPS))
    core.check()


def test_what_a_pulse_does_to_open_requests(core):
    packets = [core.valid(op) for op in (model.KEYGEN, model.INFO)]
    busy = replace(BUSY, entropy=core.entropy)
    whole = core.rtl.run(packets, busy)[0]

    def answers(pulse):
        traffic = replace(busy, zeroize_cycles=[pulse])
        responses = check_against_model(core.rtl, core.rtl.core.set, packets, traffic)
        return [(each.packet.status, len(each.packet.keep)) for each in responses]

    aborted, info = (model.ABORTED, 1), (model.DONE, 9)
    # Half received, so it is drained, and the other comes after the wipe.
    assert answers(3) == [aborted, info]
    assert answers(whole.began - 2) == [aborted, aborted]
    # The header and the empty beat.
    assert answers(whole.began - 1) == [(model.DONE, 2), aborted]
    assert answers(whole.ended - 1) == [(model.DONE, len(whole.packet.keep)), aborted]
