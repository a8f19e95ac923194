"""Any mix of overlapping requests gives the answers that they would give one at a time."""

from dataclasses import replace
from functools import cache
from itertools import accumulate, product
from random import Random

import pytest

from core import protocol_model as model
from core.checks import DROPPED, check_against_model, model_answers
from core.matrix import ALL_CORES, TRAFFIC, on
from core.requests import Requests

pytestmark = on(ALL_CORES)

# These take the most cycles, so each gets a part of the short mix.
SLOW = ("one-at-a-time", "slow-source", "slow-sink")


def short_mix(core_set):
    """Fewer requests where Sage has to answer them."""
    return mix(core_set, 0, 250 if core_set.family == "ml-kem" else 150)


@cache
def mix(core_set, seed, count):
    """The requests, and entropy that now and then repeats itself."""
    requests = Requests(core_set, seed)
    return requests.mix(count), requests.entropy(8 * count, repeats=0.08)


def with_interruptions(traffic, count, mean_gap):
    """Pulses of zeroize and of reset, some in quick succession."""
    rng = Random(traffic.seed)
    gaps = (1 + int(rng.expovariate(1 / rng.choice([2, 300, 3 * mean_gap]))) for _ in range(count))
    cycles = list(accumulate(gaps))
    resets = rng.sample(cycles, count // 3)
    return replace(traffic, reset_cycles=resets, zeroize_cycles=sorted({*cycles} - {*resets}))


@pytest.mark.parametrize("traffic", TRAFFIC)
def test_random_mix(rtl, traffic):
    requests, entropy = short_mix(rtl.core.set)
    if traffic in SLOW:
        size = len(requests) // len(SLOW)
        requests = requests[size * SLOW.index(traffic) :][:size]
    check_against_model(rtl, rtl.core.set, requests, replace(TRAFFIC[traffic], entropy=entropy))


def test_the_mix_reaches_every_operation_and_status(core):
    answers = model_answers(core.rtl.core.set, *short_mix(core.rtl.core.set))
    done = {answer.data[0] for answer in answers if answer.status == model.DONE}
    assert done == set(core.requests.operations)
    expected = {model.DONE, model.UNKNOWN, model.WRONG_LENGTH, model.BAD_ENTROPY}
    expected |= {model.BAD_KEY, model.NO_KEY} if core.scheme.kem else set()
    assert {answer.status for answer in answers} >= expected


@pytest.mark.parametrize("traffic", ["back-to-back", "stalls"])
def test_random_mix_with_zeroize_and_reset_at_any_cycle(rtl, traffic):
    requests, entropy = short_mix(rtl.core.set)
    interrupted = with_interruptions(replace(TRAFFIC[traffic], entropy=entropy), 300, 3000)
    answers = [
        each.packet for each in check_against_model(rtl, rtl.core.set, requests, interrupted)
    ]
    assert DROPPED in answers
    assert {model.ABORTED, model.DONE} <= {each.status for each in answers if each != DROPPED}


def test_every_operation_after_every_other(rtl):
    """Back to back, where a stale address or an early finish would show."""
    requests = Requests(rtl.core.set, seed="pairs")
    keys = {scheme: requests.key(scheme)[1] for scheme in requests.schemes}
    packets = []
    for pair in product(requests.operations, repeat=2):
        kept, other = (requests.rng.choice(list(keys)) for _ in range(2))
        if kept.kem:
            packets.append(requests.valid(model.LOAD_DK, kept, keys[kept]))
        for op in pair:
            chosen = kept if op >= model.LOAD_EK else other
            packets.append(requests.valid(op, chosen, keys[chosen]))
    check_against_model(rtl, rtl.core.set, packets, TRAFFIC["back-to-back"])


@pytest.mark.campaign
@pytest.mark.parametrize("seed", range(1, 11))
def test_campaign(rtl, seed):
    """Each kind of traffic, with and without interruptions: 12,500 requests on each core, or
    1,000 where ek is over 4 kB and one request takes as long as a hundred of ML-KEM's."""
    is_large = rtl.core.set.schemes[0].sizes["ek"] > 4096
    requests, entropy = mix(rtl.core.set, seed, 100 if is_large else 1250)
    traffic = replace([*TRAFFIC.values()][seed % len(TRAFFIC)], seed=100 + seed, entropy=entropy)
    if seed % 2:
        traffic = with_interruptions(traffic, 1000, 400_000 if is_large else 8000)
    check_against_model(rtl, rtl.core.set, requests, traffic)
