"""A flattened netlist with arrival times, read from Yosys's JSON."""

import re
from collections import defaultdict
from dataclasses import dataclass
from typing import Any

type Json = dict[str, Any]
type _Setups = dict[tuple[str, int], int]  # by port and bit


@dataclass(frozen=True, slots=True)
class Pin:
    """An input of a cell. It has a setup time if paths end there."""

    port: str
    net: int
    setup_ps: int | None


@dataclass(eq=False, slots=True)
class Cell:
    """Nets are Yosys's numbers. `inputs` leaves out constants and the clock."""

    name: str
    type: str
    source_file: str
    inputs: list[Pin]
    outputs: list[int]
    # Of every port, with "0" and "1" for constants.
    connections: dict[str, list[int | str]]
    table: int  # of a LUT


@dataclass(frozen=True)
class Alias:
    """One of a net's names in the Verilog, and the file that declares it."""

    name: str
    source_file: str


class Netlist:
    def __init__(self, design: Json, top: str) -> None:
        module = design["modules"][top]
        setups = _SetupTimes(design["modules"])
        clocks = {
            cell["connections"]["O"][0]
            for cell in module["cells"].values()
            if cell["type"] == "BUFG"
        }
        self.cells = [
            _read_cell(name, cell, setups, clocks)
            for name, cell in module["cells"].items()
            if cell["type"] != "$scopeinfo"
        ]
        self.ports = {name: port["bits"] for name, port in module["ports"].items()}
        self.driver = {net: cell for cell in self.cells for net in cell.outputs}
        self.arrival_ps: dict[int, int] = defaultdict(int)
        self.aliases: dict[int, list[Alias]] = defaultdict(list)
        for name, wire in module["netnames"].items():
            times = wire["attributes"].get("sta_arrival", "").split()
            for net, time in zip(wire["bits"], times, strict=False):
                self.arrival_ps[net] = max(self.arrival_ps[net], int(time))
            if not wire["hide_name"]:
                alias = Alias(name, _source_file(wire))
                for net in wire["bits"]:
                    self.aliases[net].append(alias)


def _source_file(item: Json) -> str:
    return str(item["attributes"].get("src", "")).partition(":")[0]


def _read_cell(name: str, cell: Json, setups: _SetupTimes, clocks: set[int]) -> Cell:
    times = setups.of(cell)
    inputs, outputs = [], []
    for port, bits in cell["connections"].items():
        for index, net in enumerate(bits):
            if isinstance(net, str) or net in clocks:
                continue
            if cell["port_directions"][port] == "output":
                outputs.append(net)
            else:
                inputs.append(Pin(port, net, times.get((port, index))))
    kind = cell["type"]
    if re.fullmatch(r"RAM\d+X1D", kind) and "DPO" not in cell["connections"]:
        kind = f"{kind[:-1]}S"  # It was given a second port only to be timed.
    table = int(cell["parameters"]["INIT"], 2) if kind.startswith("LUT") else 0
    return Cell(name, kind, _source_file(cell), inputs, outputs, cell["connections"], table)


class _SetupTimes:
    """`sta` leaves a module for each primitive and set of parameters."""

    def __init__(self, modules: Json) -> None:
        self._variants: dict[str, list[tuple[Json, _Setups]]] = defaultdict(list)
        for name, module in sorted(modules.items()):  # "$paramod..." before the plain primitives
            primitive = module["attributes"].get("hdlname", name)
            parameters = module.get("parameter_default_values", {})
            self._variants[primitive].append((parameters, self._read(module)))

    def of(self, cell: Json) -> _Setups:
        # Only the choice of registers inside a primitive changes its timing.
        chosen = {
            name: int(value, 2)
            for name, value in cell["parameters"].items()
            if re.fullmatch(r"\w+REG", name)
        }
        for parameters, setups in self._variants[cell["type"]]:
            if all(int(parameters[name], 2) == value for name, value in chosen.items()):
                return setups
        return {}

    @staticmethod
    def _read(module: Json) -> _Setups:
        pin_of = {
            net: (name, index)
            for name, port in module["ports"].items()
            for index, net in enumerate(port["bits"])
        }
        setups: _Setups = {}
        for rule in module["cells"].values():
            if rule["type"] == "$specrule" and rule["parameters"]["TYPE"] == "$setup":
                time = int(rule["parameters"]["T_LIMIT_MAX"].replace("x", "0"), 2)
                for pin in filter(None, map(pin_of.get, rule["connections"]["SRC"])):
                    setups[pin] = max(setups.get(pin, 0), time)
        return setups
