"""Noise-free t-tests of a gadget's RTL: secrets of 0 against random ones, and three controls."""

import json
from dataclasses import asdict, dataclass
from enum import Enum, auto
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from kemforge import progress
from kemforge.cache import cached_folder, digest
from kemforge.leakage.lockstep import CLASSES, Experiment, LockstepBench
from kemforge.leakage.makers import LEAKAGE_MAKERS
from kemforge.leakage.simulation import Setup
from kemforge.leakage.ttest import THRESHOLD, TTest
from kemforge.probing.checker import Verdict
from kemforge.probing.stimulus import MOST_CYCLES, Known, Secret, Slot, declassified_names
from kemforge.probing.subject import Subject
from kemforge.sim.lockstep import LANES, Lockstep, circuit_of_design
from kemforge.sim.lockstep.flow import holders_of

TRACES = 1_000_000
_CONTROL_TRACES = 1 << 16
_WORD_BITS = 64

type Words = NDArray[np.uint64]


class Flaw(Enum):
    NONE = auto()
    MASKS_OFF = auto()
    # The lowest bit of the first secret is also the lowest bit of its first share.
    PLANTED_BIT = auto()


@dataclass(frozen=True)
class Leakage:
    """Each t is the greatest that both sets reach, of any task or their sum in any cycle."""

    traces: int  # In each set.
    shares: int
    first_order: float
    where: str
    second_order: float
    masks_off: float
    planted_bit: float

    @property
    def leaks(self) -> bool:
        return self.first_order > THRESHOLD

    @property
    def verdict(self) -> Verdict:
        """A test whose controls show no leak had too few traces to pass anything."""
        if self.leaks:
            return Verdict.LEAKS
        controls = [self.masks_off, self.planted_bit, *[self.second_order] * (self.shares == 2)]
        return Verdict.SECURE if min(controls) > THRESHOLD else Verdict.UNDECIDED


class _GadgetExperiment(Experiment):
    def __init__(self, subject: Subject, flaw: Flaw) -> None:
        self.title, self._stimulus, self._flaw = subject.title, subject.stimulus, flaw
        self.circuit = circuit = circuit_of_design(subject.design, subject.verilog)
        names = declassified_names(subject.probed.declassified)
        opened = [x for x in circuit.signals if any(name in x.path for name in names)]
        self.left_out = frozenset(x.path for x in {*opened, *holders_of(circuit, opened)})
        self._words = {stream.name: stream.words for stream in circuit.streams}
        self._planted = next(x for x in self._stimulus.slots if isinstance(x.value, Secret))
        self._public = {
            port: self._in_every_lane(port, beats) for port, beats in self._stimulus.public.items()
        }
        self._mask_beats, self._awaited = self._rehearse()

    def _in_every_lane(self, port: str, beats: list[int]) -> Words:
        data = b"".join(beat.to_bytes(8 * self._words[port], "little") for beat in beats)
        return np.frombuffer(data, "<u8").reshape(-1, self._words[port], 1).repeat(LANES, 2)

    def _rehearse(self) -> tuple[dict[str, int], dict[str, int]]:
        """How many beats of masks a trace takes, and how many it gives on each output."""
        machine, masks = Lockstep(self.circuit), self._stimulus.masks
        outputs = [stream.name for stream in self.circuit.streams if not stream.is_input]
        zeros = {x: np.zeros((MOST_CYCLES, self._words[x], LANES), np.uint64) for x in masks}
        _feed(machine, self._public | zeros, dict.fromkeys(outputs, MOST_CYCLES + 1))
        machine.run(MOST_CYCLES)
        moved = {x.name: machine.moved(x.name).shape[1] for x in self.circuit.streams}
        self._stimulus.require_used(moved, any(moved[port] for port in outputs))
        return {port: moved[port] for port in masks}, {port: moved[port] for port in outputs}

    def feed(self, machine: Lockstep, rng: np.random.Generator) -> None:
        inputs = {port: beats.copy() for port, beats in self._public.items()}
        for slot in self._stimulus.slots:
            for low in range(0, slot.bits, _WORD_BITS):
                shares = self._shares(slot, low, rng)
                for (port, beat, offset), share in zip(slot.shares, shares, strict=True):
                    _insert(inputs[port][beat], offset + low, share)
        for port, beats in self._mask_beats.items():
            masks = rng.bit_generator.random_raw((beats, self._words[port], LANES))
            inputs[port] = np.zeros_like(masks) if self._flaw == Flaw.MASKS_OFF else masks
        _feed(machine, inputs, self._awaited)

    def _shares(self, slot: Slot, low: int, rng: np.random.Generator) -> list[Words]:
        """Of up to a word of the slot, from bit `low`."""
        modulus = slot.value.modulus if isinstance(slot.value, Secret) else None
        bound = modulus or 1 << min(slot.bits - low, _WORD_BITS)
        value, *others = rng.integers(0, bound, (len(slot.shares), LANES), np.uint64)
        if isinstance(slot.value, Known):
            value[:] = (slot.value.value >> low) % bound
        elif isinstance(slot.value, Secret):
            value *= CLASSES
        elif self._flaw == Flaw.MASKS_OFF:
            value[:] = 0
        if self._flaw == Flaw.MASKS_OFF:
            others = [np.zeros_like(share) for share in others]
        if self._flaw == Flaw.PLANTED_BIT and slot is self._planted and not low:
            # Shares of 0 modulo an odd number have opposite low bits, whose leaks would cancel.
            value[CLASSES == 0] = bound // 2 if bound % 2 else 0
            exposed = others[0] >> 1 << 1 | value & 1
            others[0] = np.where(exposed == bound, np.uint64(1), exposed)
        for share in others:
            value = (value + (bound - share)) % bound if modulus else value ^ share
        return [*others, value]


def _feed(machine: Lockstep, inputs: dict[str, Words], awaited: dict[str, int]) -> None:
    """Each input is indexed by beat, word and lane."""
    machine.feed_lanes(
        {port: x.transpose(2, 0, 1) for port, x in inputs.items() if len(x)}, awaited
    )


def _insert(words: Words, offset: int, value: Words) -> None:
    word, shift = divmod(offset, _WORD_BITS)
    words[word] |= value << shift
    if shift and word + 1 < len(words):
        words[word + 1] |= value >> _WORD_BITS - shift


def _t_test(subject: Subject, flaw: Flaw, traces: int) -> TTest:
    return LockstepBench(_GadgetExperiment(subject, flaw), Setup(2 * traces)).t_test()


def t_test_gadget(subject: Subject, traces: int = TRACES) -> Leakage:
    """With so many traces in each of two sets. The controls need fewer."""

    def fill(folder: Path) -> None:
        with progress.step(f"Simulating {2 * traces:,} traces of {subject.title}"):
            test = _t_test(subject, Flaw.NONE, traces)
            masks_off = _t_test(subject, Flaw.MASKS_OFF, min(traces, _CONTROL_TRACES // 32))
            planted = _t_test(subject, Flaw.PLANTED_BIT, min(traces, _CONTROL_TRACES))
        worst = test.findings()[0]
        found = Leakage(
            test.traces // 2,
            min(len(x.shares) for x in subject.stimulus.slots if isinstance(x.value, Secret)),
            worst.t,
            f"{worst.channel}, cycle {worst.time}",
            *(
                float(t.max())
                for t in (test.confirmed[1], masks_off.confirmed[0], planted.confirmed[0])
            ),
        )
        (folder / "leakage.json").write_text(json.dumps(asdict(found)))

    files = [*subject.verilog, *LEAKAGE_MAKERS, Path(__file__)]
    key = digest(subject.stimulus, subject.probed.declassified, traces, files=files)
    return Leakage(**json.loads((cached_folder("probing", key, fill) / "leakage.json").read_text()))
