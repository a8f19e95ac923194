"""A core with its wrapper, part and name: what every file of a package describes."""

import re
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path

from kemforge.core.build import Core, build_core
from kemforge.core.profiles import directives_for
from kemforge.package.description import summary_of
from kemforge.package.wrapper import Bus, Wrapper, wrap
from kemforge.records import core_record
from kemforge.synth.parts import Part, find_part
from kemforge.vendor.constraints import part_number

VENDOR, LIBRARY = "kemforge", "ip"

_PORT = re.compile(r"^\s*(in|out)put\s+(?:wire|reg)\s+(?:\[\s*(\d+):0\]\s*)?(\w+)", re.MULTILINE)


@dataclass(frozen=True)
class Port:
    name: str
    direction: str
    bits: int


@dataclass(frozen=True)
class Ip:
    core: Core
    wrapper: Wrapper
    part: Part
    part_number: str
    period_ns: float
    verilog: list[Path]
    version: str

    @property
    def name(self) -> str:
        """An identifier, whatever a user's set or profile is called."""
        words = f"{self.core.set.label}-{self.core.profile}{self.wrapper.label}"
        name = re.sub(r"[^a-z0-9]+", "_", words.lower()).strip("_")
        return name if name[0].isalpha() else f"set_{name}"

    @property
    def vlnv(self) -> str:
        return f"{VENDOR}:{LIBRARY}:{self.name}:{self.version}"

    @property
    def has_registers(self) -> bool:
        return self.wrapper.bus == Bus.AXI_LITE

    @property
    def summary(self) -> str:
        front = "AXI4-Lite" if self.has_registers else f"{self.wrapper.bits}-bit AXI4-Stream"
        return f"{summary_of(self.core.set)}, profile {self.core.profile}, {front}"

    @property
    def ports(self) -> list[Port]:
        top = next(file for file in self.verilog if file.stem == self.wrapper.top)
        found = _PORT.findall(top.read_text())
        return [Port(name, direction, int(left or 0) + 1) for direction, left, name in found]

    def record(self) -> dict[str, object]:
        names = {"vlnv": self.vlnv, "part": self.part_number}
        return core_record(self.core) | names | self.wrapper.record()


def build_ip(
    set_name: str,
    profile: str,
    part_name: str,
    wrapper: Wrapper,
    research: bool = False,
    protect: str = "",
) -> Ip:
    number = part_number(part_name)
    core = build_core(set_name, profile, research, protect)
    period_ns = directives_for(core.set, profile).period_ns
    verilog = wrap(core.verilog, wrapper)
    return Ip(core, wrapper, find_part(part_name), number, period_ns, verilog, version("kemforge"))
