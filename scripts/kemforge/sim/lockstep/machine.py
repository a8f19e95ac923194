"""The running copies of a circuit."""

import ctypes
import weakref
from collections.abc import Iterator, Mapping, Sequence
from ctypes import c_bool, c_int, c_int64, c_void_p
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from kemforge.errors import KemforgeError
from kemforge.native import Signatures, compile_library, load_library
from kemforge.sim.instrumented.machine import Beats
from kemforge.sim.instrumented.meter import Channel, PowerModel
from kemforge.sim.instrumented.signals import Kind, Signal
from kemforge.sim.lockstep.cells import ONE
from kemforge.sim.lockstep.circuit import Circuit

LANES = 512  # As in lanes.hpp.
POWERS = 4
# Indexed by cycle, channel and lane.
type LaneSamples = NDArray[np.float32]

_SOURCE = Path(__file__).with_name("machine.cpp")
_OPTIONS = ("-O2", "-mprefer-vector-width=512", "-Wno-psabi")
_SIGNATURES: Signatures = {
    "lockstep_meter": (c_void_p, [c_void_p, c_int, c_bool]),
    "lockstep_close": (None, [c_void_p]),
    "lockstep_set": (None, [c_void_p, c_int64, c_bool]),
    "lockstep_run": (c_int64, [c_void_p, c_void_p, c_int, c_int64, c_bool, c_void_p, c_void_p]),
    "lockstep_add_powers": (None, [c_void_p, c_int64, c_int, c_void_p]),
}
_PORT_FIELDS = ("is_input", "width", "data", "offer", "willing", "last")
_STREAM = np.dtype(
    [(x, np.int64) for x in (*_PORT_FIELDS, "beats", "capacity", "moved", "awaited")]
)
_OUTPUT_BEATS = 1 << 13
_VECTOR_BYTES = LANES // 8
# So few that they are still in the cache when they are used.
_ROWS_AT_ONCE = 512


class TimingError(KemforgeError):
    """The copies did not make their handshakes in the same cycles."""


@cache
def _library() -> ctypes.CDLL:
    return load_library(compile_library(_SOURCE, *_OPTIONS), _SIGNATURES)


def add_powers(samples: LaneSamples, sums: NDArray[np.float64]) -> None:
    """`sums` is indexed by cycle, channel, group of lanes, and power from 1 to 4."""
    *rows, groups, powers = sums.shape
    if [*rows, LANES] != [*samples.shape] or powers != POWERS or LANES % (8 * groups):
        raise ValueError("the sums do not fit the samples")
    if not (samples.flags.c_contiguous and sums.flags.c_contiguous):
        raise ValueError("the samples and the sums must be contiguous")
    count = samples.size // LANES
    _library().lockstep_add_powers(samples.ctypes.data, count, groups, sums.ctypes.data)


def _vectors(count: int) -> NDArray[np.uint8]:
    """Zeros, aligned as the processor's vectors are."""
    memory = np.zeros((count + 1) * _VECTOR_BYTES, np.uint8)
    start = -memory.ctypes.data % _VECTOR_BYTES
    return memory[start:][: count * _VECTOR_BYTES].reshape(count, _VECTOR_BYTES)


class Lockstep:
    """LANES copies, which start reset and wiped. Inputs never pause, and outputs are always ready.

    Each copy has data of its own. Running releases the interpreter's lock.
    """

    def __init__(self, circuit: Circuit) -> None:
        self.circuit, self.cycle, layout = circuit, 0, circuit.layout
        self._library = _library()
        self._nets = _vectors(layout.state_bits)
        self._nets[ONE] = 0xFF
        self._stale = np.packbits(layout.column("op")[:-1] > 0, bitorder="little")
        arrays = layout.cells, layout.operands, layout.readers, layout.tables
        fields = [*(x.ctypes.data for x in arrays), *layout.phases]
        self._fields = np.array(
            [*fields, self._nets.ctypes.data, self._stale.ctypes.data], np.int64
        )
        self._numbers = {stream.name: number for number, stream in enumerate(circuit.streams)}
        self._streams = np.array([(*port, 0, 0, 0, 0) for port in circuit.ports], _STREAM)
        self._beats: dict[str, Beats] = {}
        for levels, cycles in circuit.start:
            for cell, level in levels.items():
                self._library.lockstep_set(self._fields.ctypes.data, cell, level)
            self._run(cycles, until_answered=False)
        for stream in circuit.streams:
            room = 0 if stream.is_input else _OUTPUT_BEATS
            self._attach(stream.name, np.zeros((room, stream.words, LANES), np.uint64))
        self._wiped = self._nets.copy(), self._stale.copy()
        self.cycle = 0

    def restart(self) -> None:
        """Back to the wiped design, at cycle 0."""
        self._nets[:], self._stale[:] = self._wiped
        self._streams["moved"], self._streams["awaited"] = self._streams["capacity"], 0
        self.cycle = 0

    def feed(self, inputs: Sequence[Mapping[str, Beats]], awaited: Mapping[str, int]) -> None:
        """As a Machine's `feed`, with the inputs of each lane."""
        stacked = {name: np.array([x[name] for x in inputs], np.uint64) for name in inputs[0]}
        self.feed_lanes(stacked, awaited)

    def feed_lanes(self, inputs: Mapping[str, Beats], awaited: Mapping[str, int]) -> None:
        """The same, from arrays that are indexed by lane, beat and word."""
        for name, lanes in inputs.items():
            if len(lanes) != LANES:
                raise ValueError(f"there are {LANES} lanes, not {len(lanes)}")
            shape = LANES, -1, self.circuit.streams[self._numbers[name]].words
            beats = np.asarray(lanes, np.uint64).reshape(shape)
            self._attach(name, np.ascontiguousarray(beats.transpose(1, 2, 0)))
        self._streams["moved"][self._streams["is_input"] == 0] = 0
        self._streams["awaited"] = [awaited.get(name, 0) for name in self._numbers]

    @property
    def answered(self) -> bool:
        return bool(self._streams["awaited"].max() <= 0)

    def run(self, cycles: int) -> int:
        """Until it has answered, at most. Returns the cycles that ran."""
        return 0 if self.answered else self._run(cycles)

    def record(
        self, channels: Sequence[Channel], cycles: int, singly: bool = False
    ) -> Iterator[LaneSamples]:
        """As `run`, and gives the samples in pieces, each of which the next overwrites. With
        `singly` a piece is one cycle.

        The channels have one power model and no signal in common, and their sum follows them. A
        weight is counted from that at the start.
        """
        (power,) = {channel.power for channel in channels}
        numbers = {x.path: i for i, channel in enumerate(channels) for x in channel.signals}
        of_signal = [numbers.get(signal.path, -1) for signal in self.circuit.signals]
        of_cell = np.array([*of_signal, -1], np.int32)[self.circuit.layout.signals]
        weighs = power == PowerModel.WEIGHT
        meter = self._library.lockstep_meter(of_cell.ctypes.data, len(channels), weighs)
        weakref.finalize(of_cell, self._library.lockstep_close, meter)
        rows = len(channels) + 1
        samples = np.empty((1 if singly else -(-_ROWS_AT_ONCE // rows), rows, LANES), np.float32)
        end = self.cycle + cycles
        while self.cycle < end and not self.answered:
            ran = self._run(min(len(samples), end - self.cycle), True, meter, samples.ctypes.data)
            yield samples[:ran]

    def moved(self, stream: str) -> Beats:
        """The beats that have passed since `feed`, indexed by lane, beat and word."""
        count = self._streams["moved"][self._numbers[stream]]
        return self._beats[stream][:count].transpose(2, 0, 1)

    def read(self, signal: Signal) -> NDArray[np.uint8]:
        """Its bits, indexed by lane, word and bit."""
        places: Sequence[int] = self.circuit.places[signal.path]
        if signal.kind == Kind.MEMORY:
            layout = self.circuit.layout
            (cell,) = np.flatnonzero(layout.signals == self.circuit.signals.index(signal))
            width, depth, first = (layout.column(x)[cell] for x in ("width", "depth", "content"))
            places = range(first, first + width * depth)
        bits = np.unpackbits(self._nets[list(places)], axis=1, bitorder="little")
        return bits.T.reshape(LANES, signal.words, -1)

    def _attach(self, name: str, beats: Beats) -> None:
        self._beats[name] = beats
        stream = self._streams[self._numbers[name]]
        stream["beats"], stream["capacity"], stream["moved"] = beats.ctypes.data, len(beats), 0

    def _run(
        self, cycles: int, until_answered: bool = True, meter: int = 0, samples: int = 0
    ) -> int:
        streams = self._streams.ctypes.data, len(self._streams)
        ran: int = self._library.lockstep_run(
            self._fields.ctypes.data, *streams, cycles, until_answered, meter, samples
        )
        if ran < 0:
            raise TimingError(
                "the design's timing depends on its data: its copies fell out of step"
            )
        self.cycle += ran
        return ran
