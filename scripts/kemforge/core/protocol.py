"""The wire protocol of docs/protocol.md, from the host's side."""

import os
import struct
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from enum import IntEnum
from functools import cache

from kemforge.core.sets import INFO_FIELDS, CoreSet, Scheme
from kemforge.errors import InputError, KemforgeError
from kemforge.protect.protections import FEATURE_BITS, SEED_BYTES, Protections

BEAT_BYTES = 8
DRAW_COINS = 1  # The flag for coins from the entropy port.
KEY_AS_SHARES = 2  # The flag for a dk that is given as two shares, to a masked core.
VERSION = 1
INFO_FORMAT = struct.Struct("<8I32s")
# In INFO's feature word: two flags, and where the bytes of ENCRYPT's message start.
RESEARCH_FEATURE = 1
FRODO_LAYOUT_FEATURE = 2
MESSAGE_BYTES_SHIFT = 16
_HEADER = struct.Struct("<BBBBI")


class Op(IntEnum):
    INFO = 0
    KEYGEN = 1
    ENCAPS = 2
    DECAPS = 3
    LOAD_EK = 4
    LOAD_DK = 5
    KEYGEN_KEEP = 6
    ENCAPS_KEPT = 7
    DECAPS_KEPT = 8
    ZEROIZE = 9
    ENCRYPT = 10
    DECRYPT = 11

    @property
    def label(self) -> str:
        """The name on the command line."""
        return self.name.lower().replace("_", "-")


class Status(IntEnum):
    DONE = 0
    UNKNOWN_OPERATION = 1
    WRONG_LENGTH = 2
    BAD_KEY = 3
    NO_KEY = 4
    FAULT = 5
    ABORTED = 6
    BAD_ENTROPY = 7


STATUS_MEANINGS: dict[int, str] = {
    Status.DONE: "done",
    Status.UNKNOWN_OPERATION: "unknown operation or flag",
    Status.WRONG_LENGTH: "wrong length or tkeep",
    Status.BAD_KEY: "the key fails its check",
    Status.NO_KEY: "no kept key",
    Status.FAULT: "fault detected",
    Status.ABORTED: "aborted by zeroize",
    Status.BAD_ENTROPY: "the entropy fails its health test",
}

# In a protected core, each of these takes a seed for its masks from the entropy port.
DECRYPTING = (Op.DECAPS, Op.DECAPS_KEPT, Op.DECRYPT)

# The fields of each operation's request and response, in order.
FIELDS: dict[Op, tuple[tuple[str, ...], tuple[str, ...]]] = {
    Op.INFO: ((), ("info",)),
    Op.KEYGEN: (("keygen_coins",), ("dk",)),
    Op.ENCAPS: (("ek", "encaps_coins"), ("ciphertext", "secret")),
    Op.DECAPS: (("dk", "ciphertext"), ("secret",)),
    Op.LOAD_EK: (("ek",), ()),
    Op.LOAD_DK: (("dk",), ()),
    Op.KEYGEN_KEEP: (("keygen_coins",), ("ek",)),
    Op.ENCAPS_KEPT: (("encaps_coins",), ("ciphertext", "secret")),
    Op.DECAPS_KEPT: (("ciphertext",), ("secret",)),
    Op.ZEROIZE: ((), ()),
    Op.ENCRYPT: (("ek", "message", "encrypt_coins"), ("ciphertext",)),
    Op.DECRYPT: (("dk", "ciphertext"), ("message",)),
}

CPA_OPS = (Op.ENCRYPT, Op.DECRYPT)
_COMMON_OPS = (Op.INFO, Op.KEYGEN, Op.ZEROIZE)

# What has to come before an operation on a kept key.
LOADED_BY = {Op.ENCAPS_KEPT: Op.LOAD_EK, Op.DECAPS_KEPT: Op.LOAD_DK}


def operations(scheme: Scheme) -> tuple[Op, ...]:
    """Those that a core for the scheme has."""
    return tuple(
        op for op in Op if op in _COMMON_OPS or (scheme.cpa if op in CPA_OPS else scheme.kem)
    )


def seed_bytes(protections: Protections, op: int) -> int:
    """What a well-formed request takes from the entropy port for its masks, before any coins."""
    seeded = op not in (Op.INFO, Op.ZEROIZE) if protections.masked else op in DECRYPTING
    return SEED_BYTES if seeded and protections.draws_masks else 0


def split_key(dk: bytes, random: Callable[[int], bytes] = os.urandom) -> bytes:
    """The field `dk_shares`: a and then b, each as long as dk, where a XOR b is dk."""
    return refresh_shares(dk + bytes(len(dk)), random)


def refresh_shares(shares: bytes, random: Callable[[int], bytes] = os.urandom) -> bytes:
    """Other shares of the same key, which is not formed on the way."""
    masks = 2 * random(len(shares) // 2)
    return (int.from_bytes(shares) ^ int.from_bytes(masks)).to_bytes(len(shares))


def require_operation(scheme: Scheme, op: Op) -> None:
    if op not in operations(scheme):
        known = ", ".join(each.label for each in operations(scheme))
        raise InputError(f"{scheme.name} has no operation {op.label}; its operations are {known}")


@dataclass(frozen=True)
class Packet:
    """The beats from one `tlast` to the next: eight bytes of `data` and one of `keep` each."""

    data: bytes
    keep: bytes

    @classmethod
    def of(cls, data: bytes) -> Packet:
        """As a DMA engine sends these bytes: only the last beat may be partly filled."""
        full_beats, rest = divmod(len(data), BEAT_BYTES)
        last_keep = bytes([(1 << rest) - 1]) if rest else b""
        return cls(data + bytes(-rest % BEAT_BYTES), b"\xff" * full_beats + last_keep)

    @property
    def status(self) -> int:
        return self.data[1]

    @property
    def payload(self) -> bytes:
        return self.data[BEAT_BYTES:]


def header(op: int, flags_or_status: int = 0, selector: int = 0, tag: int = 0) -> bytes:
    return _HEADER.pack(op, flags_or_status, selector, 0, tag)


def request(
    core_set: CoreSet,
    scheme: Scheme,
    op: Op,
    values: Mapping[str, bytes],
    tag: int = 0,
    entropy: bool = False,
) -> Packet:
    """The request for `op`, which takes the fields that it needs from `values`. With
    `entropy` it leaves the coins to the core. `dk_shares` takes the place of dk."""
    fields = [field for field in FIELDS[op][0] if not (entropy and field.endswith("_coins"))]
    flags = DRAW_COINS if entropy else 0
    if "dk_shares" in values and "dk" in fields:
        fields[fields.index("dk")] = "dk_shares"
        flags |= KEY_AS_SHARES
    payload = b"".join(values[field] for field in fields)
    return Packet.of(header(op, flags, core_set.selector(scheme), tag) + payload)


def response_fields(scheme: Scheme, sent: Packet, response: Packet) -> dict[str, bytes]:
    """The fields of a response, none unless its status is 0. A malformed one is an error."""
    places, keep = _response_layout(scheme, sent.data[0], response.status)
    if not echoes(sent.data, response.data):
        raise KemforgeError(
            f"the response to {Op(sent.data[0]).label} does not echo its header: sent "
            f"{sent.data[:BEAT_BYTES].hex()}, got {response.data[:BEAT_BYTES].hex()}"
        )
    if response.keep != keep:
        raise KemforgeError(
            f"the response to {Op(sent.data[0]).label} should be {len(keep)} full beats, "
            f"but has {response.keep.count(0xFF)} full ones of {len(response.keep)}"
        )
    return {name: response.data[place] for name, place in places.items()}


def echoes(sent: bytes, response: bytes) -> bool:
    """Whether the headers agree in all but the flags and the status."""
    return response[:1] + response[2:BEAT_BYTES] == sent[:1] + sent[2:BEAT_BYTES]


def final_status(scheme: Scheme, op: Op, response: Packet) -> int:
    """A response that is too short was aborted after its status of 0 had gone out."""
    status = response.status
    is_whole = response.keep.startswith(_response_layout(scheme, op, status)[1])
    return status if is_whole else Status.ABORTED


@cache
def _response_layout(scheme: Scheme, op: int, status: int) -> tuple[dict[str, slice], bytes]:
    """Where each field lies, and the tkeep of all beats."""
    sizes = {**scheme.sizes, "info": INFO_FORMAT.size}
    places, end = {}, BEAT_BYTES
    for name in FIELDS[Op(op)][1] if status == Status.DONE else ():
        places[name] = slice(end, end + sizes[name])
        end += sizes[name]
    return places, b"\xff" * (end // BEAT_BYTES)


def describe_status(status: int) -> str:
    return f"status {status} ({STATUS_MEANINGS.get(status, 'undefined')})"


def info_of(scheme: Scheme) -> bytes:
    """The payload of the response to INFO."""
    features = scheme.sizes.get("message", 0) << MESSAGE_BYTES_SHIFT | scheme.protection_features
    features |= RESEARCH_FEATURE if scheme.research_reasons else 0
    features |= FRODO_LAYOUT_FEATURE if scheme.family == "lwe" and scheme.kem else 0
    sizes = (scheme.sizes[field] for field in INFO_FIELDS)
    return INFO_FORMAT.pack(VERSION, features, *sizes, scheme.name.encode())


def decode_info(info: bytes) -> dict[str, int | str]:
    version, features, *sizes, name = INFO_FORMAT.unpack(info)
    message_bytes = features >> MESSAGE_BYTES_SHIFT
    protections = ",".join(each for each, bit in FEATURE_BITS.items() if features >> bit & 1)
    return {
        "name": name.rstrip(b"\0").decode(errors="replace"),
        "version": version,
        "features": features,
        **{f"{field}_bytes": size for field, size in zip(INFO_FIELDS, sizes, strict=True)},
        **({"message_bytes": message_bytes} if message_bytes else {}),
        **({"research": True} if features & RESEARCH_FEATURE else {}),
        **({"protections": protections} if protections else {}),
    }


def find_op(name: str, *other_choices: str) -> Op:
    try:
        return Op[name.upper().replace("-", "_")]
    except KeyError:
        known = ", ".join([*(op.label for op in Op), *other_choices])
        raise InputError(f"unknown operation {name!r}; the operations are {known}") from None
