"""What a campaign strikes: a design, the work that it is given, and the judge of its answers."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from itertools import batched
from pathlib import Path
from random import Random
from typing import Protocol

from kemforge.core import reference
from kemforge.core.build import Core
from kemforge.core.protocol import (
    BEAT_BYTES,
    FIELDS,
    Op,
    Packet,
    Status,
    request,
    require_operation,
    response_fields,
)
from kemforge.core.sets import Scheme
from kemforge.errors import KemforgeError
from kemforge.faults.designs import DesignSubject
from kemforge.faults.outcomes import Outcome
from kemforge.faults.sites import with_dual_named
from kemforge.protect.alarm import watchdog_cycles
from kemforge.protect.kernel import DecryptKernel
from kemforge.protect.protections import SEED_BYTES
from kemforge.sim.instrumented import Machine, Model, instrument_core, packet_beats
from kemforge.sim.instrumented.machine import Beats


class Job(Protocol):
    """One operation, with its input."""

    def start(self, machine: Machine) -> None: ...

    def learn(self, machine: Machine) -> None:
        """Takes the right answer from a run without a fault."""

    def judge(self, machine: Machine) -> Outcome:
        """After a run that has answered, or has used up its time."""


class Subject(Protocol):
    @property
    def title(self) -> str: ...

    @property
    def verilog(self) -> Sequence[Path]: ...

    @property
    def model(self) -> Model: ...

    @property
    def watchdog_cycles(self) -> int:
        """After which it reports a hang, or 0 if it never does."""

    def job(self, rng: Random) -> Job: ...


class Operation(StrEnum):
    KEYGEN = "keygen"
    ENCAPS = "encaps"
    DECAPS = "decaps"
    REJECT = "reject"  # DECAPS of a ciphertext with one bit changed.
    ENCRYPT = "encrypt"
    DECRYPT = "decrypt"

    @property
    def op(self) -> Op:
        return Op.DECAPS if self == Operation.REJECT else Op[self.name]


@dataclass
class KernelJob:
    inputs: Mapping[str, Sequence[int]]
    awaited: Mapping[str, int]
    message: Sequence[int] = ()

    def start(self, machine: Machine) -> None:
        machine.feed(self.inputs, self.awaited)

    def learn(self, machine: Machine) -> None:
        self.message = machine.moved("message")
        if any(machine.moved("faults")):
            raise KemforgeError("the kernel reports a fault where there is none")

    def judge(self, machine: Machine) -> Outcome:
        message = machine.moved("message")
        is_right = message == self.message
        if any(machine.moved("faults")):
            return Outcome.ALARM if is_right else Outcome.CAUGHT
        if len(message) >= len(self.message) and not is_right:
            return Outcome.WRONG
        return Outcome.HARMLESS if machine.answered else Outcome.HUNG


class KernelSubject(DesignSubject[DecryptKernel]):
    """Its operands are uniform, so that no decoding margin hides a small error."""

    def job(self, rng: Random) -> Job:
        kernel = self.kernel
        u, v, s = (rng.choices(range(kernel.q), k=k * kernel.n) for k in (kernel.k, 1, kernel.k))
        awaited = {"message": kernel.n // kernel.lanes, "faults": int(kernel.protections.crt)}
        return KernelJob(kernel.inputs(u, v, s, rng.randbytes(SEED_BYTES)), awaited)


@dataclass
class CoreJob:
    """`withheld` is the secret that a rejected ciphertext must not give."""

    scheme: Scheme
    sent: Packet
    entropy: Sequence[int]
    fields: Mapping[str, bytes]
    withheld: bytes
    response: Packet | None = None

    @cached_property
    def _inputs(self) -> dict[str, Sequence[int] | Beats]:
        return {"request": packet_beats(self.sent), "entropy": self.entropy}

    def start(self, machine: Machine) -> None:
        machine.feed(self._inputs, {"response": 1})

    def learn(self, machine: Machine) -> None:
        (self.response,) = machine.responses()
        if response_fields(self.scheme, self.sent, self.response) != self.fields:
            raise KemforgeError("without any fault, the core's answer differs from the reference")

    def judge(self, machine: Machine) -> Outcome:
        """Beats count even if their packet never ends: a receiver has seen them."""
        words = [beat % (1 << 8 * BEAT_BYTES) for beat in machine.moved("response")]
        if set(words) & set(_words(self.withheld)):
            return Outcome.ACCEPTED
        assert self.response
        if not machine.answered:
            is_right_so_far = words == _words(self.response.data)[: len(words)]
            return Outcome.HUNG if is_right_so_far else Outcome.WRONG
        response = machine.responses()[0]
        if response == self.response:
            return Outcome.HARMLESS
        if _is_cut_short(response, self.response):
            return Outcome.CUT_SHORT
        if response.payload or response.status == Status.DONE:
            return Outcome.WRONG
        return Outcome.ALARM if response.status == Status.FAULT else Outcome.REFUSED


@dataclass(frozen=True)
class CoreSubject:
    core: Core
    scheme: Scheme
    operation: Operation

    def __post_init__(self) -> None:
        require_operation(self.scheme, self.operation.op)

    @property
    def title(self) -> str:
        rank = f" as {self.scheme.name}" if len(self.core.set.schemes) > 1 else ""
        return f"{self.core.title}{rank}, {self.operation}"

    @property
    def verilog(self) -> Sequence[Path]:
        return self.core.verilog

    @cached_property
    def model(self) -> Model:
        return with_dual_named(instrument_core(self.core))

    @property
    def watchdog_cycles(self) -> int:
        return watchdog_cycles(self.core.set) if self.core.set.protections.detects_faults else 0

    def job(self, rng: Random) -> Job:
        scheme, op, withheld = self.scheme, self.operation.op, b""
        values = reference.random_key(scheme, rng)
        if op in (Op.ENCAPS, Op.DECAPS):
            values = reference.random_exchange(scheme, values, rng)
        elif op != Op.KEYGEN:
            values = reference.random_encryption(scheme, values, rng)
        if self.operation == Operation.REJECT:
            withheld, values = values["secret"], reference.rejection_of(scheme, values)
        elif op == Op.DECAPS:
            values = reference.as_decapsulated(scheme, values)
        elif op == Op.DECRYPT:
            values = reference.as_decrypted(scheme, values)
        sent = request(self.core.set, scheme, op, values)
        fields = {field: values[field] for field in FIELDS[op][1]}
        seed = rng.randbytes(SEED_BYTES * self.core.set.protections.draws_masks)
        return CoreJob(scheme, sent, _words(seed), fields, withheld)


def _is_cut_short(response: Packet, whole: Packet) -> bool:
    """Whether it is the start of `whole`, and then the empty beat of an abort."""
    beats = len(response.keep) - 1
    start = whole.data[: beats * BEAT_BYTES], whole.keep[:beats]
    is_shorter = 0 < beats < len(whole.keep)
    return is_shorter and response == Packet(start[0] + bytes(BEAT_BYTES), start[1] + b"\0")


def _words(data: bytes) -> list[int]:
    return [int.from_bytes(word, "little") for word in batched(data, BEAT_BYTES, strict=True)]
