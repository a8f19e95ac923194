"""Runs one step of a task on unknown state and inputs, and notes all that it does."""

from itertools import accumulate
from typing import override

from kemforge.hls.directives import RuleBook
from kemforge.hls.errors import SynthesisError, UntranslatableError
from kemforge.hls.execute import operations
from kemforge.hls.execute.counters import MisalignedError
from kemforge.hls.execute.interpreter import Interpreter
from kemforge.hls.execute.loops import labelled_loops, run_rolled
from kemforge.hls.execute.memory import (
    Address,
    Choice,
    Pointer,
    Region,
    Value,
    as_node,
    as_pointer,
    cells_at,
)
from kemforge.hls.execute.packing import field_cell, field_value, pack, unpack
from kemforge.hls.execute.paths import Guard
from kemforge.hls.execute.records import Access, Stage, State, Step, Target
from kemforge.hls.graph import arithmetic
from kemforge.hls.graph.logic import select
from kemforge.hls.graph.node import FALSE, Node, const, is_fixed, new_input
from kemforge.hls.graph.wiring import concat, cut, truncate
from kemforge.hls.llvm.layout import Layout, Resource, layout_of
from kemforge.hls.llvm.module import Function, Module
from kemforge.hls.masking import declassification_name
from kemforge.hls.network import STREAM_KINDS, Link, Task


class StepInterpreter(Interpreter):
    def __init__(self, module: Module, task: Task, rules: RuleBook):
        super().__init__(module)
        self.task = task
        self.rules = rules
        self.step = Step()
        self._targets: dict[Address, Target] = {}
        self._tables: dict[Region, tuple[Layout, list[Node]]] = {}

    @override
    def global_region(self, name: str) -> Region:
        region = super().global_region(name)
        if not region.unwritable:
            region.unreadable = "a step uses a static or global variable: make it a member"
        return region

    def execute(self, misaligned: frozenset[int]) -> Step:
        task, step = self.task, self.step
        arguments: list[Value] = []
        for argument in task.arguments:
            region = Region(argument.name, 0)
            arguments.append(Address(region, 0))
            for resource, link in zip(argument.layout.resources, argument.links, strict=True):
                self._add_target(region, resource, argument.name + resource.path, link)
        own = Region("", task.layout.size)
        for resource in task.layout.resources:
            if resource.kind in STREAM_KINDS:
                raise UntranslatableError("a Fifo belongs in a network, not in a task")
            self._add_target(own, resource, resource.path, None)
        for member in task.layout.fields:
            reset = field_value(member, task.reset_values).param
            own.initial |= field_cell(
                member, self._new_state(member.path, member.bits, reset).value
            )
        function, arguments = self.module.function(task.step), [Address(own, 0), *arguments]
        with self.located_errors():
            if factors := self._rolled_loops(function):
                run_rolled(self, function, arguments, factors, self._new_state, misaligned)
            else:
                self.call(task.step, arguments)
        for state, member in zip(step.states, task.layout.fields, strict=False):
            state.following = field_value(member, self.memory.cells(own))
        return step

    def _new_state(self, name: str, width: int, reset: int = 0) -> State:
        value = new_input(self.step.namer(name), width)
        self.step.states.append(State(value.name, value, reset, value))
        return self.step.states[-1]

    def _rolled_loops(self, function: Function) -> dict[int, int]:
        factors = {}
        for label, body in labelled_loops(function).items():
            places = [f"{place}/{label}" for place in self.task.places]
            pipeline, unroll = (self.rules.find(kind, places) for kind in ("pipeline", "unroll"))
            if unroll and "factor" in unroll.options:
                factors[body] = int(unroll.options["factor"])
            elif pipeline and not unroll:
                factors[body] = 1
            if pipeline:
                self.step.interval = max(self.step.interval, int(pipeline.options.get("ii", 1)))
        return factors

    def _add_target(self, region: Region, resource: Resource, name: str, link: Link | None) -> None:
        self.step.targets.append(Target(self.step.namer(name), resource, link))
        self._targets[Address(region, resource.offset)] = self.step.targets[-1]

    def places(self) -> list[str]:
        """The task, and each function that is being executed."""
        debug = self.module.debug
        frames = [frame.function.debug for frame in self.stack if frame.function.debug]
        return [*self.task.places, *map(debug.plain_name, frames)]

    def _binding(self) -> str:
        if not self.rules.has("bind_op"):
            return ""
        rule = self.rules.find("bind_op", self.places(), self.variable_being_set())
        return rule.options["impl"] if rule else ""

    @override
    def multiply(self, a: Node, b: Node) -> Node:
        wiring = any(is_fixed(x) and x.param.bit_count() <= 1 for x in (a, b))
        constant = is_fixed(a) and is_fixed(b)
        return operations.multiply(a, b, "fabric" if wiring or constant else self._binding())

    @override
    def call(self, name: str, arguments: list[Value]) -> Value | None:
        match name.removeprefix("@kemforge_"):
            case "stream_read" | "stream_read_nb" | "ram_read" | "delay_front" as action:
                return self._fetch(action, arguments)
            case "stream_write" | "stream_write_nb" | "ram_write" | "delay_push" as action:
                return self._put(action, arguments)
            case "rom_read":
                self._look_up(*arguments)
            case "barrier" | "register" as kind:
                self._stage(kind, as_pointer(arguments[0]))
            case "dsp":
                a, b, addend = map(as_node, arguments)
                if self._binding() == "fabric":
                    return self.tagged(arithmetic.add(arithmetic.fabric_product(a, b), addend))
                return self.tagged(arithmetic.dsp(a, b, addend))
            case _:
                return super().call(name, arguments)
        return None

    def _note(
        self, action: str, pointer: Pointer, guard: Guard, operands: tuple[Node, ...], width: int
    ) -> Node:
        """Records an access to each target that the pointer may pick, and returns the result."""
        if isinstance(pointer, Address):
            result = new_input("", width) if width else None
            access = Access(action, guard, operands, result, self.trace()[0])
            self._targets[pointer].accesses.append(access)
            return result or FALSE
        results = []
        for position, option in enumerate(pointer.options):
            chosen = arithmetic.equal(pointer.selector, const(position, pointer.selector.width))
            results.append(self._note(action, option, (*guard, chosen), operands, width))
        return select(pointer.selector, results)

    def _payload(self, pointer: Pointer) -> Layout:
        while isinstance(pointer, Choice):
            pointer = pointer.options[0]
        if pointer not in self._targets:
            raise UntranslatableError("a step may use only its own memories and its arguments")
        return self._targets[pointer].resource.payload

    def _fetch(self, action: str, arguments: list[Value]) -> Node | None:
        target, *address, destination = arguments
        payload, polls = self._payload(as_pointer(target)), action == "stream_read_nb"
        operands = tuple(map(as_node, address))
        result = self._note(action, as_pointer(target), self.guard, operands, payload.width + polls)
        value, *found = cut(result, {0, payload.width, result.width})
        if isinstance(target, Address) and payload.fields:
            for member, bits in zip(payload.fields, cut(value, _field_edges(payload)), strict=True):
                bits.name = self._targets[target].name + member.path
        self._deliver(destination, payload, value)
        return found[0] if polls else None

    def _deliver(self, destination: Value, payload: Layout, value: Node) -> None:
        if payload.fields:
            # Tail padding may hold a member of an enclosing object.
            size = max(member.offset + member.size for member in payload.fields)
            self.memory.write(as_pointer(destination), size, unpack(payload, value))

    def _put(self, action: str, arguments: list[Value]) -> Node:
        target, *address, source = arguments
        payload = self._payload(as_pointer(target))
        value = pack(payload, self.memory.read(as_pointer(source), payload.size))
        operands, tries = (*map(as_node, address), value), action == "stream_write_nb"
        return self._note(action, as_pointer(target), self.guard, operands, int(tries))

    def _stage(self, kind: str, pointer: Pointer) -> None:
        debug = self.module.debug
        payload = layout_of(debug, debug.parameter_types(self.stack[-1].function.debug)[0])
        value = pack(payload, self.memory.read(pointer, payload.size))
        self._deliver(pointer, payload, self._staged(kind, value, value.width))

    def _staged(self, kind: str, value: Node, width: int, contents: tuple[int, ...] = ()) -> Node:
        special = declassification_name(self.module.debug, self.stack) if kind == "barrier" else ""
        name = self.step.namer(f"{special or kind}_line{self.trace()[0].line}")
        result = new_input(name, width)
        self.step.stages.append(Stage(kind, name, value, result, self.trace()[0], contents))
        return result

    def _look_up(self, table: Value, position: Value, destination: Value) -> None:
        assert isinstance(table, Address)
        debug, region = self.module.debug, table.region
        function = debug[self.stack[-1].function.debug]
        if region not in self._tables:
            entry = layout_of(debug, debug.items(debug[function["type"]]["types"])[0])
            starts = range(0, region.size, entry.size)
            words = [pack(entry, cells_at(region.initial, at, entry.size)) for at in starts]
            self._tables[region] = entry, words
        entry, words = self._tables[region]
        index = truncate(as_node(position), (len(words) - 1).bit_length() or 1)
        if is_fixed(index) and index.param >= len(words):
            raise UntranslatableError("a Rom index is out of range")
        contents = debug.template_arguments(function["scope"])["Contents"]["type"]
        rule = self.rules.find("bind_storage", self.places(), [debug.plain_name(contents)])
        block = (
            rule.options["impl"] == "bram" if rule else debug.plain_name(contents) == "InBlockRam"
        )
        if block and not is_fixed(index) and len(words) > 1:
            value = self._staged("rom_block", index, entry.width, tuple(x.param for x in words))
        else:
            columns = zip(*(cut(word, _field_edges(entry)) for word in words), strict=True)
            value = self.tagged(concat(select(index, column) for column in columns))
        self._deliver(destination, entry, value)


def _field_edges(layout: Layout) -> list[int]:
    return list(accumulate((member.bits for member in layout.fields), initial=0))


def execute_step(
    module: Module, task: Task, rules: RuleBook, misaligned: frozenset[int] = frozenset()
) -> Step:
    try:
        return StepInterpreter(module, task, rules).execute(misaligned)
    except MisalignedError as error:
        return execute_step(module, task, rules, misaligned | {error.body})
    except UntranslatableError as error:
        raise SynthesisError(f"{task.location}: {error}") from None
