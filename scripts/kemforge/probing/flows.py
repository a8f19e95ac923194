"""Which bit of a netlist can change which, among Yosys's word-level cells or AMD's primitives."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import count
from pathlib import Path

from kemforge.probing.gates import Net, Pins, logic_of, memory_ports, nets, readable
from kemforge.synth.area import COMBINATIONAL
from kemforge.synth.attribution import WRAPPER, Blocks, assign_owners, declaration_of
from kemforge.synth.netlist import Json, Netlist
from kemforge.synth.xilinx import mapped_netlist, read_json
from kemforge.synth.yosys import run_yosys

_BITWISE = {"$and", "$or", "$xor", "$xnor", "$not", "$pos", "$mux", "$pmux", "$bwmux"}
_RIPPLING = {"$add", "$sub", "$neg", "$mul"}
_CLOCKS = re.compile(r"C|W?CLK\w*|\w+_CLK")
# Whether it is for parity bits, and its port: DIADI and DOPBDOP, or DINADIN and DOUTPBDOUTP.
_BLOCK_RAM_DATA = re.compile(r"D(?:I|O|IN|OUT)(P?)([AB])D\w+")


class Flows:
    """Negative nets stand for the inside of cells."""

    def __init__(self, module: Json) -> None:
        self.readers: dict[Net, list[Net]] = defaultdict(list)
        # For each net that holds state: the path of its task or FIFO, and its register or memory.
        self.holders: dict[Net, tuple[str, str]] = {}
        self.in_memories: set[Net] = set()
        # The bits of each wire and, in a word-level netlist, of each memory's words.
        self.names = {
            name: nets(wire["bits"])
            for name, wire in module["netnames"].items()
            if not wire["hide_name"]
        }
        ports = module["ports"].items()
        self.outputs = [name for name, port in ports if port["direction"] == "output"]
        self.spare = count(-1, -1)

    def link(self, sources: Iterable[Net], targets: Sequence[Net]) -> None:
        if len(targets) > 1:
            hub = next(self.spare)
            self.readers[hub] += targets
            targets = [hub]
        for source in sources:
            if source not in (0, 1):
                self.readers[source] += targets

    def link_bitwise(self, sources: Sequence[Net], targets: Sequence[Net]) -> None:
        """`sources` may be several words."""
        for index, source in enumerate(sources):
            if source not in (0, 1):
                self.readers[source].append(targets[index % len(targets)])


def _split(cell: Json) -> tuple[Pins, Pins]:
    inputs: Pins = {}
    outputs: Pins = {}
    for pin, bits in cell["connections"].items():
        if cell["port_directions"][pin] == "output":
            outputs[pin] = nets(bits)
        elif not _CLOCKS.fullmatch(pin):
            inputs[pin] = nets(bits)
    return inputs, outputs


def _joined(pins: Pins) -> list[Net]:
    return [net for bits in pins.values() for net in bits]


def word_level_flows(verilog: Sequence[Path], top: str, blocks: Blocks) -> Flows:
    """Of the Verilog as Yosys reads it. Nothing is mapped, and no register is moved or merged."""
    commands = [
        f"hierarchy -top {top}; proc -norom; opt_expr; memory_collect",
        "opt_clean; opt_clean -purge *_logic; setattr -unset src",
        "setattr -mod -unset keep_hierarchy; flatten -noscopeinfo; write_json netlist.json.gz",
    ]
    module = read_json(run_yosys(verilog, commands, f"Reading {top}"))["modules"][top]
    flows = Flows(module)
    registers = {
        bits[0]: name for name, bits in flows.names.items() if re.search(r"(_q|_s\d+)$", name)
    }
    for name, cell in module["cells"].items():
        held = _link_word_level(flows, cell)
        if cell["type"] == "$mem_v2":
            flows.names[name] = held
            flows.in_memories.update(held)
        if held:
            owner = blocks.label(blocks.containing(name) or WRAPPER)
            title = readable(re.sub(r"\.\$procdff.*", "", name))
            title = own if (own := registers.get(held[0], "")).startswith(title) else title
            flows.holders |= dict.fromkeys(held, (owner, title))
    return flows


def _link_word_level(flows: Flows, cell: Json) -> list[Net]:
    """Returns the nets that hold state."""
    kind, (inputs, outputs) = cell["type"], _split(cell)
    result = _joined(outputs)
    if kind == "$dff":
        flows.link_bitwise(inputs["D"], result)
        return result
    if kind == "$mem_v2":
        words = [next(flows.spare) for _ in range(int(cell["parameters"]["WIDTH"], 2))]
        flows.link_bitwise(inputs.pop("WR_DATA"), words)
        flows.link([*inputs.pop("WR_ADDR"), *inputs.pop("WR_EN")], words)
        flows.link(_joined(inputs), result)
        for index, net in enumerate(result):
            flows.link([words[index % len(words)]], [net])
        return words
    if kind not in _BITWISE | _RIPPLING:
        flows.link(_joined(inputs), result)
        return []
    flows.link(inputs.pop("S", []), result)
    for pin, bits in inputs.items():
        flows.link_bitwise(bits if kind == "$pmux" else bits[: len(result)], result)
        if int(cell["parameters"].get(f"{pin}_SIGNED", "0"), 2) and len(bits) < len(result):
            flows.link(bits[-1:], result[len(bits) :])
    if kind in _RIPPLING:
        flows.link_bitwise(result[:-1], result[1:])
    return []


def mapped_flows(verilog: Sequence[Path], top: str, blocks: Blocks, family: str) -> Flows:
    """Of the flat netlist whose area `kemforge synth` reports."""
    design = mapped_netlist(verilog, top, family)
    module, netlist = design["modules"][top], Netlist(design, top)
    flows, owners = Flows(module), assign_owners(netlist, blocks)
    for cell in netlist.cells:
        details = module["cells"][cell.name]
        inputs, outputs = _split(details)
        if cell.type in COMBINATIONAL:
            for gate in logic_of(cell.type, inputs | outputs, details["parameters"], flows.spare):
                flows.link(gate.inputs, [gate.output])
            continue
        if ports := memory_ports(cell.type, inputs | outputs):
            for output, read_address, write_address, data in ports:
                flows.link([*read_address, *write_address, data, *inputs["WE"]], [output])
        elif cell.type.startswith("RAMB"):
            _link_block_ram(flows, cell.type, inputs, outputs, details["parameters"])
        else:
            flows.link(_joined(inputs), _joined(outputs))
        if cell.type.startswith("RAM"):
            flows.in_memories.update(_joined(outputs))
        holder = owners[cell], readable(declaration_of(netlist, cell))
        flows.holders |= dict.fromkeys(_joined(outputs), holder)
    return flows


def _link_block_ram(flows: Flows, kind: str, inputs: Pins, outputs: Pins, parameters: Json) -> None:
    """If its ports are equally wide, a data pin shows only what the same pin wrote."""
    widths = {int(x, 2) for name, x in parameters.items() if "_WIDTH_" in name} - {0}
    # At the greatest width, the pins of both ports make up one word.
    is_one_word = max(widths) == (72 if "36" in kind else 36)

    def group(pin: str) -> tuple[bool, str] | None:
        found = _BLOCK_RAM_DATA.fullmatch(pin)
        return (bool(found[1]), found[2] * is_one_word) if found and len(widths) == 1 else None

    for pin, data in inputs.items():
        if not group(pin):
            flows.link(data, _joined(outputs))
        for name, bits in outputs.items():
            if bits and group(pin) and group(name) == group(pin):
                flows.link_bitwise(data[: len(bits)], bits)
