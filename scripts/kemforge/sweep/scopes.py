"""The settings that hold at one place in a sweep's script, and the point that they make."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

from kemforge.core.includes import included_paths
from kemforge.core.profiles import DEFAULT_PROFILE, find_profile, shipped_profiles
from kemforge.errors import InputError
from kemforge.hls.directives import Command, directives_of, evaluate
from kemforge.kernels.description import KernelDescription, load_kernel
from kemforge.paths import HLS_SRC
from kemforge.protect import Protections
from kemforge.sweep.inputs import own_files
from kemforge.sweep.points import Point
from kemforge.sweep.sets import ChosenSet, choose_set
from kemforge.vendor.constraints import part_number
from kemforge.vendor.job import tcl_word


@dataclass(frozen=True)
class Scope:
    """A core and its profile each come with the folder that their names are relative to."""

    part: str
    group: str = ""
    labels: dict[str, str] = field(default_factory=dict)
    core: tuple[Path, str] | None = None
    core_profile: tuple[Path, str] = (Path(), "")
    keys: dict[str, Any] = field(default_factory=dict)
    protections: Protections = field(default_factory=Protections)
    kernel: Path | None = None
    kernel_profile: Path | None = None
    replaces: str = ""
    directives: tuple[Command, ...] = ()
    flat: bool = False
    samples: int | None = None


@dataclass(frozen=True)
class _Base:
    """What many points share: a set or a kernel, and what its profile says."""

    set: ChosenSet
    kernel: KernelDescription | None
    profile: str
    commands: tuple[Command, ...]
    # The macros of its C++, and every word of a kernel's own files, as its model has parameters.
    words: frozenset[str]


class PointMaker:
    def __init__(self, backend: str) -> None:
        self._backend = backend
        self._bases: dict[str, _Base] = {}

    def point(self, scope: Scope) -> Point:
        subject = scope.core, scope.core_profile, scope.keys, scope.protections
        key = repr((*subject, scope.kernel, scope.kernel_profile, scope.replaces))
        if not (base := self._bases.get(key)):
            base = self._bases[key] = _base_of(scope)
        if self._backend != "open":
            part_number(scope.part)
        commands = [*base.commands, *scope.directives]
        directives_of(commands, Path(commands[-1].source.file if commands else ""))
        _check_parameters(scope.directives, base.words)
        return Point(
            group=scope.group,
            labels=scope.labels,
            set=base.set.name,
            set_keys=base.set.keys,
            protect=str(scope.protections) if scope.protections else "",
            kernel=str(base.kernel.path) if base.kernel else "",
            replaces=(scope.replaces or base.kernel.replaces) if base.kernel and scope.core else "",
            profile=base.profile,
            directives=directives_text(commands),
            part=scope.part,
            backend=self._backend,
            flat=scope.flat,
            samples=scope.samples,
        )


def _base_of(scope: Scope) -> _Base:
    kernel = load_kernel(scope.kernel) if scope.kernel else None
    words = _words(own_files(kernel)) if kernel else frozenset()
    parameters: Mapping[str, object] = {}
    if scope.core:
        if scope.kernel_profile:
            raise InputError("a core's profile goes with set_core, not with set_kernel")
        if kernel and not (scope.replaces or kernel.replaces):
            raise InputError(f"{kernel.path} names no task of the core: add -replaces TASK")
        chosen = choose_set(scope.core[1], scope.core[0], scope.keys)
        outline = chosen.outline(scope.protections)
        folder, name = scope.core_profile
        is_own = name and name.lower() not in shipped_profiles(outline)
        profile: Path | None
        profile = find_profile(outline, str(folder / name) if is_own else name or DEFAULT_PROFILE)
        parameters = outline.parameters
        words |= _library_macros()
    elif not kernel:
        raise InputError("a point needs set_core or set_kernel")
    elif scope.replaces:
        raise InputError("-replaces names a task of a core, so the point needs set_core too")
    elif scope.keys or scope.protections:
        raise InputError("set_key and set_protect are for cores, and this point is a kernel")
    elif not kernel.model:
        raise InputError(f"{kernel.path} names no model, so its answers cannot be checked")
    else:
        chosen, profile = ChosenSet("", {}), scope.kernel_profile or kernel.directives
        words |= _macros(included_paths(kernel.source))
    commands = tuple(evaluate(profile, parameters)) if profile else ()
    return _Base(chosen, kernel, profile.stem if profile else "", commands, words)


def _words(files: Iterable[Path]) -> frozenset[str]:
    texts = (file.read_text(errors="replace") for file in files)
    return frozenset(word for text in texts for word in re.findall(r"\w+", text))


def _macros(files: Iterable[Path]) -> frozenset[str]:
    return frozenset(word for word in _words(files) if word.startswith("KEMFORGE_"))


@cache
def _library_macros() -> frozenset[str]:
    return _macros(HLS_SRC.rglob("*.[ch]pp"))


def _check_parameters(commands: Iterable[Command], words: frozenset[str]) -> None:
    """A misspelt parameter would make all points the same, under different labels."""
    for command in commands:
        if command.name == "set_parameter":
            name, macro = command.words[0], f"KEMFORGE_{command.words[0]}"
            if name not in words and macro not in words:
                raise InputError(f"{command.source}: nothing uses the parameter {name} ({macro})")


def directives_text(commands: Iterable[Command]) -> str:
    """A directives file that needs no other. It sets each parameter and the clock only once."""
    lines: dict[object, str] = {}
    for number, (_, name, words) in enumerate(commands):
        once = {"set_parameter": words[:1], "create_clock": (), "set_clock_uncertainty": ()}
        lines[name, once.get(name, number)] = " ".join([name, *map(tcl_word, words)])
    return "".join(f"{line}\n" for line in lines.values())
