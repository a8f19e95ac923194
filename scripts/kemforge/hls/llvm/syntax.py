"""Tokens, types and constants of LLVM's assembly language."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from kemforge.hls.errors import UntranslatableError
from kemforge.hls.graph.node import Node, const, undefined

_TOKEN = re.compile(r'[%@c]?"[^"]*"|<\{|\}>|[%@!#]?[-\w.$]+|\S')
_TYPE_START = re.compile(r"i\d+$|ptr$|void$|float$|double$|x86_fp80$|[%\[{<]")
POINTER_BYTES = 8


@dataclass(frozen=True)
class Type:
    kind: str  # int, ptr, void, array or struct
    size: int = 0
    align: int = 1
    bits: int = 0
    count: int = 0
    members: tuple[Type, ...] = ()
    offsets: tuple[int, ...] = ()

    def member(self, index: int) -> tuple[int, Type]:
        """Its offset and its type."""
        if self.kind == "array":
            return index * self.members[0].size, self.members[0]
        return self.offsets[index], self.members[index]


POINTER = Type("ptr", POINTER_BYTES, POINTER_BYTES)


@cache
def integer(bits: int) -> Type:
    size = 1 << ((bits - 1) // 8).bit_length() if bits <= 128 else -(-bits // 128) * 16
    return Type("int", size, min(size, 16), bits)


def _struct(members: list[Type], packed: bool) -> Type:
    align = 1 if packed else max((member.align for member in members), default=1)
    offsets, end = [], 0
    for member in members:
        offsets.append(end if packed else end + -end % member.align)
        end = offsets[-1] + member.size
    return Type("struct", end + -end % align, align, members=tuple(members), offsets=tuple(offsets))


class Symbol(NamedTuple):
    """The address of a global, or of something inside it. Null has no name."""

    name: str
    offset: int = 0


# A string names a register of the function.
type Operand = str | Node | Symbol


class NamedTypes:
    def __init__(self, sources: Mapping[str, str]):
        self._sources = sources
        self._parsed: dict[str, Type] = {}

    def __getitem__(self, name: str) -> Type:
        if name not in self._parsed:
            self._parsed[name] = Tokens(self._sources[name], self).type()
        return self._parsed[name]


class Tokens:
    """A cursor over one line."""

    def __init__(self, text: str, types: NamedTypes):
        self._tokens = ["", *reversed(_TOKEN.findall(text))]
        self._types = types

    def peek(self) -> str:
        return self._tokens[-1]

    def take(self) -> str:
        return self._tokens.pop()

    def accept(self, token: str) -> bool:
        return self.peek() == token and self.take() == token

    def items(self, closer: str) -> Iterator[None]:
        """Yields once for each entry of a list with commas, and takes the closing bracket."""
        while not self.accept(closer):
            yield
            self.accept(",")

    def _skip_word(self) -> None:
        if self.take() == "align":
            self.take()
        elif self.accept("("):
            while self.take() != ")":
                pass

    def type(self) -> Type:
        """Flags and attributes in front of the type are skipped."""
        while not _TYPE_START.match(self.peek()):
            self._skip_word()
        token = self.take()
        if token == "ptr":
            return POINTER
        if token == "void":
            return Type("void")
        if token[0] == "i":
            return integer(int(token[1:]))
        if token[0] == "%":
            return self._types[token]
        if token == "[":
            count = int(self.take())
            element = self.type()
            self.take()
            return Type("array", count * element.size, element.align, 0, count, (element,))
        if token in ("{", "<{"):
            members = [self.type() for _ in self.items("}" if token == "{" else "}>")]
            return _struct(members, packed=token == "<{")
        raise UntranslatableError("floating-point and vector types have no hardware")

    def operand(self, kind: Type) -> Operand:
        """Attributes in front of the value are skipped."""
        bits = kind.bits or 8 * kind.size
        while True:
            token = self.peek()
            if token[0] == "%":
                return self.take()
            if token[0] == "@" or token == "null":
                return Symbol(self.take().removeprefix("null"))
            if token.lstrip("-").isdigit():
                return const(int(self.take()), bits)
            if token in ("true", "false", "zeroinitializer"):
                return const(self.take() == "true", bits)
            if token in ("undef", "poison"):
                self.take()
                return undefined(bits)
            if token == "getelementptr":
                return self._constant_address()
            if token in (",", ")"):
                raise UntranslatableError("this constant expression has no hardware")
            self._skip_word()

    def typed_operand(self) -> Operand:
        return self.operand(self.type())

    def _constant_address(self) -> Symbol:
        while self.take() != "(":
            pass
        current = Type("array", members=(self.type(),))
        self.accept(",")
        base, *indices = [self.typed_operand() for _ in self.items(")")]
        assert isinstance(base, Symbol)
        offset = base.offset
        for index in indices:
            assert isinstance(index, Node)
            step, current = current.member(index.low)
            offset += step
        return Symbol(base.name, offset)

    def initializer(self, kind: Type, offset: int = 0) -> Iterator[tuple[int, int, Operand]]:
        """The scalars of a constant, as (offset, size, value)."""
        if kind.kind in ("int", "ptr"):
            yield offset, kind.size, self.operand(kind)
        elif self.peek().startswith('c"'):
            text = re.findall(r"\\\\|\\..|.", self.take()[2:-1])
            for i, char in enumerate(text):
                yield offset + i, 1, const(int(char[1:], 16) if char[2:] else ord(char[0]), 8)
        elif closer := {"[": "]", "{": "}", "<{": "}>"}.get(self.peek()):
            self.take()
            for index, _ in enumerate(self.items(closer)):
                yield from self.initializer(self.type(), offset + kind.member(index)[0])
        elif kind.size:
            yield offset, kind.size, self.operand(kind)
        else:
            self.take()
