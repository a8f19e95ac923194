"""The gadgets that kemforge ships, at the sizes at which they are checked."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from random import Random

from kemforge.core.protocol import DRAW_COINS, KEY_AS_SHARES, Op
from kemforge.hls import read_directives
from kemforge.probing.stimulus import DEFAULT_BEATS, Beat, Known, Probed, Secret, Share, Uniform
from kemforge.probing.subject import Subject

_TOPS = Path(__file__).with_name("tops")
_WORD_BITS = 64
_BITWISE = ("boolean_refresh", "dom_and", "hpc_and", "adder")
# Of gadget/dealer.hpp: how far a residue that is made from random bits may be from uniform.
_RESIDUE_BIAS = 2**-12
# Of codec/decoder.hpp, masked/selector.hpp, kem/collector.hpp and kem/reception.hpp.
_IS_SECRET, _IS_FACTOR = 0x80, 0x40
_TO_RESULTS, _TO_MOVER = 0, 1
_COMPARE, _SELECT = 1, 2
_FLAG_BITS = 2

type _Inputs = Mapping[str, Sequence[Beat]]


def _bits(modulus: int) -> int:
    return (modulus - 1).bit_length()


def _in_ring(
    top: str, source: str, q: int, size: str, inputs: _Inputs, **defines: int | str
) -> Subject:
    probed = Probed(inputs, _RESIDUE_BIAS if q.bit_count() > 1 else 0)
    name = top.replace("_", "-")
    return Subject(name, size, _TOPS / source, top, {"MODULUS": q, **defines}, probed)


def _bitwise(top: str, bits: int, shares: int = 2) -> Subject:
    size = f"{bits} bits" + f", {shares} shares" * (shares != 2)
    return _in_ring(top, "library.cpp", 1 << bits, size, {}, SHARES=shares)


def _modular(top: str, q: int) -> Subject:
    inputs: dict[str, _Inputs] = {"b2a": {}, "bit_b2a": {"factor": [1, q // 2, q - 1]}}
    given = inputs.get(top, {"a": [Secret(q)] * DEFAULT_BEATS})
    return _in_ring(top, "library.cpp", q, f"q = {q}", given)


def _polynomial(
    top: str, q: int, widths: Sequence[int], inputs: _Inputs, **defines: int | str
) -> Subject:
    listed = ",".join(map(str, widths))
    size = f"q = {q}, widths {listed}"
    return _in_ring(top, "polynomials.cpp", q, size, inputs, FIELDS=listed, **defines)


def _compressor(q: int, widths: Sequence[int], copies: int = 1, lanes: int = 2) -> Subject:
    order = [width for width in widths for _ in range(copies if width == 1 else 1)]
    beats: list[Beat] = [{"fields": Secret(q), "width": x, "ways": 1} for x in order * 2]
    subject = _polynomial("compressor", q, widths, {"in": beats}, COPIES=copies, LANE_COUNT=lanes)
    return replace(subject, size=subject.size + f", {copies} votes" * (copies > 1))


def _decoder(q: int, narrow: int, degree: int = 16) -> Subject:
    """A secret on either side of each kind of public polynomial."""
    random, full = Random(q), _bits(q)
    kinds = [(full, _IS_SECRET), (full, _IS_FACTOR), (full, _IS_SECRET), (narrow, 0)]
    commands: list[Beat] = [{"width": width, "ways": role | 1} for width, role in kinds + kinds[:1]]
    words: list[Beat] = [
        Secret() if role == _IS_SECRET else Known(random.getrandbits(_WORD_BITS))
        for width, role in kinds + kinds[:1]
        for _ in range(degree * width // _WORD_BITS)
    ]
    inputs = {"commands": commands, "in": words}
    return _polynomial("decoder", q, sorted({narrow, full}), inputs, DEGREE=degree)


def _sampler(q: int, widths: Sequence[int], degree: int = 32, lanes: int = 2) -> Subject:
    """A polynomial of each width, the first with a message."""
    commands: list[Beat] = [{"width": x, "adds_message": x == widths[0], "ways": 1} for x in widths]
    inputs: _Inputs = {
        "commands": commands,
        "coins": [Secret()] * (degree * sum(widths) // _WORD_BITS),
        "message": [Secret()] * (degree // lanes),
    }
    return _polynomial("sampler", q, widths, inputs, SAMPLER=1, DEGREE=degree, LANE_COUNT=lanes)


def _publisher(q: int) -> Subject:
    """Secret polynomials, whose shares must stop at the gates of its declassification."""
    inputs: _Inputs = {"publishes": [0, 0], "in": [Secret(q)] * 4}
    return replace(_polynomial("publisher", q, [_bits(q)], inputs, DEGREE=4), size=f"q = {q}")


def _permuter(lane_bits: int, blocks: int) -> Subject:
    public = dict.fromkeys(("last", "squeeze"), 0)
    inputs: _Inputs = {"in": [*[public] * (blocks - 1), public | {"last": 1}], "more": []}
    defines, size = {"LANE_BITS": lane_bits}, f"{25 * lane_bits} bits"
    return Subject("keccak", size, _TOPS / "keccak.cpp", "permuter", defines, Probed(inputs))


def _sponge(cycles: int | None = None) -> Subject:
    """SHA3-256 of four words."""
    command = {"words": 4, "rate_words": 17, "tail": 6, "last_beat": 16, "final_last_beat": 3}
    inputs: _Inputs = {"commands": [command], "message": [Secret()] * 4, "more": []}
    size = "1600 bits" + f", first {cycles} cycles" * bool(cycles)
    return Subject(
        "sponge", size, _TOPS / "keccak.cpp", "sponge", {}, Probed(inputs, cycles=cycles)
    )


def _splitter() -> Subject:
    """A key that comes as shares, and coins that are the sum of an entropy word and a mask."""
    key, coins = [Share("key 0"), Share("key 1")], [Share("coin 0"), Share("coin 1")]
    # A leak is planted in a coin, and shows as a distance only from the wiped registers.
    jobs = [(Op.KEYGEN, DRAW_COINS), (Op.LOAD_DK, KEY_AS_SHARES)]
    inputs: _Inputs = {
        "arrivals": [operation << _FLAG_BITS | flag for operation, flag in jobs],
        "unpredictable": [1, 1],
        "payload": [*coins, *key, *key],
        "masks": [*coins, *[Uniform()] * 4],
    }
    return Subject("splitter", "64 bits", _TOPS / "words.cpp", "splitter", {}, Probed(inputs))


def _witness() -> Subject:
    """Rejection keys, which must stay in shares, on either side of a ciphertext."""
    key, ciphertext = ({"action": action, "last_beat": 1} for action in (_SELECT, _COMPARE))
    words: list[Beat] = [
        Secret(),
        Secret(),
        Known(2**_WORD_BITS // 3),
        Known(1),
        Secret(),
        Secret(),
    ]
    probed = Probed({"commands": [key, ciphertext, key], "in": words})
    return Subject("witness", "64 bits", _TOPS / "words.cpp", "witness", {}, probed)


def _selection(words: int, compared: int, leaves: bool = False) -> Subject:
    """Two comparisons. Each selects a key of two words, after which two secret words only pass."""
    passes = {"to": _TO_RESULTS if leaves else _TO_MOVER}
    selects = passes | {"selects": 1}
    inputs: _Inputs = {
        "differences": [Secret()] * (compared + 1),
        "ends": [*[0] * (compared - 1), 1, 1],
        "picks": [selects | {"takes_outcome": 1}, selects, passes, passes] * 2,
        "words": [Secret()] * 8,
        "changes": [Secret(), Secret(), 0, 0] * 2,
    }
    probed = Probed(inputs, declassified=("IT_LEAVES_THE_CORE",) * leaves)
    size = f"{compared} of {words} words" + ", key sent out" * leaves
    return Subject("selection", size, _TOPS / "words.cpp", "selection", {"WORDS": words}, probed)


def probed_gadgets() -> list[Subject]:
    """Boolean gadgets are exact at their real width. Arithmetic ones need a small modulus."""
    return [
        *(_bitwise(top, 13) for top in _BITWISE),
        *(_bitwise(top, 3, shares=3) for top in _BITWISE),
        *(_modular(top, q) for top in ("arithmetic_refresh", "bit_b2a") for q in (13, 16)),
        *(_modular(top, q) for top in ("a2b", "b2a") for q in (5, 13, 17, 32)),
        _modular("shift", 64),
        _compressor(13, (1, 2, 4)),
        replace(_compressor(17, (1, 3, 5)), directives=read_directives(_TOPS / "fabric.tcl")),
        _compressor(16, (1, 2, 4)),
        _compressor(5, (1, 3), copies=4),
        _decoder(13, 4),
        _decoder(16, 4),
        _sampler(13, (4, 6)),
        _sampler(32, (8,), degree=16),
        _publisher(13),
        _permuter(1, 2),
        _sponge(cycles=30),
        _splitter(),
        _witness(),
        _selection(136, 18),
        _selection(136, 2, leaves=True),
    ]


def tested_gadgets() -> list[Subject]:
    """For t-tests, at the sizes of ML-KEM, Saber and the ring sets."""
    ml_kem, saber, ring = 3329, 1 << 13, 12289
    return [
        *(_bitwise(top, 13) for top in _BITWISE),
        *(_modular(top, ml_kem) for top in ("arithmetic_refresh", "bit_b2a")),
        *(_modular(top, q) for top in ("a2b", "b2a") for q in (ml_kem, saber)),
        _modular("shift", saber),
        _compressor(ml_kem, (1, 4, 10, 12)),
        _compressor(saber, (1, 4, 10, 13)),
        _compressor(ring, (1, 14), copies=4),
        _decoder(ml_kem, 4),
        _sampler(ml_kem, (4, 6)),
        _sampler(saber, (8,), degree=16),
        _sampler(ring, (16,), degree=8),
        _publisher(ml_kem),
        _sponge(),
        _splitter(),
        _witness(),
        _selection(136, 18),
    ]
