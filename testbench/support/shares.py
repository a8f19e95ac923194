"""Values as shares, and the masks that a gadget's kernel takes."""

from functools import reduce
from operator import xor


def boolean_shares(value, bits, rng, count=2):
    others = [rng.getrandbits(bits) for _ in range(count - 1)]
    return [reduce(xor, others, value), *others]


def arithmetic_shares(value, q, rng, count=2):
    others = [rng.randrange(q) for _ in range(count - 1)]
    return [(value - sum(others)) % q, *others]


def mask_beats(kernel, count, rng):
    width = next(port.width for port in kernel.design.ports if port.name == "masks")
    return [rng.getrandbits(width) for _ in range(count)]
