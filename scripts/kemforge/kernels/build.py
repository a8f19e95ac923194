"""From any C++ top to its Verilog, kept in the cache."""

import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path

from kemforge import progress
from kemforge.cache import cached_folder, digest
from kemforge.errors import InputError
from kemforge.hls import Design, Directives, synthesize
from kemforge.hls.compiler import Defines, preprocess
from kemforge.hls.replacement import Replacement
from kemforge.kernels.description import KernelDescription
from kemforge.kernels.model import KernelModel
from kemforge.paths import PACKAGE, RTL_WRAPPERS
from kemforge.tools import environment_of


@dataclass(frozen=True)
class BuiltKernel:
    description: KernelDescription
    directives: Directives
    design: Design
    verilog: list[Path]
    # Empty if it has its own directives.
    profile: str = ""

    @property
    def title(self) -> str:
        return f"{self.description.name} {self.profile}".strip()

    @property
    def parameters(self) -> dict[str, int | str]:
        return {name: _number_or_word(text) for name, text in self.directives.parameters.items()}

    def record(self) -> dict[str, object]:
        """What a command's JSON starts with."""
        return {"kernel": self.description.name, "parameters": self.parameters}

    @cached_property
    def model(self) -> KernelModel:
        if not self.description.model:
            raise InputError(f"{self.description.path} names no model, so nothing can run it alone")
        return KernelModel(self.description.model, self.design.ports, self.parameters)


def build_kernel(description: KernelDescription, profile: Path | None = None) -> BuiltKernel:
    """A profile takes the place of the kernel's own directives."""
    directives = description.read_directives(profile)
    design, folder = build_top(description.source, description.top, directives, {})
    named = (("secret", "in", description.secret), ("alarm", "out", [description.alarm]))
    for key, direction, names in named:
        known = [port.name for port in design.ports if port.direction == direction]
        if unknown := [name for name in names if name and name not in known]:
            raise InputError(
                f"{description.path}: {key} names {unknown[0]!r}, but the {direction}puts of "
                f"{design.top} are {', '.join(known)}"
            )
    verilog = [folder / name for name in design.files]
    return BuiltKernel(description, directives, design, verilog, profile.stem if profile else "")


def build_top(
    source: Path,
    top: str,
    directives: Directives,
    defines: Defines,
    includes: Sequence[Path] = (),
    title: str = "",
) -> tuple[Design, Path]:
    """The design, and the folder of its files."""

    def fill(folder: Path) -> None:
        with progress.step(f"Turning {title or source.name} into Verilog"):
            design = synthesize(source, top, directives, defines, folder, includes)
        (folder / "design.json").write_text(json.dumps(asdict(design)))

    text = preprocess(source, {**directives.defines, **defines}, includes)
    flow = [*sorted((PACKAGE / "hls").rglob("*.py")), *sorted(RTL_WRAPPERS.glob("*.v"))]
    key = digest(top, text, directives.effect, environment_of("clang"), files=[source, *flow])
    folder = cached_folder("kernels", key, fill)
    return Design.from_dict(json.loads((folder / "design.json").read_text())), folder


def as_replacement(kernel: KernelDescription, set_parameters: Mapping[str, object]) -> Replacement:
    directives = kernel.read_directives(None, set_parameters)
    return Replacement(kernel.name, kernel.replaces, kernel.source, kernel.top, directives)


def _number_or_word(text: str) -> int | str:
    with suppress(ValueError):
        return int(text, 0)
    return text
