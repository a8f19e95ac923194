"""Nodes, and the intervals that let operators shrink to the bits in use."""

import itertools
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from operator import attrgetter

from kemforge.hls.errors import Location

_serials = itertools.count()


class Node:
    """A bit vector. Equal expressions are one object, so `is` compares them.

    Its value is congruent, modulo 2**width, to an integer from `low` to `high`.

    op                    operands              param
    const                                       the value
    undefined, input
    slice                 x                     the lowest bit
    concat                parts, lowest first
    sext, not             x
    and, or, xor          a, b
    add, sub, eq, ult     a, b
    dsp                   a, b, c (all signed)
    select                index, cases...
    """

    __slots__ = (
        "high",
        "low",
        "name",
        "op",
        "operands",
        "origin",
        "param",
        "serial",
        "users",
        "width",
    )

    def __init__(self, op: str, width: int, operands: tuple[Node, ...] = (), param: int = 0):
        self.op = op
        self.width = width
        self.operands = operands
        self.param = param
        self.low = 0
        self.high = mask(width)
        self.serial = next(_serials)
        self.name = ""
        self.origin: Location | None = None
        self.users: dict[object, Node] = {}

    def __repr__(self) -> str:
        detail = self.param if self.op == "const" else self.name
        return f"{self.op}{self.width}({detail})"

    def __reduce__(self) -> tuple[Callable[..., Node], tuple[object, ...]]:
        """Reset values go to other processes, where equal constants must be one object too."""
        if self.op == "const":
            return const, (self.param, self.width)
        if self.op == "undefined":
            return undefined, (self.width,)
        return Node, (self.op, self.width, self.operands, self.param)


def mask(width: int) -> int:
    return (1 << width) - 1


def to_signed(value: int, width: int) -> int:
    return value - ((value >> (width - 1)) << width)


def const(value: int, width: int) -> Node:
    return _const(value & mask(width), width)


@cache
def _const(value: int, width: int) -> Node:
    node = Node("const", width, param=value)
    node.low = node.high = to_signed(value, width) if width > 1 else value
    return node


@cache
def undefined(width: int) -> Node:
    """A value that nobody cares about: a select drops it, and anything else reads it as 0."""
    node = Node("undefined", width)
    node.high = 0
    return node


TRUE = const(1, 1)
FALSE = const(0, 1)


def new_input(name: str, width: int) -> Node:
    node = Node("input", width)
    node.name = name
    return node


def is_fixed(node: Node) -> bool:
    return node.op in ("const", "undefined")


def defined(node: Node) -> Node:
    return const(0, node.width) if node.op == "undefined" else node


def make(op: str, width: int, operands: Sequence[Node], param: int = 0) -> Node:
    """The one node for this expression. It is kept by an operand, so tasks share no table."""
    key = (op, width, param, *operands)
    owner = next((operand for operand in operands if not is_fixed(operand)), operands[0])
    if key not in owner.users:
        owner.users[key] = Node(op, width, tuple(operands), param)
    return owner.users[key]


def bounded(node: Node, low: int, high: int) -> Node:
    """The node, having learnt an interval for it."""
    if node.op in ("const", "undefined") or high - low >= node.high - node.low:
        return node
    if low == high:
        return const(low, node.width)
    node.low, node.high = low, high
    return node


def _range_from(node: Node, least: int) -> tuple[int, int]:
    wraps = (node.low - least) >> node.width
    if (node.high - least) >> node.width != wraps:
        return least, least + mask(node.width)
    return node.low - (wraps << node.width), node.high - (wraps << node.width)


def unsigned_range(node: Node) -> tuple[int, int]:
    return _range_from(node, 0)


def signed_range(node: Node) -> tuple[int, int]:
    return _range_from(node, -(1 << (node.width - 1)))


def signed_bits(low: int, high: int) -> int:
    return 1 + max((~bound if bound < 0 else bound).bit_length() for bound in (low, high))


def bits_needed(low: int, high: int) -> int:
    """Two's complement if `low` is negative, otherwise unsigned."""
    return signed_bits(low, high) if low < 0 else max(high.bit_length(), 1)


class CycleError(Exception):
    pass


def topological[T](
    roots: Iterable[T], needs: Callable[[T], Iterable[T]] = attrgetter("operands")
) -> list[T]:
    """Everything that the roots need, each after all that it needs."""
    done: dict[T, None] = {}
    for root in roots:
        trail, entered = [(root, iter(needs(root)))], {root}
        while trail:
            pending = next((other for other in trail[-1][1] if other not in done), None)
            if pending is None:
                done[trail.pop()[0]] = None
            elif pending in entered:
                raise CycleError
            else:
                entered.add(pending)
                trail.append((pending, iter(needs(pending))))
    return list(done)
