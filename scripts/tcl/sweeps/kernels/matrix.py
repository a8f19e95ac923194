"""A matrix of rank 4, sampled from Trivium as docs/sets.md defines it."""

from itertools import batched, count, product
from random import Random
from runpy import run_path

from kemforge.kernels import pack
from kemforge.paths import SAGE

N, RANK = 256, 4
NEW_SEED = 1 << 24  # In a UniformCommand, above the nonce and the unit.
trivium = run_path(str(SAGE / "prng.py"))["trivium"]


def entry(seed: bytes, nonce: int, q: int, steps: int) -> list[int]:
    bits = (q - 1).bit_length()
    slot = next(width for width in count(bits) if 168 % width == 0)
    slots = N * max(steps + 1, 3)
    stream = int.from_bytes(trivium(seed, nonce, slots * slot // 8), "little")
    candidates = [(stream >> slot * i) % 2**bits for i in range(slots)]
    if steps < 0:
        return [each for each in candidates if each < q][:N]
    draws = batched(candidates[: N * (steps + 1)], steps + 1, strict=True)
    return [next((each for each in draw if each < q), draw[-1] - q) for draw in draws]


def cases(parameters: dict, rng: Random) -> tuple[dict, dict]:
    q, lanes, seed = parameters["MODULUS"], parameters["LANES"], rng.randbytes(32)
    nonces = [j + 256 * i for i, j in product(range(RANK), repeat=2)]
    values = [each for nonce in nonces for each in entry(seed, nonce, q, int(parameters["STEPS"]))]
    inputs = {
        "commands": [nonces[0] | NEW_SEED, *nonces[1:]],
        "seed": [pack(word, 8) for word in batched(seed, 8, strict=True)],
        "other_seed": [],
    }
    beats = [pack(beat, (q - 1).bit_length()) for beat in batched(values, lanes, strict=True)]
    return inputs, {"entries": beats}
