"""What the codec should compute, and the inputs most likely to show that it does not."""

from dataclasses import dataclass

import packing

N = 256
EXHAUSTIVE_BITS = 13


@dataclass(frozen=True)
class CodecModel:
    """The last width is that of a whole coefficient."""

    lanes: int
    q: int
    widths: tuple[int, ...]
    repeats: int = 1

    def __str__(self):
        return f"q{self.q}-lanes{self.lanes}-repeats{self.repeats}"

    @property
    def defines(self):
        defines = {"DEGREE": self.n, "MODULUS": self.q, "LANE_COUNT": self.lanes}
        return defines | {"FIELDS": ",".join(map(str, self.widths)), "COPIES": self.repeats}

    @property
    def n(self):
        return max(N, 64 * self.repeats)

    @property
    def bits(self):
        return self.widths[-1]

    def encode(self, d, f):
        q, r = self.q, self.repeats
        if d == 1 and r > 1:
            totals = [sum(min(c, q - c) for c in f[i : i + r]) for i in range(0, len(f), r)]
            return packing.pack(1, [int(4 * total >= r * q) for total in totals])
        if d == self.bits:
            return packing.pack(d, f)
        return packing.pack(d, [(2 ** (d + 1) * x + q) // (2 * q) % 2**d for x in f])

    def decode(self, d, y):
        return y % self.q if d == self.bits else (2 * y * self.q + 2**d) // 2 ** (d + 1)

    def coefficients_to_try(self, d, rng):
        """All, if they are few; otherwise those on either side of some rounding boundaries."""
        q, r = self.q, self.repeats
        if d == 1 and r > 1:
            return [c for _ in range(self.n) for c in self.close_vote(rng)]
        if self.bits <= EXHAUSTIVE_BITS:
            return rng.sample(range(q), q)
        levels = [0, 2**d - 1, *(rng.getrandbits(d) for _ in range(300))]
        edges = [(2 * y + 1) * q // 2 ** (d + 1) for y in levels]
        # The quotients nearest to a half are the first that a short reciprocal gets wrong.
        if q % 2:
            edges += [k * pow(2, -d - 1, q) for k in range(-99, 100, 2)]
        return [0, q - 1, *((edge + step) % q for edge in edges for step in (-1, 0, 1))]

    def close_vote(self, rng):
        """The copies of one bit, whose distances from 0 add up to the threshold or next to it."""
        left, half = -(-self.repeats * self.q // 4) + rng.randint(-1, 1), self.q // 2
        if rng.random() < 0.2:
            left = rng.choice([0, half * self.repeats])
        for others in reversed(range(self.repeats)):
            distance = rng.randint(max(0, left - others * half), min(left, half))
            left -= distance
            yield rng.choice([distance, -distance]) % self.q

    def fields_to_try(self, d, rng):
        if d <= EXHAUSTIVE_BITS:
            return rng.sample(range(2**d), 2**d)
        return [2**d - 1, (self.q - 1) % 2**d, self.q % 2**d, *rng.sample(range(2**d), 500)]

    def polynomials(self, values_of, rng):
        """Of mixed widths."""
        polynomials = []
        for d in self.widths:
            values = values_of(d, rng)
            values += rng.choices(values, k=-len(values) % self.n)
            polynomials += [(d, values[i : i + self.n]) for i in range(0, len(values), self.n)]
        rng.shuffle(polynomials)
        return polynomials
