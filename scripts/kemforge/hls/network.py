"""Finds the tasks and the streams of a top, by running it and noting each call of run()."""

import re
from dataclasses import dataclass
from typing import override

from kemforge.hls.directives import RuleBook
from kemforge.hls.errors import Location, SynthesisError, UntranslatableError
from kemforge.hls.execute.interpreter import Interpreter
from kemforge.hls.execute.memory import Address, Cells, Region, Value, cells_at
from kemforge.hls.llvm.layout import Layout, Resource, layout_of, network_layout
from kemforge.hls.llvm.module import Module
from kemforge.hls.masking import is_gadget
from kemforge.hls.names import identifier

STREAM_KINDS = ("Stream", "Fifo", "Mailbox")
_RUN = "@_ZN8kemforge3runI"
_MOST_LUTRAM_DEPTH = 64
# Below this width two registers and a multiplexer beat a depth-2 LUT RAM, and they are faster.
_LEAST_LUTRAM_WIDTH = 16


@dataclass(frozen=True)
class Link:
    """A FIFO, or a port of the top (whose storage is "port")."""

    path: str
    payload: Layout
    depth: int
    storage: str
    location: Location


@dataclass(frozen=True)
class Argument:
    """A parameter of a step: one stream or several."""

    name: str
    layout: Layout
    links: list[Link]


@dataclass(frozen=True)
class Task:
    path: str
    type_name: str
    class_name: str
    step: str
    location: Location
    layout: Layout
    reset_values: Cells
    arguments: list[Argument]
    is_gadget: bool = False

    @property
    def places(self) -> list[str]:
        """The locations by which a directive can name it."""
        return [self.path, self.class_name, f"{self.class_name}::step"]


@dataclass(frozen=True)
class Network:
    ports: list[Link]
    fifos: list[Link]
    tasks: list[Task]


def member_names(resource: Resource) -> list[str]:
    """`links[2]` answers to `links` too."""
    name = resource.path.rpartition(".")[2]
    return [name, name.partition("[")[0]]


def owner_places(module: Module, resource: Resource, path: str) -> list[str]:
    """The locations by which a directive can name the struct that declares the resource."""
    record = module.debug[resource.declaration]
    owner = module.debug.plain_name(record["scope"]) if "scope" in record else ""
    return [path.rpartition(".")[0], owner, f"{owner}::connect", f"{owner}::step"]


def find_top(module: Module, top: str) -> str:
    for name in module.function_names():
        if re.match(rf"@(_ZL?|_ZN.*){len(top)}{re.escape(top)}|@{re.escape(top)}$", name):
            debug = module.function(name).debug
            if debug and module.debug.plain_name(debug) == top:
                return name
    raise SynthesisError(f"there is no top function called {top}")


def top_ports(module: Module, top: str) -> list[Link]:
    function = module.function(find_top(module, top))
    location = module.debug.location(function.debug)
    ports = []
    types = module.debug.parameter_types(function.debug)
    for parameter, reference in zip(function.parameters, types, strict=False):
        try:
            stream = _streams_of(module, reference).resources
            if [resource.path for resource in stream] != [""]:
                raise UntranslatableError("each argument of a top must be one Stream<T>&")
        except UntranslatableError as error:
            raise SynthesisError(f"{location}: {error}") from None
        ports.append(Link(identifier(parameter), stream[0].payload, 0, "port", location))
    return ports


def _streams_of(module: Module, reference: str) -> Layout:
    debug = module.debug
    if debug[debug.underlying(reference)].get("tag") == "DW_TAG_reference_type":
        layout = layout_of(debug, debug.referent(reference))
        if not layout.fields and all(x.kind in STREAM_KINDS for x in layout.resources):
            return layout
    raise UntranslatableError("only references to streams, or to groups of streams, can be passed")


def _default_storage(kind: str, depth: int, width: int) -> str:
    if depth < 2:
        return "mailbox" if kind == "Mailbox" else ("wire", "register")[depth]
    if depth == 2 and width < _LEAST_LUTRAM_WIDTH:
        return "registers"
    return "lutram" if depth <= _MOST_LUTRAM_DEPTH else "bram"


class _Elaborator(Interpreter):
    def __init__(self, module: Module, top: str):
        super().__init__(module)
        self.top = top
        self.calls: list[tuple[str, list[Address], Location]] = []
        self.links: dict[Address, Link] = {}
        self.structs: dict[tuple[Address, str], str] = {}

    @override
    def call(self, name: str, arguments: list[Value]) -> Value | None:
        if name.startswith("@kemforge_"):
            raise UntranslatableError("a network only connects tasks: move this into a step()")
        if not name.startswith(_RUN):
            return super().call(name, arguments)
        addresses = [x for x in arguments if isinstance(x, Address)]
        self.calls.append((name, addresses, self.trace()[0]))
        return None

    def survey_statics(self, rules: RuleBook) -> None:
        debug = self.module.debug
        used = {address.region for _, addresses, _ in self.calls for address in addresses}
        statics = {name: region for name, region in self.globals.items() if region in used}
        for name, region in statics.items():
            variable = debug[self.module.global_variable(name).debug]["var"]
            try:
                layout = network_layout(debug, debug[variable]["type"], variable)
            except UntranslatableError as error:
                raise SynthesisError(f"{debug.location(variable)}: {error}") from None
            own_name = debug[variable]["name"]
            prefix = own_name if len(statics) > 1 else ""
            for (offset, kind), path in layout.structs.items():
                self.structs[Address(region, offset), kind] = (prefix + path).strip(".") or own_name
            for resource in layout.resources:
                if resource.kind in STREAM_KINDS:
                    path = (prefix + resource.path).strip(".")
                    self.links[Address(region, resource.offset)] = self._fifo(resource, path, rules)

    def _fifo(self, resource: Resource, path: str, rules: RuleBook) -> Link:
        places = [place or self.top for place in owner_places(self.module, resource, path)]
        names = member_names(resource)
        depth = resource.numbers.get("DEPTH", 1 if resource.kind == "Mailbox" else 2)
        if rule := rules.find("stream", places, names):
            depth = int(rule.options["depth"])
        storage = _default_storage(resource.kind, depth, resource.payload.width)
        if rule := rules.find("bind_storage", places, names):
            if depth < 2 or rule.options.get("type", "fifo") != "fifo":
                raise rule.error(f"{path} can only be bound as a fifo of depth 2 or more")
            storage = rule.options["impl"]
        location = self.module.debug.location(resource.declaration)
        return Link(path, resource.payload, depth, storage, location)

    def task(self, run: str, addresses: list[Address]) -> Task:
        debug = self.module.debug
        function = self.module.function(run)
        own_type, *types = debug.parameter_types(function.debug)
        kind = debug.referent(own_type)
        if (addresses[0], kind) not in self.structs:
            raise UntranslatableError("a task must be static, or a member of a static network")
        step = self.module.function([x.detail for x in function.blocks[0] if x.op == "call"][-1])
        arguments = []
        for name, reference, address in zip(step.parameters[1:], types, addresses[1:], strict=True):
            layout = _streams_of(self.module, reference)
            places = [Address(address.region, address.offset + x.offset) for x in layout.resources]
            if any(place not in self.links for place in places):
                raise UntranslatableError("a Fifo must be a member of a static network")
            arguments.append(Argument(name[1:], layout, [self.links[place] for place in places]))
        layout = layout_of(debug, kind)
        region, offset = addresses[0]
        return Task(
            path=self.structs[addresses[0], kind],
            type_name=debug[kind].get("name", "task"),
            class_name=debug.plain_name(kind),
            step=step.name,
            location=debug.location(step.debug),
            layout=layout,
            reset_values=cells_at(self.memory.cells(region), offset, layout.size),
            arguments=arguments,
            is_gadget=is_gadget(debug, kind),
        )


def elaborate(module: Module, top: str, rules: RuleBook) -> Network:
    elaborator = _Elaborator(module, top)
    ports = top_ports(module, top)
    addresses = [Address(Region(port.path, 1), 0) for port in ports]
    with elaborator.located_errors():
        for name in module.function_names():
            if name.startswith("@_GLOBAL__sub_I_"):
                elaborator.call(name, [])
        elaborator.call(find_top(module, top), list(addresses))
    elaborator.survey_statics(rules)
    fifos = list(elaborator.links.values())
    elaborator.links |= dict(zip(addresses, ports, strict=True))
    tasks: dict[str, Task] = {}
    for run, arguments, location in elaborator.calls:
        try:
            task = elaborator.task(run, arguments)
        except UntranslatableError as error:
            raise SynthesisError(f"{location}: {error}") from None
        if tasks.setdefault(task.path, task) is not task:
            raise SynthesisError(f"{location}: the task {task.path} is run twice")
    if not tasks:
        raise SynthesisError(f"the top {top} runs no task")
    return Network(ports, fifos, list(tasks.values()))
