"""From a design's Verilog, as it is shipped, to a circuit that can be run in lockstep."""

import json
import pickle
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from kemforge import progress
from kemforge.cache import cached_folder, digest
from kemforge.core.build import ENGINE_INSTANCE, TOP, Core
from kemforge.hls import Design, FifoInfo, TaskInfo
from kemforge.sim import verilator
from kemforge.sim.instrumented import harness, signals
from kemforge.sim.instrumented.harness import HARNESS, INSTANCE, Stream
from kemforge.sim.instrumented.model import _WRAPPER_WAKES_IN
from kemforge.sim.instrumented.signals import Kind, Signal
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
        return sorted({signal.task for signal in self.signals})


@dataclass(frozen=True)
class _Subject:
    title: str
    top: str
    harness: str
    inside: str
    tasks: Sequence[TaskInfo]
    fifos: Sequence[FifoInfo]
    pins: Sequence[Pins]
    start: Sequence[tuple[Mapping[str, bool], int]]


def circuit_of_core(core: Core) -> Circuit:
    """With the streams and signals of `instrument_core`."""
    pins = []
    for stream, port in zip(harness.CORE_STREAMS, ("s_axis", "s_rand", "m_axis"), strict=True):
        parts = ["data"] if stream.words == 1 else ["data", "keep", "last"]
        data, last = [f"{port}_t{x}" for x in parts], "" if stream.is_input else f"{port}_tlast"
        pins.append(Pins(stream, data, f"{port}_tvalid", f"{port}_tready", last))
    start = [({}, 1), ({"aresetn": True}, core.wipe_cycles + _WRAPPER_WAKES_IN + 1)]
    inside, text = f"{INSTANCE}.{ENGINE_INSTANCE}.", harness.core_harness()
    subject = _Subject(core.title, TOP, text, inside, core.tasks, core.fifos, pins, start)
    return _cached(subject, core.verilog)


def circuit_of_design(design: Design, verilog: Sequence[Path]) -> Circuit:
    """With those of `instrument_design`."""
    pins = [
        Pins(stream, [f"{stream.name}_data"], f"{stream.name}_valid", f"{stream.name}_ready")
        for stream in harness.streams_of(design)
    ]
    start = [({"rst": True}, 1), ({"wipe": True}, design.wipe_cycles), ({"wipe": False}, 1)]
    start += [({"rst": False}, 0)]
    top, text = design.top, harness.design_harness(design)
    subject = _Subject(top, top, text, f"{INSTANCE}.", design.tasks, design.fifos, pins, start)
    return _cached(subject, verilog)


def _cached(subject: _Subject, verilog: Sequence[Path]) -> Circuit:
    def fill(folder: Path) -> None:
        with progress.step(f"Reading {subject.title} for simulation in lockstep"):
            circuit = _circuit(subject, _netlist(subject, verilog), _signals(subject, verilog))
        (folder / "circuit.pickle").write_bytes(pickle.dumps(circuit))

    makers = [Path(__file__).with_name(f"{name}.py") for name in ("cells", "circuit", "layout")]
    files = [*verilog, *makers, Path(signals.__file__)]
    key = digest(subject.harness, subject.start, environment_of("yosys"), files=files)
    circuit: Circuit = pickle.loads(
        (cached_folder("lockstep", key, fill) / "circuit.pickle").read_bytes()
    )
    return circuit


def _netlist(subject: _Subject, verilog: Sequence[Path]) -> Json:
    with TemporaryDirectory(prefix="kemforge-") as scratch:
        folder = Path(scratch)
        files = " ".join(verilator.linked_into(folder, verilog))
        word_level = " ".join(f"t:${name}" for name in WORD_LEVEL_TYPES)
        script = _SCRIPT.format(files=files, top=subject.top, word_level=word_level)
        (folder / "script.ys").write_text(script)
        run_tool("yosys", "-q", "-q", "-s", "script.ys", cwd=folder)
        module: Json = json.loads((folder / "netlist.json").read_text())["modules"][subject.top]
    return module


def _signals(subject: _Subject, verilog: Sequence[Path]) -> list[Signal]:
    with TemporaryDirectory(prefix="kemforge-") as scratch:
        top, folder = Path(scratch, f"{HARNESS}.sv"), Path(scratch, "tree")
        top.write_text(subject.harness)
        folder.mkdir()
        variables = signals.find_variables(verilator.write_tree([*verilog, top], HARNESS, folder))
    return signals.name_signals(variables, subject.inside, subject.tasks, subject.fifos)


def _circuit(subject: _Subject, netlist: Json, listed: list[Signal]) -> Circuit:
    nets = {name: bits_of(net["bits"]) for name, net in netlist["netnames"].items()}
    lowering = Lowering(1 + max(max(bits, default=ONE) for bits in nets.values()))
    for cell in netlist["cells"].values():
        lowering.add(cell)

    def bits(*names: str) -> Bits:
        return [bit for name in names for bit in nets[name]]

    # Each of these is one cell.
    resets = {name for levels, _ in subject.start for name in levels}
    driven: list[tuple[str, ...]] = [(name,) for name in resets]
    for x in subject.pins:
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

    shown = [
        bits(*x.data, x.valid) if not x.stream.is_input else bits(x.ready) for x in subject.pins
    ]
    layout, cells = lay_out(lowering, watchers, [net for each in shown for net in each])
    cell_of = {x.outputs[0]: i for i, x in enumerate(cells) if x.op == Op.INPUT and x.outputs}
    ports, first = [], 0
    for x, outputs in zip(subject.pins, shown, strict=True):
        data = cell_of[bits(*x.data)[0]] if x.stream.is_input else first
        offer = cell_of[bits(x.valid if x.stream.is_input else x.ready)[0]]
        willing, last = layout.slots[[outputs[-1], bits(x.last)[0] if x.last else ONE]]
        ports.append((x.stream.is_input, x.stream.width, data, offer, willing, last))
        first += len(outputs)
    start = [
        ({cell_of[bits(name)[0]]: level for name, level in levels.items()}, cycles)
        for levels, cycles in subject.start
    ]
    places = {
        path: [int(layout.slots[net]) if net < len(layout.slots) else ZERO for net in own]
        for path, own in held.items()
    }
    return Circuit(layout, kept, [x.stream for x in subject.pins], ports, start, places)
