"""The client on cores that are not ML-KEM's, which it knows from INFO alone."""

import struct
import sys
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from random import Random
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from client.boards import compile_arty, example, powered
from client.test_client import Tap, flipping
from client.test_pynq import Board
from core.matrix import OWN_SETS
from kemforge.client import Client, FaultyCoreError, LinkError, connect
from kemforge.client.answers import answers_of, stored_answers
from kemforge.client.devices import open_transport
from kemforge.client.discovery import scheme_of
from kemforge.client.frames import buffer_bytes
from kemforge.client.transport import longest_packet
from kemforge.client.uart import SerialTransport
from kemforge.core import reference
from kemforge.core.protocol import Op, Packet, info_of
from kemforge.core.sets import find_set, set_names
from kemforge.errors import InputError

STANDARDS = ("lightsaber", "saber", "firesaber", "frodokem-640", "frodokem-976", "frodokem-1344")
LARGE = find_set("frodokem-1344").schemes[0]


class Modelled:
    """A transport to no core: Sage answers INFO and the KEM's first three operations."""

    def __init__(self, scheme):
        self.scheme, self.model = scheme, reference.sage_model(scheme)

    def exchange(self, requests):
        return [Packet.of(self._answer(request)) for request in requests]

    def close(self):
        pass

    def _answer(self, request):
        header, payload, sizes = request.data[:8], request.payload, self.scheme.sizes
        if header[2]:
            return header[:1] + b"\1" + header[2:]
        ek, dk = payload[: sizes["ek"]], payload[: sizes["dk"]]
        answers = {
            Op.INFO: lambda: info_of(self.scheme),
            Op.KEYGEN: lambda: self.model.keygen(payload)[1],
            Op.ENCAPS: lambda: b"".join(self.model.encaps(ek, payload[len(ek) :])),
            Op.DECAPS: lambda: self.model.decaps(dk, payload[len(dk) :]),
        }
        return header + answers[header[0]]()


@pytest.fixture
def transport(other_core):
    name, profile = other_core
    with closing(open_transport(f"rtl:{OWN_SETS.get(name, name)}@{profile}", True)) as transport:
        yield transport


def agrees_with_sage(client, scheme):
    rng = Random(0)
    key = reference.random_key(scheme, rng)
    ek, dk = client.keygen(key["keygen_coins"])
    assert (ek, dk) == (key["ek"], key["dk"])
    if scheme.kem:
        sent = reference.random_exchange(scheme, key, rng)
        assert client.encaps(ek, sent["encaps_coins"]) == (sent["ciphertext"], sent["secret"])
        assert client.decaps(dk, sent["ciphertext"]) == sent["secret"]
    if scheme.cpa:
        sent = reference.random_encryption(scheme, key, rng)
        assert client.encrypt(ek, sent["message"], sent["encrypt_coins"]) == sent["ciphertext"]
        assert client.decrypt(dk, sent["ciphertext"]) == sent["message"]


@pytest.mark.parametrize("name", [*set_names(), "lwe-640-cpa", "mlwe-512-cpa"])
def test_info_says_all_that_a_host_needs(name):
    for known in find_set(name).schemes:
        found = scheme_of(info_of(known))
        assert (found.name, found.ek_offset) == (known.name, known.ek_offset)
        assert (found.sizes, info_of(found)) == (known.sizes, info_of(known))


@given(st.integers(0, 2**32 - 1), st.lists(st.integers(0, 2**22), min_size=6, max_size=6))
def test_any_info_is_refused_or_has_its_ek_inside_its_dk(features, beats):
    sizes = [8 * count for count in beats]
    try:
        found = scheme_of(struct.pack("<8I32s", 1, features, *sizes, b"\xff"))
    except LinkError:
        return
    assert len(found.ek_inside(bytes(sizes[1]))) == sizes[0] > 0


def test_the_calls_give_the_answers_of_sage(transport, scheme):
    client = Client(transport, research=True, on_chip_coins=True)
    assert client.scheme.facts is None
    agrees_with_sage(client, scheme)
    assert client.keygen() != client.keygen()
    if not (scheme.kem and scheme.cpa):
        with pytest.raises(InputError, match="has no operation"):
            client.decrypt(b"", b"") if scheme.kem else client.encaps_kept()


def test_a_research_set_has_to_be_asked_for():
    with pytest.raises(InputError, match="seo-256, a research set"):
        Client(Modelled(find_set("seo-256").schemes[0]))
    with pytest.raises(InputError, match="only with --research"):
        connect("rtl:seo-256")


def test_a_wrong_bit_fails_the_self_test_and_the_pairwise_check(transport, scheme):
    tap = Tap(transport, flipping(Op.DECAPS if scheme.kem else Op.DECRYPT, 9))
    client = Client(tap, research=True, self_test=False)
    with pytest.raises(FaultyCoreError, match="pairwise"):
        client.keygen()
    with pytest.raises(FaultyCoreError, match="does not recover"):
        client.self_test()


@pytest.mark.parametrize("name", STANDARDS)
def test_the_stored_answers_are_those_of_sage(name):
    scheme = find_set(name).schemes[0]
    assert stored_answers(scheme) == answers_of(scheme, reference.sage_model(scheme)) is not None


def test_a_standard_set_must_do_more_than_agree_with_itself():
    impostor = replace(find_set("lightsaber").schemes[0], name="saber")
    with pytest.raises(FaultyCoreError, match="wrong secrets"):
        Client(Modelled(impostor))


def test_the_dma_carries_the_longest_packets(monkeypatch):
    board = Board(Modelled(LARGE))
    module = SimpleNamespace(Overlay=lambda bitstream: board, allocate=board.allocate)
    monkeypatch.setitem(sys.modules, "pynq", module)
    connect("pynq:kemforge.bit").close()  # The self-test sends and receives them.
    assert all(buffer.freed for buffer in board.buffers)
    board.buffer_max_size = 2**14 - 1
    with pytest.raises(LinkError, match="64792 bytes, but the DMA moves at most 16383"):
        connect("pynq:kemforge.bit")


def test_the_serial_bridge_carries_the_longest_packets():
    top = Path(__file__).with_name("echo_board.sv")
    program = example.compile_board([top], top.stem, example.CLOCKS_PER_BIT, buffer_bytes(LARGE))
    packets = [
        Packet.of(bytes(8) + filler * (longest_packet(LARGE) - 8)) for filler in (b"\xc0", b"a")
    ]
    with powered(program) as board, closing(SerialTransport(board.port, 9600)) as line:
        with pytest.raises(InputError, match="up to 8000 bytes"):
            line.exchange(packets)
        line.adjust(LARGE)
        assert (line.exchange(packets), line.retries) == (packets, 0)


@pytest.mark.campaign
@pytest.mark.parametrize("name", ["frodokem-640", "rlwe-256-cpa"])
def test_the_arty_serves_it(name):
    scheme = find_set(name).schemes[0]
    program = compile_arty(name, "fast", research=True)
    with (
        powered(program, silent_cycles=scheme.silent_cycles) as board,
        connect(board.device, research=True, self_test=False, pairwise_check=False) as client,
    ):
        agrees_with_sage(client, scheme)
        assert client.transport.retries == 0
