"""The checks of the other tests fail when a core is wrong."""

from dataclasses import replace

import pytest

from core import protocol_model as model
from core.checks import check_against_model
from core.matrix import TRAFFIC, chosen, on
from core.oracles import ML_KEM
from core.requests import Requests, flip_bit
from kemforge.bench.cycles import measure_cycles
from kemforge.core.protocol import Op, Packet
from kemforge.errors import KemforgeError

pytestmark = on(chosen([("ml-kem-512", "compact")]))

ALONE = TRAFFIC["one-at-a-time"]


class Damaged:
    """A right core, with something done to its last response."""

    def __init__(self, rtl, damage):
        self.rtl, self.damage = rtl, damage

    def run(self, requests, traffic):
        *others, last = self.rtl.run(requests, traffic)
        return [*others, replace(last, packet=self.damage(last.packet))]


DAMAGE = {
    "secret differs from byte 31": lambda packet: Packet.of(flip_bit(packet.data, -1)),
    "does not echo its header": lambda packet: Packet.of(flip_bit(packet.data, 40)),
    "full beats, but has 100 full ones of 100": lambda packet: Packet.of(packet.data[:-8]),
    "full beats, but has 100 full ones of 101": lambda packet: Packet.of(packet.data[:-1]),
    r"status 2 .*, expected status 0": lambda packet: Packet.of(flip_bit(packet.data[:8], 9)),
}


@pytest.mark.parametrize("complaint", DAMAGE)
def test_a_damaged_response_fails_both_the_model_and_the_known_answers(rtl, complaint):
    core_set, damaged = rtl.core.set, Damaged(rtl, DAMAGE[complaint])
    requests = [Requests(core_set, seed=0).valid(model.ENCAPS, ML_KEM[2])]
    with pytest.raises(AssertionError, match="request 0"):
        check_against_model(damaged, core_set, requests, ALONE)
    with pytest.raises(KemforgeError, match=complaint):
        measure_cycles(damaged, core_set, core_set.schemes[0], Op.ENCAPS, 4)
