"""A struct crosses a stream as one integer, with its first member in the low bits."""

from collections.abc import Sequence


def pack(values: Sequence[int], width: int | Sequence[int]) -> int:
    """`width` is one number, or one for each value."""
    widths = [width] * len(values) if isinstance(width, int) else width
    word = 0
    for value, bits in reversed(list(zip(values, widths, strict=True))):
        word = word << bits | value % (1 << bits)
    return word


def unpack(word: int, widths: Sequence[int]) -> list[int]:
    values = []
    for bits in widths:
        word, value = divmod(word, 1 << bits)
        values.append(value)
    return values
