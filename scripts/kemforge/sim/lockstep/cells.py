"""Yosys's word-level cells, as the few operations that cells.hpp evaluates."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from itertools import count
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kemforge.errors import KemforgeError

# Yosys numbers its nets from 2.
ZERO, ONE = 0, 1
type Bits = list[int]
type Json = Mapping[str, Any]
_MOST_TABLE_ADDRESS_BITS = 16


class Op(IntEnum):
    """The operands are in the comments. Those without a width have the cell's."""

    INPUT = 0
    AND = 1  # a, b
    OR = 2
    XOR = 3
    MUX = 4  # low, high, select[1]
    ADD = 5  # a, b
    SUBTRACT = 6
    MULTIPLY = 7  # a, b[size]
    EQUAL = 8  # a[size], b[size]
    UNEQUAL = 9
    TABLE = 10  # address[size]
    READ = 11  # address[size]
    WRITE = 12  # enable[1], address[size], value
    REGISTER = 13  # enable[1], reset[1], value, the value after a reset


@dataclass(eq=False)
class Cell:
    op: Op
    inputs: Bits
    outputs: Bits
    size: int = 0
    depth: int = 0
    memory: str = ""
    table: bytes = b""
    signal: int = -1  # The number of the signal that a meter counts it for.

    @property
    def width(self) -> int:
        return len(self.inputs) - 1 - self.size if self.op == Op.WRITE else len(self.outputs)


_BINARY = {"and": Op.AND, "or": Op.OR, "xor": Op.XOR, "add": Op.ADD, "sub": Op.SUBTRACT}
_SHIFTS = ("shl", "sshl", "shr", "sshr", "shiftx", "shift")
_REGISTERS = ("dff", "dffe", "sdff", "sdffe", "sdffce")
_TESTS = ("eq", "ne", "lt", "le", "gt", "ge", "logic_and", "logic_or", "logic_not")
_REDUCTIONS = ("reduce_and", "reduce_or", "reduce_bool")
# Yosys turns every other type into gates.
WORD_LEVEL_TYPES = (
    *_BINARY,
    *_SHIFTS,
    *_REGISTERS,
    *_TESTS,
    *_REDUCTIONS,
    *("not", "neg", "mul", "mux", "mem_v2"),
)


def bits_of(listed: Sequence[int | str]) -> Bits:
    return [bit if isinstance(bit, int) else int(bit == "1") for bit in listed]


def _constant(binary: str) -> Bits:
    return bits_of(binary[::-1])


def _fitted(bits: Bits, width: int, signed: bool = False) -> Bits:
    return (bits + [bits[-1] if signed else ZERO] * width)[:width]


@dataclass
class Lowering:
    """`add` takes Yosys's cells in turn, and `finish` gives ours."""

    first_free_net: int
    cells: list[Cell] = field(default_factory=list)

    def __post_init__(self) -> None:
        self._nets = count(self.first_free_net)
        # XLS gives each bit of a table a cell of its own. They share the decoding here.
        self._columns: dict[tuple[int, ...], dict[int, Bits]] = defaultdict(dict)

    def new(self, op: Op, inputs: Bits, outputs: Bits | int, **fields: Any) -> Bits:
        """A cell that drives these nets, or so many new ones."""
        if isinstance(outputs, int):
            outputs = [next(self._nets) for _ in range(outputs)]
        self.cells.append(Cell(op, inputs, outputs, **fields))
        return outputs

    def copy(self, bits: Bits, outputs: Bits | int, invert: bool = False) -> Bits:
        return self.new(Op.XOR, bits + [int(invert)] * len(bits), outputs)

    def add(self, cell: Json) -> None:
        kind, parameters = cell["type"].strip("$_").lower(), cell["parameters"]
        pins = {name: bits_of(bits) for name, bits in cell["connections"].items()}
        if kind in _REGISTERS:
            return self._register(kind, pins, parameters)
        if kind == "mem_v2":
            return self._memory(pins, parameters)
        if kind not in WORD_LEVEL_TYPES:
            raise KemforgeError(f"the simulator has no cell of the type {cell['type']}")
        a, b, y = pins["A"], pins.get("B", []), pins["Y"]
        signed = "1" in parameters.get("A_SIGNED", "")
        if kind in _SHIFTS:
            self._shift(kind, a, b, y, signed, "1" in parameters["B_SIGNED"])
        elif kind in _TESTS or kind in _REDUCTIONS:
            self._test(kind, a, b, y[:1], signed)
            if y[1:]:
                self.copy([ZERO] * len(y[1:]), y[1:])
        elif kind == "mux":
            self.new(Op.MUX, a + b + pins["S"], y)
        else:
            self._arithmetic(kind, _fitted(a, len(y), signed), b and _fitted(b, len(y), signed), y)
        return None

    def finish(self) -> list[Cell]:
        for address, columns in self._columns.items():
            bits = _fitted(list(address), max(2, len(address)))
            rows = [_fitted(column, 1 << len(bits)) for column in columns.values()]
            entries: NDArray[np.uint8] = np.reshape(rows, (-1, 4)).dot([1, 2, 4, 8]).astype("u1")
            self.new(Op.TABLE, bits, list(columns), size=len(bits), table=entries.tobytes())
        self._columns.clear()
        return self.cells

    def _arithmetic(self, kind: str, a: Bits, b: Bits, y: Bits) -> None:
        def length(bits: Bits) -> int:
            return max((i + 1 for i, bit in enumerate(bits) if bit != ZERO), default=0)

        if kind == "not":
            self.copy(a, y, invert=True)
        elif kind == "neg":
            self.new(Op.SUBTRACT, [ZERO] * len(y) + a, y)
        elif kind == "mul":
            self.new(Op.MULTIPLY, a + b, y, size=length(b), depth=length(a))
        else:
            self.new(_BINARY[kind], a + b, y)

    def _test(self, kind: str, a: Bits, b: Bits, y: Bits, signed: bool) -> None:
        if kind in ("logic_and", "logic_or"):
            self.new(_BINARY[kind.removeprefix("logic_")], self._any(a) + self._any(b), y)
            return
        b, size = b or [int(kind == "reduce_and")] * len(a), max(len(a), len(b))
        if kind in ("lt", "le", "gt", "ge"):
            a, b = (_fitted(x, size + 1, signed) for x in (a, b))
            difference = self.new(Op.SUBTRACT, a + b if kind in ("lt", "ge") else b + a, size + 1)
            self.copy(difference[-1:], y, invert=kind in ("le", "ge"))
        else:
            op = Op.EQUAL if kind in ("eq", "logic_not", "reduce_and") else Op.UNEQUAL
            self.new(op, _fitted(a, size, signed) + _fitted(b, size, signed), y, size=size)

    def _any(self, bits: Bits) -> Bits:
        zeros = [ZERO] * len(bits)
        return self.new(Op.UNEQUAL, bits + zeros, 1, size=len(bits)) if bits[1:] else bits

    def _shift(self, kind: str, a: Bits, by: Bits, y: Bits, signed: bool, by_signed: bool) -> None:
        if by_signed and by[-1] != ZERO and kind in ("shift", "shiftx"):
            raise KemforgeError("the simulator has no shift by an amount that may be negative")
        if kind != "shiftx":
            a = _fitted(a, max(len(a), len(y)), signed)
        if kind in ("shl", "sshl"):
            a, y = a[: len(y)][::-1], y[::-1]
        fill = a[-1] if signed and kind == "sshr" else ZERO
        steps = [(1 << i, bit) for i, bit in enumerate(by) if bit != ZERO]
        if max(a) <= ONE and len(steps) <= _MOST_TABLE_ADDRESS_BITS:
            offsets = [0]
            for step, _ in steps:
                offsets += [offset + step for offset in offsets]
            columns = self._columns[tuple(bit for _, bit in steps)]
            for i, net in enumerate(y):
                columns[net] = [a[i + at] if i + at < len(a) else fill for at in offsets]
            return
        while steps:
            step, bit = steps.pop()
            kept = min(len(a), len(y) + sum(later for later, _ in steps))
            a = self.new(Op.MUX, [*a[:kept], *(a[step:] + [fill] * kept)[:kept], bit], kept)
        self.copy((a + [fill] * len(y))[: len(y)], y)

    def _register(self, kind: str, pins: Mapping[str, Bits], parameters: Json) -> None:
        def control(pin: str, otherwise: int) -> Bits:
            if pin in pins and "1" not in parameters[f"{pin}_POLARITY"]:
                return self.copy(pins[pin], 1, invert=True)
            return pins.get(pin, [otherwise])

        enable, reset = control("EN", ONE), control("SRST", ZERO)
        if kind == "sdffce":
            reset = self.new(Op.AND, enable + reset, 1)
        initial = _fitted(_constant(parameters.get("SRST_VALUE", "0")), len(pins["Q"]))
        self.new(Op.REGISTER, enable + reset + pins["D"] + initial, pins["Q"])

    def _memory(self, pins: Mapping[str, Bits], parameters: Json) -> None:
        name = parameters["MEMID"].removeprefix("\\")
        width, depth, size = (int(parameters[key], 2) for key in ("WIDTH", "SIZE", "ABITS"))
        enables = set(pins["WR_EN"])
        if len(pins["RD_DATA"]) != width or len(enables) > 1 or len(pins["WR_DATA"]) > width:
            raise KemforgeError(f"{name} has more than one port to read or to write whole words")
        if not enables:
            content = _constant(parameters["INIT"])
            columns = {net: content[i::width] for i, net in enumerate(pins["RD_DATA"])}
            self._columns[tuple(pins["RD_ADDR"])] |= columns
            return
        shape = {"size": size, "depth": depth, "memory": name}
        self.new(Op.READ, pins["RD_ADDR"], pins["RD_DATA"], **shape)
        self.new(Op.WRITE, [*enables, *pins["WR_ADDR"], *pins["WR_DATA"]], [], **shape)
