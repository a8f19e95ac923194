"""Runs a function on symbolic values. A branch on a run-time value forks the path, and the forks
merge where they meet again; loops unroll because their counters stay constant."""

import re
from collections.abc import Callable, Container, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from kemforge.hls.errors import Location, SynthesisError, UntranslatableError
from kemforge.hls.execute import operations
from kemforge.hls.execute.memory import (
    Address,
    Cells,
    Memory,
    Region,
    Value,
    as_node,
    as_pointer,
    moved,
    pick_value,
    scalar_at,
)
from kemforge.hls.execute.paths import Guard, join
from kemforge.hls.graph.arithmetic import equal
from kemforge.hls.graph.logic import any_of, invert
from kemforge.hls.graph.node import FALSE, TRUE, Node, defined, is_fixed
from kemforge.hls.graph.wiring import concat, extend, parts_of, truncate
from kemforge.hls.llvm.instructions import Instruction
from kemforge.hls.llvm.module import Function, Module
from kemforge.hls.llvm.syntax import Operand, Symbol, Type
from kemforge.paths import HLS_SRC

MOST_BLOCKS = 100_000
# A loop whose end depends on run-time values lengthens the guard on every round.
MOST_CONDITIONS = 300
MOST_NESTED_CALLS = 100
_LIBRARY = str(HLS_SRC / "base")
_VARIABLE = re.compile(r"%(?!retval|coerce|tmp|__)([A-Za-z_]\w*)$")
RETURN = 1 << 30


@dataclass(slots=True)
class Path:
    memory: Memory
    # What the path hands to the phis of its next block, or to the caller.
    carried: list[Value] = field(default_factory=list)


# The paths that are about to enter each block.
type Waiting = dict[int, list[tuple[Guard, Path]]]


@dataclass(slots=True)
class Frame:
    function: Function
    registers: dict[str, Value]
    in_library: bool
    variables: list[Region] = field(default_factory=list)
    waiting: Waiting = field(default_factory=dict)
    current: Instruction | None = None


def merge_paths(condition: Node, if_true: Path, if_false: Path) -> Path:
    pairs = zip(if_false.carried, if_true.carried, strict=True)
    memory = Memory.merged(condition, if_true.memory, if_false.memory)
    return Path(memory, [pick_value(condition, pair) for pair in pairs])


class Interpreter:
    """Subclasses give meaning to calls, by overriding `call`."""

    def __init__(self, module: Module):
        self.module = module
        self.memory = Memory()
        self.guard: Guard = ()
        self.stack: list[Frame] = []
        self.globals: dict[str, Region] = {}
        self._handlers: dict[str, Callable[[Instruction, list[Value]], Value | None]] = {
            **dict.fromkeys(operations.BINARY, self._binary),
            **dict.fromkeys(("zext", "sext", "trunc"), self._resize),
            "mul": lambda _, x: self.tagged(self.multiply(as_node(x[0]), as_node(x[1]))),
            "icmp": lambda line, x: self.tagged(operations.compare(line.detail, *x)),
            "select": lambda _, x: pick_value(as_node(x[0]), [x[2], x[1]]),
            "freeze": lambda _, x: x[0],
            "alloca": self._allocate,
            "declare": self._declare,
            "load": self._load,
            "store": self._store,
            "getelementptr": self._address,
            "extractvalue": self._extract,
            "call": lambda line, x: self.call(line.detail, x),
            "unsupported": self._refuse,
        }

    @contextmanager
    def located_errors(self) -> Iterator[None]:
        try:
            yield
        except UntranslatableError as error:
            first, *callers = dict.fromkeys(self.trace())
            lines = [f"{first}: {error}", *(f"  called from {caller}" for caller in callers)]
            raise SynthesisError("\n".join(lines)) from None

    def trace(self) -> list[Location]:
        """The user's lines that are being executed, innermost first."""
        frames = [frame for frame in reversed(self.stack) if not frame.in_library]
        return [self._location(frame) for frame in frames or self.stack] or [Location("", 0)]

    def _location(self, frame: Frame) -> Location:
        debug = (frame.current and frame.current.debug) or frame.function.debug
        return self.module.debug.location(debug)

    def variable_being_set(self) -> list[str]:
        """The variables declared on the lines that are being executed, and "" for none."""
        lines = [(frame.function, self._location(frame).line) for frame in self.stack]
        return ["", *(name for f, line in lines for name in f.variables_by_line.get(line, []))]

    def tagged(self, value: Node) -> Node:
        for node in _logic_in(value):
            node.origin = node.origin or self.trace()[0]
        return value

    def multiply(self, a: Node, b: Node) -> Node:
        return operations.multiply(a, b, "")

    def global_region(self, name: str) -> Region:
        if name not in self.globals:
            variable = self.module.global_variable(name)
            region = self.globals[name] = Region(name[1:], variable.size)
            if variable.constant:
                region.unwritable = "a constant is written"
            for offset, size, operand in variable.scalars:
                value = self._constant(operand)
                region.initial[offset] = size, value
        return self.globals[name]

    def _constant(self, operand: Operand) -> Node | Address:
        if isinstance(operand, Symbol):
            region = self.global_region(operand.name) if operand.name else _NOWHERE
            return Address(region, operand.offset)
        assert isinstance(operand, Node)
        return operand

    def call(self, name: str, arguments: list[Value]) -> Value | None:
        if name.startswith(("@llvm.memcpy", "@llvm.memmove", "@llvm.memset")):
            self._fill(arguments)
            return None
        frame = self.enter(self.module.function(name), arguments)
        guard = self.guard
        frame.waiting[0] = [(guard, Path(self.memory))]
        if not (returns := self.advance(frame, (RETURN,))):
            raise UntranslatableError("this function never returns")
        _, path = join(returns[RETURN], merge_paths)
        self.guard, self.memory = guard, path.memory
        for region in frame.variables:
            self.memory.forget(region)
        self.stack.pop()
        return path.carried[0] if path.carried else None

    def enter(self, function: Function, arguments: list[Value]) -> Frame:
        if len(self.stack) > MOST_NESTED_CALLS:
            raise UntranslatableError("this recursion does not end at compile time")
        file = self.module.debug.location(function.debug).file if function.debug else _LIBRARY
        registers = dict(zip(function.parameters, arguments, strict=True))
        self.stack.append(Frame(function, registers, file.startswith(_LIBRARY)))
        return self.stack[-1]

    def advance(self, frame: Frame, stops: Container[int]) -> Waiting:
        """Runs the frame's waiting paths until each has come to one of the blocks in `stops`.

        The earliest block goes first, so that all the paths into a block have arrived by its turn.
        """
        for _ in range(MOST_BLOCKS):
            index = min((block for block in frame.waiting if block not in stops), default=None)
            if index is None:
                stopped, frame.waiting = frame.waiting, {}
                return stopped
            self.run_block(frame, index, frame.waiting.pop(index))
        raise UntranslatableError("a loop does not end, or is too long to unroll")

    def _values(self, frame: Frame, operands: list[Operand]) -> list[Value]:
        registers = frame.registers
        return [registers[x] if isinstance(x, str) else self._constant(x) for x in operands]

    def run_block(self, frame: Frame, index: int, paths: list[tuple[Guard, Path]]) -> None:
        self.guard, path = join(paths, merge_paths)
        self.memory, phis = path.memory, path.carried
        if len(self.guard) > MOST_CONDITIONS:
            raise UntranslatableError("a loop in a step needs a constant bound")
        *body, last = frame.function.blocks[index]
        for phi, carried in zip(body, phis, strict=False):
            frame.registers[phi.result] = carried
        for line in body[len(phis) :]:
            frame.current = line
            value = self._handlers[line.op](line, self._values(frame, line.operands))
            if value is not None:
                frame.registers[line.result] = value
        frame.current = last
        operands = self._values(frame, last.operands)
        if last.op == "ret":
            frame.waiting.setdefault(RETURN, []).append((self.guard, Path(self.memory, operands)))
        elif last.op in ("br", "switch"):
            self._branch(frame, index, last.labels, [as_node(x) for x in operands])
        elif last.op != "unreachable":
            self._refuse(last, operands)

    def _branch(self, frame: Frame, source: int, labels: list[str], operands: list[Node]) -> None:
        function = frame.function
        if frame.current and frame.current.op == "switch":
            tests: dict[str, list[Node]] = {}
            for label, value in zip(labels[1:], operands[1:], strict=True):
                tests.setdefault(label, []).append(self.tagged(equal(operands[0], value)))
            edges = [(label, any_of(hits)) for label, hits in tests.items()] + [(labels[0], TRUE)]
        else:
            edges = list(zip(labels, [*map(defined, operands), TRUE], strict=True))
        targets = [(function.block_index[label], test) for label, test in edges]
        targets = [x for x in targets if function.blocks[x[0]][0].op != "unreachable"] or targets
        guard = self.guard
        for position, (target, test) in enumerate(targets):
            certain = test is TRUE or position == len(targets) - 1 or test in guard
            if not certain and (test is FALSE or invert(test) in guard):
                continue
            phis = [line for line in function.blocks[target] if line.op == "phi"]
            sources = [phi.operands[phi.labels.index(function.labels[source])] for phi in phis]
            path = Path(
                self.memory if certain else self.memory.fork(), self._values(frame, sources)
            )
            frame.waiting.setdefault(target, []).append(
                (guard if certain else (*guard, test), path)
            )
            if certain:
                return
            guard = (*guard, invert(test))

    def _binary(self, line: Instruction, operands: list[Value]) -> Value:
        return self.tagged(operations.BINARY[line.op](as_node(operands[0]), as_node(operands[1])))

    def _resize(self, line: Instruction, operands: list[Value]) -> Value:
        return extend(as_node(operands[0]), line.type.bits, signed=line.op == "sext")

    def _allocate(self, line: Instruction, _: list[Value]) -> Value:
        frame = self.stack[-1]
        found = None if frame.in_library else _VARIABLE.match(line.result)
        frame.variables.append(Region(found[1] if found else "", line.type.size))
        return Address(frame.variables[-1], 0)

    def _declare(self, _: Instruction, operands: list[Value]) -> None:
        """A variable in a loop must not inherit the last round's value: that would cost logic."""
        if isinstance(operands[0], Address) and operands[0].region in self.stack[-1].variables:
            self.memory.forget(operands[0].region)

    def _load(self, line: Instruction, operands: list[Value]) -> Value:
        pointer, kind = as_pointer(operands[0]), line.type
        if kind.kind in ("array", "struct"):
            return self.memory.read(pointer, kind.size)
        value = self.memory.load(pointer, _stored_bytes(kind))
        if kind.bits and isinstance(value, Node):
            value = truncate(value, kind.bits)
            return value if isinstance(pointer, Address) else self.tagged(value)
        return value

    def _store(self, line: Instruction, operands: list[Value]) -> None:
        value, pointer, size = operands[0], as_pointer(operands[1]), _stored_bytes(line.type)
        if isinstance(value, Node):
            if isinstance(pointer, Address) and pointer.region.name and not pointer.region.initial:
                for node in _logic_in(value):
                    node.name = node.name or pointer.region.name
            value = extend(value, 8 * size, signed=False)
        self.memory.write(pointer, size, value if isinstance(value, dict) else {0: (size, value)})

    def _address(self, line: Instruction, operands: list[Value]) -> Value:
        pointer = moved(as_pointer(operands[0]), line.offset)
        for index, (stride, count) in zip(operands[1:], line.strides, strict=True):
            pointer = operations.indexed(pointer, defined(as_node(index)), stride, count)
        return pointer

    def _extract(self, line: Instruction, operands: list[Value]) -> Value:
        assert isinstance(operands[0], dict)
        value = scalar_at(operands[0], line.offset, _stored_bytes(line.type))
        return truncate(value, line.type.bits or 64) if isinstance(value, Node) else value

    def _fill(self, arguments: list[Value]) -> None:
        target, source, length = as_pointer(arguments[0]), arguments[1], as_node(arguments[2])
        if not is_fixed(length):
            raise UntranslatableError("a copy needs a constant length")
        if size := length.param:
            cells: Cells
            if isinstance(source, Node):
                cells = {0: (size, concat([source] * size))}
            else:
                cells = self.memory.read(as_pointer(source), size)
            self.memory.write(target, size, cells)

    def _refuse(self, line: Instruction, _: list[Value]) -> None:
        raise UntranslatableError(line.detail or f"the operation `{line.op}` has no hardware")


_NOWHERE = Region("", 0, unreadable="a null pointer is followed")


def _stored_bytes(kind: Type) -> int:
    return (kind.bits + 7) // 8 or kind.size


def _logic_in(value: Node) -> list[Node]:
    """The operations that a value is wired to."""
    if not value.operands:
        return []
    cores = [part.operands[0] if part.op in ("slice", "sext") else part for part in parts_of(value)]
    return [core for core in cores if core.operands]
