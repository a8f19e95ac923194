"""What divider.cpp is given, and what it must answer."""

from random import Random

from kemforge.kernels import pack

type Streams = dict[str, list[int]]
COEFFICIENTS_A_WIDTH = 128


def cases(parameters: dict[str, int], rng: Random) -> tuple[Streams, Streams]:
    q, lanes, widths = parameters["Q"], parameters["LANES"], parameters["WIDTHS"]
    bits = widths.bit_length() - 1

    def compress(x: int, d: int) -> int:
        return x if d == bits else ((x << d) + q // 2) // q % 2**d << bits - d

    def beat(fields: list[int], d: int) -> int:
        """The members of FieldBeat: the fields, their width, and the ways of a switch."""
        return pack([*fields, d, 1], [bits] * lanes + [8, 8])

    inputs, answers = [], []
    for d in (d for d in range(bits + 1) if widths >> d & 1):
        for _ in range(COEFFICIENTS_A_WIDTH // lanes):
            coefficients = rng.choices(range(q), k=lanes)
            inputs.append(beat(coefficients, d))
            answers.append(beat([compress(x, d) for x in coefficients], d))
    return {"in": inputs}, {"out": answers}
