"""Directives files: Tcl in the style of Vitis HLS, evaluated by a real interpreter."""

import difflib
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from kemforge.errors import InputError
from kemforge.hls.errors import Location, SynthesisError
from kemforge.tools import run_tool

DEFAULT_PERIOD_NS = 5.0
# The share of the period that is left for routing, unless set_clock_uncertainty says otherwise.
ROUTING_SHARE = 0.34

_COUNT = r"[1-9]\d{0,2}"
_TIME = r"(?=.*[1-9])\d{0,4}\.?\d+(ns)?"
# For each command: its options, with a pattern for the value; the required ones; its operands.
COMMANDS: dict[str, tuple[dict[str, str], str, tuple[str, ...]]] = {
    "set_parameter": ({}, "", ("name", "value")),
    "create_clock": ({"period": _TIME, "name": r"\w+"}, "period", ()),
    "set_clock_uncertainty": ({}, "", ("time",)),
    "set_logic_delay": ({"max": _TIME}, "max", ("location",)),
    "set_directive_pipeline": ({"ii": _COUNT, "style": "flp"}, "", ("location",)),
    "set_directive_unroll": ({"factor": _COUNT}, "", ("location",)),
    "set_directive_latency": ({"min": r"\d{1,3}", "max": r"\d{1,3}"}, "", ("location",)),
    "set_directive_stream": ({"depth": r"\d{1,6}", "type": "fifo"}, "depth", ("location", "name")),
    "set_directive_array_partition": (
        {"type": "complete|cyclic|block", "factor": _COUNT, "dim": "[01]"},
        "",
        ("location", "name"),
    ),
    "set_directive_bind_op": (
        {"op": "mul", "impl": "dsp|fabric"},
        "op impl",
        ("location", "name"),
    ),
    "set_directive_bind_storage": (
        {"type": "fifo|ram_2p|ram_s2p|rom_1p|rom_np", "impl": "bram|lutram|registers"},
        "impl",
        ("location", "name"),
    ),
}


@dataclass(frozen=True)
class Rule:
    """One directive. `location` and `variable` may hold the wildcards * and ?."""

    kind: str
    options: dict[str, str]
    location: str
    variable: str
    source: Location

    def error(self, message: str) -> SynthesisError:
        return SynthesisError(f"{self.source}: {message}")


@dataclass(frozen=True)
class Directives:
    parameters: dict[str, str] = field(default_factory=dict)
    period_ns: float = DEFAULT_PERIOD_NS
    uncertainty_ns: float | None = None
    rules: tuple[Rule, ...] = ()

    @property
    def defines(self) -> dict[str, str]:
        return {f"KEMFORGE_{name}": value for name, value in self.parameters.items()}

    @property
    def logic_delay_ns(self) -> float:
        if self.uncertainty_ns is None:
            return self.period_ns * (1 - ROUTING_SHARE)
        return self.period_ns - self.uncertainty_ns

    @property
    def effect(self) -> object:
        """For a cache's key. A directives file is a program, so what counts is what it says."""
        rules = [(rule.kind, rule.options, rule.location, rule.variable) for rule in self.rules]
        return self.defines, self.logic_delay_ns, rules


class RuleBook:
    """Finds the directives for a place, and remembers which have been of use."""

    def __init__(self, rules: Iterable[Rule]):
        self._rules = list(rules)
        self.used: set[int] = set()

    def has(self, kind: str) -> bool:
        return any(rule.kind == kind for rule in self._rules)

    def find(self, kind: str, places: Iterable[str], names: Iterable[str] = ("",)) -> Rule | None:
        """The last directive that matches wins."""
        places, names, found = list(places), list(names), None
        for index, rule in enumerate(self._rules):
            if (
                rule.kind == kind
                and names_place(rule.location, places)
                and any(map(_matcher(rule.variable), names))
            ):
                self.used.add(index)
                found = rule
        return found

    def note(self, rules: Sequence[Rule], used: Iterable[int]) -> None:
        """Takes over what another book, of `rules`, has used."""
        others = [rules[index] for index in used]
        self.used |= {index for index, rule in enumerate(self._rules) if rule in others}

    def check_all_used(self) -> None:
        for index, rule in enumerate(self._rules):
            if index not in self.used:
                target = f"{rule.location} {rule.variable}".strip()
                raise rule.error(f"this {rule.kind} directive matches nothing: {target}")


def names_place(location: str, places: Iterable[str]) -> bool:
    return any(map(_matcher(location, r"(.*\.)?"), places))


def _matcher(pattern: str, before: str = "") -> Callable[[str], object]:
    """Brackets are literal, because paths hold array indices."""
    expression = re.escape(pattern).replace(r"\*", ".*").replace(r"\?", ".")
    return re.compile(before + expression).fullmatch


def nanoseconds(text: str) -> float:
    return float(text.removesuffix("ns"))


def _as_text(value: object) -> str:
    if isinstance(value, list | tuple):
        return " ".join(map(_as_text, value))
    return str(int(value) if isinstance(value, bool) else value)


class Command(NamedTuple):
    source: Location
    name: str
    words: tuple[str, ...]


def read_directives(path: Path, set_parameters: Mapping[str, object] | None = None) -> Directives:
    """The file finds `set_parameters` in the Tcl array `parameters`, as text."""
    return directives_of(evaluate(path, set_parameters), path)


def evaluate(path: Path, set_parameters: Mapping[str, object] | None = None) -> Iterator[Command]:
    """Each call that the file makes of a command that Tcl lacks."""
    if not path.is_file():
        raise InputError(f"{path}: no such directives file")
    prelude = Path(__file__).with_suffix(".tcl")
    variables = {"KEMFORGE_DIRECTIVES": str(path.resolve()), "LC_ALL": "C.UTF-8"}
    for name, value in (set_parameters or {}).items():
        variables[f"KEMFORGE_PARAMETER_{name}"] = _as_text(value)
    result = run_tool("tclsh", prelude, env=variables, check=False)
    for line in re.findall(r"^directive:(.*)", result.stdout, re.M):
        file, number, command, *words = (bytes.fromhex(word).decode() for word in line.split(":"))
        yield Command(Location(file, int(number)), command, tuple(words))
    if result.returncode:
        places = re.findall(r'\(file "(.*)" line (\d+)\)', result.stderr)
        place = ":".join(places[0]) if places[1:] else path
        raise InputError(f"{place}: {result.stderr.partition('\n')[0]}")


def directives_of(commands: Iterable[Command], path: Path) -> Directives:
    parameters, rules = {}, []
    period, uncertainty = DEFAULT_PERIOD_NS, None
    for source, command, words in commands:
        options, operands = _parse_command(source, command, words)
        if command == "set_parameter":
            _require(source, operands[0], r"[A-Za-z]\w*", "a parameter's name")
            _require(source, operands[1], r"-?\w+", "a parameter's value")
            parameters[operands[0]] = operands[1]
        elif command == "create_clock":
            period = nanoseconds(options["period"])
        elif command == "set_clock_uncertainty":
            _require(source, operands[0], f"0|{_TIME}", "a time in nanoseconds")
            uncertainty = nanoseconds(operands[0])
        else:
            kind = command.removeprefix("set_").removeprefix("directive_")
            rules.append(Rule(kind, options, operands[0], "".join(operands[1:]), source))
    if uncertainty is not None and uncertainty >= period:
        raise InputError(f"{path}: the clock uncertainty leaves nothing of the period")
    return Directives(parameters, period, uncertainty, tuple(rules))


def _require(source: Location, text: str, pattern: str, what: str) -> None:
    if not re.fullmatch(pattern, text, re.ASCII):
        raise InputError(f"{source}: {text!r} is not {what}")


def _parse_command(
    source: Location, command: str, words: Iterable[str]
) -> tuple[dict[str, str], list[str]]:
    if command not in COMMANDS:
        hints = [f"; did you mean {x}?" for x in difflib.get_close_matches(command, COMMANDS, 1)]
        raise InputError(f"{source}: unknown directive {command!r}{''.join(hints)}")
    patterns, required, expected = COMMANDS[command]
    options, operands, rest = {}, [], iter(words)
    for word in rest:
        if not re.fullmatch(r"-[A-Za-z_]+", word):
            operands.append(word)
            continue
        name = word[1:].lower()
        if name not in patterns:
            raise InputError(f"{source}: the open flow has no option {word} for {command}")
        options[name] = next(rest, "").lower()
        choices = patterns[name].replace("|", ", ") if "\\" not in patterns[name] else "in range"
        _require(source, options[name], patterns[name], f"a value for {word} ({choices})")
    for name in required.split():
        if name not in options:
            raise InputError(f"{source}: {command} needs -{name}")
    if len(operands) != len(expected):
        raise InputError(f"{source}: {command} takes {' and '.join(expected) or 'only options'}")
    return options, operands
