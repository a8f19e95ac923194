"""The decrypt-only kernel, which the thesis's Table 6.1 measures."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import batched
from pathlib import Path

from kemforge.cache import cached_folder, digest
from kemforge.errors import InputError
from kemforge.hls import Design, read_directives
from kemforge.kernels import pack, unpack
from kemforge.kernels.build import build_top
from kemforge.params import SetFacts, load_set
from kemforge.paths import DIRECTIVES
from kemforge.protect.protections import SEED_BYTES, Protections
from kemforge.synth import xilinx
from kemforge.synth.cores import blocks_of

TOP = "kemforge_decrypt"
MASK_GENERATORS = ("decryptor.masks.values.", "decryptor.masks.orders.")
_DIRECTIVES = DIRECTIVES / "protect" / "kernel.inc"
_WORD_BYTES = 8


@dataclass(frozen=True)
class ThesisRow:
    """A row of Table 6.1, on an Artix-7."""

    name: str
    protections: Protections
    cycles: int
    luts: int


_REDUNDANT_ROWS = zip(
    (2272, 2273, 2333, 2338, 2352, 2394, 2410, 2426),
    (1599, 1664, 2067, 2285, 2677, 3466, 5017, 7837),
    strict=True,
)
table_rows = [
    ThesisRow(name, Protections.parse(protect), cycles, luts)
    for name, protect, cycles, luts in (
        ("None", "none", 2357, 1163),
        ("Blinding", "blind", 2768, 2284),
        ("Shifting", "shift", 3138, 2150),
        ("Shift + Blind", "blind,shift", 3183, 2781),
        ("Masking", "split=reparaz", 2517, 5500),
        ("Our Mask.", "split=deterministic", 2510, 4269),
        ("Permutation", "shuffle=network", 2521, 7385),
        ("LFSR ctr.", "shuffle=lfsr", 2846, 2861),
        *((f"r = {r}", f"redundant=2^{r}", *row) for r, row in enumerate(_REDUNDANT_ROWS, 1)),
    )
]


class DecryptKernel:
    """Its Verilog is built when `design` or `verilog` is first asked for."""

    top = TOP

    def __init__(self, protections: Protections, facts: SetFacts) -> None:
        if protections.masked:
            raise InputError("masking covers a whole core, so it has no decrypt-only kernel")
        if protections.dual:
            raise InputError("dual doubles a whole core, so it has no decrypt-only kernel")
        protections.check(facts.name, facts.parameters)
        self.protections, self.facts = protections, facts
        self.n, self.q, self.k = (int(facts.parameters[key]) for key in "nqk")
        self.bits = (self.q - 1).bit_length()
        repeated = facts.parameters["repeats"] > 1
        self.symbol_bits = self.bits if repeated else int(facts.parameters["bits_per_coefficient"])
        self.directives = read_directives(_DIRECTIVES, {"n": self.n})
        self.defines = self.directives.defines | protections.defines
        self.lanes = int(self.defines["KEMFORGE_LANES"])

    @property
    def title(self) -> str:
        return f"{self.facts.name} kernel with {self.protections}"

    @cached_property
    def source(self) -> Path:
        def fill(folder: Path) -> None:
            self.facts.header.copy(folder / "set.hpp")
            (folder / "set.cpp").write_text('#include "set.hpp"\n\n#include "protect/kernel.cpp"\n')

        return cached_folder("tops", digest(TOP, files=[self.facts.header]), fill) / "set.cpp"

    @cached_property
    def _built(self) -> tuple[Design, Path]:
        return build_top(self.source, TOP, self.directives, self.defines, title=f"the {self.title}")

    @property
    def design(self) -> Design:
        return self._built[0]

    @property
    def verilog(self) -> list[Path]:
        return [self._built[1] / name for name in self.design.files]

    def inputs(
        self, u: Sequence[int], v: Sequence[int], s_hat: Sequence[int], seed: bytes
    ) -> dict[str, list[int]]:
        """The beats of each port for a decryption. `u` and `s_hat` have k n coefficients each."""
        starts = range(0, SEED_BYTES if self.protections.draws_masks else 0, _WORD_BYTES)
        words = [int.from_bytes(seed[at : at + _WORD_BYTES], "little") for at in starts]
        return {"seed": words, "u": self._beats(u), "s": self._beats(s_hat), "v": self._beats(v)}

    def symbols(self, message: Sequence[int]) -> list[int]:
        """One for each coefficient, from the beats of the port `message`."""
        return [x for beat in message for x in unpack(beat, [self.symbol_bits] * self.lanes)]

    def _beats(self, values: Sequence[int]) -> list[int]:
        beats = batched(map(int, values), self.lanes, strict=True)
        return [pack(beat, self.bits) for beat in beats]


def build_kernel(protections: Protections, set: str | SetFacts = "rlwe-256") -> DecryptKernel:
    return DecryptKernel(protections, load_set(set) if isinstance(set, str) else set)


def synthesize_kernel(kernel: DecryptKernel) -> xilinx.Synthesis:
    """The blocks whose names start with MASK_GENERATORS are the ciphers."""
    blocks = blocks_of(kernel.design.tasks, kernel.design.fifos, inside="")
    return xilinx.synthesize(kernel.verilog, TOP, xilinx.TIMED_FAMILY, blocks)
