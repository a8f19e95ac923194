"""The two t-tests of a whole decapsulation, whose keys a masked core gets as fresh shares."""

from collections.abc import Callable, Sequence
from enum import StrEnum

import numpy as np

from kemforge.core.build import Core
from kemforge.core.protocol import BEAT_BYTES, LOADED_BY, Op, Status, describe_status
from kemforge.errors import KemforgeError
from kemforge.leakage.batches import FIXED, Bytes
from kemforge.leakage.lockstep import CLASSES, Experiment
from kemforge.leakage.targets import control_of, inputs_for, random_bytes, with_random_secrets
from kemforge.sim.instrumented import Signal
from kemforge.sim.lockstep import LANES, Circuit, Lockstep, circuit_of_core
from kemforge.sim.lockstep.flow import holders_of


class Varied(StrEnum):
    SECRET = "secret"
    CIPHERTEXT = "ciphertext"


_LEAVING = "declassified_it_leaves_the_core"
_CLASSES_OF = {
    Varied.SECRET: "fixed against random secrets",
    Varied.CIPHERTEXT: "valid against changed ciphertexts",
}


def output_signals(circuit: Circuit) -> set[Signal]:
    """Those of a masked core that hold a response after its shares have met."""
    return holders_of(circuit, (x for x in circuit.signals if _LEAVING in x.name.lower()))


def _shares_of_outcome(circuit: Circuit) -> tuple[Signal, Signal]:
    """A word of each FIFO through which the Comparator says whether the ciphertexts differ."""
    first, second = (
        next(x for x in circuit.signals if x.owner.endswith(fifo) and "word" in x.name)
        for fifo in ("outcomes.shares[0]", "outcomes.shares[1]")
    )
    return first, second


class Decapsulations(Experiment):
    """`op` is DECAPS, or DECAPS_KEPT, whose trace starts with LOAD_DK.

    SECRET: one valid ciphertext, and its dk or one with the same ek and random secrets.
    The shared secret then differs, so the signals that hold the response are left out.
    CIPHERTEXT: one dk, and a fresh encapsulation, as it is or with a low bit of u and of v flipped.
    """

    def __init__(
        self, core: Core, op: Op, varied: Varied, seed: int = 0, planted: bool = False
    ) -> None:
        self._set, self._scheme, self._varied = core.set, core.set.schemes[0], varied
        self._ops = [LOADED_BY[op], op] if op in LOADED_BY else [op]
        self.circuit, self.patience = circuit_of_core(core), self._scheme.silent_cycles
        self.title = (
            f"{' and '.join(each.name for each in self._ops)} of {core.title}"
            f"{control_of(core.set.protections)}, {_CLASSES_OF[varied]}"
        )
        if planted:
            self.planted, self.title = (
                _shares_of_outcome(self.circuit),
                f"{self.title}, planted leak",
            )
        rng, machine = np.random.default_rng([seed, 2]), Lockstep(self.circuit)
        coins = random_bytes(rng, 1, self._scheme.sizes["keygen_coins"]).repeat(LANES, axis=0)
        self._dk = self._run(machine, Op.KEYGEN, rng, keygen_coins=coins)
        if varied == Varied.SECRET:
            self.left_out = frozenset(signal.path for signal in output_signals(self.circuit))
            self._sent = [x[:1].repeat(LANES, axis=0) for x in self._encapsulate(machine, rng)]

    def feed(self, machine: Lockstep, rng: np.random.Generator) -> Callable[[], None]:
        is_fixed = CLASSES == FIXED
        if self._varied == Varied.SECRET:
            ciphertexts, secrets = self._sent
            others = with_random_secrets(self._set, self._dk[0], rng, LANES)
            keys = np.where(is_fixed[:, None], self._dk, others)
        else:
            keys, (ciphertexts, secrets) = self._dk, self._encapsulate(machine, rng)
            ciphertexts[:, [0, self._start_of_v]] ^= CLASSES[:, None]
            machine.restart()
        self._feed(machine, self._ops, rng, dk=keys, ciphertext=ciphertexts)

        def check() -> None:
            agrees = (self._last_payloads(machine) == secrets).all(axis=1)
            if (agrees != is_fixed).any() and not self._scheme.research_reasons:
                raise KemforgeError(f"{self.title}: the core gave a wrong secret")

        return check

    @property
    def _start_of_v(self) -> int:
        """Or a place in FrodoKEM's second part or its salt, where any change is as slight."""
        parameters = self._set.facts.parameters
        v_bytes = parameters["n"] * parameters["dv"] // 8 if self._set.family != "lwe" else 1
        return int(self._scheme.sizes["ciphertext"] - v_bytes)

    def _encapsulate(self, machine: Lockstep, rng: np.random.Generator) -> list[Bytes]:
        """The ciphertexts and the secrets."""
        sizes = self._scheme.sizes
        ek = self._dk[:, self._scheme.ek_offset :][:, : sizes["ek"]]
        coins = random_bytes(rng, LANES, sizes["encaps_coins"])
        payloads = self._run(machine, Op.ENCAPS, rng, ek=ek, encaps_coins=coins)
        return np.split(payloads, [sizes["ciphertext"]], axis=1)

    def _run(self, machine: Lockstep, op: Op, rng: np.random.Generator, **fields: Bytes) -> Bytes:
        self._feed(machine, [op], rng, **fields)
        machine.run(self.patience)
        if not machine.answered:
            raise KemforgeError(f"{op.name} of {self._set.title} gave no answer in time")
        return self._last_payloads(machine)

    def _feed(
        self, machine: Lockstep, ops: Sequence[Op], rng: np.random.Generator, **fields: Bytes
    ) -> None:
        rows = ({name: x[lane].tobytes() for name, x in fields.items()} for lane in range(LANES))
        machine.feed([inputs_for(self._set, ops, row, rng) for row in rows], {"response": len(ops)})

    def _last_payloads(self, machine: Lockstep) -> Bytes:
        """Any response before the last is a header alone."""
        beats = machine.moved("response")
        headers = np.count_nonzero(beats[0, :, 1] >> BEAT_BYTES)
        data = np.ascontiguousarray(beats[:, :, 0]).view(np.uint8)
        if (status := data[:, 1 : headers * BEAT_BYTES : BEAT_BYTES].max()) != Status.DONE:
            raise KemforgeError(f"{self._set.title} gave {describe_status(int(status))}")
        return data[:, headers * BEAT_BYTES :]
