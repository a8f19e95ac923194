"""What each AMD primitive counts for."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from kemforge.errors import ToolError

LOGIC_LUTS = {"INV", *(f"LUT{inputs}" for inputs in range(1, 7))}
CARRIES = {"CARRY4", "CARRY8"}
WIDE_MULTIPLEXERS = {"MUXF7", "MUXF8", "MUXF9"}
BUFFERS = {"IBUF", "OBUF", "BUFG"}
COMBINATIONAL = LOGIC_LUTS | CARRIES | WIDE_MULTIPLEXERS | BUFFERS

_FLIP_FLOPS = {"FDRE", "FDSE", "FDCE", "FDPE"}
_DSPS = {"DSP48E1", "DSP48E2"}
_BRAMS = {"RAMB18E1": 0.5, "RAMB18E2": 0.5, "RAMB36E1": 1.0, "RAMB36E2": 1.0}
# The LUTs that distributed RAM and shift registers occupy.
_MEMORY_LUTS = {
    **dict.fromkeys(("SRL16E", "SRLC16E", "SRLC32E", "RAM32X1S", "RAM64X1S"), 1),
    **dict.fromkeys(("RAM32X1D", "RAM64X1D", "RAM128X1S"), 2),
    **dict.fromkeys(("RAM32M", "RAM64M", "RAM128X1D", "RAM256X1S"), 4),
    **dict.fromkeys(("RAM32M16", "RAM64M8", "RAM256X1D", "RAM512X1S"), 8),
    **dict.fromkeys(("RAM32X16DR8", "RAM64X8SW"), 8),
}
KNOWN_CELLS = COMBINATIONAL | _FLIP_FLOPS | _DSPS | _BRAMS.keys() | _MEMORY_LUTS.keys()


@dataclass(frozen=True)
class Area:
    """`luts` includes `memory_luts`. A BRAM is 36 kbit, so an 18 kbit one counts for half.

    None stands for a figure that the tool does not give.
    """

    luts: int
    memory_luts: int | None
    flip_flops: int
    carries: int | None
    dsps: int
    brams: float


def area_of(cell_types: Iterable[str]) -> Area:
    counts = Counter(cell_types)
    if unknown := sorted(counts.keys() - KNOWN_CELLS):
        raise ToolError(f"the netlist has cells whose area is not known: {', '.join(unknown)}")

    def total(types: set[str]) -> int:
        return sum(counts[name] for name in types)

    memory_luts = sum(counts[name] * luts for name, luts in _MEMORY_LUTS.items())
    return Area(
        luts=total(LOGIC_LUTS) + memory_luts,
        memory_luts=memory_luts,
        flip_flops=total(_FLIP_FLOPS),
        carries=total(CARRIES),
        dsps=total(_DSPS),
        brams=sum(counts[name] * size for name, size in _BRAMS.items()),
    )
