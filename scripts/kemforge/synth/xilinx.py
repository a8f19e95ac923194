"""Area and logic delay on AMD devices, by the method of docs/measurement.md."""

import gzip
import json
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from kemforge.synth.area import Area, area_of
from kemforge.synth.attribution import Blocks, assign_owners
from kemforge.synth.netlist import Netlist
from kemforge.synth.timing import PathStep, logic_delay_ns, longest_paths
from kemforge.synth.yosys import run_yosys

# Yosys has the timing of 7-series primitives only.
TIMED_FAMILY = "xc7"
FLAT, BY_TASK = "flat", "by task"

# It has none for single-port LUT RAMs. Each is timed as one port of the dual-port RAM of its depth.
_SINGLE_PORT_RAM = re.compile(r"'RAM\d+X1S' has no timing")
_AS_DUAL_PORT_RAMS = """\
write_file rams.v <<END
module RAM32X1S(output O, input WCLK, WE, D, A0, A1, A2, A3, A4);
  parameter INIT = 0, IS_WCLK_INVERTED = 0;
  RAM32X1D _TECHMAP_REPLACE_(.SPO(O), .WCLK, .WE, .D, .A0, .A1, .A2, .A3, .A4);
endmodule
module RAM64X1S(output O, input WCLK, WE, D, A0, A1, A2, A3, A4, A5);
  parameter INIT = 0, IS_WCLK_INVERTED = 0;
  RAM64X1D _TECHMAP_REPLACE_(.SPO(O), .WCLK, .WE, .D, .A0, .A1, .A2, .A3, .A4, .A5);
endmodule
module RAM128X1S(output O, input WCLK, WE, D, A0, A1, A2, A3, A4, A5, A6);
  parameter INIT = 0, IS_WCLK_INVERTED = 0;
  RAM128X1D _TECHMAP_REPLACE_(.SPO(O), .WCLK, .WE, .D, .A({A6, A5, A4, A3, A2, A1, A0}));
endmodule
END
techmap -map rams.v"""


def estimated_vivado_luts(yosys_luts: int) -> int:
    """An estimate: the ratio is that of one design, whose Vivado reports are public."""
    return round(yosys_luts / 1.2)


def estimated_mhz(delay_ns: float) -> float:
    """An estimate for Artix-7 at speed grade -1, by the ratio of the same design."""
    return 1000 / (1.5 * delay_ns)


@dataclass(frozen=True)
class BlockReport:
    area: Area
    longest_path: list[PathStep]

    @property
    def delay_ns(self) -> float:
        return self.longest_path[-1].arrival_ns if self.longest_path else 0.0


@dataclass(frozen=True)
class Synthesis:
    """Yosys's delay and paths are always those of the 7-series netlist."""

    family: str
    area: Area
    delay_ns: float
    blocks: dict[str, BlockReport]
    tool: str = "Yosys"
    method: str = FLAT

    @property
    def critical_path(self) -> list[PathStep]:
        return max(self.blocks.values(), key=lambda block: block.delay_ns).longest_path


def synthesize(verilog: Sequence[Path], top: str, family: str, blocks: Blocks) -> Synthesis:
    mapped = timed = _run(verilog, top, TIMED_FAMILY)
    if _SINGLE_PORT_RAM.search((timed / "sta.log").read_text()):
        timed = _run(verilog, top, TIMED_FAMILY, _AS_DUAL_PORT_RAMS)
    delay_ns = logic_delay_ns((timed / "sta.log").read_text())
    netlist = _read_netlist(timed, top)
    owners = assign_owners(netlist, blocks)
    paths = longest_paths(netlist, owners)
    if family != TIMED_FAMILY:
        mapped = _run(verilog, top, family)
    if mapped != timed:
        netlist = _read_netlist(mapped, top)
        owners = assign_owners(netlist, blocks)

    cell_types = defaultdict(list)
    for cell in netlist.cells:
        cell_types[owners[cell]].append(cell.type)
    reports = {
        block: BlockReport(area_of(cell_types[block]), paths.get(block, []))
        for block in sorted(cell_types.keys() | paths.keys())
    }
    return Synthesis(family, area_of(cell.type for cell in netlist.cells), delay_ns, reports)


def _run(verilog: Sequence[Path], top: str, family: str, *changes: str) -> Path:
    commands = [f"synth_xilinx -family {family} -flatten -abc9 -top {top}", *changes]
    if any(file.stem == "kemforge_barrier" for file in verilog):
        # Barriers stay modules while logic is optimised. To be counted and timed, they must not.
        commands += ["setattr -mod -unset keep_hierarchy", "flatten"]
    if family == TIMED_FAMILY:
        commands += [
            # Without these two, sta silently leaves out carry chains and distributed RAM.
            "delete =A:blackbox =A:whitebox",
            "read_verilog -lib -specify +/xilinx/cells_sim.v",
            "tee -q -o sta.log sta",
            # sta leaves a module for each LUT's contents; the others hold the setup times.
            "delete =$paramod*LUT?*",
        ]
    commands += ["proc =A:whitebox", "write_json netlist.json.gz"]
    return run_yosys(verilog, commands, f"Synthesising {top} for {family} (minutes for a core)")


def _read_netlist(folder: Path, top: str) -> Netlist:
    with gzip.open(folder / "netlist.json.gz") as file:
        return Netlist(json.load(file), top)
