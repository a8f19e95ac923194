"""Every set once against its model: the shipped ones, variants, and sets drawn at random."""

from dataclasses import replace
from itertools import accumulate, pairwise

import pytest

from core import protocol_model as model
from core.checks import assert_same_answers, check_against_model
from core.matrix import TRAFFIC, chosen, on, shipped
from core.oracles import ML_KEM
from core.requests import Requests, flip_bit
from kemforge.core.build import build_core
from kemforge.core.protocol import Packet
from kemforge.core.sets import CoreSet
from kemforge.core.variants import VARIANTS
from kemforge.params import shipped_sets
from kemforge.sim.rtl import RtlSimulator
from support.random_sets import random_set

OTHERS = chosen(
    [("schoolbook", "fast"), ("rlwe-256-cpa", "fast")],
    [(name, profile) for name in ("schoolbook", *VARIANTS) for profile in ("fast", "compact")],
)


def check_every_operation(rtl):
    requests = Requests(rtl.core.set, seed="every operation")
    (scheme,) = requests.schemes
    coins = requests.random(scheme, "keygen_coins")
    _, dk = scheme.keygen(coins)
    packets = [requests.valid(op, scheme, dk, keygen_coins=coins) for op in requests.operations]
    responses = check_against_model(rtl, rtl.core.set, packets, TRAFFIC["stalls"])
    assert {response.packet.status for response in responses} == {model.DONE}


@on([*shipped(shipped_sets()), *OTHERS])
def test_every_operation_agrees_with_sage(rtl):
    check_every_operation(rtl)


@pytest.mark.parametrize(
    "seed",
    [0, *(pytest.param(seed, marks=pytest.mark.campaign) for seed in range(1, 40))],
)
def test_a_random_set_agrees_with_sage(seed):
    core_set = CoreSet.of(random_set(seed))
    check_every_operation(RtlSimulator(build_core(core_set, ("fast", "compact")[seed % 2])))


@on(shipped([name for name in shipped_sets() if "saber" in name or "frodo" in name]))
def test_a_change_to_any_part_of_a_ciphertext_is_rejected_in_the_same_cycles(core):
    valid = core.requests.ciphertext(core.scheme, core.dk)
    bounds = list(accumulate(core.scheme.ciphertext_parts, initial=0))
    assert bounds[-1] == len(valid)
    rng = core.requests.rng
    places = [
        byte
        for start, end in pairwise(bounds)
        for byte in (start, end - 1, rng.randrange(start, end))
    ]
    damaged = [flip_bit(valid, 8 * byte + rng.randrange(8)) for byte in places]
    packets = [core.packet(model.DECAPS_KEPT, each) for each in (valid, *damaged, valid)]
    # The first decapsulation may wait for work that the load left unfinished.
    _, _, *responses = check_against_model(
        core.rtl, core.rtl.core.set, [core.valid(model.LOAD_DK), *packets], TRAFFIC["one-at-a-time"]
    )
    assert len({response.packet.payload for response in responses}) == len(responses)
    assert len({response.cycles for response in responses}) == 1


@on(chosen([("as-ml-kem-768", "compact")], [("as-ml-kem-768", "fast")]))
def test_a_file_with_the_parameters_of_ml_kem_gives_ml_kem(rtl):
    requests = Requests(rtl.core.set, seed="kyber-py")
    requests.schemes = [ML_KEM[3]]
    packets = [each for each in requests.mix(80) if each.data[0] != model.INFO]
    traffic = replace(TRAFFIC["stalls"], entropy=requests.entropy(400))
    kyber_py = model.ProtocolModel(requests.schemes, traffic.entropy)
    expected = [Packet.of(kyber_py.answer(each.data, each.keep)) for each in packets]
    answers = [response.packet for response in rtl.run(packets, traffic)]
    assert_same_answers(packets, answers, expected)
