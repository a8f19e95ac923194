"""Sums, products, comparisons and shifts, each built no wider than its interval needs."""

from collections.abc import Callable
from itertools import batched

from kemforge.hls.errors import UntranslatableError
from kemforge.hls.graph.logic import all_of, bitwise, choose, invert, select
from kemforge.hls.graph.node import (
    FALSE,
    TRUE,
    Node,
    bits_needed,
    bounded,
    const,
    defined,
    is_fixed,
    make,
    signed_bits,
    signed_range,
    unsigned_range,
)
from kemforge.hls.graph.wiring import (
    bit_slice,
    bits_from,
    concat,
    cut,
    extend,
    parts_of,
    seams,
    shift_left,
    shift_right,
    truncate,
    zero_extend,
)

_MOST_TABLED_DIVIDEND_BITS = 8
# The signed factors of a DSP48E1.
_DSP_WIDE_BITS, _DSP_NARROW_BITS = 25, 18
_DSP_SUM_BITS = 48


def _narrowed(width: int, low: int, high: int, build: Callable[[int], Node]) -> Node:
    """Builds a result that lies in [low, high] at the least width, and extends it."""
    narrow = bounded(build(min(bits_needed(low, high), width)), low, high)
    return bounded(extend(narrow, width, low < 0), low, high)


def _low_zeros(x: Node) -> int:
    first = parts_of(x)[0]
    if not is_fixed(first):
        return 0
    return (first.param & -first.param).bit_length() - 1 if first.param else first.width


def add(a: Node, b: Node) -> Node:
    if is_fixed(a) and is_fixed(b):
        return const(a.param + b.param, a.width)
    low, high = a.low + b.low, a.high + b.high
    return _narrowed(a.width, low, high, lambda n: _sum("add", truncate(a, n), truncate(b, n)))


def subtract(a: Node, b: Node) -> Node:
    if is_fixed(b):
        return add(a, const(-b.param, b.width))
    if a is b:
        return const(0, a.width)
    low, high = a.low - b.high, a.high - b.low
    return _narrowed(a.width, low, high, lambda n: _sum("sub", truncate(a, n), truncate(b, n)))


def _sum(op: str, a: Node, b: Node) -> Node:
    if op == "add" and (_low_zeros(a), is_fixed(a)) > (_low_zeros(b), is_fixed(b)):
        a, b = b, a
    skipped = _low_zeros(b)
    if skipped == a.width:
        return defined(a)
    if a.width == 1:
        return bitwise("xor", a, b)
    if skipped:
        rest = add if op == "add" else subtract
        upper = rest(bits_from(a, skipped), bits_from(b, skipped))
        return concat([defined(truncate(a, skipped)), upper])
    if is_fixed(a) and is_fixed(b):
        return const(a.param + b.param if op == "add" else a.param - b.param, a.width)
    if op == "add" and b.op == "const" and (known := parts_of(a)[0]).op == "const":
        total = known.param + b.param
        upper = add(bits_from(a, known.width), const(total >> known.width, a.width - known.width))
        return concat([const(total, known.width), upper])
    if op == "sub" and a is const(-1, a.width):
        return invert(b)
    return make(op, a.width, (defined(a), defined(b)))


def _product_range(a: Node, b: Node) -> tuple[int, int]:
    corners = [x * y for x in (a.low, a.high) for y in (b.low, b.high)]
    return min(corners), max(corners)


def _as_signed(x: Node) -> Node:
    """The narrowest two's complement number that is congruent to x."""
    return truncate(defined(x), min(signed_bits(x.low, x.high), x.width))


def _common_low_zeros(x: Node) -> int:
    """Like _low_zeros, but it also looks at the entries of a table."""
    first = parts_of(x)[0]
    if first.op == "select":
        return min(map(_low_zeros, first.operands[1:]))
    if first.op == "sext" or (first.op == "slice" and first.param == 0):
        return min(_common_low_zeros(first.operands[0]), first.width)
    return _low_zeros(first)


def _high_part(x: Node, split: int) -> Node:
    return shift_right(x, split, signed=signed_range(x) == (x.low, x.high))


def _joined(lower: Node, upper: Node, split: int) -> Node:
    """The low bits of one value below another, at their common width."""
    return concat([truncate(defined(lower), split), truncate(upper, upper.width - split)])


def dsp(a: Node, b: Node, addend: Node) -> Node:
    """a * b + addend, for a DSP block."""
    low, high = _product_range(a, b)
    if low == high:
        return add(addend, const(low, a.width))
    for factor, other in ((a, b), (b, a)):
        # Yosys would strip these zeros itself, and then leave the adder and registers outside.
        if 0 < (zeros := _common_low_zeros(factor)) < a.width:
            upper = dsp(other, _high_part(factor, zeros), _high_part(addend, zeros))
            return bounded(_joined(addend, upper, zeros), low + addend.low, high + addend.high)
    operands = [_as_signed(x) for x in (a, b, addend)]
    low, high = low + addend.low, high + addend.high
    narrow, wide = sorted(x.width for x in operands[:2])
    if wide <= _DSP_WIDE_BITS and narrow <= _DSP_NARROW_BITS:
        return _narrowed(a.width, low, high, lambda width: make("dsp", width, operands))
    if operands[2].width >= _DSP_SUM_BITS:
        return add(dsp(a, b, const(0, a.width)), addend)
    a, b = (a, b) if operands[0].width == wide else (b, a)
    return bounded(_cascade(a, b, addend), low, high)


def _cascade(a: Node, b: Node, addend: Node) -> Node:
    """The product with the high part of `a` takes in that with the low part, so no LUT adds."""
    split = _DSP_NARROW_BITS - 1
    lower = dsp(zero_extend(truncate(a, split), a.width), b, addend)
    return _joined(lower, dsp(_high_part(a, split), b, _high_part(lower, split)), split)


def _signed_digits(value: int) -> list[tuple[int, bool]]:
    """The fewest (position, is negative) pairs whose powers of two sum to the value."""
    digits, position = [], 0
    while value:
        if value & 1:
            digit = 1 if value == 3 else 2 - value % 4
            digits.append((position, digit < 0))
            value -= digit
        value >>= 1
        position += 1
    return digits


def fabric_product(a: Node, b: Node) -> Node:
    """a * b as a balanced tree of adders."""
    if is_fixed(a) and is_fixed(b):
        return const(a.param * b.param, a.width)
    if a.high - a.low < b.high - b.low:
        a, b = b, a
    zero = const(0, a.width)
    if is_fixed(b):
        terms = [(shift_left(a, i), negative) for i, negative in _signed_digits(b.low)]
    else:
        count = min(bits_needed(b.low, b.high), b.width)
        rows = [choose(bit_slice(b, i, 1), a, zero) for i in range(count)]
        terms = [(shift_left(row, i), b.low < 0 and i == count - 1) for i, row in enumerate(rows)]
    while len(terms) > 1:
        paired = [_combined(*terms[i], *terms[i + 1]) for i in range(0, len(terms) - 1, 2)]
        terms = paired + terms[2 * len(paired) :]
    total, negative = terms[0] if terms else (zero, False)
    low, high = _product_range(a, b)
    product = subtract(zero, total) if negative else total
    return _narrowed(a.width, low, high, lambda width: truncate(product, width))


def _combined(a: Node, a_negative: bool, b: Node, b_negative: bool) -> tuple[Node, bool]:
    if a_negative == b_negative:
        return add(a, b), a_negative
    return (subtract(b, a) if a_negative else subtract(a, b)), False


def divide(a: Node, b: Node, signed: bool, remainder: bool) -> Node:
    """Quotient or remainder, rounded toward zero."""
    range_of = signed_range if signed else unsigned_range
    (low, high), (divisor, most) = range_of(a), range_of(b)
    if divisor != most or divisor == 0:
        raise UntranslatableError("a divisor must be a constant other than 0")

    def result(value: int) -> Node:
        quotient = abs(value) // abs(divisor) * (-1 if value * divisor < 0 else 1)
        return const(value - quotient * divisor if remainder else quotient, a.width)

    if low == high:
        return result(low)
    if divisor > 0 and divisor.bit_count() == 1:
        count = divisor.bit_length() - 1
        if low >= 0 and remainder:
            return bitwise("and", a, const(divisor - 1, a.width))
        negative = bits_from(a, a.width - 1) if low < 0 else FALSE
        bias = choose(negative, const(divisor - 1, a.width), const(0, a.width))
        quotient = shift_right(add(a, bias), count, signed)
        return subtract(a, shift_left(quotient, count)) if remainder else quotient
    bits = bits_needed(low, high)
    if bits <= _MOST_TABLED_DIVIDEND_BITS:
        cases = [result(low + (i - low) % 2**bits) for i in range(2**bits)]
        return select(truncate(a, bits), cases)
    negative = bits_from(a, a.width - 1) if low < 0 else FALSE
    largest = max(-low, high)
    magnitude = truncate(_negated_if(negative, a), largest.bit_length())
    quotient, rest = _long_division(magnitude, abs(divisor))
    if remainder:
        return _negated_if(negative, zero_extend(rest, a.width))
    return _negated_if(
        invert(negative) if divisor < 0 else negative, zero_extend(quotient, a.width)
    )


def _negated_if(condition: Node, x: Node) -> Node:
    return choose(condition, subtract(const(0, x.width), x), x)


def _long_division(dividend: Node, divisor: int) -> tuple[Node, Node]:
    """Quotient and remainder by restoring division: the same steps, whatever the dividend."""
    bits = divisor.bit_length()
    steps = dividend.width - bits + 1
    if steps <= 0:
        return FALSE, dividend
    rest = shift_right(dividend, steps, signed=False)
    digits = []
    for position in reversed(range(steps)):
        trial = concat([bit_slice(dividend, position, 1), truncate(rest, bits)])
        difference = subtract(zero_extend(trial, bits + 2), const(divisor, bits + 2))
        fits = invert(bits_from(difference, bits + 1))
        rest = choose(fits, truncate(difference, bits), truncate(trial, bits))
        digits.append(fits)
    return concat(reversed(digits)), bounded(rest, 0, divisor - 1)


def equal(a: Node, b: Node) -> Node:
    a, b = sorted((defined(a), defined(b)), key=lambda x: (x.op == "const", x.serial))
    if a is b:
        return TRUE
    width = a.width
    for range_of in (unsigned_range, signed_range):
        (a_low, a_high), (b_low, b_high) = range_of(a), range_of(b)
        if a_high < b_low or b_high < a_low:
            return FALSE
        width = min(width, bits_needed(min(a_low, b_low), max(a_high, b_high)))
    if width < a.width:
        return equal(truncate(a, width), truncate(b, width))
    if width == 1:
        return invert(bitwise("xor", a, b))
    if b.op == "const" and a.op == "concat" and any(map(is_fixed, a.operands)):
        return all_of(map(equal, a.operands, cut(b, seams(a)), strict=True))
    if b.op == "const" and a.op == "select" and all(map(is_fixed, a.operands[1:])):
        return select(a.operands[0], [equal(case, b) for case in a.operands[1:]])
    return make("eq", 1, (a, b))


def less(a: Node, b: Node, signed: bool) -> Node:
    range_of = signed_range if signed else unsigned_range
    (a_low, a_high), (b_low, b_high) = range_of(a), range_of(b)
    if a_high < b_low:
        return TRUE
    if a_low >= b_high or a is b:
        return FALSE
    low = min(a_low, b_low)
    width = bits_needed(low, max(a_high, b_high))
    a, b = defined(truncate(a, width)), defined(truncate(b, width))
    if low < 0:
        a, b = (bitwise("xor", x, const(1 << (width - 1), width)) for x in (a, b))
    if a.op == "const":
        return invert(less(b, const(a.param + 1, width), signed=False))
    if b.op == "const" and (skipped := _low_zeros(b)):
        return less(bits_from(a, skipped), bits_from(b, skipped), signed=False)
    if b is const(1, width):
        return equal(a, const(0, width))
    return make("ult", 1, (a, b))


def shift(x: Node, count: Node, left: bool, signed: bool = False) -> Node:
    """A run-time count makes layers of four-way multiplexers, which are one LUT a bit each."""

    def by(value: Node, places: int) -> Node:
        return shift_left(value, places) if left else shift_right(value, places, signed)

    if is_fixed(count):
        return by(x, count.param)
    # A count of the full width or more is undefined, so its higher bits do not matter.
    bits = [bit_slice(count, i, 1) for i in range((x.width - 1).bit_length())]
    varying = [i for i, bit in enumerate(bits) if not is_fixed(bit)]
    layers = list(batched(varying, 2, strict=False))
    x = by(x, sum(bit.param << i for i, bit in enumerate(bits) if is_fixed(bit)))
    # This order keeps the early layers narrow.
    for layer in layers if left else reversed(layers):
        places = [0, 1 << layer[0], 1 << layer[-1], (1 << layer[0]) + (1 << layer[-1])]
        cases = [by(x, amount) for amount in places[: 1 << len(layer)]]
        x = select(concat(bits[i] for i in layer), cases)
    return x
