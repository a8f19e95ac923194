"""From a design's Verilog, as it is shipped, to a circuit that can be run in lockstep."""

import json
import pickle
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from kemforge import progress
from kemforge.cache import cached_folder, digest
from kemforge.core.build import Core
from kemforge.hls import Design
from kemforge.sim import verilator
from kemforge.sim.instrumented.harness import CORE_PORTS, INSTANCE, Stream
from kemforge.sim.instrumented.signals import Kind, Signal, tasks_of
from kemforge.sim.instrumented.subject import MAKERS, Subject
from kemforge.sim.lockstep.cells import (
    ONE,
    WORD_LEVEL_TYPES,
    ZERO,
    Bits,
    Cell,
    Json,
    Lowering,
    Op,
    bits_of,
)
from kemforge.sim.lockstep.layout import Layout, lay_out
from kemforge.tools import environment_of, run_tool

# Nothing here merges or moves a register.
_SCRIPT = """\
read_verilog -sv {files}; hierarchy -top {top}; proc; opt_expr -mux_undef; opt_reduce; opt_clean
memory_collect; opt_dff; wreduce; opt_merge t:$*dff* %n; opt_clean; techmap {word_level} %% %n
setattr -mod -unset keep_hierarchy; setattr -unset keep_hierarchy; flatten -noscopeinfo
opt_clean; write_json netlist.json
"""

# Each step sets some pins, and then runs for a number of cycles.
type _Start = Sequence[tuple[Mapping[str, bool], int]]


@dataclass(frozen=True)
class Pins:
    """A stream's ports, with the low bits of `data` first. Without `last`, a beat is a packet."""

    stream: Stream
    data: Sequence[str]
    valid: str
    ready: str
    last: str = ""


@dataclass(frozen=True)
class Circuit:
    """`ports` has the first fields of machine.cpp's Stream for each stream.

    `signals` lacks ROMs, and what synthesis drops because it is constant or nothing reads it.
    `start` resets and wipes it: each step gives the levels of some cells, and a number of cycles.
    `places` has the bits of each register and memory port in the state, by the signal's path.
    """

    layout: Layout
    signals: list[Signal]
    streams: Sequence[Stream]
    ports: Sequence[tuple[int, ...]]
    start: Sequence[tuple[Mapping[int, bool], int]]
    places: Mapping[str, Bits]

    @property
    def tasks(self) -> list[str]:
        return tasks_of(self.signals)


def circuit_of_core(core: Core) -> Circuit:
    """With the streams and signals of `instrument_core`."""
    subject, pins = Subject.of_core(core), []
    for stream, port in CORE_PORTS.items():
        parts = ["data"] if stream.words == 1 else ["data", "keep", "last"]
        data, last = [f"{port}_t{x}" for x in parts], "" if stream.is_input else f"{port}_tlast"
        pins.append(Pins(stream, data, f"{port}_tvalid", f"{port}_tready", last))
    return _cached(subject, pins, [({}, 1), ({"aresetn": True}, subject.wipe_cycles + 1)])


def circuit_of_design(design: Design, verilog: Sequence[Path]) -> Circuit:
    """With those of `instrument_design`."""
    subject = Subject.of_design(design, verilog)
    pins = [
        Pins(stream, [f"{stream.name}_data"], f"{stream.name}_valid", f"{stream.name}_ready")
        for stream in subject.streams
    ]
    wipe = [({"wipe": True}, subject.wipe_cycles), ({"wipe": False}, 1)]
    return _cached(subject, pins, [({"rst": True}, 1), *wipe, ({"rst": False}, 0)])


def _cached(subject: Subject, pins: Sequence[Pins], start: _Start) -> Circuit:
    def fill(folder: Path) -> None:
        with progress.step(f"Reading {subject.title} for simulation in lockstep"):
            circuit = _circuit(_netlist(subject), subject.signals, pins, start)
        (folder / "circuit.pickle").write_bytes(pickle.dumps(circuit))

    makers = [Path(__file__).with_name(f"{name}.py") for name in ("cells", "circuit", "layout")]
    tools = environment_of("yosys"), environment_of("verilator")
    key = digest(subject.harness, start, tools, files=[*subject.verilog, *MAKERS, *makers])
    circuit: Circuit = pickle.loads(
        (cached_folder("lockstep", key, fill) / "circuit.pickle").read_bytes()
    )
    return circuit


def _netlist(subject: Subject) -> Json:
    with TemporaryDirectory(prefix="kemforge-") as scratch:
        folder = Path(scratch)
        files = " ".join(verilator.linked_into(folder, subject.verilog))
        word_level = " ".join(f"t:${name}" for name in WORD_LEVEL_TYPES)
        script = _SCRIPT.format(files=files, top=subject.top, word_level=word_level)
        (folder / "script.ys").write_text(script)
        run_tool("yosys", "-q", "-q", "-s", "script.ys", cwd=folder)
        module: Json = json.loads((folder / "netlist.json").read_text())["modules"][subject.top]
    return module


def _circuit(netlist: Json, listed: list[Signal], pins: Sequence[Pins], start: _Start) -> Circuit:
    nets = {name: bits_of(net["bits"]) for name, net in netlist["netnames"].items()}
    lowering = Lowering(1 + max(max(bits, default=ONE) for bits in nets.values()))
    for cell in netlist["cells"].values():
        lowering.add(cell)

    def bits(*names: str) -> Bits:
        return [bit for name in names for bit in nets[name]]

    # Each of these is one cell.
    resets = {name for levels, _ in start for name in levels}
    driven: list[tuple[str, ...]] = [(name,) for name in resets]
    for x in pins:
        driven += [tuple(x.data), (x.valid,)] if x.stream.is_input else [(x.ready,)]
    for names in sorted(driven):
        lowering.new(Op.INPUT, [], bits(*names))

    registers = {net: x for x in lowering.cells if x.op == Op.REGISTER for net in x.outputs}
    memories = {x.memory: x for x in lowering.cells if x.op == Op.WRITE}
    watchers: list[Cell] = []
    kept: list[Signal] = []
    held = {}
    for signal in listed:
        path = signal.path.removeprefix(f"{INSTANCE}.")
        held[signal.path] = own = nets.get(path, [])
        owned = [registers[net] for net in own if net in registers]
        if signal.kind == Kind.PORT:
            inputs = [ONE, ZERO, *own, *[ZERO] * len(own)]
            held[signal.path] = lowering.new(Op.REGISTER, inputs, len(own))
            watchers += (owned := lowering.cells[-1:])
        owned = [memories[path]] if path in memories else owned
        for each in owned:
            each.signal = len(kept)
        kept += [signal] if owned else []

    shown = [bits(*x.data, x.valid) if not x.stream.is_input else bits(x.ready) for x in pins]
    layout, cells = lay_out(lowering, watchers, [net for each in shown for net in each])
    cell_of = {x.outputs[0]: i for i, x in enumerate(cells) if x.op == Op.INPUT and x.outputs}
    ports, first = [], 0
    for x, outputs in zip(pins, shown, strict=True):
        data = cell_of[bits(*x.data)[0]] if x.stream.is_input else first
        offer = cell_of[bits(x.valid if x.stream.is_input else x.ready)[0]]
        willing, last = layout.slots[[outputs[-1], bits(x.last)[0] if x.last else ONE]]
        ports.append((x.stream.is_input, x.stream.width, data, offer, willing, last))
        first += len(outputs)
    steps = [
        ({cell_of[bits(name)[0]]: level for name, level in levels.items()}, cycles)
        for levels, cycles in start
    ]
    places = {
        path: [int(layout.slots[net]) if net < len(layout.slots) else ZERO for net in own]
        for path, own in held.items()
    }
    return Circuit(layout, kept, [x.stream for x in pins], ports, steps, places)
