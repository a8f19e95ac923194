"""Cuts a design into units that are synthesised alone: each task, with the FIFOs that it reads.

A unit's Verilog has no name from the design around it, so the cache has equal hardware once.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from kemforge.hls import FifoInfo, TaskInfo
from kemforge.hls.backend.top_module import fifo_lines
from kemforge.hls.backend.verilog import instance, literal, module_text, stream_pins
from kemforge.hls.synthesis import instantiated, library_modules
from kemforge.synth.attribution import Blocks

_TOP = "unit"
_TASK = "unit_task"
_INSTANCE = "worker"
_SIGNALS = ("data", "valid", "ready")


@dataclass(frozen=True)
class Unit:
    """`modules` are the texts by name. `blocks` labels its parts as the design does."""

    top: str
    modules: Mapping[str, str]
    blocks: Blocks
    prologue: Sequence[str] = ()


def unit_of(
    task: TaskInfo,
    fifos: Sequence[FifoInfo],
    verilog: Sequence[Path],
    constants: Mapping[str, Mapping[int, int]],
) -> Unit:
    """`constants` are the data bits to tie, by stream."""
    modules = {
        file.stem.replace(task.module, _TASK): _anonymous(file.read_text(), task.module)
        for file in verilog
        if file.stem in (task.module, f"{task.module}_logic")
    }
    by_path = {fifo.path: fifo for fifo in fifos}
    pins, body = ["input wire wipe", "input wire [31:0] wipe_address"], []
    connections = {name: name for name in ("clk", "rst", "wipe", "wipe_address")}
    labels = {_INSTANCE: task.path}
    for port in task.ports:
        pins += stream_pins(port.name, port.width, port.direction)
        net = port.name
        if port.direction == "in" and port.stream in by_path:
            fifo = replace(by_path[port.stream], instance=f"{port.name}_fifo")
            labels[fifo.instance], net = fifo.path, f"{fifo.instance}_out"
            body += fifo_lines(fifo, False, ())
            data = _tied(f"{port.name}_data", port.width, constants.get(port.stream, {}))
            body.append(f"  assign {fifo.instance}_in_data = {data};")
            body.append(f"  assign {fifo.instance}_in_valid = {port.name}_valid;")
            body.append(f"  assign {port.name}_ready = {fifo.instance}_in_ready;")
        connections |= {f"{port.name}_{signal}": f"{net}_{signal}" for signal in _SIGNALS}
    modules[_TOP] = module_text(_TOP, pins, [*body, instance(_TASK, _INSTANCE, {}, connections)])
    modules |= library_modules(modules.values(), modules)
    writers = {name: name for name in labels if name != _INSTANCE}
    return Unit(_TOP, modules, Blocks("", [_INSTANCE], writers, labels))


def wrapper_unit(top: str, engine: str, verilog: Sequence[Path]) -> Unit:
    """The hand-written modules of a core. The engine's pins become ports."""
    texts = {file.stem: file.read_text() for file in verilog}
    modules = {engine: f"{texts[engine].partition(');')[0]});\nendmodule\n"}
    pending = [top]
    for name in pending:
        modules[name] = texts[name]
        pending += [x for x in instantiated(texts[name]) if x not in {*modules, *pending}]
    prologue = [f"hierarchy -top {top}", "proc", f"expose -evert {top}/t:{engine}"]
    return Unit(top, modules, Blocks("", (), {}), prologue)


def _tied(net: str, width: int, bits: Mapping[int, int]) -> str:
    known = literal(sum(1 << place for place in bits), width)
    ones = literal(sum(bit << place for place, bit in bits.items()), width)
    return f"{net} & ~{known} | {ones}" if bits else net


def _anonymous(text: str, module: str) -> str:
    """Without the banner, which holds the template arguments."""
    return re.sub(rf"\b{module}(?=(_logic)?\b)", _TASK, text.partition("\n")[2])
