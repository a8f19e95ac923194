"""The parameter sets that a core can be built for."""

import re
import shutil
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from kemforge.cache import cached_folder, digest
from kemforge.core.includes import included_files
from kemforge.core.variants import VARIANTS
from kemforge.errors import InputError
from kemforge.paths import HLS_SRC
from kemforge.protect.protections import FEATURE_BITS, Protections

if TYPE_CHECKING:
    from kemforge.kernels.description import KernelDescription
    from kemforge.params import SetFacts

ML_KEM = "ml-kem"
# The fields whose sizes INFO gives, in its order.
INFO_FIELDS = ("ek", "dk", "ciphertext", "secret", "keygen_coins", "encaps_coins")
_LEAST_PATIENCE = 100_000


@dataclass(frozen=True)
class Scheme:
    """One parameter set, as a host sees it. `sizes` has the bytes of each field of the protocol.

    Only ML-KEM's sets have a rank, and only the others have Sage's facts. `protection_features` are
    the bits of INFO's feature word that a protected core sets.
    """

    name: str
    family: str
    sizes: Mapping[str, int] = field(hash=False)
    ek_offset: int
    rank: int = 0
    facts: SetFacts | None = field(default=None, hash=False, repr=False)
    research_reasons: tuple[str, ...] = ()
    protection_features: int = field(default=0, compare=False)

    @classmethod
    def of(cls, facts: SetFacts) -> Scheme:
        sizes = dict.fromkeys(INFO_FIELDS, 0) | dict(facts.sizes)
        reasons = tuple(facts.research_reasons)
        return cls(facts.name, facts.family, sizes, facts.ek_offset, 0, facts, reasons)

    @property
    def kem(self) -> bool:
        return self.sizes["secret"] > 0

    @property
    def cpa(self) -> bool:
        return self.sizes.get("message", 0) > 0

    @property
    def masked(self) -> bool:
        return bool(self.protection_features >> FEATURE_BITS["masked"] & 1)

    @property
    def checks_modulus(self) -> bool:
        """Whether an ek can fail its check, as one of all ones then does."""
        if not self.facts:
            return self.family == ML_KEM
        return int(self.facts.parameters["q"]).bit_count() > 1

    @property
    def hash_offset(self) -> int:
        """Where the hash of ek lies in a KEM's dk."""
        if self.family == "lwe":
            return self.sizes["dk"] - self.sizes["secret"]
        return self.ek_offset + self.sizes["ek"]

    @property
    def silent_cycles(self) -> int:
        """More than any core spends between two beats at its ports, for time-outs.

        The slowest has one multiplier, and no product has more terms than ek's bytes, squared.
        """
        terms = self.sizes["ek"] ** 2
        return _LEAST_PATIENCE if self.family == ML_KEM else _LEAST_PATIENCE + 16 * terms

    @property
    def silent_task_cycles(self) -> int:
        """More than a task spends by itself, which is one schoolbook product at the most."""
        parameters = self.facts.parameters if self.facts else {}
        is_schoolbook = parameters.get("transform") == "schoolbook"
        return _LEAST_PATIENCE + (2 * int(parameters["n"]) ** 2 if is_schoolbook else 0)

    def ek_inside(self, dk: bytes) -> bytes:
        return dk[self.ek_offset :][: self.sizes["ek"]]


@dataclass(frozen=True)
class MlKem(Scheme):
    """One row of FIPS 203, Table 2."""

    du: int = 0
    dv: int = 0
    category: int = 0


def _ml_kem(rank: int, du: int, dv: int, category: int) -> MlKem:
    table_3 = 384 * rank + 32, 768 * rank + 96, 32 * (du * rank + dv), 32, 64, 32
    sizes = dict(zip(INFO_FIELDS, table_3, strict=True))
    name = f"{ML_KEM}-{256 * rank}"
    return MlKem(name, ML_KEM, sizes, 384 * rank, rank, du=du, dv=dv, category=category)


SCHEMES: dict[str, Scheme] = {
    scheme.name: scheme
    for scheme in (
        _ml_kem(rank=2, du=10, dv=4, category=1),
        _ml_kem(rank=3, du=10, dv=4, category=3),
        _ml_kem(rank=4, du=11, dv=5, category=5),
    )
}


@dataclass(frozen=True)
class CoreSet:
    """What `SET` names: the schemes that one core serves. `top` replaces their family's C++."""

    name: str
    schemes: tuple[Scheme, ...]
    top: Path | None = None
    protections: Protections = field(default_factory=Protections)
    # The user's own, each in the place of some tasks.
    kernels: tuple[KernelDescription, ...] = ()

    @classmethod
    def of(cls, facts: SetFacts) -> CoreSet:
        return cls(facts.name, (Scheme.of(facts),))

    @property
    def family(self) -> str:
        return self.schemes[0].family

    @property
    def research_reasons(self) -> tuple[str, ...]:
        return self.schemes[0].research_reasons + self.protections.research_reasons

    @property
    def title(self) -> str:
        extras = [str(self.protections)] if self.protections else []
        extras += [f"{kernel.name} for {kernel.replaces}" for kernel in self.kernels]
        return f"{self.name} with {' and '.join(extras)}" if extras else self.name

    @property
    def label(self) -> str:
        """For the names of files and folders."""
        return self.name + self.protections.label + "".join(f"-{x.name}" for x in self.kernels)

    def with_kernel(self, kernel: KernelDescription) -> CoreSet:
        if not kernel.replaces:
            raise InputError(
                f"{kernel.path} names no task: add the key replaces, or give TASK=FILE"
            )
        return replace(self, kernels=(*self.kernels, kernel))

    def replacements_record(self) -> dict[str, object]:
        """For JSON. Empty if no task is replaced."""
        return {"replace": {x.replaces: x.name for x in self.kernels}} if self.kernels else {}

    def require_no_kernels(self, tool: str) -> None:
        if self.kernels:
            raise InputError(f"only the open flow's RTL can replace a task, and not {tool}")

    def protected(self, protections: Protections, research: bool = False) -> CoreSet:
        """The same schemes, in a core with these countermeasures."""
        if protections == self.protections:
            return self
        schemes = tuple(
            replace(scheme, protection_features=protections.features) for scheme in self.schemes
        )
        if not protections.of_engine:
            return replace(self, schemes=schemes, protections=protections)
        if len(self.schemes) > 1:
            names = ", ".join(scheme.name for scheme in self.schemes)
            raise InputError(
                f"a core with {protections.of_engine} has one rank: choose one of {names}"
            )

        protections.check(self.name, self.facts.parameters)
        _check_research(f"--protect {protections}", protections.research_reasons, research)
        return replace(self, schemes=schemes, protections=protections)

    @cached_property
    def facts(self) -> SetFacts:
        """What Sage found out about the set, which must have one scheme."""
        from kemforge.params.facts import read_facts
        from kemforge.params.settings import PARAMS

        return self.schemes[0].facts or read_facts(PARAMS, self.name)

    @property
    def masked_folder(self) -> str:
        """Where a masked core's top and profiles are, under hls/src and hls/directives."""
        return "masked/saber" if self.family == "saber" else "masked"

    @cached_property
    def source(self) -> Path:
        """The file to compile: the family's top, after the header that Sage wrote for the set."""
        folder = f"kem/{self.family.replace('-', '_')}"
        if self.protections.masked:
            folder = self.masked_folder
        elif self.protections.of_engine:
            folder = "protect/lwe" if self.family == "lwe" else "protect"
        top = f"{folder}/top.cpp"
        facts = self.schemes[0].facts
        if self.top or not facts:
            return self.top or HLS_SRC / top

        def fill(folder: Path) -> None:
            shutil.copyfile(facts.header, folder / "set.hpp")
            (folder / "set.cpp").write_text(f'#include "set.hpp"\n\n#include "{top}"\n')

        return cached_folder("tops", digest(top, files=[facts.header]), fill) / "set.cpp"

    def sources(self) -> dict[str, Path]:
        """`source` and then all that it includes, by the names that `#include` knows them by."""
        return included_files(self.source)

    @property
    def defines(self) -> dict[str, str]:
        of_engine = self.protections.of_engine
        defines = of_engine.defines if of_engine else {}
        if self.protections.dual:
            defines |= {"KEMFORGE_WRAPPER_FEATURES": str(1 << FEATURE_BITS["dual"])}
        if self.family == ML_KEM:
            ranks = [scheme.rank for scheme in self.schemes]
            defines |= {"KEMFORGE_MIN_RANK": str(min(ranks)), "KEMFORGE_MAX_RANK": str(max(ranks))}
        return defines

    @property
    def parameters(self) -> Mapping[str, object]:
        """What a directives file finds in its array `parameters`."""
        if self.family == ML_KEM and not self.protections.masked:
            return {}
        facts = self.facts
        noise = facts.parameters["noise"]
        return {
            **facts.parameters,
            **{f"noise_{key}": value for key, value in noise.items()},
            "noise": noise["kind"],
            "bits": (facts.parameters["q"] - 1).bit_length(),
            "kem": facts.kem,
            "cpa": facts.cpa,
        }

    def with_rank(self, rank: int | None) -> tuple[Scheme, ...]:
        """The schemes that `--rank` leaves."""
        if chosen := tuple(scheme for scheme in self.schemes if rank in (None, scheme.rank)):
            return chosen
        if self.family != ML_KEM:
            raise InputError(f"--rank is for ML-KEM, not for {self.name}")
        raise InputError(f"{self.name} has no rank {rank}")

    def selector(self, scheme: Scheme) -> int:
        """Byte 2 of a request's header."""
        return scheme.rank if len(self.schemes) > 1 else 0


# ML-KEM's cores, which are known without reading a file.
SETS = {name: CoreSet(name, (scheme,)) for name, scheme in SCHEMES.items()}
SETS[ML_KEM] = CoreSet(ML_KEM, tuple(SCHEMES.values()))


def set_names() -> list[str]:
    """Every shipped set."""
    from kemforge.params import shipped_sets

    return [*SETS, *shipped_sets()]


def spelling(name: str) -> str:
    """What all spellings of a name share. FrodoKEM's own names end in their hash."""
    return re.sub(r"^(frodokem\d+)shake$", r"\1", re.sub(r"[-_\s]", "", name.lower()))


def canonical_name(name: str) -> str:
    """ML_KEM_768 and MLKEM768 both mean ml-kem-768. An unknown name stays as it is."""
    wanted = spelling(name)
    known = SETS if wanted.startswith(spelling(ML_KEM)) else [*set_names(), *VARIANTS]
    return next((each for each in known if spelling(each) == wanted), name)


def find_set(name_or_file: str) -> CoreSet:
    """A shipped set, a variant of one, or the set of a parameter file."""
    name = canonical_name(name_or_file)
    if name in SETS:
        return SETS[name]

    from kemforge.params import load_set, set_from_keys

    if name in VARIANTS:
        return CoreSet.of(set_from_keys(VARIANTS[name]))
    if name in set_names():
        return CoreSet.of(load_set(name))
    if Path(name).is_file():
        return CoreSet.of(load_set(Path(name)))
    if name.lower().endswith(".toml"):
        raise InputError(f"{name}: no such parameter file")
    raise InputError(f"unknown set {name!r}; the sets are {', '.join(set_names())}, or a TOML file")


def _check_research(subject: str, reasons: tuple[str, ...], research: bool) -> None:
    if reasons and not research:
        listed = "".join(f"\n  - {reason}" for reason in reasons)
        raise InputError(f"{subject} builds only with --research:{listed}")


def permitted_set(
    name_or_file: str, research: bool, protect: str = "", replacements: Sequence[str] | None = None
) -> CoreSet:
    """As `find_set`, for building: a research set or protection has to be asked for."""
    core_set = find_set(name_or_file)
    _check_research(f"{core_set.name} is a research set, and", core_set.research_reasons, research)
    for text in replacements or ():
        from kemforge.kernels.description import load_replacement

        core_set = core_set.with_kernel(load_replacement(text))
    return core_set.protected(Protections.parse(protect), research)
