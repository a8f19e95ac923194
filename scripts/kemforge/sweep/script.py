"""From a sweep's Tcl to its points. scripts/tcl/sweep.tcl has the loops, and this the settings."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from kemforge.core.profiles import summary_of
from kemforge.errors import InputError
from kemforge.hls.directives import COMMANDS, Command, evaluate
from kemforge.params.keys import hint
from kemforge.paths import DIRECTIVES, ROOT
from kemforge.protect import Protections
from kemforge.sweep.points import GIGABYTE, Point, Sweep
from kemforge.sweep.scopes import PointMaker, Scope
from kemforge.sweep.sets import parse_key
from kemforge.synth.parts import DEFAULT_PART, find_part

FORMAT = 1
MOST_POINTS = 10_000
MOST_SAMPLES = 10_000
SHIPPED = ROOT / "scripts" / "tcl" / "sweeps"

_LANGUAGE = ROOT / "scripts" / "tcl" / "sweep.tcl"
_LARGEST_SCRIPT = 4 << 20
# Each command's operands and options.
_USAGE: dict[str, tuple[tuple[str, ...], tuple[str, ...]]] = {
    "describe_sweep": ((), ("format", "title")),
    "set_core": (("SET",), ("profile",)),
    "set_group": (("NAME",), ()),
    "set_kernel": (("FILE",), ("profile", "replaces")),
    "set_key": (("KEY", "VALUE"), ()),
    "set_label": (("NAME", "VALUE"), ()),
    "set_limits": ((), ("time", "memory")),
    "set_part": (("PART",), ()),
    "set_protect": (("A,B",), ()),
    "set_samples": (("N",), ()),
    "set_synthesis": (("flat|tasks",), ()),
}


def shipped_sweeps() -> dict[str, Path]:
    return {file.stem: file for file in sorted(SHIPPED.glob("*.tcl"))}


def find_sweep(name_or_file: str) -> Path:
    shipped = shipped_sweeps()
    if name_or_file.lower() in shipped:
        return shipped[name_or_file.lower()]
    if not Path(name_or_file).is_file():
        raise InputError(
            f"{name_or_file!r} is neither a shipped sweep ({', '.join(shipped)}) nor a file"
        )
    if name_or_file.lower().endswith(".toml"):
        raise InputError(
            f"{name_or_file}: a sweep is a Tcl script, which names such a file with set_kernel "
            "or set_core"
        )
    return Path(name_or_file).resolve()


def read_sweep(name_or_file: str, backend: str = "open", part: str = DEFAULT_PART) -> Sweep:
    """`part` is for the points whose script names none."""
    file = find_sweep(name_or_file)
    if file.stat().st_size > _LARGEST_SCRIPT:
        raise InputError(f"{file}: a sweep's script may have at most {_LARGEST_SCRIPT >> 20} MiB")
    try:
        summary = " ".join(summary_of(file).split())
    except UnicodeDecodeError:
        raise InputError(f"{file}: it is not UTF-8 text; save it as UTF-8") from None
    reader = _Reader(Sweep(file.stem, name_or_file, file.stem, summary, []), backend, part)
    arguments = {"script": file, "directives": DIRECTIVES, "most_points": MOST_POINTS}
    for command in evaluate(_LANGUAGE, arguments):
        reader.obey(command)
    if not reader.sweep.points:
        raise InputError(f"{file}: it has no point; name some with `sweep` or `point`")
    return reader.sweep


def select(points: Sequence[Point], conditions: Sequence[str]) -> list[Point]:
    """Those that have, for each name in the NAME=VALUE conditions, one of its values."""
    wanted: dict[str, set[str]] = {}
    for condition in conditions:
        name, has_value, value = condition.partition("=")
        if not has_value:
            raise InputError(f"--only takes NAME=VALUE, not {condition!r}")
        wanted.setdefault(name, set()).add(value)
    for name, values in wanted.items():
        own = [point.group if name == "group" else point.labels.get(name) for point in points]
        if missing := sorted(values - set(own)):
            known = ", ".join(dict.fromkeys(filter(None, own))) or "none, as it is no label"
            raise InputError(f"no point has {name}={missing[0]}; its values are {known}")
        points = [point for point, value in zip(points, own, strict=True) if value in values]
    return list(points)


class _Reader:
    """Has a method for each command of _USAGE, and for the marks that sweep.tcl sets."""

    def __init__(self, sweep: Sweep, backend: str, part: str) -> None:
        self.sweep = sweep
        self._scopes = [Scope(part=_part_name(part))]
        self._maker = PointMaker(backend)
        self._names: set[str] = set()
        self._described = False
        self._folder = Path()

    def obey(self, command: Command) -> None:
        if not self._described and command.name != "describe_sweep":
            raise InputError(f"{command.source}: start with: describe_sweep -format {FORMAT}")
        if command.name in COMMANDS:
            self._change(directives=(*self._scopes[-1].directives, command))
            return
        with _placed(command):
            if command.name in ("open_scope", "close_scope", "fail"):
                getattr(self, command.name)(*command.words)
            elif command.name in _USAGE:
                self._folder = Path(command.source.file).parent
                operands, options = _arguments(command)
                getattr(self, command.name)(*operands, **options)
            else:
                known = ["sweep", "point", *_USAGE, *COMMANDS]
                raise InputError(f"unknown command {command.name!r}; {hint(command.name, known)}")

    def _change(self, **settings: Any) -> None:
        self._scopes[-1] = replace(self._scopes[-1], **settings)

    def open_scope(self, *labels: str) -> None:
        self._scopes.append(self._scopes[-1])
        for name, value in zip(labels[::2], labels[1::2], strict=True):
            self.set_label(name, value)

    def close_scope(self, is_point: str) -> None:
        scope = self._scopes.pop()
        if is_point == "1":
            point = self._maker.point(scope)
            if point.name in self._names:
                raise InputError(f"two points have the same group and labels: {point.name!r}")
            self._names.add(point.name)
            self.sweep.points.append(point)

    def fail(self, message: str) -> None:
        raise InputError(message)

    def describe_sweep(self, format: str = "", title: str = "") -> None:
        if format != str(FORMAT):
            raise InputError(f"this kemforge reads -format {FORMAT}, not {format or 'none'}")
        self._described = True
        self.sweep = replace(self.sweep, title=title or self.sweep.title)

    def set_core(self, name_or_file: str, profile: str = "") -> None:
        self._change(core=(self._folder, name_or_file), core_profile=(self._folder, profile))

    def set_kernel(self, file: str, profile: str = "", replaces: str = "") -> None:
        self._change(
            replaces=replaces,
            kernel=None if file.lower() == "none" else self._folder / file,
            kernel_profile=self._folder / profile if profile else None,
        )

    def set_key(self, key: str, value: str) -> None:
        self._change(keys=self._scopes[-1].keys | parse_key(key, value))

    def set_group(self, name: str) -> None:
        self._change(group=name)

    def set_label(self, name: str, value: str) -> None:
        if name == "group" or not re.fullmatch(r"\w+", name):
            raise InputError(f"a label's name is one word other than `group`, not {name!r}")
        self._change(labels=self._scopes[-1].labels | {name: value})

    def set_part(self, part: str) -> None:
        self._change(part=_part_name(part))

    def set_protect(self, protect: str) -> None:
        self._change(protections=Protections.parse(protect))

    def set_samples(self, count: str) -> None:
        self._change(samples=int(_number(int, count, "the samples", MOST_SAMPLES)))

    def set_synthesis(self, method: str) -> None:
        if method.lower() not in ("flat", "tasks"):
            raise InputError(f"set_synthesis takes flat or tasks, not {method!r}")
        self._change(flat=method.lower() == "flat")

    def set_limits(self, time: str = "", memory: str = "") -> None:
        if len(self._scopes) > 1:
            raise InputError("set_limits is for the whole sweep, so it stands outside any body")
        if time:
            self.sweep = replace(self.sweep, time_limit=_number(float, time, "seconds", 10**7))
        if memory:
            gigabytes = _number(float, memory, "gigabytes", 10**4)
            self.sweep = replace(self.sweep, memory_limit=round(gigabytes * GIGABYTE))


@contextmanager
def _placed(command: Command) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        has_place = re.match(r".*\.\w+:\d+: ", str(error))
        raise InputError(str(error) if has_place else f"{command.source}: {error}") from None


def _arguments(command: Command) -> tuple[list[str], dict[str, str]]:
    expected, allowed = _USAGE[command.name]
    operands, rest = command.words[: len(expected)], command.words[len(expected) :]
    options = {name.lower(): value for name, value in zip(rest[::2], rest[1::2], strict=False)}
    flags = [f"-{name}" for name in allowed]
    if len(operands) < len(expected) or len(rest) % 2 or options.keys() - flags:
        usage = [command.name, *expected, *(f"[{flag} VALUE]" for flag in flags)]
        raise InputError(f"the command is: {' '.join(usage)}")
    return list(operands), {name[1:]: value for name, value in options.items()}


def _part_name(text: str) -> str:
    """A full part number stays, since Vitis HLS goes by its speed grade."""
    given, device = text.strip().lower(), find_part(text).name
    return given if given.startswith(device) else device


def _number(kind: Callable[[str], float], text: str, what: str, most: int) -> float:
    try:
        if 0 < (number := kind(text)) <= most:
            return number
    except ValueError:
        pass
    raise InputError(f"{what} must be a number above 0 and at most {most:,}, not {text!r}")
