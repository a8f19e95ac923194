"""A product modulo X^256 + 1, by equation 4.5 of Zijlstra's thesis."""

from random import Random

N = 256
ONE_PRODUCT = 0b111_000  # A ProductCommand: last, first and fresh, in column 0.


def cases(parameters: dict, rng: Random) -> tuple[dict, dict]:
    q = parameters["MODULUS"]
    a, b = (rng.choices(range(q), k=N) for _ in range(2))
    c = [sum(a[i] * b[k - i] * (1 if i <= k else -1) for i in range(N)) % q for k in range(N)]
    return {"commands": [ONE_PRODUCT], "a": a, "b": b}, {"c": c}
