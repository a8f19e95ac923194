"""What `crt` and `dual` promise of a whole core, each beside the plain core, which must fail."""

import re
from collections import defaultdict
from dataclasses import replace
from functools import cache
from random import Random

import pytest

from kemforge.core import reference
from kemforge.core.protocol import Op, Status, request
from kemforge.errors import KemforgeError
from kemforge.faults.campaign import Plan, run_campaign, sites_of
from kemforge.faults.claims import CLAIMS, LEAST_COVERAGE, NOISE, Claim
from kemforge.faults.fault import Effect, Fault
from kemforge.faults.outcomes import Outcome
from kemforge.faults.rig import Rig
from kemforge.faults.subjects import Operation
from kemforge.sim.instrumented import Machine, packet_beats
from kemforge.synth.cores import synthesize_core

pytestmark = [pytest.mark.campaign, pytest.mark.xdist_group("fault-cores")]


@cache
def subject(protect, operation):
    return Claim("", protect, operation, Plan()).subject()


def measured(name):
    return next(claim for claim in CLAIMS if claim.name == name).measure().total


def test_a_skipped_addition_of_noise_is_caught():
    plan = replace(NOISE, count=30)
    plain, checked = (run_campaign(subject(x, Operation.ENCAPS), plan).total for x in ("", "crt"))
    assert set(plain) == {Outcome.HARMLESS, Outcome.WRONG}
    assert set(checked) == {Outcome.HARMLESS, Outcome.ALARM}


def test_the_outcome_of_the_comparison_cannot_be_flipped():
    plan = Plan(60, tasks=("bytes.collector/differs_q",), effects=(Effect.FLIP,))
    plain, checked = (run_campaign(subject(x, Operation.REJECT), plan).total for x in ("", "crt"))
    assert plain[Outcome.ACCEPTED] > 0
    assert set(checked) == {Outcome.HARMLESS, Outcome.ALARM}


def aimed_flips(protect, damaged):
    """Follows a ciphertext's first word, as it was sent or as it should be, and makes it the other
    in each place that it reaches. Gives the outcomes by the place's task or FIFO."""
    struck = subject(protect, Operation.REJECT)
    rig = Rig(struck, 0, 0)
    machine, sent = rig.machine, rig._jobs[0].sent.data[-struck.scheme.sizes["ciphertext"] :]
    word = bytes([sent[0] ^ (not damaged)]) + sent[1:8]
    places = {
        machine._place(site, index) - machine._state: (site, index)
        for site in sites_of(struck.model, [])
        for index in range(site.words)
    }
    faults, before = [], set()
    for cycle in range(rig.cycles):
        now = {found.start() for found in re.finditer(re.escape(word), machine.save().state)}
        for site, index in (places[at] for at in now - before if at in places):
            faults.append(Fault(0, Effect.FLIP, (site,), cycle, index, 1))
        before = now
        machine.run(1)
    outcomes = defaultdict(set)
    for fault in faults:
        outcomes[fault.signals[0].owner].add(rig.run(fault))
    return outcomes


def test_no_flip_mends_a_ciphertext_on_its_way_from_the_port():
    plain, checked = (aimed_flips(protect, damaged=True) for protect in ("", "crt"))
    mending = {place for place, outcomes in plain.items() if Outcome.ACCEPTED in outcomes}
    assert {"bytes.front_end.receiver", "bytes.payload_to_hash", "bytes.expected"} <= mending
    assert all(
        Outcome.ALARM in checked[place] for place in {*mending, "bytes.guard.twin.to_expect"}
    )
    assert not any(Outcome.ACCEPTED in outcomes for outcomes in checked.values())


def test_with_crt_a_flip_in_the_reencryption_can_copy_a_ciphertexts_damage():
    """The limit that docs/threat-model.md states."""
    outcomes = aimed_flips("crt", damaged=False)
    copying = {place for place in outcomes if Outcome.ACCEPTED in outcomes[place]}
    assert "bytes.encoded_results" in copying
    assert not any("twin" in place for place in copying)


@pytest.mark.parametrize(
    ("damaged", "places"),
    [
        (False, ["bytes.encoded_results", "lagging.bytes.encoded_results"]),
        (True, ["bytes.expected", "lagging.bytes.expected"]),
    ],
    ids=["copying", "mending"],
)
def test_with_dual_no_aimed_flip_makes_an_acceptance(damaged, places):
    outcomes = aimed_flips("dual", damaged)
    assert all(Outcome.ALARM in outcomes[place] for place in places)
    assert set().union(*outcomes.values()) == {Outcome.HARMLESS, Outcome.ALARM}


def test_a_detected_fault_gives_the_header_alone_and_clears_the_key():
    crt = subject("crt", Operation.DECAPS)
    scheme, rng, machine = crt.scheme, Random(1), Machine(crt.model)
    values = reference.random_exchange(scheme, reference.random_key(scheme, rng), rng)

    def ask(op, fault=None):
        sent = packet_beats(request(crt.core.set, scheme, op, values))
        machine.feed({"request": sent}, {"response": 1})
        if fault:
            machine.run(fault.cycle)
            fault.strike(machine)
        machine.run(20_000)
        (response,) = machine.responses()
        machine.run(2 * crt.model.wipe_cycles, until_answered=False)
        return response.status, response.payload

    assert ask(Op.LOAD_DK) == (Status.DONE, b"")
    assert ask(Op.DECAPS_KEPT) == (Status.DONE, values["secret"])
    (key,) = sites_of(crt.model, ["decryptor.operands.s/words"])
    fault = Fault(0, Effect.FLIP, (key,), cycle=150, word=100, value=1, lasting=100)
    assert ask(Op.DECAPS_KEPT, fault) == (Status.FAULT, b"")
    assert ask(Op.DECAPS_KEPT) == (Status.NO_KEY, b"")
    assert ask(Op.DECAPS) == (Status.DONE, values["secret"])


def test_a_core_that_differs_from_the_reference_is_not_judged(monkeypatch):
    monkeypatch.setattr(reference, "as_decapsulated", lambda _, x: x | {"secret": bytes(32)})
    with pytest.raises(KemforgeError, match="differs from the reference"):
        Rig(subject("", Operation.DECAPS), 0, 0)


def test_crt_detects_999_in_1000_of_the_effective_faults():
    total = measured("arithmetic, crt")
    assert total.total() >= 100_000
    assert total[Outcome.HUNG] == 0 < total[Outcome.TIMED_OUT]
    assert total.of_class("detected") >= LEAST_COVERAGE * total.answered > 10_000


@pytest.mark.parametrize(
    "name", [x.name for x in CLAIMS if x.protect and x.operation == Operation.REJECT]
)
def test_no_fault_in_what_is_doubled_makes_an_acceptance(name):
    total = measured(name)
    assert total[Outcome.ALARM] > 0
    assert total[Outcome.ACCEPTED] == 0


def test_synthesis_keeps_both_collectors_and_the_clock():
    synthesis = synthesize_core(subject("crt", Operation.REJECT).core)
    names = "bytes.collector", "bytes.guard.twin.second"
    first, second = (synthesis.blocks[name].area for name in names)
    assert first.flip_flops == second.flip_flops > 0
    assert min(first.luts, second.luts) > 64
    assert synthesis.delay_ns <= 3.3
