"""A `crt` core that hangs wipes itself and says so. One that waits for its host does neither."""

from random import Random

import pytest

from core.matrix import PROTECTED, on_core, set_named
from kemforge.core import reference
from kemforge.core.build import build_core
from kemforge.core.protocol import Op, Packet, Status, request
from kemforge.faults.campaign import Plan, _Chooser, sites_of
from kemforge.faults.fault import Effect
from kemforge.faults.outcomes import Outcome
from kemforge.faults.rig import Rig
from kemforge.faults.subjects import CoreSubject, Operation
from kemforge.sim.instrumented import Machine, packet_beats

pytestmark = on_core(*PROTECTED)
SEVERAL_OPERATIONS = 8000  # Cycles.


@pytest.fixture(scope="module")
def subject():
    core = build_core(set_named(PROTECTED[0]), PROTECTED[1])
    return CoreSubject(core, core.set.schemes[0], Operation.DECAPS)


class Host:
    """Of a core that keeps a key."""

    def __init__(self, subject):
        self.subject, self.machine, self.rng = subject, Machine(subject.model), Random(1)
        key = reference.random_key(subject.scheme, self.rng)
        self.values = reference.random_exchange(subject.scheme, key, self.rng)
        assert self.ask(Op.LOAD_DK) == (Status.DONE, b"")

    def packet(self, op, entropy=False):
        return request(self.subject.core.set, self.subject.scheme, op, self.values, 7, entropy)

    def words(self, count):
        return [self.rng.getrandbits(64) for _ in range(count)]

    def give(self, **inputs):
        self.machine.feed(inputs, {"response": 1})

    def answer(self, cycles=SEVERAL_OPERATIONS):
        self.machine.run(cycles)
        (response,) = self.machine.responses()
        self.machine.run(8, until_answered=False)
        return response.status, response.payload

    def ask(self, op):
        self.give(request=packet_beats(self.packet(op)), entropy=self.words(2))
        return self.answer()

    def site(self, name):
        (site,) = sites_of(self.subject.model, [name])
        return site

    def dawdle(self):
        """The timer must come to rest at 0, so that no longer wait could end otherwise."""
        self.machine.run(SEVERAL_OPERATIONS, until_answered=False)
        before = self.machine.save().state
        self.machine.run(2, until_answered=False)
        assert self.machine.save().state == before
        assert self.machine.read(self.site("(wrapper)/alarm.timer")) == 0


@pytest.fixture
def host(subject):
    return Host(subject)


def test_a_hang_gives_status_5_and_clears_the_key(host, subject):
    host.give(request=packet_beats(host.packet(Op.DECAPS_KEPT)), entropy=host.words(2))
    host.machine.write(host.site("decryptor.first.feeder/turn_poly_count_q"), 2)
    assert host.machine.run(subject.watchdog_cycles) == subject.watchdog_cycles
    assert host.answer() == (Status.FAULT, b"")
    assert host.ask(Op.DECAPS_KEPT) == (Status.NO_KEY, b"")
    assert host.ask(Op.DECAPS) == (Status.DONE, host.values["secret"])


@pytest.mark.parametrize("sent", [0, 1, 2, -1])
def test_a_request_may_pause_for_ever(host, sent):
    beats = packet_beats(host.packet(Op.DECAPS_KEPT))
    host.give(request=beats[:sent], entropy=host.words(2))
    host.dawdle()
    host.give(request=beats[sent:])
    assert host.answer() == (Status.DONE, host.values["secret"])


@pytest.mark.parametrize(
    ("op", "coins"),
    [
        *((op, "keygen_coins") for op in (Op.KEYGEN, Op.KEYGEN_KEEP)),
        *((op, "encaps_coins") for op in (Op.ENCAPS, Op.ENCAPS_KEPT)),
        (Op.ENCRYPT, "encrypt_coins"),
        *((op, None) for op in (Op.DECAPS, Op.DECAPS_KEPT, Op.DECRYPT)),
    ],
)
def test_the_last_word_of_entropy_may_take_for_ever(host, subject, op, coins):
    host.values |= reference.random_encryption(subject.scheme, host.values, host.rng)
    words = host.words(len(host.values[coins]) // 8 if coins else 2)
    host.give(request=packet_beats(host.packet(op, bool(coins))), entropy=words[:-1])
    host.dawdle()
    assert not host.machine.responses()
    host.give(entropy=words[-1:])
    assert host.answer()[0] == Status.DONE


@pytest.mark.parametrize("taken", [0, 1, 4])
def test_a_response_may_wait_for_ever(host, taken):
    host.give(request=packet_beats(host.packet(Op.DECAPS_KEPT)), entropy=host.words(2))
    host.machine.accept("response", taken)
    host.dawdle()
    assert len(host.machine.moved("response")) == taken
    host.machine.accept("response")
    assert host.answer() == (Status.DONE, host.values["secret"])


def test_a_packet_that_is_too_long_may_pause_after_its_answer(host):
    beats = packet_beats(Packet.of(host.packet(Op.DECAPS_KEPT).data + bytes(80)))
    host.give(request=beats[:-1], entropy=host.words(2))
    host.dawdle()
    assert host.answer() == (Status.WRONG_LENGTH, b"")
    host.give(request=beats[-1:])
    host.dawdle()
    assert host.ask(Op.DECAPS_KEPT) == (Status.DONE, host.values["secret"])


def test_a_beat_that_changes_while_it_waits_in_the_guard_is_a_fault(host):
    damaged = host.values["ciphertext"]
    host.values["ciphertext"] = bytes([damaged[0] ^ 1]) + damaged[1:]
    host.give(request=packet_beats(host.packet(Op.DECAPS_KEPT)), entropy=[])
    host.machine.run(20)
    held = host.site("(wrapper)/guard.held")
    host.machine.write(held, host.machine.read(held) ^ 1)
    host.give(entropy=host.words(2))
    assert host.answer() == (Status.FAULT, b"")


@pytest.mark.campaign
def test_winding_the_timer_forward_changes_no_outcome(subject):
    rig, plan = Rig(subject, 0, 0), Plan(100, tasks=("decryptor",), effects=(Effect.SKIP,))
    faults = _Chooser(subject.model, plan).drawn(rig, 0, Random(1))
    outcomes = {fault: rig.run(fault) for fault in faults}
    assert Outcome.HUNG not in outcomes.values()
    hangs = [fault for fault, outcome in outcomes.items() if outcome == Outcome.TIMED_OUT]
    assert [rig.run(fault, shortcuts=False) for fault in hangs[:3]] == [Outcome.TIMED_OUT] * 3
