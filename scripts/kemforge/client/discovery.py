"""Which core is at the other end of a transport, from its answers to INFO alone."""

from dataclasses import replace

from kemforge.client.transport import LinkError, Transport
from kemforge.core import protocol
from kemforge.core.protocol import BEAT_BYTES, INFO_FORMAT, Op, Packet, Status, header, info_of
from kemforge.core.sets import INFO_FIELDS, SCHEMES, SETS, CoreSet, Scheme
from kemforge.protect.protections import FEATURE_BITS

_ENCRYPT_COINS = 32
_HASH_AND_Z = 64
_LARGEST_FIELD = 1 << 24


def discover(transport: Transport) -> CoreSet:
    """Byte 2 of a header must be 0 in a core with one set, and a rank in a core with several. So
    exactly the selectors that the core has get an answer to INFO."""
    selectors = [0, *(scheme.rank for scheme in SCHEMES.values())]
    responses = transport.exchange([Packet.of(header(Op.INFO, 0, each)) for each in selectors])
    infos = [
        response.payload
        for response in responses
        if response.status == Status.DONE and len(response.payload) == INFO_FORMAT.size
    ]
    for core_set in SETS.values():
        if infos == list(map(info_of, core_set.schemes)):
            return core_set
        if infos and (added := _protections_in(infos[0])):
            protected = tuple(
                replace(scheme, protection_features=added, research_reasons=_reasons(infos[0]))
                for scheme in core_set.schemes
            )
            if infos == list(map(info_of, protected)):
                return CoreSet(core_set.name, protected)
    schemes = tuple(map(scheme_of, infos))
    if len(schemes) != 1 or responses[0].status != Status.DONE:
        names = [scheme.name for scheme in schemes]
        raise LinkError(f"the core's answers to INFO name no known set: {names}")
    return CoreSet(schemes[0].name, schemes)


def scheme_of(info: bytes) -> Scheme:
    """All that a host needs to use the core. INFO tells only the lwe family from the others."""
    version, features, *numbers, padded_name = INFO_FORMAT.unpack(info)
    if version != protocol.VERSION:
        raise LinkError(f"the core speaks version {version} of the protocol, not version 1")
    sizes = dict(zip(INFO_FIELDS, numbers, strict=True))
    if message := features >> protocol.MESSAGE_BYTES_SHIFT:
        sizes |= {"message": message, "encrypt_coins": _ENCRYPT_COINS}
    family, ek_offset = "", sizes["dk"] - sizes["ek"] - (_HASH_AND_Z if sizes["secret"] else 0)
    if features & protocol.FRODO_LAYOUT_FEATURE:
        family, ek_offset = "lwe", sizes["secret"]
    whole_beats = all(size % BEAT_BYTES == 0 and size < _LARGEST_FIELD for size in sizes.values())
    if not whole_beats or not 0 <= ek_offset < ek_offset + sizes["ek"] <= sizes["dk"]:
        raise LinkError(f"the core's answer to INFO has sizes that no set has: {sizes}")
    name = padded_name.rstrip(b"\0").decode(errors="replace")
    scheme = Scheme(name, family, sizes, ek_offset, research_reasons=_reasons(info))
    return replace(scheme, protection_features=_protections_in(info))


def _reasons(info: bytes) -> tuple[str, ...]:
    features = INFO_FORMAT.unpack(info)[1]
    return ("its INFO says so",) if features & protocol.RESEARCH_FEATURE else ()


def _protections_in(info: bytes) -> int:
    features: int = INFO_FORMAT.unpack(info)[1]
    return features & sum(1 << bit for bit in FEATURE_BITS.values())
