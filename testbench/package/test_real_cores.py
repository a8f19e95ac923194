"""Each wrapper around a real core, driven by the package's own bench in Verilator."""

from dataclasses import replace
from functools import cache
from random import Random

import pytest

from core.checks import model_answers
from core.matrix import MASKED, on_core, set_named
from core.requests import Requests, flip_bit
from kemforge.core.build import build_core
from kemforge.core.protocol import Packet
from kemforge.core.sets import SETS
from kemforge.errors import KemforgeError
from kemforge.package.bench import Bench
from kemforge.package.stimulus import Step, self_test
from kemforge.package.wrapper import Bus, Wrapper, wrap
from kemforge.sim.rtl import RtlSimulator
from kemforge.sim.simulator import Traffic

CORE = "ml-kem-512", "compact"
CORE_SET = SETS[CORE[0]]
WRAPPERS = {"32": Wrapper(32), "128": Wrapper(128), "axi-lite": Wrapper(bus=Bus.AXI_LITE)}
pytestmark = on_core(*CORE)


@cache
def bench(wrapper):
    return Bench(wrap(build_core(*CORE).verilog, wrapper), wrapper, CORE_SET)


def as_meant_at_128_bits(packet):
    """An empty upper half of the last beat is padding."""
    padded = len(packet.keep) % 2 == 0 and packet.keep[-1] == 0
    return Packet(packet.data[:-8], packet.keep[:-1]) if padded else packet


@pytest.mark.parametrize(("overlap", "stalls"), [(True, 0), (True, 60), (False, 20)])
@pytest.mark.parametrize("front", WRAPPERS)
def test_right_and_wrong_requests_get_the_models_answers(front, overlap, stalls):
    sent = Requests(CORE_SET, f"{front} {stalls}").mix(60)
    meant = list(map(as_meant_at_128_bits, sent)) if front == "128" else sent
    entropy = Random(1).randbytes(64 * len(sent))
    answers = model_answers(CORE_SET, meant, entropy)
    assert {0, 1, 2} <= {answer.status for answer in answers}
    steps = self_test(CORE_SET) + list(map(Step, sent, answers, strict=True))
    steps[-1] = replace(steps[-1], entropy=entropy)
    assert len(bench(WRAPPERS[front]).run(steps, overlap, stalls)) == len(steps)


def test_the_bench_counts_cycles_as_kemforge_bench_does_and_the_widths_cost_what_is_said():
    steps = self_test(CORE_SET)[:4]  # The first waits for the wipe after reset.
    reference = RtlSimulator(build_core(*CORE)).run([step.request for step in steps], Traffic())
    plain, narrow, wide = (
        [len(span) for span in bench(Wrapper(bits)).run(steps)[1:]] for bits in (64, 32, 128)
    )
    assert plain == [response.cycles for response in reference[1:]]
    for step, at_64, at_32, at_128 in zip(steps[1:], plain, narrow, wide, strict=True):
        assert at_128 == at_64
        assert at_64 < at_32 <= at_64 + 1 + len(step.request.keep) + len(step.response.keep)


@pytest.mark.parametrize(
    "change",
    [lambda data: flip_bit(data, -1), lambda data: data[:-8], lambda data: data + bytes(8)],
)
@pytest.mark.parametrize("front", WRAPPERS)
def test_the_bench_fails_on_a_wrong_answer(front, change):
    info, keygen = self_test(CORE_SET)[:2]
    wrong = replace(keygen, response=Packet.of(change(keygen.response.data)))
    with pytest.raises(KemforgeError, match=r"response 1, beat .* not"):
        bench(WRAPPERS[front]).run([info, wrong])


@pytest.mark.campaign
@pytest.mark.parametrize("front", ["32", "128"])
def test_a_masked_core_passes_and_only_unpredictable_payloads_go_unchecked(front):
    core, wrapper = build_core(set_named(MASKED[0]), MASKED[1]), WRAPPERS[front]
    masked, steps = Bench(wrap(core.verilog, wrapper), wrapper, core.set), self_test(core.set)
    assert len(masked.run(steps, overlap=True, stalls=30)) == len(steps)
    drawn = next(step for step in steps if step.unpredictable)
    with pytest.raises(KemforgeError, match="response 0, beat"):
        masked.run([replace(drawn, unpredictable=False)])
    with pytest.raises(KemforgeError, match="response 0, beat"):
        masked.run([replace(drawn, response=Packet.of(flip_bit(drawn.response.data, 63)))])


def test_the_bench_fails_on_a_core_that_waits_for_ever():
    starved = next(replace(step, entropy=b"") for step in self_test(CORE_SET) if step.entropy)
    with pytest.raises(KemforgeError, match="response 0 does not come"):
        bench(WRAPPERS["32"]).run([starved])
