"""The protocol's rules one by one. Each test states its statuses, and the model adds the bytes."""

from core import protocol_model as model
from core.checks import check_against_model
from core.dialogue import resized, with_byte, with_keep
from core.matrix import ALL_CORES, CPA_CORES, MASKED_CORES, TRAFFIC, chosen, cores, on
from core.oracles import ML_KEM
from core.protocol_model import (
    BAD_KEY,
    DECAPS,
    DECAPS_KEPT,
    DECRYPT,
    DONE,
    ENCAPS,
    ENCAPS_KEPT,
    ENCRYPT,
    INFO,
    KEYGEN,
    KEYGEN_KEEP,
    LOAD_DK,
    LOAD_EK,
    NO_KEY,
    UNKNOWN,
    WRONG_LENGTH,
)
from core.requests import flip_bit
from kemforge.core.sets import SETS

WITH_A_MODULUS_CHECK = [*cores(SETS), *chosen([("mlwe-512", "fast"), ("small-module", "compact")])]
WITH_A_MODULUS_CHECK += [core for core in MASKED_CORES if "saber" not in core.id]
# For long dialogues that vary only the place of a fault. The mixes have such faults with stalls.
AT_FULL_RATE = ["back-to-back"]


def with_wrong_hash(core, dk):
    return flip_bit(dk, 8 * core.scheme.hash_place.start + 44)


@on(ALL_CORES)
def test_unknown_operations_flags_and_header_bytes(core):
    keygen = core.valid(KEYGEN)
    known = core.requests.operations
    core.expect(UNKNOWN, *(with_byte(keygen, 0, op) for op in range(256) if op not in known))
    core.expect(
        UNKNOWN,
        *(with_byte(keygen, byte, 1 << bit) for byte in (1, 3) for bit in range(byte % 3, 8)),
    )
    core.expect(UNKNOWN, *(with_byte(keygen, 2, value) for value in (1, 5, 8, 19, 131, 255)))
    coinless = [op for op in known if not model.coin_bytes(op, core.scheme)]
    core.expect(UNKNOWN, *(with_byte(core.valid(op), 1, model.DRAW) for op in coinless))
    core.expect(DONE, keygen)
    core.check()


@on(ALL_CORES)
def test_wrong_lengths_and_holes_in_tkeep(core):
    for op in core.requests.operations:
        packet = core.valid(op)
        beats = len(packet.keep)
        lengths = {1, 2, beats // 2, beats - 1, beats + 1, beats + 2} - {0, beats}
        core.expect(WRONG_LENGTH, *(resized(packet, length) for length in sorted(lengths)))
        holes = (0, 0x00), (0, 0xFE), (beats // 2, 0xEF), (-1, 0x7F), (-1, 0x00)
        core.expect(WRONG_LENGTH, *(with_keep(packet, *hole) for hole in holes))
        core.expect(DONE, core.valid(LOAD_DK if core.scheme.kem else INFO), packet)
    core.check()


@on(ALL_CORES)
def test_a_long_packet_is_answered_before_its_end(core):
    endless = resized(core.valid(KEYGEN), 20_000)
    first, second = check_against_model(
        core.rtl, core.rtl.core.set, [endless, core.valid(INFO)], TRAFFIC["back-to-back"]
    )
    assert first.packet.status == WRONG_LENGTH
    assert first.ended < 10_000 < second.requested


def test_the_lowest_status_wins(core):
    bad_key = core.valid(DECAPS, with_wrong_hash(core, core.dk))
    if core.scheme.checks_modulus:
        bad_key = core.valid(ENCAPS, ek=core.scheme.with_coefficient(core.ek, 0, core.scheme.q))
    too_long = resized(bad_key, len(bad_key.keep) + 1)
    core.expect(UNKNOWN, with_byte(too_long, 1, 4))
    core.expect(WRONG_LENGTH, too_long, with_keep(bad_key, -1, 0x0F))
    core.expect(BAD_KEY, bad_key)
    no_key = core.valid(DECAPS_KEPT)
    core.expect(UNKNOWN, with_byte(no_key, 1, 4))
    core.expect(WRONG_LENGTH, resized(no_key, 3))
    core.expect(NO_KEY, no_key)
    core.check()


@on(WITH_A_MODULUS_CHECK)
def test_the_modulus_check_sees_every_lane_and_both_ends(core):
    scheme = core.scheme
    count = len(scheme.coefficients(core.ek[:-32]))
    for index in *range(17), count // 2 - 1, count // 2, *range(count - 17, count):
        for value in scheme.q - 1, scheme.q, 2**scheme.bits - 1:
            ek = scheme.with_coefficient(core.ek, index, value)
            core.expect(DONE if value < scheme.q else BAD_KEY, core.packet(LOAD_EK, ek))
        for op in {ENCAPS, ENCRYPT} & {*core.requests.operations}:
            core.expect(BAD_KEY, core.valid(op, ek=ek))
    core.check(AT_FULL_RATE)


def test_the_hash_check_sees_every_word_of_the_hash(core):
    ek_start, place = core.scheme.ek_offset, core.scheme.hash_place
    ends = ek_start, ek_start + len(core.ek) - 1, place.stop - 1
    ciphertext = core.requests.ciphertext(core.scheme, core.dk)
    for byte in *ends, *range(place.start, place.stop, 7):
        dk = flip_bit(core.dk, 8 * byte + byte % 8)
        core.expect(BAD_KEY, core.valid(LOAD_DK, dk), core.valid(DECAPS, dk, ciphertext=ciphertext))
    core.expect(DONE, core.valid(DECAPS))
    core.check()


def test_a_change_to_any_word_of_the_ciphertext_gives_the_rejection_key(core):
    ciphertext = core.requests.ciphertext(core.scheme, core.dk)
    words = range(0, len(ciphertext) // 8, 1 if len(ciphertext) < 2000 else 61)
    damaged = [flip_bit(ciphertext, 64 * word + word % 64) for word in words]
    core.expect(DONE, core.valid(LOAD_DK))
    core.expect(DONE, *(core.packet(DECAPS_KEPT, each) for each in (ciphertext, *damaged)))
    secrets = core.check(AT_FULL_RATE)[1:]
    assert len(set(secrets)) == len(secrets)


@on(CPA_CORES)
def test_decryption_undoes_encryption_and_leaves_the_kept_key_alone(core):
    scheme = core.scheme
    _, other = core.requests.key(scheme)
    size, coins = scheme.sizes["message"], core.requests.random(scheme, "encrypt_coins")
    messages = [bytes(size), b"\xff" * size, core.requests.random(scheme, "message")]
    core.expect(DONE, core.valid(LOAD_DK if scheme.kem else INFO))
    for message in messages:
        ciphertext = scheme.encrypt(scheme.ek_inside(other), message, coins)
        core.expect(DONE, core.valid(ENCRYPT, other, message=message, encrypt_coins=coins))
        core.expect(DONE, core.valid(DECRYPT, other, ciphertext=ciphertext))
    core.expect(DONE, core.valid(DECAPS_KEPT if scheme.kem else INFO))
    assert core.check()[2:-1:2] == messages


def test_which_load_serves_which_operation(core):
    core.expect(NO_KEY, core.valid(ENCAPS_KEPT), core.valid(DECAPS_KEPT))
    core.expect(DONE, core.valid(LOAD_DK), core.valid(ENCAPS_KEPT), core.valid(DECAPS_KEPT))
    core.expect(DONE, core.valid(LOAD_EK), core.valid(ENCAPS_KEPT))
    core.expect(NO_KEY, core.valid(DECAPS_KEPT))
    keep = core.valid(KEYGEN_KEEP)
    _, dk = core.scheme.keygen(keep.payload)
    core.expect(DONE, keep, core.valid(ENCAPS_KEPT), core.valid(DECAPS_KEPT, dk))
    core.check()


def test_a_failed_load_clears_the_kept_key(core):
    failures = [(BAD_KEY, core.valid(LOAD_DK, with_wrong_hash(core, core.dk)))]
    if core.scheme.checks_modulus:
        failures += [(BAD_KEY, core.packet(LOAD_EK, b"\xff" * len(core.ek)))]
    for load in map(core.valid, (LOAD_EK, LOAD_DK, KEYGEN_KEEP)):
        failures += [(WRONG_LENGTH, resized(load, len(load.keep) + step)) for step in (-1, 1)]
        failures += [(UNKNOWN, with_byte(load, 1, 0x80))]
    for status, load in failures:
        core.expect(DONE, core.valid(LOAD_DK))
        core.expect(status, load)
        core.expect(NO_KEY, core.valid(ENCAPS_KEPT), core.valid(DECAPS_KEPT))
    core.check()


def test_other_keys_and_failures_leave_the_kept_key_alone(core):
    _, other = core.requests.key(core.scheme)
    core.expect(DONE, core.valid(LOAD_DK))
    for op in KEYGEN, ENCAPS, DECAPS:
        core.expect(DONE, core.valid(op, other), core.valid(DECAPS_KEPT), core.valid(ENCAPS_KEPT))
    core.expect(BAD_KEY, core.valid(DECAPS, with_wrong_hash(core, other)))
    core.expect(WRONG_LENGTH, resized(core.valid(DECAPS_KEPT), 5))
    core.expect(DONE, core.valid(DECAPS_KEPT), core.valid(ENCAPS_KEPT))
    core.check()


@on(WITH_A_MODULUS_CHECK)
def test_a_dk_with_unreduced_coefficients_decapsulates_but_does_not_encapsulate(core):
    scheme = core.scheme
    ek = scheme.unreduced(core.ek[:-32]) + core.ek[-32:]
    dk = scheme.with_ek(core.dk, ek)
    dk = scheme.unreduced(dk[: scheme.ek_offset]) + dk[scheme.ek_offset :]
    ciphertext, secret = scheme.encaps(ek, bytes(scheme.sizes["encaps_coins"]))
    core.expect(DONE, core.packet(DECAPS, dk + ciphertext))
    core.expect(DONE, core.valid(LOAD_DK, dk))
    core.expect(BAD_KEY, core.valid(ENCAPS_KEPT))
    core.expect(DONE, core.packet(DECAPS_KEPT, ciphertext))
    assert core.check() == [secret, b"", b"", secret]


@on(cores(["ml-kem"]))
def test_a_kept_key_serves_only_its_own_set(core):
    core.expect(DONE, core.valid(LOAD_DK))
    for other in ML_KEM[2], ML_KEM[3]:
        core.expect(NO_KEY, *(core.requests.valid(op, other) for op in (ENCAPS_KEPT, DECAPS_KEPT)))
        core.expect(DONE, *(core.requests.valid(op, other) for op in (INFO, DECAPS)))
    core.expect(UNKNOWN, with_byte(core.valid(INFO), 2, 0))
    core.expect(DONE, core.valid(DECAPS_KEPT))
    core.check()
