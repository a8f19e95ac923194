"""Tells meter.hpp which bits of a machine belong to which channel of a power trace."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

import numpy as np
from numpy.typing import NDArray

from kemforge.hls.graph.node import mask
from kemforge.sim.instrumented.machine import Machine, word_bytes
from kemforge.sim.instrumented.signals import Kind, Signal

_ALL_ONES = mask(64)


class PowerModel(StrEnum):
    DISTANCE = "distance"
    WEIGHT = "weight"


@dataclass(frozen=True)
class Channel:
    """A sample is the Hamming distance or weight of its registers and memory ports in a cycle.

    The distance also counts the bits that a write changes inside a memory.
    """

    name: str
    signals: Sequence[Signal]
    power: PowerModel


def _masks(width: int, shift: int = 0) -> list[int]:
    """For each 64-bit word that these bits reach into."""
    bits = mask(width) << shift
    return [bits >> low & _ALL_ONES for low in range(0, width + shift, 64)]


def _taps(machine: Machine, number: int, channel: Channel) -> list[tuple[int, ...]]:
    masks: dict[int, int] = defaultdict(int)
    for signal in channel.signals:
        if signal.kind in (Kind.REGISTER, Kind.PORT):
            first, byte = divmod(machine.address(signal.path), 8)
            for word, bits in enumerate(_masks(signal.width, 8 * byte), first):
                masks[8 * word] |= bits
    memory = _ALL_ONES if channel.power == PowerModel.DISTANCE else 0
    return [(address, bits, memory, 0, number) for address, bits in sorted(masks.items())]


def _cells(machine: Machine, number: int, channel: Channel) -> list[tuple[int, ...]]:
    cells: list[tuple[int, ...]] = []
    for signal in channel.signals:
        if signal.kind == Kind.MEMORY and channel.power == PowerModel.DISTANCE:
            start, shape = machine.address(signal.path), (word_bytes(signal), signal.words)
            index = machine.address(signal.write_address), mask((signal.words - 1).bit_length())
            masks = enumerate(_masks(signal.width))
            cells += [(start + 8 * at, bits, *shape, *index, number, 0, 0) for at, bits in masks]
    return cells


class Meter:
    def __init__(self, machine: Machine, channels: Sequence[Channel]) -> None:
        self._machine = machine
        self._tables = [
            np.array([x for each in enumerate(channels) for x in rows(machine, *each)], np.uint64)
            for rows in (_taps, _cells)
        ]
        tables = [field for table in self._tables for field in (table.ctypes.data, len(table))]
        self._fields = np.array([*tables, len(channels), 0], np.uint64)

    def record(self, samples: NDArray[np.int16]) -> None:
        """Runs a cycle for each row of `samples`, or until the machine has answered."""
        if not samples.flags.c_contiguous or samples.shape[1:] != (self._fields[-2],):
            raise ValueError("the samples must be contiguous rows of all channels")
        self._fields[-1] = samples.ctypes.data
        self._machine.run(len(samples), meter=self._fields.ctypes.data)
