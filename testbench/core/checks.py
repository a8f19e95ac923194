"""A core's responses against the model's."""

from itertools import count

from core import protocol_model as model
from core.oracles import oracles_of
from kemforge.core.cases import with_mask_seeds
from kemforge.core.protocol import Packet

DROPPED = Packet(b"", b"")


def model_answers(core_set, requests, entropy=b""):
    reference = model.ProtocolModel(oracles_of(core_set), entropy, core_set.protections)
    return [Packet.of(reference.answer(packet.data, packet.keep)) for packet in requests]


def assert_same_answers(requests, answers, expected):
    """Fails at the first difference, and says which request it was."""
    for number, (request, got, wanted) in enumerate(zip(requests, answers, expected, strict=True)):
        if got != wanted:
            first = next(
                i
                for i in count()
                if got.data[i : i + 1] != wanted.data[i : i + 1] or i > len(got.data)
            )
            before = [packet.data[:4].hex() for packet in requests[max(number - 3, 0) : number]]
            raise AssertionError(
                f"request {number} (header {request.data[:8].hex()}, {len(request.keep)} beats, "
                f"after {before}): got {got.data[:2].hex()} in {len(got.keep)} beats, expected "
                f"{wanted.data[:2].hex()} in {len(wanted.keep)}; first wrong byte: {first}"
            )


def check_against_model(simulator, core_set, requests, traffic):
    """The responses, once they are known to be the model's."""
    traffic = with_mask_seeds(core_set, requests, traffic)
    responses = simulator.run(requests, traffic)
    reference = model.ProtocolModel(oracles_of(core_set), traffic.entropy, core_set.protections)
    wipes = sorted([*traffic.zeroize_cycles, *traffic.reset_cycles])
    expected = []
    for request, response in zip(requests, responses, strict=True):
        if wipes and wipes[0] < response.requested:
            wipes = [cycle for cycle in wipes if cycle >= response.requested]
            reference.wipe()
            # Aborted requests may have taken any part of their coins.
            reference.words_taken = response.entropy_before
        whole = Packet.of(reference.answer(request.data, request.keep, response.packet.data))
        expected.append(_after_interruptions(whole, response, traffic))
    assert_same_answers(requests, [response.packet for response in responses], expected)
    return responses


def _after_interruptions(whole, response, traffic):
    """What reset or zeroize may have made of the answer. The driver checks that no new beat of a
    result comes after a pulse."""
    if response.ended in traffic.reset_cycles:
        return DROPPED
    if not any(response.requested <= pulse < response.ended for pulse in traffic.zeroize_cycles):
        return whole
    beats = len(response.packet.keep)
    if response.packet.status == model.ABORTED:
        return Packet.of(bytes([whole.data[0], model.ABORTED]) + whole.data[2:8])
    if response.packet.keep[-1] == 0 and 1 < beats <= len(whole.keep):
        return Packet(whole.data[: 8 * beats - 8] + bytes(8), whole.keep[: beats - 1] + b"\0")
    return whole
