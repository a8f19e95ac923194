"""`synth_xilinx` for small designs, on which most of its time goes into reading its libraries."""

import re
from collections.abc import Sequence
from pathlib import Path

from kemforge.cache import cached_folder, digest
from kemforge.synth.area import KNOWN_CELLS
from kemforge.tools import environment_of

SMALL_LIBRARY = "cells_sim_subset.v"
# Yosys maps to these on its way to the cells that are counted.
_PASSING_CELLS = {"MUXCY", "XORCY", r"\$__ABC9_LUT7", r"\$__ABC9_LUT8"}
_MODULE = re.compile(r"^(?:\(\*.*\*\)\s*)*module (\S+?)[\s(](?s:.*?)^endmodule\n", re.M)
_MAP_LUT_RAMS = (
    "memory_libmap -logic-cost-rom 0.015625 -lib +/xilinx/lutrams_xc5v.txt",
    "techmap -map +/xilinx/lutrams_xc5v_map.v",
)


def quick_commands(verilog: Sequence[Path], synth_xilinx: str, top: str) -> list[str]:
    """The same passes, with only the cells and maps that are needed. It takes the bridge's Verilog,
    which has no primitives and marks each block memory."""
    begin = [f"read_verilog -lib -specify {SMALL_LIBRARY}", f"hierarchy -check -top {top}"]
    if any('_style = "block"' in file.read_text() for file in verilog):
        return [*begin, f"{synth_xilinx} -run prepare:"]
    before, after = (f"{synth_xilinx} -run {part}" for part in ("prepare:map_memory", "map_ffram:"))
    return [*begin, before, *_MAP_LUT_RAMS, after]


def small_library() -> Path:
    """Yosys's models of the 7-series cells that kemforge's Verilog can become."""
    yosys, wanted = environment_of("yosys"), sorted(KNOWN_CELLS | _PASSING_CELLS)

    def fill(folder: Path) -> None:
        text = (yosys.prefix() / "share" / "yosys" / "xilinx" / "cells_sim.v").read_text()
        modules = (found[0] for found in _MODULE.finditer(text) if found[1] in wanted)
        (folder / SMALL_LIBRARY).write_text("".join(modules))

    return (
        cached_folder("runtime", f"cells-{digest(yosys, wanted, SMALL_LIBRARY)}", fill)
        / SMALL_LIBRARY
    )
