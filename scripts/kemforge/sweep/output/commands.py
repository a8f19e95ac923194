"""The commands and files that make one point again."""

import json
import shlex
from collections.abc import Mapping
from pathlib import Path

from kemforge.sweep.points import Point, Result, Sweep
from kemforge.synth.parts import DEFAULT_PART, find_part


def _operand(word: str) -> str:
    """A relative path must not pass for an option."""
    return f"./{word}" if word.startswith("-") else word


def sweep_command(sweep: Sweep, point: Point) -> str:
    """Measures this point alone."""
    chosen = ({"group": point.group} if point.group else {}) | point.labels
    words = ["kemforge", "sweep", _operand(sweep.source)]
    words += [word for name, value in chosen.items() for word in ("--only", f"{name}={value}")]
    if point.backend != "open":
        words += ["--backend", point.backend]
    if find_part(point.part).family != find_part(DEFAULT_PART).family:
        words += ["--fit", point.part]  # The script may have left the part to this option.
    return shlex.join([*words, "--out", "point"])


def design_files(point: Point, stem: Path) -> dict[Path, str]:
    """What `build_command` reads: the directives and, if the sweep changed its keys, the set."""
    files = {Path(f"{stem}.tcl"): point.directives}
    if point.set_keys:
        keys = {"format": 1} | point.set_keys
        files[Path(f"{stem}.toml")] = "".join(f"{entry}\n" for entry in _toml_entries(keys))
    return files


def build_command(result: Result, stem: Path) -> str:
    point = result.point
    subject = f"{stem}.toml" if point.set_keys else point.set or point.kernel
    words = ["kemforge", "build", _operand(subject), "--profile", _operand(f"{stem}.tcl")]
    if point.is_core and point.kernel:
        task = f"{point.replaces}=" if point.replaces else ""
        words += ["--replace", task + point.kernel]
    if point.protect:
        words += ["--protect", point.protect]
    if result.figures and result.figures.research:
        words += ["--research"]
    if point.backend != "open":
        words += ["--backend", point.backend]
        if find_part(point.part).name != DEFAULT_PART:
            words += ["--part", point.part]
    return shlex.join(words)


def _toml_entries(keys: Mapping[str, object]) -> list[str]:
    """JSON's strings, numbers and lists are TOML's too."""
    return [
        f"{key} = {{ {', '.join(_toml_entries(value))} }}"
        if isinstance(value, Mapping)
        else f"{key} = {json.dumps(value, ensure_ascii=False)}"
        for key, value in keys.items()
    ]
