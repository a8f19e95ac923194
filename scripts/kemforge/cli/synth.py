"""`kemforge synth`."""

from dataclasses import asdict
from typing import Annotated

import typer

from kemforge.cli import own_kernel
from kemforge.cli.options import Json, Profile, Protect, Replace, Research, SetOrKernel, examples
from kemforge.cli.output import print_json, print_table
from kemforge.core.profiles import DEFAULT_PROFILE
from kemforge.core.sets import permitted_set
from kemforge.errors import InputError
from kemforge.records import core_record
from kemforge.synth.parts import DEFAULT_PART, find_part

EXAMPLES = examples(
    "synth ml-kem-768",
    "synth ml-kem-768 --all --paths 10",
    "synth ml-kem-768 --profile my-directives.tcl --by-task",
    "synth ml-kem --part xczu3eg",
    "synth ml-kem-768 --profile compact --part ecp5",
)
_LARGEST_BLOCKS = 20


def synth(
    set_name: SetOrKernel,
    profile: Profile = DEFAULT_PROFILE,
    research: Research = False,
    protect: Protect = "",
    replace: Replace = None,
    part_name: Annotated[
        str,
        typer.Option(
            "--part",
            metavar="PART",
            help="A part or family of `kemforge list`. ECP5 is also placed and routed.",
        ),
    ] = DEFAULT_PART,
    paths: Annotated[
        int, typer.Option(min=0, help="Trace the longest path of this many blocks, worst first.")
    ] = 1,
    all_blocks: Annotated[
        bool, typer.Option("--all", help=f"List every block, not the {_LARGEST_BLOCKS} largest.")
    ] = False,
    by_task: Annotated[
        bool,
        typer.Option(
            "--by-task", help="Estimate from each task alone. After an edit, only its tasks run."
        ),
    ] = False,
    json: Json = False,
) -> None:
    """Measure area and logic delay with Yosys, in all and task by task."""
    from kemforge.core.build import build_core
    from kemforge.hls.design import sources_of
    from kemforge.synth import cores, tables
    from kemforge.synth.by_task import synthesize_by_task
    from kemforge.synth.ecp5 import Routing
    from kemforge.synth.xilinx import Synthesis

    part = find_part(part_name)
    routes = part.family == "ecp5"
    if routes and by_task:
        raise InputError("--by-task does not go with ECP5, which is routed as a whole")

    result: Synthesis | Routing
    if kernel := own_kernel.standing_alone(set_name, profile, protect=protect, replace=replace):
        design, verilog = kernel.design, kernel.verilog
        title, sources, heading = kernel.title, sources_of(design.tasks), kernel.record()
        if routes:
            result = cores.route_design(design, verilog)
        elif by_task:
            result = synthesize_by_task(design.tasks, design.fifos, verilog, part.family)
        else:
            result = cores.synthesize_design(design, verilog, part.family)
    else:
        core = build_core(permitted_set(set_name, research, protect, replace), profile)
        title, sources, heading = core.title, core.sources, core_record(core)
        synthesize = cores.synthesize_core_by_task if by_task else cores.synthesize_core
        result = cores.route_core(core) if routes else synthesize(core, part.family)
    heading |= {"part": part.name}

    if isinstance(result, Routing):
        if json:
            return print_json(heading | asdict(result))
        print_table(tables.path_table("Longest path", result.critical_path, sources))
        return print_table(tables.summary_table(title, part, result))

    if json:
        found = {"critical_path": result.critical_path, "sources": sources}
        return print_json(heading | asdict(result) | found)
    print_table(tables.blocks_table(result, None if all_blocks else _LARGEST_BLOCKS))
    slowest = sorted(result.blocks.items(), key=lambda item: -item[1].delay_ns)
    for name, block in slowest[:paths]:
        if block.longest_path:
            caption = f"Longest path into {name}"
            print_table(tables.path_table(caption, block.longest_path, sources))
    return print_table(tables.summary_table(title, part, result))
