"""The top module: tasks joined by FIFOs."""

from collections.abc import Collection, Mapping, Sequence
from graphlib import CycleError, TopologicalSorter

from kemforge.hls.backend.verilog import instance, literal, module_text, stream_pins, vector
from kemforge.hls.design import Design, FifoInfo, PortInfo, TaskInfo
from kemforge.hls.errors import SynthesisError
from kemforge.hls.masking import KEPT_INSTANCE
from kemforge.hls.names import Namer
from kemforge.hls.network import Link, Network

_SIGNALS = ("data", "valid", "ready")


def _ends(link: Link, tasks: Sequence[TaskInfo]) -> dict[str, str]:
    """The task that uses the link in each direction."""
    ends: dict[str, str] = {}
    for task in tasks:
        for port in task.ports:
            if port.stream == link.path:
                if port.direction in ends:
                    verb = "read" if port.direction == "in" else "written"
                    rivals = f"{ends[port.direction]} and {task.path}"
                    raise SynthesisError(f"{link.location}: {link.path} is {verb} by both {rivals}")
                ends[port.direction] = task.path
    return ends


def connect(
    network: Network, tasks: Sequence[TaskInfo], namer: Namer
) -> tuple[list[PortInfo], list[FifoInfo]]:
    """Checks that every stream has its two ends. A FIFO that nobody uses is left out."""
    ports, fifos = [], []
    for link in network.ports:
        if len(ends := _ends(link, tasks)) != 1:
            raise SynthesisError(f"{link.location}: one task must read or write {link.path}")
        ports.append(PortInfo(link.path, next(iter(ends)), link.payload.width, link.path))
    for link in network.fifos:
        if len(ends := _ends(link, tasks)) == 1:
            missing = "writes" if "in" in ends else "reads"
            raise SynthesisError(f"{link.location}: no task {missing} {link.path}")
        if ends:
            shape = (link.payload.width, link.depth, link.storage)
            name = namer(f"{link.path}_fifo")
            fifos.append(FifoInfo(link.path, name, *shape, ends["out"], ends["in"]))
    _refuse_combinational_loops(network, fifos)
    return ports, fifos


def _refuse_combinational_loops(network: Network, fifos: Sequence[FifoInfo]) -> None:
    """`ready` passes through every task, and through every FIFO of depth 0 or 1."""
    passing = [fifo for fifo in fifos if fifo.storage in ("wire", "register")]
    feeds = {x.path: [y.path for y in passing if y.consumer == x.producer] for x in passing}
    try:
        TopologicalSorter(feeds).prepare()
    except CycleError as error:
        loop = error.args[1][1:]
        location = next(link.location for link in network.fifos if link.path == loop[0])
        raise SynthesisError(
            f"{location}: `ready` loops through {', '.join(loop)}: give one of them depth 2"
        ) from None


def fifo_lines(fifo: FifoInfo, gated: bool, attributes: Sequence[str]) -> list[str]:
    parameters: dict[str, object] = {"WIDTH": fifo.width}
    connections = {} if fifo.storage == "wire" else {"clk": "clk", "rst": "rst"}
    module = {"wire": "wire", "bram": "block"}.get(fifo.storage, "lut")
    if fifo.storage in ("register", "mailbox"):
        module, parameters["HALF_RATE"] = "register", fifo.storage == "mailbox"
    elif fifo.depth:
        parameters["DEPTH"], connections["wipe"] = fifo.depth, "wipe"
    if fifo.storage == "registers":
        parameters["FLIP_FLOPS"] = 1
    lines = []
    for side in ("in", "out"):
        name = f"{fifo.instance}_{side}"
        connections |= {f"{side}_{signal}": f"{name}_{signal}" for signal in _SIGNALS}
        lines += [f"  wire {vector(fifo.width)}{name}_data;", f"  wire {name}_valid, {name}_ready;"]
    if gated:
        connections["in_data"] = f"rst ? {literal(0, fifo.width)} : {connections['in_data']}"
    unit = instance(f"kemforge_fifo_{module}", fifo.instance, parameters, connections)
    return [*lines, *attributes, unit]


def top_module(design: Design, gated: Collection[str], address_bits: Mapping[str, int]) -> str:
    """`gated` FIFOs take zeros during a wipe; `address_bits` is what each task's RAMs need."""
    pins = ["input wire wipe"]
    for port in design.ports:
        pins += stream_pins(port.name, port.width, port.direction)
    wires = {(port.stream, port.direction): port.name for port in design.ports}
    bits = max(address_bits.values())
    body = [
        f"  reg [{bits - 1}:0] wipe_address;",
        f"  always @(posedge clk) wipe_address <= wipe ? wipe_address + 1'b1 : {literal(0, bits)};",
    ]
    # No logic may move between the shares of a masked design.
    kept = [f"  {KEPT_INSTANCE}"] if any(task.is_gadget for task in design.tasks) else []
    for fifo in design.fifos:
        wires[fifo.path, "out"] = f"{fifo.instance}_in"
        wires[fifo.path, "in"] = f"{fifo.instance}_out"
        body += fifo_lines(fifo, fifo.path in gated, kept)
    for task in design.tasks:
        address = f"wipe_address[{address_bits[task.path] - 1}:0]"
        connections = {"clk": "clk", "rst": "rst", "wipe": "wipe", "wipe_address": address}
        for port in task.ports:
            wire = wires[port.stream, port.direction]
            connections |= {f"{port.name}_{signal}": f"{wire}_{signal}" for signal in _SIGNALS}
        body += [*kept, instance(task.module, task.instance, {}, connections)]
    return module_text(design.top, pins, body)
