"""What majority.cpp must answer, and what it is given when it is probed."""

from random import Random

from kemforge.kernels import pack
from kemforge.probing import Probed, Secret

Streams = dict[str, list[int]]
BEATS = 64


def cases(parameters: dict[str, int], rng: Random) -> tuple[Streams, Streams]:
    """With masks and second shares of 0, the answer is the first share."""
    triples = [rng.randbytes(3) for _ in range(BEATS)]
    beats = [pack([a, 0, b, 0, c, 0], 8) for a, b, c in triples]
    answers = [a & b | a & c | b & c for a, b, c in triples]
    return {"in": beats, "masks": [0] * BEATS}, {"out": answers}


def probed(parameters: dict[str, int]) -> Probed:
    return Probed({"in": [Secret()] * 4})
