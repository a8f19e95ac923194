"""Runs faults on one input, each from a saved state and only for as long as it has to."""

import ctypes
from collections.abc import Mapping, Sequence
from random import Random

import numpy as np

from kemforge.errors import InputError, KemforgeError
from kemforge.faults.fault import Fault
from kemforge.faults.outcomes import Outcome
from kemforge.faults.subjects import Job, Subject
from kemforge.sim.instrumented import Machine, Signal, Snapshot
from kemforge.sim.instrumented.machine import word_bytes

_MOST_CYCLES = 1 << 24
_CHECKPOINTS = 64  # In each operation.
_STRIDE = 256  # Cycles between two looks at whether the model stands still.
_PATIENCE = 2  # An operation that takes this many times its cycles, and a watchdog's, has hung.
_TIMER = "alarm.timer"


class Rig:
    """The struck operation is followed by one on another input, which shows a fault that waits.

    A run stops early when the whole model is again as it would be without the fault, or when
    it stands still. If only the watchdog's timer runs, that is wound forward.
    """

    def __init__(self, subject: Subject, seed: int, input_number: int) -> None:
        rng = Random(f"input {seed} {input_number}")
        self.machine = machine = Machine(subject.model)
        self._jobs = [subject.job(rng), subject.job(rng)]
        self._watchdog = subject.watchdog_cycles
        self._timer = next((x for x in subject.model.signals if x.path.endswith(_TIMER)), None)
        self._grace = self._watchdog and self._watchdog + subject.model.wipe_cycles + _STRIDE
        self._checkpoints: list[list[Snapshot]] = []
        for job in self._jobs:
            self._checkpoints.append(self._rehearse(job))
        self._cursor = self._checkpoints[0][0]
        self.cycles = self._checkpoints[0][-1].cycle
        machine.restore(self._cursor)

    def run(self, fault: Fault, shortcuts: bool = True) -> Outcome:
        """Quickest when the faults come in the order of their cycles."""
        if fault.cycle >= self.cycles:
            raise InputError(f"the operation takes {self.cycles:,} cycles; {fault} comes later")
        machine = self.machine
        self._seek(fault.cycle)
        fault.strike(machine)
        began = 0
        for job, checkpoints in zip(self._jobs, self._checkpoints, strict=True):
            if job is not self._jobs[0]:
                began = machine.cycle
                job.start(machine)
            if shortcuts and self._rejoins(checkpoints, began):
                break
            allowed = _PATIENCE * (checkpoints[-1].cycle - checkpoints[0].cycle) + fault.lasting
            self._run_until(began + allowed + self._grace, shortcuts)
            outcome = job.judge(machine)
            if outcome == Outcome.ALARM and machine.cycle - began > self._watchdog > 0:
                return Outcome.TIMED_OUT
            if outcome != Outcome.HARMLESS:
                return outcome
        return Outcome.HARMLESS

    def busy_cycles(self, groups: Mapping[str, Sequence[Signal]]) -> dict[str, list[int]]:
        """For each group of registers, the cycles at whose end one of them changes."""
        machine = self.machine
        places = {
            name: [(machine.address(signal.path), word_bytes(signal)) for signal in signals]
            for name, signals in groups.items()
        }

        def values() -> dict[str, list[bytes]]:
            return {name: [ctypes.string_at(*at) for at in each] for name, each in places.items()}

        self._seek(0)
        busy: dict[str, list[int]] = {name: [] for name in groups}
        now = values()
        for cycle in range(self.cycles):
            machine.run(1)
            before, now = now, values()
            for name in groups:
                if now[name] != before[name]:
                    busy[name].append(cycle)
        return busy

    def _rehearse(self, job: Job) -> list[Snapshot]:
        machine = self.machine
        job.start(machine)
        checkpoints = [machine.save()]
        cycles = machine.run(_MOST_CYCLES)
        if not machine.answered:
            raise KemforgeError(f"without any fault, no answer comes in {_MOST_CYCLES:,} cycles")
        job.learn(machine)
        machine.restore(checkpoints[0])
        while machine.run(-(-cycles // _CHECKPOINTS)):
            checkpoints.append(machine.save())
        return checkpoints

    def _seek(self, cycle: int) -> None:
        known = (each for each in (*self._checkpoints[0], self._cursor) if each.cycle <= cycle)
        self._cursor = max(known, key=lambda each: each.cycle)
        self.machine.restore(self._cursor)
        if self.machine.run(cycle - self._cursor.cycle):
            self._cursor = self.machine.save()

    def _run_until(self, cycle: int, shortcuts: bool) -> None:
        machine, before = self.machine, None
        while machine.run(max(min(_STRIDE, cycle - machine.cycle), 0)) == _STRIDE:
            if shortcuts:
                now, waited = self._without_timer()
                if before and _same(now, before):
                    if not (self._timer and waited):
                        return
                    skipped = max(min(self._watchdog - waited - 1, cycle - machine.cycle), 0)
                    machine.write(self._timer, waited + skipped)
                    machine.cycle += skipped
                before = now

    def _without_timer(self) -> tuple[Snapshot, int]:
        """The model as it would be if the watchdog's timer showed 0, and what that shows."""
        machine = self.machine
        if not (self._timer and (waited := machine.read(self._timer))):
            return machine.save(), 0
        machine.write(self._timer, 0)
        snapshot = machine.save()
        machine.write(self._timer, waited)
        return snapshot, waited

    def _rejoins(self, checkpoints: Sequence[Snapshot], began: int) -> bool:
        """Looks at the next checkpoint, and then ever more seldom."""
        machine, offset = self.machine, began - checkpoints[0].cycle
        coming = [each for each in checkpoints if each.cycle + offset > machine.cycle]
        for checkpoint in (each for turn, each in enumerate(coming, 1) if turn.bit_count() == 1):
            ahead = checkpoint.cycle + offset - machine.cycle
            if machine.run(ahead) == ahead and _same(machine.save(), checkpoint):
                return True
        return False


def _same(a: Snapshot, b: Snapshot) -> bool:
    return (
        a.state == b.state
        and np.array_equal(a.streams["moved"], b.streams["moved"])
        and all(map(np.array_equal, a.beats, b.beats, strict=True))
    )
