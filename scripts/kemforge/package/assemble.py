"""Every file of a package, by its path inside it."""

from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import jinja2

from kemforge.core.export import export_files
from kemforge.core.reference import reference_name
from kemforge.core.sets import Scheme
from kemforge.package.bench import EVENT_TOP, bench_sources
from kemforge.package.datasheet import write_datasheet
from kemforge.package.description import summary_of
from kemforge.package.driver_header import header_context
from kemforge.package.figures import Figures
from kemforge.package.ip import LIBRARY, VENDOR, Ip
from kemforge.package.ipxact import interfaces_of, memory_maps
from kemforge.package.stimulus import self_test, write_stimulus
from kemforge.package.wrapper import REGISTER_MAP
from kemforge.paths import ROOT
from kemforge.vendor.constraints import masking_constraints, part_constraints

_DRIVERS = ROOT / "drivers"
_DRIVER_SOURCES = (".c", ".h", ".dtsi")

_TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("kemforge.package"),
    autoescape=jinja2.select_autoescape(["xml"]),
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    keep_trailing_newline=True,
)


@dataclass(frozen=True)
class Written:
    description: dict[str, object]
    files: list[str]
    changed: bool


def write_package(ip: Ip, figures: Figures, folder: Path) -> Written:
    description = ip.record() | {"figures": figures.record()}
    with TemporaryDirectory(prefix="kemforge-") as scratch:
        files = assemble(ip, figures, Path(scratch))
        return Written(description, list(files), export_files(files, description, folder))


def assemble(ip: Ip, figures: Figures, scratch: Path) -> dict[str, Path]:
    """The files that are made here are written to `scratch`."""
    stimulus = write_stimulus(self_test(ip.core.set), ip.wrapper.bits, scratch)
    xdc = scratch / f"{ip.wrapper.top}_ooc.xdc"
    xdc.write_text(part_constraints(ip.part, ip.period_ns))
    folders = {
        "rtl": ip.verilog,
        "constraints": [xdc, *masking_constraints(ip.core.set)],
        "sim": [*bench_sources(ip.wrapper, ip.core.set), *stimulus],
    }
    files = {f"{folder}/{file.name}": file for folder, each in folders.items() for file in each}
    files |= {
        f"driver/{file.relative_to(_DRIVERS).as_posix()}": file
        for file in sorted(_DRIVERS.rglob("*"))
        if file.suffix in _DRIVER_SOURCES
    }
    if ip.has_registers:
        files[f"driver/{REGISTER_MAP.name}"] = REGISTER_MAP
    scheme = ip.core.set.schemes[0]
    if scheme.facts:
        header = write_driver_header(scheme, ip.wrapper.prefix, scratch)
        files[f"driver/c/include/{header.name}"] = header
    files["datasheet.pdf"] = write_datasheet(ip, figures, scratch / "datasheet.pdf")
    files["LICENSE"] = ROOT / "LICENSE"

    context = {
        "ip": ip,
        "sets": summary_of(ip.core.set),
        "reference": reference_name(scheme),
        "vendor": VENDOR,
        "library": LIBRARY,
        "event_top": EVENT_TOP,
        "interfaces": interfaces_of(ip),
        "memory_maps": memory_maps(scratch) if ip.has_registers else "",
        **{folder: [f"{folder}/{file.name}" for file in each] for folder, each in folders.items()},
    }
    for name in "component.xml", "xgui/kemforge.tcl", "kemforge.core", "README.md":
        file = files[name] = scratch / Path(name).name
        file.write_text(_TEMPLATES.get_template(file.name).render(context), encoding="utf-8")
    return files


def write_driver_header(scheme: Scheme, prefix: str, folder: Path) -> Path:
    """The driver knows ML-KEM's sets without one."""
    file = folder / f"{prefix}kemforge_scheme.h"
    template = _TEMPLATES.get_template("kemforge_scheme.h.j2")
    file.write_text(template.render(header_context(scheme, prefix)))
    return file
