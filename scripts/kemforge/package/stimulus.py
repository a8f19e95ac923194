"""The files that the package's test bench reads, with answers from the set's reference."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random

from kemforge.bench.cycles import workload
from kemforge.core.cases import Case
from kemforge.core.protocol import (
    FIELDS,
    Op,
    Packet,
    Status,
    header,
    info_of,
    request,
    seed_bytes,
    split_key,
)
from kemforge.core.reference import rejection_of
from kemforge.core.sets import CoreSet, Scheme

_LAST, _SPECIAL = 1, 2


@dataclass(frozen=True)
class Step:
    """A request and its right response. With `zeroize`, the pin is pulsed first.

    A masked core mixes masks into the coins that it draws, so that its payload is `unpredictable`.
    """

    request: Packet
    response: Packet
    entropy: bytes = b""
    zeroize: bool = False
    unpredictable: bool = False


def step_of(core_set: CoreSet, case: Case, tag: int, entropy: bool = False) -> Step:
    """With `entropy` the case's coins go to the entropy port."""
    inputs, outputs = FIELDS[case.op]
    payload = b"".join(case.values[field] for field in outputs if case.status == Status.DONE)
    coins = b"".join(case.values[field] for field in inputs if entropy and "coins" in field)
    return Step(
        request(core_set, case.scheme, case.op, case.values, tag, bool(coins)),
        Packet.of(header(case.op, case.status, core_set.selector(case.scheme), tag) + payload),
        Random(tag).randbytes(seed_bytes(core_set.protections, case.op)) + coins,
        unpredictable=bool(coins) and case.scheme.masked,
    )


def known_case(scheme: Scheme, op: Op, status: Status = Status.DONE, **changes: bytes) -> Case:
    """A request on the one key that all known cases share, with some of its fields changed."""
    values = {"info": info_of(scheme)}
    if op not in (Op.INFO, Op.ZEROIZE):
        values |= workload(scheme, op, 1)[-1].values
    return Case(op.label, scheme, op, values | changes, status)


def rejected_case(scheme: Scheme) -> Case:
    good = known_case(scheme, Op.DECAPS_KEPT)
    values = rejection_of(scheme, dict(good.values))
    return replace(good, origin="a damaged ciphertext", values=values)


def bad_key_cases(scheme: Scheme) -> Iterator[Case]:
    """One for each check that the scheme makes."""
    key = known_case(scheme, Op.KEYGEN).values
    if scheme.checks_modulus:
        op, unreduced = Op.LOAD_EK if scheme.kem else Op.ENCRYPT, b"\xff" * 4 + key["ek"][4:]
        case = known_case(scheme, op, Status.BAD_KEY, ek=unreduced)
        yield replace(case, origin="an unreduced key")
    if scheme.kem:
        dk = bytearray(key["dk"])
        dk[scheme.hash_offset] ^= 1
        case = known_case(scheme, Op.LOAD_DK, Status.BAD_KEY, dk=bytes(dk))
        yield replace(case, origin="a wrong hash")


def self_test(core_set: CoreSet) -> list[Step]:
    """For each scheme: its operations, implicit rejection, the errors and both zeroizations."""
    rng = Random("self-test")
    return [step for scheme in core_set.schemes for step in _steps_for(core_set, scheme, rng)]


def _steps_for(core_set: CoreSet, scheme: Scheme, rng: Random) -> Iterator[Step]:
    def step(case: Case, entropy: bool = False) -> Step:
        return step_of(core_set, case, rng.getrandbits(32), entropy)

    def right(*ops: Op) -> Iterator[Step]:
        return (step(known_case(scheme, op)) for op in ops)

    keygen = Op.KEYGEN_KEEP if scheme.kem else Op.KEYGEN
    stuck = b"\xff" * scheme.sizes["keygen_coins"]
    # Without the KEM there is no kept key to miss, nor an operation that would use one.
    lost = Status.NO_KEY if scheme.kem else Status.UNKNOWN_OPERATION
    coins = {"encaps_coins": bytes(scheme.sizes["encaps_coins"])}
    keyless = Case("", scheme, Op.ENCAPS_KEPT, coins, lost)

    yield from right(Op.INFO, Op.KEYGEN)
    if scheme.cpa:
        yield step(known_case(scheme, Op.ENCRYPT), entropy=True)
        yield from right(Op.DECRYPT)
    if scheme.kem:
        yield from right(Op.ENCAPS, Op.DECAPS)
        yield step(known_case(scheme, Op.KEYGEN_KEEP), entropy=True)
        if scheme.masked:
            shares = split_key(known_case(scheme, Op.LOAD_DK).values["dk"], rng.randbytes)
            yield step(known_case(scheme, Op.LOAD_DK, dk_shares=shares))
        yield step(rejected_case(scheme))
    yield replace(step(keyless), zeroize=True)
    yield step(known_case(scheme, Op.KEYGEN, Status.WRONG_LENGTH, keygen_coins=stuck[4:]))
    yield step(known_case(scheme, keygen, Status.BAD_ENTROPY, keygen_coins=stuck), entropy=True)
    yield from map(step, bad_key_cases(scheme))
    yield from right(*([Op.LOAD_DK, Op.ENCAPS_KEPT] if scheme.kem else [Op.ENCRYPT]), Op.ZEROIZE)
    yield step(keyless)


def write_stimulus(steps: Sequence[Step], bits: int, folder: Path) -> list[Path]:
    entropy = b"".join(step.entropy for step in steps)
    files = {
        "requests": [line for x in steps for line in _lines(x.request, bits, first=x.zeroize)],
        "responses": [line for x in steps for line in _lines(x.response, bits, x.unpredictable)],
        "entropy": [entropy[i : i + 8][::-1].hex() for i in range(0, len(entropy), 8)],
    }
    for name, lines in files.items():
        (folder / f"{name}.hex").write_text("".join(f"{line}\n" for line in lines))
    return [folder / f"{name}.hex" for name in files]


def _lines(packet: Packet, bits: int, every: bool = False, first: bool = False) -> Iterator[str]:
    """`every` beat or the `first` gets the second mark. One of 128 bits may hang over the end."""
    keep, lanes = int.from_bytes(packet.keep, "little"), bits // 8
    for start in range(0, len(packet.data), lanes):
        marks = _LAST * (start + lanes >= len(packet.data)) | _SPECIAL * (
            every or (first and not start)
        )
        data = packet.data[start : start + lanes].ljust(lanes, b"\0")
        yield f"{marks} {(keep >> start) % 2**lanes:0{lanes // 4}x} {data[::-1].hex()}"
