"""The file that describes a kernel."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from kemforge.core.includes import included_paths
from kemforge.errors import InputError
from kemforge.params.keys import hint
from kemforge.params.settings import naming, read_toml
from kemforge.paths import HLS_SRC

if TYPE_CHECKING:
    from kemforge.hls import Directives

FORMAT = 1
FILE_NAME = "kernel.toml"
_KEYS = {
    "format": int,
    **dict.fromkeys(("name", "source", "top", "directives", "model", "replaces", "alarm"), str),
    **dict.fromkeys(("secret", "files"), list),
    "defines": dict,
}
_KINDS = {int: "a number", str: "text in quotes", list: "a list of texts", dict: "a table"}


@dataclass(frozen=True)
class KernelDescription:
    """`secret` names inputs, and `alarm` an output. `defines` have no KEMFORGE_ before them."""

    name: str
    path: Path
    source: Path
    top: str = "top"
    directives: Path | None = None
    model: Path | None = None
    replaces: str = ""
    secret: tuple[str, ...] = ()
    alarm: str = ""
    defines: tuple[tuple[str, str], ...] = ()
    other_files: tuple[Path, ...] = ()

    def files(self) -> list[Path]:
        """All that it is made of, but for kemforge's own headers."""
        sources = (x for x in included_paths(self.source) if not x.is_relative_to(HLS_SRC))
        files = [self.path, *sources, self.directives, self.model, *self.other_files]
        return list(dict.fromkeys(filter(None, files)))

    def read_directives(
        self, profile: Path | None = None, set_parameters: Mapping[str, object] | None = None
    ) -> Directives:
        """Its own, or a profile in their place. Their parameters override `defines`."""
        from kemforge.hls import Directives, read_directives

        file = profile or self.directives
        found = read_directives(file, set_parameters) if file else Directives()
        return replace(found, parameters=dict(self.defines) | found.parameters)


def is_kernel(name_or_file: str) -> bool:
    """Whether a command's SET is a kernel: a folder with a kernel.toml, or a file with a source."""
    path = Path(name_or_file)
    if not path.is_file():
        return (path / FILE_NAME).is_file()
    with naming(path):
        return path.name.lower() == FILE_NAME or "source" in _lowered(read_toml(path))


def load_kernel(path: Path) -> KernelDescription:
    """From its file, or from the folder of a kernel.toml."""
    path = path / FILE_NAME if path.is_dir() else path
    with naming(path):
        return _described(path.resolve(), _checked(_lowered(read_toml(path))))


def load_replacement(text: str) -> KernelDescription:
    """From KERNEL or TASK=KERNEL, as `--replace` takes it."""
    task, equals, path = text.partition("=")
    if not equals or Path(text).exists():
        task, path = "", text
    kernel = load_kernel(Path(path))
    return replace(kernel, replaces=task.strip() or kernel.replaces)


def _lowered(keys: Mapping[str, Any]) -> dict[str, Any]:
    return {key.lower(): value for key, value in keys.items()}


def _checked(keys: dict[str, Any]) -> dict[str, Any]:
    if "format" not in keys:
        raise InputError(f"start the file with the line: format = {FORMAT}")
    if type(keys["format"]) is int and keys["format"] != FORMAT:
        raise InputError(f"its format is {keys['format']!r}, and this kemforge reads {FORMAT}")
    for key, value in keys.items():
        if key not in _KEYS:
            raise InputError(f"unknown key {key!r}; {hint(key, _KEYS)}")
        items = value if isinstance(value, list) else []
        if type(value) is not _KEYS[key] or not all(isinstance(item, str) for item in items):
            raise InputError(f"{key} must be {_KINDS[_KEYS[key]]}, not {value!r}")
    if "source" not in keys:
        raise InputError("it lacks source, the kernel's C++ file")
    return keys


def _matching(text: str, pattern: str, what: str) -> str:
    if not re.fullmatch(pattern, text, re.ASCII):
        raise InputError(f"{text!r} is not {what}")
    return text


def _define(name: str, value: object) -> tuple[str, str]:
    text = str(int(value) if isinstance(value, bool) else value)
    return (
        _matching(name.removeprefix("KEMFORGE_"), r"[A-Za-z]\w*", "a parameter's name"),
        _matching(text, r"-?\w+", f"a value for {name}: give a whole number or one word"),
    )


def _described(path: Path, keys: Mapping[str, Any]) -> KernelDescription:
    def file(name: str) -> Path:
        if not (found := path.parent / name).is_file():
            raise InputError(f"there is no file {name!r} beside it")
        return found.resolve()

    source = file(keys["source"])
    name = keys.get("name", re.sub(r"[^A-Za-z0-9]+", "-", source.stem).strip("-")[:40] or "kernel")
    return KernelDescription(
        name=_matching(name, r"\w[\w-]{0,39}", "a name of up to 40 letters, digits, - and _"),
        path=path,
        source=source,
        top=_matching(keys.get("top", "top"), r"[A-Za-z]\w*", "the name of a function"),
        directives=file(keys["directives"]) if "directives" in keys else None,
        model=file(keys["model"]) if "model" in keys else None,
        replaces=keys.get("replaces", ""),
        secret=tuple(keys.get("secret", ())),
        alarm=keys.get("alarm", ""),
        defines=tuple(_define(*item) for item in keys.get("defines", {}).items()),
        other_files=tuple(map(file, keys.get("files", ()))),
    )
