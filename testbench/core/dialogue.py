"""Requests written out one by one, each with the status that it must get."""

from dataclasses import replace

from core.checks import check_against_model
from core.matrix import TRAFFIC
from core.requests import Requests
from kemforge.core.protocol import Packet


class Dialogue:
    """On the core's largest set. The model supplies the rest of each response."""

    def __init__(self, rtl):
        self.rtl = rtl
        self.requests = Requests(rtl.core.set, seed="statuses")
        self.scheme = self.requests.schemes[-1]
        self.ek, self.dk = self.requests.key(self.scheme)
        self.packets, self.statuses = [], []
        self.entropy = self.requests.entropy(4000 if self.requests.masked else 400)

    def valid(self, op, dk=None, draws=False, **given):
        return self.requests.valid(op, self.scheme, dk or self.dk, draws, **given)

    def packet(self, op, payload, flags=0):
        return self.requests.packet(op, self.scheme, payload, flags)

    def expect(self, status, *packets):
        self.packets += packets
        self.statuses += [status] * len(packets)

    def check(self, traffics=("one-at-a-time", "back-to-back", "stalls")):
        for traffic in traffics:
            responses = check_against_model(
                self.rtl,
                self.rtl.core.set,
                self.packets,
                replace(TRAFFIC[traffic], entropy=self.entropy),
            )
            assert [response.packet.status for response in responses] == self.statuses
        return [response.packet.payload for response in responses]


def with_byte(packet, index, value):
    return replace(packet, data=packet.data[:index] + bytes([value]) + packet.data[index + 1 :])


def with_keep(packet, beat, value):
    keep = bytearray(packet.keep)
    keep[beat] = value
    return replace(packet, keep=bytes(keep))


def resized(packet, beats):
    return Packet.of(packet.data[: 8 * beats].ljust(8 * beats, b"\x5a"))
