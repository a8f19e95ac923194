"""A running copy of an instrumented model."""

import ctypes
import weakref
from collections.abc import Mapping, Sequence
from ctypes import c_bool, c_char_p, c_int, c_int64, c_void_p
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from kemforge.core.protocol import Packet
from kemforge.native import Signatures, load_library
from kemforge.sim.instrumented.harness import HARNESS
from kemforge.sim.instrumented.model import Model
from kemforge.sim.instrumented.signals import Kind, Signal

# A row of 64-bit words for each beat.
type Beats = NDArray[np.uint64]

OUTPUT_BEATS = 1 << 14
_STREAM_FIELDS = ("is_input", "words", "beats", "capacity", "moved", "awaited")
_STREAM = np.dtype([(field, np.int64) for field in _STREAM_FIELDS])
_LAST = 1 << 8
_SIGNATURES: Signatures = {
    "machine_open": (c_void_p, [c_int64]),
    "machine_close": (None, [c_void_p]),
    "machine_state": (c_void_p, [c_void_p]),
    "machine_state_bytes": (c_int64, []),
    "machine_find": (c_void_p, [c_void_p, c_char_p, c_char_p]),
    "machine_settle": (None, [c_void_p]),
    "machine_run": (c_int64, [c_void_p, c_void_p, c_int, c_int64, c_bool, c_void_p]),
}


@dataclass(frozen=True)
class Snapshot:
    machine: Machine  # Its state holds that machine's addresses.
    cycle: int
    state: bytes
    streams: NDArray[np.void]
    beats: list[Beats]


@cache
def _library(file: Path) -> ctypes.CDLL:
    return load_library(file, _SIGNATURES)


def word_bytes(signal: Signal) -> int:
    """What Verilator stores a value of this width in."""
    sizes = (size for size in (1, 2, 4, 8) if signal.width <= 8 * size)
    return next(sizes, 4 * -(-signal.width // 32))


def as_beats(values: Sequence[int], words: int) -> Beats:
    data = b"".join(value.to_bytes(8 * words, "little") for value in values)
    return np.frombuffer(data, "<u8").reshape(-1, words)


def packet_beats(packet: Packet) -> Beats:
    """For a core's stream `request`."""
    beats = np.stack([np.frombuffer(packet.data, "<u8"), np.frombuffer(packet.keep, np.uint8)], 1)
    beats[-1, 1] |= _LAST
    return beats


class Machine:
    """It starts reset and wiped, at cycle 0. Inputs never pause, nor do outputs unless told to.

    `run` releases the interpreter's lock, so threads that have a machine each use all processors.
    """

    def __init__(self, model: Model) -> None:
        self.model, self.cycle = model, 0
        self._library = _library(model.library)
        self._handle = self._library.machine_open(model.wipe_cycles)
        weakref.finalize(self, self._library.machine_close, self._handle)
        self._state = self._library.machine_state(self._handle)
        self._numbers = {stream.name: number for number, stream in enumerate(model.streams)}
        self._streams = np.zeros(len(model.streams), _STREAM)
        self._beats = [np.zeros((0, stream.words), np.uint64) for stream in model.streams]
        for number, stream in enumerate(model.streams):
            room = 0 if stream.is_input else OUTPUT_BEATS
            self._attach(number, np.zeros((room, stream.words), np.uint64))
        self._unsettled = False

    def feed(
        self, inputs: Mapping[str, Sequence[int] | Beats], awaited: Mapping[str, int] | None = None
    ) -> None:
        """Replaces what these inputs offer, and forgets the outputs so far.

        `awaited` counts a core's responses, or the beats of any other output.
        """
        for name, beats in inputs.items():
            number = self._numbers[name]
            words = self.model.streams[number].words
            if not isinstance(beats, np.ndarray):
                beats = as_beats(beats, words)
            self._attach(number, np.ascontiguousarray(beats, np.uint64).reshape(-1, words))
        self._streams["moved"][self._streams["is_input"] == 0] = 0
        self._streams["awaited"] = [(awaited or {}).get(name, 0) for name in self._numbers]

    def accept(self, stream: str, beats: int | None = None) -> None:
        """Stalls an output once so many beats have passed since `feed`. None ends that."""
        number = self._numbers[stream]
        self._streams["capacity"][number] = len(self._beats[number][:beats])

    def run(self, cycles: int, until_answered: bool = True, meter: int | None = None) -> int:
        """Returns the cycles that ran. `meter` is the address of a Meter of meter.hpp."""
        if until_answered and self.answered:
            return 0
        self._settle()
        streams = self._streams.ctypes.data, len(self._streams)
        ran: int = self._library.machine_run(self._handle, *streams, cycles, until_answered, meter)
        self.cycle += ran
        return ran

    @property
    def answered(self) -> bool:
        return bool(self._streams["awaited"].max() <= 0)

    def moved(self, stream: str) -> list[int]:
        """The beats that have passed since `feed`."""
        return [int.from_bytes(beat.tobytes(), "little") for beat in self._moved(stream)]

    def responses(self) -> list[Packet]:
        """A core's whole responses since `feed`."""
        beats = self._moved("response")
        packets = np.split(beats, np.flatnonzero(beats[:, 1] & _LAST) + 1)[:-1]
        return [Packet(x[:, 0].tobytes(), x[:, 1].astype(np.uint8).tobytes()) for x in packets]

    def read(self, signal: Signal, word: int = 0) -> int:
        if signal.kind == Kind.PORT:
            self._settle()
        data = ctypes.string_at(self._place(signal, word), word_bytes(signal))
        return int.from_bytes(data, "little")

    def write(self, signal: Signal, value: int, word: int = 0) -> None:
        """As if the last clock edge had stored the low bits of `value`."""
        if signal.kind == Kind.PORT:
            raise ValueError(f"{signal} is a net, and holds nothing")
        data = (value % (1 << signal.width)).to_bytes(word_bytes(signal), "little")
        ctypes.memmove(self._place(signal, word), data, len(data))
        self._unsettled = True

    def save(self) -> Snapshot:
        """The design and its streams, for this machine alone."""
        self._settle()
        state = ctypes.string_at(self._state, self._library.machine_state_bytes())
        beats = [
            self._beats[number] if stream.is_input else self._moved(stream.name).copy()
            for number, stream in enumerate(self.model.streams)
        ]
        return Snapshot(self, self.cycle, state, self._streams.copy(), beats)

    def restore(self, snapshot: Snapshot) -> None:
        if snapshot.machine is not self:
            raise ValueError("the snapshot is another machine's")
        ctypes.memmove(self._state, snapshot.state, len(snapshot.state))
        self.cycle, self._unsettled = snapshot.cycle, False
        self._streams[:] = snapshot.streams
        for number, beats in enumerate(snapshot.beats):
            if self.model.streams[number].is_input:
                self._beats[number] = beats
            else:
                self._beats[number][: len(beats)] = beats

    def address(self, path: str) -> int:
        """Where the signal of this path lies in the process."""
        scope, _, name = f"{HARNESS}.{path}".rpartition(".")
        address: int | None = self._library.machine_find(
            self._handle, scope.encode(), name.encode()
        )
        if address is None:
            raise KeyError(path)
        return address

    def _place(self, signal: Signal, word: int) -> int:
        return self.address(signal.path) + range(signal.words)[word] * word_bytes(signal)

    def _settle(self) -> None:
        if self._unsettled:
            self._library.machine_settle(self._handle)
            self._unsettled = False

    def _attach(self, number: int, beats: Beats) -> None:
        self._beats[number] = beats
        stream = self.model.streams[number]
        self._streams[number] = stream.is_input, stream.words, beats.ctypes.data, len(beats), 0, 0

    def _moved(self, stream: str) -> Beats:
        number = self._numbers[stream]
        return self._beats[number][: self._streams["moved"][number]]
