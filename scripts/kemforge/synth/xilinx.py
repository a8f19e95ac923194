"""Area and logic delay on AMD devices, by the method of docs/measurement.md."""

import gzip
import json
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from kemforge.synth.area import Area, area_of
from kemforge.synth.attribution import Blocks, assign_owners
from kemforge.synth.netlist import Cell, Json, Netlist
from kemforge.synth.quick import SMALL_LIBRARY, quick_commands, small_library
from kemforge.synth.timing import PathStep, logic_delay_ns, longest_paths
from kemforge.synth.yosys import run_yosys

# Yosys has the timing of 7-series primitives only.
TIMED_FAMILY = "xc7"
FLAT, BY_TASK = "flat", "by task"

# It has none for single-port LUT RAMs. Each is timed as one port of the dual-port RAM of its depth.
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


# The ratio is that of one design, whose Vivado reports are public.
YOSYS_LUTS_A_VIVADO_LUT = 1.2


def estimated_vivado_luts(yosys_luts: int) -> int:
    return round(yosys_luts / YOSYS_LUTS_A_VIVADO_LUT)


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


@dataclass(frozen=True)
class Mapped:
    """A family's netlist, with the block of each cell. The timing is that of 7-series."""

    netlist: Netlist
    owners: dict[Cell, str]
    delay_ns: float
    paths: dict[str, list[PathStep]]


def synthesize(
    verilog: Sequence[Path], top: str, family: str, blocks: Blocks, quick: bool = False
) -> Synthesis:
    """`quick` saves some seconds of start-up, and may break the mapper's ties another way."""
    mapped = map_design(verilog, top, family, blocks, quick)
    return summed_up(family, mapped.owners, mapped.delay_ns, mapped.paths)


def map_design(
    verilog: Sequence[Path],
    top: str,
    family: str,
    blocks: Blocks,
    quick: bool,
    prologue: Sequence[str] = (),
) -> Mapped:
    """A `prologue` has commands to run first, for a part of a design. It is not announced."""
    timed = _run(verilog, top, TIMED_FAMILY, quick, prologue)
    delay_ns = logic_delay_ns((timed / "sta.log").read_text())
    netlist = _read_netlist(timed, top)
    owners = assign_owners(netlist, blocks)
    paths = longest_paths(netlist, owners)
    if family != TIMED_FAMILY:
        netlist = _read_netlist(_run(verilog, top, family, False, prologue), top)
        owners = assign_owners(netlist, blocks)
    return Mapped(netlist, owners, delay_ns, paths)


def summed_up(
    family: str, owners: dict[Cell, str], delay_ns: float, paths: dict[str, list[PathStep]]
) -> Synthesis:
    cell_types = defaultdict(list)
    for cell, owner in owners.items():
        cell_types[owner].append(cell.type)
    reports = {
        block: BlockReport(area_of(cell_types[block]), paths.get(block, []))
        for block in sorted(cell_types.keys() | paths.keys())
    }
    return Synthesis(family, area_of(cell.type for cell in owners), delay_ns, reports)


def _run(
    verilog: Sequence[Path],
    top: str,
    family: str,
    quick: bool = False,
    prologue: Sequence[str] = (),
) -> Path:
    synth_xilinx = f"synth_xilinx -family {family} -flatten -abc9 -top {top}"
    commands = quick_commands(verilog, synth_xilinx, top) if quick else [synth_xilinx]
    if family == TIMED_FAMILY:
        commands.append(_AS_DUAL_PORT_RAMS)
    if any(file.stem == "kemforge_barrier" for file in verilog):
        # Barriers stay modules while logic is optimised. To be counted and timed, they must not.
        commands += ["setattr -mod -unset keep_hierarchy", "flatten"]
    if family == TIMED_FAMILY:
        commands += [
            # Without these two, sta silently leaves out carry chains and distributed RAM.
            "delete =A:blackbox =A:whitebox",
            f"read_verilog -lib -specify {SMALL_LIBRARY if quick else '+/xilinx/cells_sim.v'}",
            "tee -q -o sta.log sta",
            # sta leaves a module for each LUT's contents; the others hold the setup times.
            "delete =$paramod*LUT?*",
        ]
    commands += ["proc =A:whitebox", "write_json netlist.json.gz"]
    description = f"Synthesising {top} for {family}{'' if quick else ' (minutes for a core)'}"
    libraries = [small_library()] if quick else []
    return run_yosys(verilog, [*prologue, *commands], "" if prologue else description, libraries)


def mapped_netlist(verilog: Sequence[Path], top: str, family: str, quick: bool = False) -> Json:
    """Yosys's JSON of the very netlist whose area `synthesize` gives."""
    return read_json(_run(verilog, top, family, quick))


def read_json(folder: Path) -> Json:
    with gzip.open(folder / "netlist.json.gz") as file:
        design: Json = json.load(file)
    return design


def _read_netlist(folder: Path, top: str) -> Netlist:
    return Netlist(read_json(folder), top)
