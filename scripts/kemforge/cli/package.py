"""`kemforge package`."""

from pathlib import Path
from typing import Annotated

from kemforge.cli.area import Flat, Synth, area_last, check_area_options
from kemforge.cli.options import (
    AmdPart,
    BusName,
    Json,
    Prefix,
    Profile,
    Protect,
    Research,
    SetName,
    Width,
    examples,
    folder_option,
)
from kemforge.cli.output import count_of_files, err, print_json, say
from kemforge.core.profiles import DEFAULT_PROFILE
from kemforge.package.wrapper import Bus, Wrapper
from kemforge.synth.parts import DEFAULT_PART

EXAMPLES = examples(
    "package ml-kem-768",
    "package ml-kem-768 --profile compact --bus axi-lite --part xc7a35t --out ip/kem",
    "package my-set.toml --research",
    "package ml-kem --width 128 --part xczu3eg --no-synth",
)


def package(
    set_name: SetName,
    profile: Profile = DEFAULT_PROFILE,
    research: Research = False,
    protect: Protect = "",
    part: AmdPart = DEFAULT_PART,
    out: Annotated[
        Path | None, folder_option("The package's folder.", show_default="build/ip/SET-PROFILE")
    ] = None,
    width: Width = None,
    bus: BusName = Bus.AXI_STREAM,
    prefix: Prefix = "",
    synth: Synth = True,
    flat: Flat = False,
    json: Json = False,
) -> None:
    """Write a core as IP: RTL, constraints, IP-XACT, FuseSoC, driver, test bench, data sheet."""
    from kemforge.package.assemble import write_package
    from kemforge.package.figures import measure, with_area
    from kemforge.package.ip import build_ip

    check_area_options(synth, flat)
    ip = build_ip(set_name, profile, part, Wrapper(width, bus, prefix), research, protect)
    folder = out or Path("build", "ip", f"{ip.core.set.label}-{ip.core.profile}{ip.wrapper.label}")
    figures = timed = measure(ip)

    def write_without_area() -> None:
        write_package(ip, timed, folder)
        err.print(f"The package in {folder} is ready to use.", style="bold", soft_wrap=True)

    if synth:
        figures = area_last(lambda: with_area(ip, timed, flat), write_without_area)
    written = write_package(ip, figures, folder)

    if json:
        print_json(
            written.description
            | {"folder": folder, "files": written.files, "changed": written.changed}
        )
        return
    say(f"{ip.vlnv}: top module {ip.wrapper.top}; its test bench passes in Verilator")
    if ip.core.set.research_reasons:
        say("It holds a research set, as its data sheet says.", style="yellow")
    if shortage := figures.shortage(ip.part):
        say(f"It does not fit {ip.part.name}: {shortage}", style="yellow")
    say(f"Package: {folder} ({count_of_files(written.files, written.changed)})")
    say(f"Data sheet: {folder / 'datasheet.pdf'}")
