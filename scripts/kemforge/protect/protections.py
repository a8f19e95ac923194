"""What `--protect` asks for, and what a set must be like for that."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from enum import StrEnum
from math import isqrt
from typing import Any, Self

from kemforge.errors import InputError

DEFAULT_COFACTOR = 2029  # As `choose` of sage/cofactor.py gives it.
SEED_BYTES = 16
# Each name, and its bit in INFO's feature word.
FEATURE_BITS = {
    "blind": 2,
    "shift": 3,
    "shuffle": 4,
    "redundant": 5,
    "crt": 6,
    "split": 7,
    "masked": 8,
    "dual": 9,
}
DESCRIPTIONS = {
    "blind": "Multiplies the key and the ciphertext by random scalars.",
    "shift": "Multiplies both by random powers of X, and decodes in the shifted order.",
    "shuffle": "Random order of products and butterflies: =fisher-yates, =network or =lfsr.",
    "redundant": f"Adds random multiples of q, modulo q q': =PRIME ({DEFAULT_COFACTOR}) or =2^R.",
    "crt": f"Detects faults by a shadow computation modulo q': =PRIME ({DEFAULT_COFACTOR}).",
    "split": "Two key shares and a decoder known to leak: =deterministic, =reparaz or =remask.",
    "masked": "First-order masking of every operation: each secret is held as two shares.",
    "dual": "Detects faults in every operation: a second engine must give the same answer.",
}
_LEAST_PRIME, _MOST_PRIME = 17, 65521
_MOST_REDUNDANT_BITS = 8
_MODULUS_BITS = 30


class Shuffle(StrEnum):
    FISHER_YATES = "fisher-yates"
    NETWORK = "network"
    LFSR = "lfsr"


class Split(StrEnum):
    DETERMINISTIC = "deterministic"
    REPARAZ = "reparaz"
    REMASK = "remask"


@dataclass(frozen=True)
class Protections:
    """`cofactor` is the q' of `redundant` and `crt`.

    `masks_off` makes every mask zero. It is a control for leakage tests, and has no spelling.
    """

    blind: bool = False
    shift: bool = False
    shuffle: Shuffle | None = None
    redundant: bool = False
    crt: bool = False
    split: Split | None = None
    cofactor: int = DEFAULT_COFACTOR
    masks_off: bool = False
    masked: bool = False
    dual: bool = False

    def __post_init__(self) -> None:
        if self.masked and self.dual:
            raise InputError(
                "masked does not go with dual: the checks of a masked netlist follow one engine, "
                "so nothing would vouch for the second"
            )
        if self.masked and self.split:
            raise InputError("masked does not go with split, whose decoders join the shares")
        if self.masked and self.redundant:
            raise InputError(
                "masked does not go with redundant, whose decoder takes no shares; "
                "it goes with blind, shift, shuffle and crt"
            )
        if self.split and self.extends_ring:
            raise InputError("split does not go with redundant or crt: its shares are modulo q")
        if self.cofactor.bit_count() == 1:
            if self.crt:
                raise InputError("crt needs an odd prime q': modulo 2^r, faults cancel too easily")
            if not 2 <= self.cofactor <= 1 << _MOST_REDUNDANT_BITS:
                raise InputError(f"redundant=2^r takes r from 1 to {_MOST_REDUNDANT_BITS}")
        elif not (_LEAST_PRIME <= self.cofactor <= _MOST_PRIME and _is_prime(self.cofactor)):
            raise InputError(
                f"q' must be a prime from {_LEAST_PRIME} to {_MOST_PRIME}, not {self.cofactor}"
            )

    @classmethod
    def parse(cls, text: str) -> Self:
        """Names with commas between, each with an optional =VALUE. "none" is no protection."""
        fields: dict[str, Any] = {}
        for item in re.sub(r"\s", "", text.lower()).replace("_", "-").split(","):
            if item in ("", "none"):
                continue
            for field, value in _fields_of(*item.partition("=")[::2]).items():
                if fields.setdefault(field, value) != value:
                    what = "q'" if field == "cofactor" else field
                    raise InputError(f"--protect gives {what} as both {fields[field]} and {value}")
        return cls(**fields)

    def __bool__(self) -> bool:
        return bool(self.names)

    def __str__(self) -> str:
        """As `parse` reads it, with the defaults left out."""
        values: dict[str, object] = {}
        if self.shuffle != Shuffle.FISHER_YATES:
            values["shuffle"] = self.shuffle
        if self.split != Split.DETERMINISTIC:
            values["split"] = self.split
        if self.cofactor != DEFAULT_COFACTOR:
            power = f"2^{self.cofactor.bit_length() - 1}"
            values["redundant"] = values["crt"] = self.cofactor if self.cofactor % 2 else power
        spelt = (f"{name}={values[name]}" if name in values else name for name in self.names)
        return ",".join(spelt) or "none"

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(name for name in FEATURE_BITS if getattr(self, name))

    @property
    def label(self) -> str:
        """What the name of a folder gains."""
        return "-" + re.sub("[,=]", "-", str(self).replace("2^", "r")) if self else ""

    @property
    def of_engine(self) -> Self:
        """Those that change the engine. `dual` only doubles it."""
        return replace(self, dual=False)

    @property
    def detects_faults(self) -> bool:
        return self.crt or self.dual

    @property
    def extends_ring(self) -> bool:
        return self.redundant or self.crt

    @property
    def draws_masks(self) -> bool:
        """Whether any operation takes SEED_BYTES from the entropy port."""
        return any(name not in ("crt", "dual") for name in self.names)

    @property
    def features(self) -> int:
        """The bits that INFO's feature word gains. Bit 0 says research."""
        return sum(1 << FEATURE_BITS[name] for name in self.names) | bool(self.research_reasons)

    @property
    def research_reasons(self) -> tuple[str, ...]:
        reasons = {
            f"the {self.split} decoder of split is known to leak in hardware": self.split,
            "with q' = 2^r, an even factor cancels the randomness of redundant": (
                self.redundant and self.cofactor % 2 == 0
            ),
            "every mask is zero": self.masks_off,
        }
        return tuple(reason for reason, applies in reasons.items() if applies)

    @property
    def defines(self) -> dict[str, str]:
        """As hls/src/protect/chosen.hpp reads them."""
        flags = ("blind", "shift", "redundant", "crt", "masks_off")
        values = {
            **{flag: int(getattr(self, flag)) for flag in flags},
            "shuffle": self.shuffle.name if self.shuffle else "NONE",
            "split": self.split.name if self.split else "NONE",
            "cofactor": self.cofactor if self.extends_ring else 1,
            "features": self.features,
        }
        return {f"KEMFORGE_{name.upper()}": str(value) for name, value in values.items()}

    def check(self, set_name: str, parameters: Mapping[str, Any]) -> None:
        """Refuses, with the reasons, a set that these protections do not apply to."""
        if self.of_engine and (obstacles := "; ".join(self._obstacles(parameters))):
            raise InputError(f"--protect {self} does not apply to {set_name}: {obstacles}")

    def _obstacles(self, parameters: Mapping[str, Any]) -> Iterator[str]:
        if self.masked:
            yield from _obstacles_to_masking(parameters)
        if self.names == ("masked",) and parameters["family"] != "module":
            return
        if parameters["family"] == "saber":
            yield "Saber has no protected decryption, so it takes masked alone, or dual alone"
        elif parameters["family"] == "lwe":
            yield from self._obstacles_without_a_ring()
        elif parameters["transform"] != "ntt":
            needer = "a masked module set" if self.masked else "the protected decryption"
            yield f"{needer} needs an NTT, and this set multiplies by schoolbook"
        else:
            yield from self._obstacles_in_a_ring(parameters)

    def _obstacles_without_a_ring(self) -> Iterator[str]:
        if self.shift:
            yield "shift needs a ring of polynomials"
        if self.redundant:
            yield "adding multiples of a power of two changes no bit of an entry"
        if self.crt:
            yield "crt is built only for rings with an NTT"
        if self.shuffle not in (None, Shuffle.FISHER_YATES):
            yield "only fisher-yates shuffles rows whose length is no power of two"
        if self.split not in (None, Split.DETERMINISTIC):
            yield "only the deterministic decoder is built for a power-of-two modulus"

    def _obstacles_in_a_ring(self, parameters: Mapping[str, Any]) -> Iterator[str]:
        q, most = parameters["q"], ((1 << _MODULUS_BITS) - 1) // parameters["q"]
        if self.extends_ring and self.cofactor == q:
            yield f"q' must differ from q = {q}"
        if self.extends_ring and self.cofactor > most:
            yield f"q q' must be below 2^{_MODULUS_BITS}, so q' can be at most {most}"
        if self.split and parameters["repeats"] > 1:
            yield "the split decoders take no repeated bits"
        if self.split not in (None, Split.DETERMINISTIC) and parameters["bits_per_coefficient"] > 1:
            yield "only the deterministic decoder takes several bits a coefficient"


def _obstacles_to_masking(parameters: Mapping[str, Any]) -> Iterator[str]:
    if parameters["family"] == "lwe":
        yield "masking is built for rings of polynomials, and not for plain LWE"
        return
    if "kem" not in parameters["operations"]:
        yield "without the KEM, chosen ciphertexts give the key away whatever the masks"
    if parameters["noise"]["kind"] != "binomial":
        yield "only binomial noise has a masked sampler"
    if parameters["prng"] == "trivium":
        yield "its noise comes from Trivium, and only SHAKE is masked"
    if parameters["bits_per_coefficient"] > 1:
        yield "the masked encoding takes one bit a coefficient"


def _is_prime(number: int) -> bool:
    return all(number % divisor for divisor in range(2, isqrt(number) + 1))


def _fields_of(name: str, value: str) -> dict[str, object]:
    if name not in FEATURE_BITS:
        raise InputError(f"unknown protection {name!r}; they are {', '.join(FEATURE_BITS)}")
    if name in ("shuffle", "split"):
        kinds: list[StrEnum] = [*Shuffle] if name == "shuffle" else [*Split]
        for kind in kinds:
            if value in ("", kind):
                return {name: kind}
        raise InputError(f"{name} is one of {', '.join(kinds)}, not {value!r}")
    if not value:
        return {name: True}
    if name in ("blind", "shift", "masked", "dual"):
        raise InputError(f"{name} takes no value")
    if match := re.fullmatch(r"2\^([0-9]{1,2})|([0-9]{1,10})", value):
        return {name: True, "cofactor": 1 << int(match[1]) if match[1] else int(match[2])}
    raise InputError(f"{name} takes q' as a prime or as 2^R, not {value!r}")
