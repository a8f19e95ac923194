"""A kernel as the subject of a fault campaign."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from random import Random

from kemforge.errors import KemforgeError
from kemforge.faults.designs import DesignSubject
from kemforge.faults.outcomes import Outcome
from kemforge.kernels.build import BuiltKernel
from kemforge.kernels.instrumented import awaited_of
from kemforge.sim.instrumented import Machine


@dataclass
class _Job:
    """Any value but 0 on the output `alarm` reports a fault."""

    inputs: Mapping[str, Sequence[int]]
    awaited: Mapping[str, int]
    alarm: str
    answers: dict[str, list[int]] = field(default_factory=dict)

    def start(self, machine: Machine) -> None:
        machine.feed(self.inputs, self.awaited)

    def learn(self, machine: Machine) -> None:
        """Not from the model, whose answers hold only after a reset."""
        self.answers = self._given(machine)
        if self._is_alarmed(machine):
            raise KemforgeError(f"without any fault, {self.alarm} reports one")

    def judge(self, machine: Machine) -> Outcome:
        given = self._given(machine)
        is_right = all(given[name] == self.answers[name][: len(given[name])] for name in given)
        if self._is_alarmed(machine):
            return Outcome.ALARM if is_right else Outcome.CAUGHT
        if not is_right:
            return Outcome.WRONG
        return Outcome.HARMLESS if machine.answered else Outcome.HUNG

    def _given(self, machine: Machine) -> dict[str, list[int]]:
        return {name: machine.moved(name) for name in self.awaited if name != self.alarm}

    def _is_alarmed(self, machine: Machine) -> bool:
        return bool(self.alarm) and any(machine.moved(self.alarm))


class OwnKernelSubject(DesignSubject[BuiltKernel]):
    def job(self, rng: Random) -> _Job:
        case = self.kernel.model.case(rng.getrandbits(128))
        return _Job(case.inputs, awaited_of(self.kernel, case), self.kernel.description.alarm)
