"""Logic delay: Yosys's figure for the core, and the longest path that ends in each block."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from kemforge.errors import ToolError
from kemforge.synth.area import BUFFERS, COMBINATIONAL
from kemforge.synth.attribution import declaration_of
from kemforge.synth.netlist import Cell, Netlist

_UNTIMED = re.compile(r"Module '(\w+)' has no timing arcs|Cell type '(\w+)' not recognised")


@dataclass(frozen=True)
class PathStep:
    arrival_ns: float
    cell: str
    block: str
    signal: str


def logic_delay_ns(sta_log: str) -> float:
    """The latest arrival. A cell without timing would cut paths short, so it is an error."""
    if untimed := sorted({"".join(names) for names in _UNTIMED.findall(sta_log)}):
        raise ToolError(f"Yosys has no timing for {', '.join(untimed)}: the delay would be wrong")
    if "No timing paths found" in sta_log:  # It is nothing but wires.
        return 0.0
    if not (latest := re.search(r"Latest arrival time in '\w+' is (\d+)", sta_log)):
        raise ToolError("Yosys found no timing path")
    return int(latest[1]) / 1000


def longest_paths(netlist: Netlist, owners: Mapping[Cell, str]) -> dict[str, list[PathStep]]:
    """For each block, the longest path that ends in one of its cells, setup time included.

    The times are those of `sta`. It records only the critical path, so the way back from an
    endpoint is found by taking the latest input of each cell.
    """
    worst: dict[str, tuple[int, Cell, str, int]] = {}
    for cell in netlist.cells:
        for pin in cell.inputs:
            if pin.setup_ps is not None:
                time = netlist.arrival_ps[pin.net] + pin.setup_ps
                if time > worst.get(owners[cell], (0,))[0]:
                    worst[owners[cell]] = (time, cell, pin.port, pin.net)

    def step(time: int, cell: Cell, label: str) -> PathStep:
        signal = "" if cell.type in COMBINATIONAL else _readable(declaration_of(netlist, cell))
        return PathStep(time / 1000, label, owners[cell], signal)

    paths = {}
    for block, (time, endpoint, port, net) in worst.items():
        steps = [step(time, endpoint, f"{endpoint.type}.{port}")]
        while (driver := netlist.driver.get(net)) and driver.type not in BUFFERS:
            steps.append(step(netlist.arrival_ps[net], driver, driver.type))
            if (earlier := _latest_input(netlist, driver, net)) is None:
                break
            net = earlier
        paths[block] = steps[::-1]
    return paths


def _latest_input(netlist: Netlist, cell: Cell, output: int) -> int | None:
    """None where a path starts: at a register, or at a memory or DSP whose inputs are all early."""
    if cell.type.startswith(("FD", "RAMB")):
        return None
    arrival = netlist.arrival_ps
    through = [pin.net for pin in cell.inputs if arrival[pin.net] < arrival[output]]
    if cell.type not in COMBINATIONAL:
        through = [pin.net for pin in cell.inputs if pin.net in through and pin.setup_ps is None]
    return max(through, key=arrival.__getitem__, default=None)


def _readable(name: str) -> str:
    return name.removeprefix("$flatten").replace("\\", "").partition(".$")[0]
