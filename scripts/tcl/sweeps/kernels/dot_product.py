"""Sums of products, by Python's integers."""

from random import Random

SUMS = 16


def cases(parameters: dict, rng: Random) -> tuple[dict, dict]:
    """The first sum is the greatest that there can be."""
    q, terms = parameters["MODULUS"], parameters["TERMS"]
    sums = [[(q - 1, q - 1)] * terms]
    sums += [[(rng.randrange(q), rng.randrange(q)) for _ in range(terms)] for _ in range(SUMS - 1)]
    pairs = [x | y << (q - 1).bit_length() for each in sums for x, y in each]
    return {"pairs": pairs}, {"sums": [sum(x * y for x, y in each) % q for each in sums]}
