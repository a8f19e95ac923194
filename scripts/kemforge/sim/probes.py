"""A harness around the core that shows, in every cycle, what each task and FIFO does."""

from collections.abc import Container
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from kemforge.core.build import ENGINE_INSTANCE, TOP, Core
from kemforge.hls import FifoInfo, TaskInfo

HARNESS = "kemforge_harness"
type Bits = NDArray[np.bool_]

_CORE_PORTS = ("s_axis_t", "m_axis_t", "s_rand_t")
_HARNESS_TEXT = """\
module {harness} (
    input wire aclk, aresetn,
    input wire [63:0] s_axis_tdata, s_rand_tdata,
    input wire [7:0] s_axis_tkeep,
    input wire s_axis_tlast, s_axis_tvalid, m_axis_tready, s_rand_tvalid, zeroize,
    output wire [63:0] m_axis_tdata,
    output wire [7:0] m_axis_tkeep,
    output wire m_axis_tlast, m_axis_tvalid, s_axis_tready, s_rand_tready, moves,
    output wire [{last_bit}:0] probes
);
  {top} core (.*);
  assign moves = {moves};
  assign probes = {{
      {padding}'d0,
      {probes}
  }};
endmodule
"""


@dataclass(frozen=True)
class Handshake:
    valid: Bits
    ready: Bits

    @property
    def moves(self) -> Bits:
        return self.valid & self.ready

    @property
    def refused(self) -> Bits:
        return self.valid & ~self.ready


def _fires(task: TaskInfo) -> str:
    return f"{ENGINE_INSTANCE}.{task.instance}.fires"


def _fifo_side(fifo: FifoInfo, side: str) -> str:
    return f"{ENGINE_INSTANCE}.{fifo.instance}.{side}_"


def _ports(task: TaskInfo, directions: Container[str] = ("in", "out")) -> list[str]:
    ports = (port for port in task.ports if port.direction in directions)
    return [f"{ENGINE_INSTANCE}.{task.instance}.{port.name}_" for port in ports]


def _probed_nets(core: Core) -> list[str]:
    """By their names inside the core."""
    streams = [
        *_CORE_PORTS,
        *(_fifo_side(fifo, side) for fifo in core.fifos for side in ("in", "out")),
        *(port for task in core.tasks for port in _ports(task)),
    ]
    handshakes = [stream + signal for stream in streams for signal in ("valid", "ready")]
    wants = [f"{port}wanted" for task in core.tasks for port in _ports(task, ["in"])]
    return [*handshakes, *wants, "m_axis_tlast", *map(_fires, core.tasks)]


def _probe_bits(core: Core) -> int:
    """Whole 64-bit words, which Verilator stores without padding."""
    return (len(_probed_nets(core)) // 64 + 1) * 64


def harness_verilog(core: Core) -> str:
    nets, bits = _probed_nets(core), _probe_bits(core)
    sides = [f"core.{_fifo_side(fifo, 'in')}" for fifo in core.fifos]
    return _HARNESS_TEXT.format(
        # A core that shows no FIFOs may always be at work.
        moves="\n      || ".join(f"{side}valid && {side}ready" for side in sides) or "1'b1",
        harness=HARNESS,
        top=TOP,
        last_bit=bits - 1,
        padding=bits - len(nets),
        probes=",\n      ".join(f"core.{net}" for net in reversed(nets)),
    )


class Trace:
    """The probes of one run, each as an array over its cycles."""

    def __init__(self, core: Core, file: Path) -> None:
        # Eight probes a byte, and a row for each byte: a run may have millions of cycles.
        self.samples = np.fromfile(file, np.uint8).reshape(-1, _probe_bits(core) // 8).T.copy()
        self._places = {net: divmod(bit, 8) for bit, net in enumerate(_probed_nets(core))}

    def working(self, task: TaskInfo) -> Bits:
        """A value moves, or a step starts that does more than poll an empty stream."""
        computes = self._net(_fires(task))
        for port in _ports(task, ["in"]):
            computes &= ~self._net(f"{port}wanted") | self._handshake(port).valid
        return computes | self.moving(task)

    def moving(self, task: TaskInfo) -> Bits:
        """A value moves on one of its streams."""
        return np.asarray(np.any([self._handshake(port).moves for port in _ports(task)], axis=0))

    def blocked(self, task: TaskInfo) -> Bits:
        refused = [self._handshake(port).refused for port in _ports(task, ["out"])]
        return np.asarray(np.any(refused, axis=0) & ~self.working(task))

    def written(self, fifo: FifoInfo) -> Handshake:
        return self._handshake(_fifo_side(fifo, "in"))

    def read(self, fifo: FifoInfo) -> Handshake:
        return self._handshake(_fifo_side(fifo, "out"))

    def held(self, fifo: FifoInfo) -> NDArray[np.int64]:
        """The values in the FIFO at the end of each cycle, in a run without a wipe."""
        return np.cumsum(self.written(fifo).moves) - np.cumsum(self.read(fifo).moves)

    def _handshake(self, stream: str) -> Handshake:
        return Handshake(self._net(f"{stream}valid"), self._net(f"{stream}ready"))

    def _net(self, name: str) -> Bits:
        row, bit = self._places[name]
        return np.asarray(self.samples[row] & 1 << bit != 0)
