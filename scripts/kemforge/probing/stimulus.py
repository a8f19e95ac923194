"""What a gadget is given: which bits of which beats are shares, masks or public values."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import accumulate

from kemforge.errors import InputError
from kemforge.hls.masking import DECLASSIFIED
from kemforge.hls.network import Link

MASKS = "masks"
DEFAULT_BEATS = 3
MOST_BEATS = 1024
MOST_CYCLES = 2000
MOST_BIAS = 2**-8
_SHARE_IN_FIELD = re.compile(r"\.shares_\[(\d+)\]")
_SHARE_IN_PORT = re.compile(r"(.+)_(\d)")


@dataclass(frozen=True)
class Secret:
    """Uniform shares of any value: Boolean, or arithmetic if there is a modulus."""

    modulus: int | None = None


@dataclass(frozen=True)
class Known:
    """Uniform Boolean shares of a public value."""

    value: int


@dataclass(frozen=True)
class Share:
    """For a field that is not shared: one of the Boolean shares of the secret with this name."""

    name: str


@dataclass(frozen=True)
class Uniform:
    """For a field that is not shared: fresh random bits."""


# A plain integer is public. Each share has a copy of it.
Value = int | Secret | Known | Share | Uniform
# One value for all fields, or values by the names of fields.
type Beat = Value | Mapping[str, Value]
type Inputs = Mapping[str, Sequence[Beat]]
type Place = tuple[str, int, int]  # A port, a beat, and the lowest bit.


@dataclass(frozen=True)
class Probed:
    """`bias` is the distance that masks which are not quite uniform may cause. `declassified` names
    the reasons for which secrets may be opened. `cycles` cuts each run short."""

    inputs: Inputs = field(default_factory=dict)
    bias: float = 0.0
    declassified: Sequence[str] = ()
    cycles: int | None = None

    def __post_init__(self) -> None:
        if not isinstance(self.inputs, Mapping):
            raise InputError("inputs must be a dict with a list of beats for each input")
        if not 0 <= self.bias <= MOST_BIAS:
            raise InputError(f"bias must be from 0 to {MOST_BIAS}, not {self.bias}")
        if isinstance(self.declassified, str):
            raise InputError("declassified must be a list of reasons")
        if self.cycles is not None and not 1 <= self.cycles <= MOST_CYCLES:
            raise InputError(f"cycles must be from 1 to {MOST_CYCLES:,}, not {self.cycles}")


@dataclass(frozen=True)
class Slot:
    """A value, and where its shares go. Uniform bits are one share."""

    name: str
    value: Secret | Known | Uniform
    bits: int
    shares: list[Place]


@dataclass(frozen=True)
class Stimulus:
    # The beats of the inputs, with zeros in the slots.
    public: dict[str, list[int]]
    slots: list[Slot]
    # The inputs that give uniform bits without end.
    masks: list[str]

    def require_used(self, taken: Mapping[str, int], gave_output: bool) -> None:
        """`taken` counts each input's beats. A run that ends early would pass too easily."""
        for port, beats in self.public.items():
            if taken[port] < len(beats):
                raise InputError(
                    f"it stops after {taken[port]} of the {len(beats)} beats of {port}"
                )
        if not gave_output:
            raise InputError("these inputs give no output, so they check too little")


def is_masks(port: str) -> bool:
    return MASKS in port.split("_")


def declassified_names(reasons: Iterable[str]) -> list[str]:
    """How the names of the registers begin that declassify for these reasons."""
    return [f"{DECLASSIFIED}_{reason.lower()}_line" for reason in reasons]


def make_stimulus(ports: Sequence[Link], inputs: Inputs) -> Stimulus:
    """`ports` are the top's inputs. A shared input has a Shares type, or is NAME_0, NAME_1...

    A field that `inputs` leaves out is a Boolean secret if it is shared, and otherwise 0.
    """
    masks = [port.path for port in ports if is_masks(port.path) and port.path not in inputs]
    stimulus = Stimulus({}, [], masks)
    fields = _fields([port for port in ports if port.path not in masks])
    if unknown := [name for name in inputs if name not in fields]:
        raise InputError(f"there is no input {unknown[0]!r}; there are {', '.join(fields)}")
    for name, members in fields.items():
        beats = inputs.get(name, [{}] * DEFAULT_BEATS)
        if not isinstance(beats, Sequence) or len(beats) > MOST_BEATS:
            raise InputError(f"the input {name} needs a list of at most {MOST_BEATS} beats")
        for _, places in members.values():
            stimulus.public.update({port: [0] * len(beats) for port, _ in places})
        for index, beat in enumerate(beats):
            _add_beat(stimulus, name, members, index, beat)
    if alone := [x.name for x in stimulus.slots if x.value == Secret() and len(x.shares) == 1]:
        raise InputError(f"the secret {alone[0]} has only one Share")
    if not any(isinstance(slot.value, Secret) for slot in stimulus.slots):
        raise InputError("no input has shares of a secret, so there is nothing to check")
    return stimulus


# The width of each field, and its place in each share.
type _Members = dict[str, tuple[int, list[tuple[str, int]]]]


def _fields(ports: Sequence[Link]) -> dict[str, _Members]:
    names = {port.path for port in ports}
    fields: dict[str, _Members] = defaultdict(dict)
    for port in sorted(ports, key=lambda port: port.path):
        found = _SHARE_IN_PORT.fullmatch(port.path)
        name = found[1] if found and {f"{found[1]}_0", f"{found[1]}_1"} <= names else port.path
        offsets = accumulate((member.bits for member in port.payload.fields), initial=0)
        for member, offset in zip(port.payload.fields, offsets, strict=False):
            path = _SHARE_IN_FIELD.sub("", member.path)
            fields[name].setdefault(path, (member.bits, []))[1].append((port.path, offset))
    return dict(fields)


def _names_of(path: str) -> list[str]:
    """`.beat.lanes[1]` answers to `lanes[1]`, `lanes` and `beat`, in that order."""
    parts = path.lstrip(".").split(".")[::-1]
    return [name for part in parts for name in (part, part.partition("[")[0])]


def _add_beat(stimulus: Stimulus, name: str, members: _Members, index: int, beat: Beat) -> None:
    known = {alias for path in members for alias in _names_of(path)}
    if isinstance(beat, Mapping) and (unknown := [key for key in beat if key not in known]):
        listed = ", ".join(sorted(x for x in known if x and "[" not in x)) or "none by name"
        raise InputError(f"the input {name} has no field {unknown[0]!r}; it has {listed}")
    for path, (bits, places) in members.items():
        title, value = f"{name}{path} of beat {index}", beat
        if isinstance(value, Mapping):
            given = (value[alias] for alias in _names_of(path) if alias in value)
            value = next(given, Secret() if len(places) > 1 else 0)
        _check(title, value, bits, len(places))
        if isinstance(value, int):
            for port, offset in places:
                stimulus.public[port][index] |= value << offset
            continue
        shares = [(port, index, offset) for port, offset in places]
        if not isinstance(value, Share):
            stimulus.slots.append(Slot(title, value, bits, shares))
        elif not (same := [slot for slot in stimulus.slots if slot.name == value.name]):
            stimulus.slots.append(Slot(value.name, Secret(), bits, shares))
        elif same[0].bits == bits:
            same[0].shares.extend(shares)
        else:
            raise InputError(f"the shares of {value.name} have {same[0].bits} and {bits} bits")


def _check(title: str, value: object, bits: int, shares: int) -> None:
    if not isinstance(value, Value):
        raise InputError(f"{title} cannot be {value!r}")
    if isinstance(value, Secret | Known if shares == 1 else Share | Uniform):
        raise InputError(f"{title} is {'not ' * (shares == 1)}shared, so it cannot be {value!r}")
    if isinstance(value, Share | Uniform):
        return
    if isinstance(value, Secret):
        if value.modulus is not None and not 2 <= value.modulus <= 1 << bits:
            raise InputError(f"{title} has {bits} bits, which suit no modulus of {value.modulus}")
    elif not 0 <= (number := value if isinstance(value, int) else value.value) < 1 << bits:
        raise InputError(f"{title} has {bits} bits, which cannot hold {number}")
