"""A netlist of AMD's primitives, as truth tables, flip-flops and memories."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from graphlib import TopologicalSorter
from itertools import count

from kemforge.errors import InputError
from kemforge.synth.attribution import declaration_of
from kemforge.synth.netlist import Json, Netlist

# Yosys's number. 0 and 1 are the constants.
Net = int
type Pins = dict[str, list[Net]]


def truth_table(inputs: int, function: Callable[..., int]) -> int:
    rows = range(1 << inputs)
    return sum(function(*(row >> i & 1 for i in range(inputs))) << row for row in rows)


XOR = truth_table(2, lambda a, b: a ^ b)
WIRE = truth_table(1, lambda a: a)
_INVERTER = truth_table(1, lambda a: 1 - a)
_CHOICE = truth_table(3, lambda a, b, pick: b if pick else a)
_RESET = truth_table(4, lambda held, d, enable, reset: 0 if reset else d if enable else held)
_SET = truth_table(4, lambda held, d, enable, preset: 1 if preset else d if enable else held)


@dataclass(frozen=True)
class Gate:
    output: Net
    table: int
    inputs: tuple[Net, ...]


@dataclass(frozen=True)
class FlipFlop:
    """Its next value is `table` of its output and its inputs: data, enable, and reset or set."""

    name: str
    output: Net
    table: int
    inputs: tuple[Net, ...]


@dataclass(frozen=True)
class MemoryBit:
    """One bit of each word of a LUT RAM, with one of its read ports."""

    name: str
    output: Net
    read_address: tuple[Net, ...]
    enable: Net
    write_address: tuple[Net, ...]
    data: Net

    @property
    def inputs(self) -> tuple[Net, ...]:
        return self.read_address


@dataclass
class Gates:
    ports: Pins
    # In order of evaluation.
    logic: list[Gate | MemoryBit] = field(default_factory=list)
    flip_flops: list[FlipFlop] = field(default_factory=list)

    @property
    def memories(self) -> list[MemoryBit]:
        return [part for part in self.logic if isinstance(part, MemoryBit)]

    def sort(self) -> None:
        drivers = {part.output: part for part in self.logic}
        order = TopologicalSorter({net: part.inputs for net, part in drivers.items()})
        self.logic = [drivers[net] for net in order.static_order() if net in drivers]


def nets(bits: Sequence[int | str]) -> list[Net]:
    """An undefined bit is 0."""
    return [bit if isinstance(bit, int) else int(bit == "1") for bit in bits]


def read_gates(design: Json, top: str) -> Gates:
    module, netlist = design["modules"][top], Netlist(design, top)
    gates = Gates({name: nets(port["bits"]) for name, port in module["ports"].items()})
    spare = count(-1, -1)
    for cell in netlist.cells:
        details = module["cells"][cell.name]
        pins = {name: nets(bits) for name, bits in details["connections"].items()}
        if cell.type in ("FDRE", "FDSE"):
            table, reset = (_RESET, "R") if cell.type == "FDRE" else (_SET, "S")
            name = readable(declaration_of(netlist, cell))
            gates.flip_flops.append(
                FlipFlop(name, pins["Q"][0], table, (*pins["D"], *pins["CE"], *pins[reset]))
            )
        elif ports := memory_ports(cell.type, pins):
            name, (enable,) = readable(cell.name), pins["WE"]
            gates.logic += [MemoryBit(name, y, read, enable, at, x) for y, read, at, x in ports]
        else:
            gates.logic += logic_of(cell.type, pins, details["parameters"], spare)
    gates.sort()
    return gates


def readable(name: str) -> str:
    return re.sub(r"^\$flatten|\\|(\.\$auto.*|(\.\d+)+)$", "", name)


type _Address = tuple[Net, ...]


def memory_ports(kind: str, pins: Pins) -> list[tuple[Net, _Address, _Address, Net]]:
    """Of a LUT RAM: each output, its read address, and the address and data that write it."""

    def address(prefix: str) -> _Address:
        names = sorted(name for name in pins if re.fullmatch(rf"{prefix}\d?", name))
        return tuple(net for name in names for net in pins[name])

    if re.fullmatch(r"RAM\d+M\d*", kind):
        letters = sorted(name[-1] for name in pins if name.startswith("ADDR"))
        return [
            (output, address(f"ADDR{letter}"), address(f"ADDR{letters[-1]}"), data)
            for letter in letters
            if pins.get(f"DO{letter}")
            for output, data in zip(pins[f"DO{letter}"], pins[f"DI{letter}"], strict=True)
        ]
    if re.fullmatch(r"RAM\d+X1[SD]", kind):
        reads = {"O": "A", "SPO": "A", "DPO": "DPRA"}
        return [
            (pins[pin][0], address(prefix), address("A"), pins["D"][0])
            for pin, prefix in reads.items()
            if pins.get(pin)
        ]
    return []


def logic_of(kind: str, pins: Pins, parameters: Json, spare: Iterator[Net]) -> list[Gate]:
    def gate(table: int, *names: str) -> list[Gate]:
        return [Gate(pins["O"][0], table, tuple(pins[name][0] for name in names))]

    if re.fullmatch(r"LUT\d", kind):
        contents = int(parameters["INIT"].replace("x", "0"), 2)
        return gate(contents, *(f"I{index}" for index in range(int(kind[-1]))))
    if kind in ("IBUF", "OBUF", "BUFG", "INV"):
        return gate(_INVERTER if kind == "INV" else WIRE, "I")
    if kind.startswith("MUXF"):
        return gate(_CHOICE, "I0", "I1", "S")
    if kind not in ("CARRY4", "CARRY8"):
        raise InputError(
            f"the netlist has a {kind}, and the probing checker knows only LUTs, carry chains, "
            "flip-flops and LUT RAM: check the gadget at a smaller width"
        )
    # One of the two is tied low.
    carry, gates = max(*pins.get("CI", [0]), *pins.get("CYINIT", [0]), 0), []
    for index, (given, passes) in enumerate(zip(pins["DI"], pins["S"], strict=True)):
        total, onward = (pins[x][index] if pins.get(x) else next(spare) for x in ("O", "CO"))
        gates += [Gate(total, XOR, (passes, carry)), Gate(onward, _CHOICE, (given, carry, passes))]
        carry = onward
    return gates
