"""`kemforge build`."""

from pathlib import Path
from typing import Annotated

from kemforge.cli import own_kernel
from kemforge.cli.options import (
    AmdPart,
    Backend,
    BackendChoice,
    BusName,
    Json,
    Prefix,
    Profile,
    Protect,
    Replace,
    Research,
    SetOrKernel,
    Width,
    examples,
    folder_option,
)
from kemforge.cli.output import count_of_files, print_json, say, warn
from kemforge.core.profiles import DEFAULT_PROFILE
from kemforge.core.sets import permitted_set
from kemforge.package.wrapper import Bus, Wrapper, wrap
from kemforge.records import core_record
from kemforge.synth.parts import DEFAULT_PART, find_part

EXAMPLES = examples(
    "build ml-kem-768",
    "build ml-kem --profile compact --out ip/kem",
    "build ml-kem-768 --protect blind,shuffle,crt",
    "build my-set.toml --research",
    "build ml-kem-512 --profile my-directives.tcl",
    "build my/kernel.toml",
    "build ml-kem-768 --replace Compressor=my/kernel.toml",
    "build ml-kem-768 --width 32 --prefix left_",
    "build ml-kem-768 --backend vitis --part xczu3eg",
)


def build(
    set_name: SetOrKernel,
    profile: Profile = DEFAULT_PROFILE,
    research: Research = False,
    protect: Protect = "",
    replace: Replace = None,
    backend: BackendChoice = Backend.OPEN,
    part: AmdPart = DEFAULT_PART,
    out: Annotated[
        Path | None,
        folder_option(
            "DIR/rtl gets every file that kemforge_core needs, and nothing else.",
            show_default="build/SET-PROFILE",
        ),
    ] = None,
    width: Width = None,
    bus: BusName = Bus.AXI_STREAM,
    prefix: Prefix = "",
    json: Json = False,
) -> None:
    """Turn the C++ into Verilog."""
    from kemforge.core.build import build_core
    from kemforge.core.export import export_rtl

    wrapper = Wrapper(width, bus, prefix)
    for_cores = {"protect": protect, "replace": replace, "width": width, "prefix": prefix}
    for_cores |= {"bus": bus is not Bus.AXI_STREAM, "backend": backend is not Backend.OPEN}
    if kernel := own_kernel.standing_alone(set_name, profile, **for_cores):
        own_kernel.export(kernel, out, json)
        return
    core_set = permitted_set(set_name, research, protect, replace)
    made_by: dict[str, object] = {"backend": backend}
    if backend is Backend.VITIS:
        from kemforge.vendor.vitis import VitisFlow

        vitis = VitisFlow(core_set, profile, part).build()
        warn(*vitis.warnings)
        core, tool = vitis.core, vitis.report.synthesis.tool
        made_by |= {"tool": tool, "part": vitis.report.part, "warnings": vitis.warnings}
        contents = f"made by {tool} in {vitis.project}"
    else:
        find_part(part)  # The open flow's Verilog suits any part, but a wrong name is still wrong.
        core = build_core(core_set, profile)
        contents = f"{len(core.tasks)} tasks, {len(core.fifos)} FIFOs"
    verilog = wrap(core.verilog, wrapper)
    folder = out or Path("build") / f"{core.set.label}-{core.profile}{wrapper.label}"
    description = core_record(core) | made_by | wrapper.record() | {"wipe_cycles": core.wipe_cycles}
    changed = export_rtl(verilog, description, folder)
    if json:
        files = [file.name for file in verilog]
        print_json(description | {"rtl": folder / "rtl", "files": files, "changed": changed})
    else:
        say(f"{core.title}: {contents}, top module {wrapper.top}")
        if backend is Backend.OPEN:
            say(f"A wipe, after reset or zeroize, takes {core.wipe_cycles:,} cycles.")
        say(f"Verilog: {folder / 'rtl'} ({count_of_files(verilog, changed)})")
