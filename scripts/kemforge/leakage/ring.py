"""What an attacker computes from a module set's ciphertexts, for many of them at once."""

from dataclasses import dataclass
from functools import cache
from typing import Self

import numpy as np
from numpy.typing import NDArray

from kemforge.leakage.batches import Bytes
from kemforge.params import SetFacts

type Numbers = NDArray[np.int64]
_TAGS = 16


def pack(values: Numbers, width: int) -> Bytes:
    """FIPS 203's ByteEncode of each row."""
    bits = (values[..., None] >> np.arange(width) & 1).astype(np.uint8)
    return np.packbits(bits.reshape(len(values), -1), axis=1, bitorder="little")


def unpack(rows: Bytes, width: int) -> Numbers:
    bits = np.unpackbits(rows, axis=1, bitorder="little").reshape(len(rows), -1, width)
    return np.asarray(bits @ (1 << np.arange(width)))


@dataclass(frozen=True)
class Ring:
    """`cofactor` is the q' of a decryption that computes modulo q q', or else 1.

    If it is `tagged`, it makes each coefficient of the key congruent to a known tag modulo q'.
    """

    n: int
    q: int
    k: int
    du: int
    dv: int
    has_ntt: bool
    cofactor: int = 1
    tagged: bool = False

    @classmethod
    def of(cls, facts: SetFacts, cofactor: int = 1, tagged: bool = False) -> Self | None:
        if facts.family != "module":
            return None
        n, q, k, du, dv = (int(facts.parameters[key]) for key in ("n", "q", "k", "du", "dv"))
        return cls(n, q, k, du, dv, facts.parameters["transform"] == "ntt", cofactor, tagged)

    @property
    def bits(self) -> int:
        return (self.q - 1).bit_length()

    @property
    def degree(self) -> int:
        """Of the factors at which the NTT stops."""
        return 1 if self.q % (2 * self.n) == 1 else 2

    @property
    def key_bytes(self) -> int:
        return self.k * self.n * self.bits // 8

    @property
    def ciphertext_bytes(self) -> int:
        return self.n * (self.k * self.du + self.dv) // 8

    def draw_keys(self, rng: np.random.Generator, count: int) -> Bytes:
        """No coefficient is 0, since nothing correlates with a product that is always 0."""
        return pack(rng.integers(1, self.q, (count, self.k * self.n)), self.bits)

    def lifting(self, count: int) -> tuple[Numbers, int]:
        """The multiplier gets tag + step * t for some t below q: see hls/src/protect/entry.hpp."""
        if not self.tagged:
            return np.zeros(count, np.int64), 1
        return np.arange(count) % _TAGS + 1, self.cofactor

    def s_hat(self, keys: Bytes) -> Numbers:
        return self._decode(keys[:, : self.key_bytes], self.bits)

    def u(self, ciphertexts: Bytes) -> Numbers:
        return self._decode(ciphertexts[:, : self.k * self.n * self.du // 8], self.du)

    def v(self, ciphertexts: Bytes) -> Numbers:
        return self._decode(ciphertexts[:, self.k * self.n * self.du // 8 :], self.dv)

    def ntt(self, polynomials: Numbers) -> Numbers:
        """FIPS 203's Algorithm 9 on each row, modulo q q' as in hls/src/protect/rings.hpp."""
        modulus, values = self.q * self.cofactor, polynomials
        roots = _roots(self.q, self.n // self.degree, self.cofactor)
        for blocks in (1 << layer for layer in range((len(roots) - 1).bit_length())):
            halves = values.reshape(len(values), blocks, 2, -1)
            low, high = halves[:, :, 0], halves[:, :, 1] * roots[blocks : 2 * blocks, None]
            values = np.stack([low + high, low - high], axis=2) % modulus
        return values.reshape(polynomials.shape)

    def _decode(self, rows: Bytes, width: int) -> Numbers:
        values = unpack(rows, width)
        if width == self.bits:
            return values % self.q
        return (values * self.q + (1 << width - 1)) >> width


def _generator(modulus: int) -> int:
    """The least one modulo an odd prime, or 1 modulo a power of two."""
    if modulus.bit_count() == 1:
        return 1
    order = modulus - 1
    parts = [part for part in range(1, order) if order % part == 0]
    return next(x for x in range(2, modulus) if all(pow(x, part, modulus) != 1 for part in parts))


@cache
def _roots(q: int, count: int, cofactor: int) -> Numbers:
    zeta = next(x for x in range(2, q) if pow(x, count, q) == q - 1)
    root = zeta + q * ((_generator(cofactor) - zeta) * pow(q, -1, cofactor) % cofactor)
    width = (count - 1).bit_length()
    exponents = (int(f"{entry:0{width}b}"[::-1], 2) for entry in range(count))
    return np.array([pow(root, exponent, q * cofactor) for exponent in exponents])
