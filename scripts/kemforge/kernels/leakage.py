"""A kernel as the target of a leakage test."""

from collections.abc import Iterator, Mapping

import numpy as np

from kemforge.errors import InputError
from kemforge.kernels.build import BuiltKernel
from kemforge.kernels.instrumented import awaited_of
from kemforge.leakage.batches import Bytes
from kemforge.leakage.targets import Target, random_bytes
from kemforge.sim.instrumented import instrument_design
from kemforge.sim.instrumented.machine import Beats, as_beats

_SEED_BYTES = 16


class KernelTarget(Target):
    """A secret and a public input are each a seed for the model. The secret streams come from the
    case of the one, and the others from the case of the other."""

    public_bytes = _SEED_BYTES

    def __init__(self, kernel: BuiltKernel) -> None:
        if not kernel.description.secret:
            raise InputError(f"{kernel.description.path}: name the inputs that are secret")
        self._kernel, self.title = kernel, kernel.title
        self._shape = kernel.model.case(0)
        self.awaited = awaited_of(kernel, self._shape)
        self.model = instrument_design(kernel.design, kernel.verilog)
        self._words = {stream.name: stream.words for stream in self.model.streams}

    def draw_secrets(self, rng: np.random.Generator, count: int) -> Bytes:
        return random_bytes(rng, count, _SEED_BYTES)

    def inputs(
        self, secrets: Bytes, publics: Bytes, rng: np.random.Generator
    ) -> Iterator[Mapping[str, Beats]]:
        hidden = self._kernel.description.secret
        shown = [name for name in self._shape.inputs if name not in hidden]
        for secret, public in zip(secrets, publics, strict=True):
            masks = rng.bytes(_SEED_BYTES)
            beats: dict[str, Beats] = {}
            for seed, names in ((secret, hidden), (public, shown)):
                values = self._inputs(seed.tobytes(), masks) if names else {}
                beats |= {name: as_beats(values[name], self._words[name]) for name in names}
            yield beats

    def _inputs(self, seed: bytes, masks: bytes) -> Mapping[str, list[int]]:
        case = self._kernel.model.case(seed.hex(), masks.hex())
        if awaited_of(self._kernel, case) != self.awaited:
            raise InputError(
                f"{self._kernel.description.model}: traces need cases that all have the same "
                "number of answers"
            )
        return case.inputs
