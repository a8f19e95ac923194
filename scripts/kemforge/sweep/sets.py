"""The set of a point. It is worked out without Sage, which only the point's worker needs."""

import re
import shlex
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

from kemforge.core.sets import SETS, CoreSet, canonical_name, find_set, set_names
from kemforge.core.variants import VARIANTS
from kemforge.errors import InputError
from kemforge.params import load_set, set_from_keys, shipped_sets
from kemforge.params.keys import checked_keys
from kemforge.params.settings import (
    complete,
    is_reserved,
    name_of_file,
    naming,
    read_keys,
    shipped_settings,
)
from kemforge.protect import Protections
from kemforge.sweep.points import Point


@dataclass(frozen=True)
class ChosenSet:
    """`keys` are those of a parameter file, and empty if `kemforge build` knows the name."""

    name: str
    keys: dict[str, Any]

    def outline(self, protections: Protections) -> CoreSet:
        """Enough of the set to find and evaluate its profiles: its keys, but not Sage's facts."""
        if not (keys := self.keys or VARIANTS.get(self.name)):
            return replace(find_set(self.name), protections=protections)
        settings = complete(keys, self.name)
        facts = replace(
            load_set(shipped_sets()[0]),
            name=self.name,
            family=settings["family"],
            parameters=settings,
            kem="kem" in settings["operations"],
            cpa="cpa" in settings["operations"],
        )
        return replace(CoreSet.of(facts), protections=protections)


def choose_set(name_or_file: str, folder: Path, overrides: Mapping[str, Any]) -> ChosenSet:
    """Keys that turn a shipped set into another, or into a variant, give that one."""
    name = canonical_name(name_or_file)
    if name in VARIANTS or name in set_names():
        if not overrides:
            return ChosenSet(name, {})
        keys = {**VARIANTS.get(name, {"base": name}), "name": f"{name}-variant", **overrides}
        settings = complete(keys, name)
        for known, others in ({} if name in SETS else _known_settings()).items():
            if settings == others | {"name": f"{name}-variant"}:
                return ChosenSet(known, {})
        return ChosenSet(settings["name"], keys)

    file = folder / name_or_file
    if not file.is_file():
        raise InputError(
            f"{name_or_file!r} is neither a parameter file nor a set: {', '.join(set_names())}"
        )
    with naming(file):
        keys = {"name": name_of_file(file), **read_keys(file), **overrides}
        complete(keys, keys["name"])
    del keys["format"]
    if overrides and is_reserved(keys["name"]):
        keys["name"] += "-variant"
    return ChosenSet(keys["name"], keys)


@cache
def _known_settings() -> dict[str, dict[str, Any]]:
    return shipped_settings() | {name: complete(keys, name) for name, keys in VARIANTS.items()}


def parse_key(key: str, text: str) -> dict[str, Any]:
    """One key of a parameter file, from its value as Tcl has it."""
    value: Any = _scalar(text)
    words = _tcl_list(text)
    if key.lower() == "operations":
        value = words
    elif key.lower() == "noise" and len(words) % 2 == 0:
        value = {
            name: [*map(_scalar, word.split())] if name.lower() == "weights" else _scalar(word)
            for name, word in zip(words[::2], words[1::2], strict=True)
        }
    return checked_keys({key: value})


def _tcl_list(text: str) -> list[str]:
    """Of plain words, and of lists of them."""
    try:
        return shlex.split(re.sub("[{}]", '"', text))
    except ValueError:
        raise InputError(f"{text!r} is not a list") from None


def _scalar(word: str) -> int | float | str:
    for kind in int, float:
        with suppress(ValueError):
            return kind(word)
    return word


def core_set_of(point: Point) -> CoreSet:
    """A sweep only measures, so it may hold research sets. Its results say which they are."""
    plain = CoreSet.of(set_from_keys(point.set_keys)) if point.set_keys else find_set(point.set)
    return plain.protected(Protections.parse(point.protect), research=True)
