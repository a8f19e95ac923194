"""The designs that traces are taken from, and how a secret and a public input reach each."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from kemforge.core.build import Core
from kemforge.core.protocol import Op, Status, describe_status, request, split_key
from kemforge.core.sets import CoreSet
from kemforge.errors import KemforgeError
from kemforge.leakage.batches import Bytes
from kemforge.leakage.ring import Numbers, Ring
from kemforge.params import SetFacts
from kemforge.protect import Protections
from kemforge.protect.kernel import DecryptKernel
from kemforge.protect.protections import SEED_BYTES
from kemforge.sim.instrumented import (
    Machine,
    Model,
    instrument_core,
    instrument_design,
    packet_beats,
)
from kemforge.sim.instrumented.machine import Beats

_HASH_BYTES = 32


def random_bytes(rng: np.random.Generator, *shape: int) -> Bytes:
    return rng.integers(0, 256, shape, np.uint8)


def ring_of(facts: SetFacts, protections: Protections) -> Ring | None:
    cofactor = protections.cofactor if protections.extends_ring else 1
    return Ring.of(facts, cofactor, tagged=protections.crt and not protections.redundant)


def control_of(protections: Protections) -> str:
    return ", masks off" if protections.masks_off else ""


def with_random_secrets(
    core_set: CoreSet, dk: Bytes, rng: np.random.Generator, count: int
) -> Bytes:
    """Keys that have the public parts of dk."""
    scheme, keys = core_set.schemes[0], random_bytes(rng, count, len(dk))
    if ring := Ring.of(core_set.facts):
        keys[:, : ring.key_bytes] = ring.draw_keys(rng, count)
    public = [slice(scheme.ek_offset, scheme.ek_offset + scheme.sizes["ek"])]
    if scheme.family == "lwe":  # These cores refuse a secret that is not small.
        start, end = (public[0].stop, scheme.hash_offset) if scheme.kem else (0, scheme.ek_offset)
        entries = rng.integers(-1, 2, (count, (end - start) // 2), np.int16)
        keys[:, start:end] = entries.view(np.uint8)
    if scheme.kem:
        public += [slice(scheme.hash_offset, scheme.hash_offset + _HASH_BYTES)]
    for part in public:
        keys[:, part] = dk[part]
    return keys


def inputs_for(
    core_set: CoreSet, ops: Sequence[Op], fields: dict[str, bytes], rng: np.random.Generator
) -> dict[str, Beats]:
    """A core's streams for these requests, with fresh seeds, and fresh shares of any dk."""
    if core_set.protections.masked and "dk" in fields:
        masks = bytes if core_set.protections.masks_off else rng.bytes
        fields = fields | {"dk_shares": split_key(fields["dk"], masks)}
    requests = [packet_beats(request(core_set, core_set.schemes[0], op, fields)) for op in ops]
    seeds = random_bytes(rng, SEED_BYTES * len(ops)).view(np.uint64)
    return {"request": np.concatenate(requests), "entropy": seeds}


class Target(ABC):
    """One operation of a design, which is over when its outputs have given `awaited`."""

    model: Model
    title: str
    awaited: Mapping[str, int]
    public_bytes: int
    ring: Ring | None = None
    patience = 1 << 20

    @abstractmethod
    def draw_secrets(self, rng: np.random.Generator, count: int) -> Bytes: ...

    @abstractmethod
    def inputs(
        self, secrets: Bytes, publics: Bytes, rng: np.random.Generator
    ) -> Iterator[Mapping[str, Beats]]:
        """For each row, with fresh randomness for the masks."""

    def check(self, machine: Machine) -> None:
        """A trace of an operation that failed would show no leak."""
        if not machine.answered:
            raise KemforgeError(f"{self.title} gave no answer in {machine.cycle:,} cycles")


class Decapsulation(Target):
    """DECAPS on a whole core, or DECRYPT if it has no KEM. Every dk holds the same ek."""

    def __init__(self, core: Core) -> None:
        self._set, self._scheme = core.set, core.set.schemes[0]
        self._op = Op.DECAPS if self._scheme.kem else Op.DECRYPT
        self.model, self.title = (
            instrument_core(core),
            f"{self._op.name} of {core.title}{control_of(core.set.protections)}",
        )
        self.awaited, self.patience = {"response": 1}, self._scheme.silent_cycles
        self.public_bytes = self._scheme.sizes["ciphertext"]
        self.ring = ring_of(core.set.facts, core.set.protections)

        machine, coins = Machine(self.model), bytes(self._scheme.sizes["keygen_coins"])
        rng = np.random.default_rng(0)
        machine.feed(inputs_for(core.set, [Op.KEYGEN], {"keygen_coins": coins}, rng), self.awaited)
        machine.run(self.patience)
        self.check(machine)
        self._dk = np.frombuffer(machine.responses()[0].payload, np.uint8)

    def draw_secrets(self, rng: np.random.Generator, count: int) -> Bytes:
        return with_random_secrets(self._set, self._dk, rng, count)

    def inputs(
        self, secrets: Bytes, publics: Bytes, rng: np.random.Generator
    ) -> Iterator[Mapping[str, Beats]]:
        for dk, ciphertext in zip(secrets, publics, strict=True):
            fields = {"dk": dk.tobytes(), "ciphertext": ciphertext.tobytes()}
            yield inputs_for(self._set, [self._op], fields, rng)

    def check(self, machine: Machine) -> None:
        super().check(machine)
        if (status := machine.responses()[0].status) != Status.DONE:
            raise KemforgeError(f"{self.title} gave {describe_status(status)}")


class Decryption(Target):
    """The decrypt-only kernel."""

    ring: Ring

    def __init__(self, kernel: DecryptKernel) -> None:
        ring = ring_of(kernel.facts, kernel.protections)
        assert ring, "only the module family has the kernel"
        self.ring, self._kernel = ring, kernel
        self.model = instrument_design(kernel.design, kernel.verilog)
        self.title = f"decryption of {kernel.facts.name}"
        if kernel.protections:
            self.title += f" with {kernel.protections}{control_of(kernel.protections)}"
        self.awaited, self.public_bytes = {"message": ring.n // kernel.lanes}, ring.ciphertext_bytes

    def draw_secrets(self, rng: np.random.Generator, count: int) -> Bytes:
        return self.ring.draw_keys(rng, count)

    def inputs(
        self, secrets: Bytes, publics: Bytes, rng: np.random.Generator
    ) -> Iterator[Mapping[str, Beats]]:
        ports = {
            "seed": random_bytes(rng, len(secrets), SEED_BYTES).view(np.uint64),
            "u": self._beats(self.ring.u(publics)),
            "v": self._beats(self.ring.v(publics)),
            "s": self._beats(self.ring.s_hat(secrets)),
        }
        return ({port: rows[row] for port, rows in ports.items()} for row in range(len(secrets)))

    def _beats(self, values: Numbers) -> Beats:
        lanes = values.reshape(len(values), -1, self._kernel.lanes)
        return np.asarray(lanes @ (1 << self.ring.bits * np.arange(self._kernel.lanes)), np.uint64)
