"""`kemforge vendor`: Vitis HLS and Vivado."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from kemforge.cli.options import (
    AmdPart,
    Backend,
    BackendChoice,
    Json,
    Profile,
    Protect,
    Research,
    SetName,
    examples,
    folder_option,
)
from kemforge.cli.output import err, json_text, print_json, print_table, say, warn
from kemforge.core.profiles import DEFAULT_PROFILE, directives_for
from kemforge.core.sets import CoreSet, permitted_set
from kemforge.synth.parts import DEFAULT_PART
from kemforge.tables import Table
from kemforge.vendor.boards import BOARDS, find_board
from kemforge.vendor.job import Job, fresh_folder
from kemforge.vendor.programs import VITIS, VIVADO, Step

if TYPE_CHECKING:
    from kemforge.core.build import Core
    from kemforge.vendor.vitis_report import VitisReport
    from kemforge.vendor.vivado_report import VivadoReport

app = typer.Typer(
    help="Run Vitis HLS and Vivado, which you must have installed, or write their scripts.",
    epilog=examples(
        "vendor check ml-kem-768",
        "vendor implement ml-kem-768 --part xczu3eg --period 3",
        "vendor bitstream arty-a7-35 ml-kem-768",
        "vendor hls ml-kem-768 --scripts-only",
    ),
    no_args_is_help=True,
)

Out = Annotated[Path, folder_option("Each run gets a new folder in DIR.")]
Period = Annotated[
    float | None,
    typer.Option(min=1, max=1000, metavar="NS", show_default="the profile's", help="The clock."),
]
ScriptsOnly = Annotated[
    bool,
    typer.Option("--scripts-only", help="Only write the folder, to run on another machine."),
]
_OUT = Path("build") / "vendor"
_CHECKED_BOARDS = ("arty-a7-35", "zcu102")


@app.command()
def check(
    set_name: SetName,
    profile: Profile = DEFAULT_PROFILE,
    research: Research = False,
    part: AmdPart = DEFAULT_PART,
    board: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME",
            show_default=" and ".join(_CHECKED_BOARDS),
            help="A board to build a bitstream for. May be repeated.",
        ),
    ] = None,
    out: Out = _OUT,
    json: Json = False,
) -> None:
    """Run every vendor script, and test the RTL of Vitis HLS against the set's reference."""
    from kemforge.vendor.check import check_vendor_flows
    from kemforge.vendor.vitis import VitisFlow

    flow = VitisFlow(permitted_set(set_name, research), profile, part)
    boards = [find_board(name) for name in board or _CHECKED_BOARDS]
    VITIS.command()
    VIVADO.command()
    warn(*flow.ignored())
    folder = fresh_folder(out, f"{flow.set.name}-check")
    stages = check_vendor_flows(flow, boards, folder)
    record = {
        "set": flow.set.name,
        "profile": flow.profile.stem,
        "folder": folder,
        "stages": stages,
    }
    (folder / "check.json").write_text(json_text(record) + "\n")
    if json:
        print_json(record)
    else:
        rows = [
            [stage.name, "FAILED" if stage.error else "passed", stage.error] for stage in stages
        ]
        notes = [f"The figures are in {folder / 'check.json'}."]
        print_table(Table("Vendor flows", ["Stage", "Result", "Cause"], rows, notes))
    if any(stage.error for stage in stages):
        raise typer.Exit(1)


@app.command()
def hls(
    set_name: SetName,
    profile: Profile = DEFAULT_PROFILE,
    research: Research = False,
    part: AmdPart = DEFAULT_PART,
    step: Annotated[
        list[Step] | None,
        typer.Option(case_sensitive=False, show_default="all", help="May be repeated."),
    ] = None,
    out: Out = _OUT,
    scripts_only: ScriptsOnly = False,
    json: Json = False,
) -> None:
    """Simulate, synthesise and export the engine with Vitis HLS."""
    from kemforge.vendor.vitis import VitisFlow

    flow, steps = VitisFlow(permitted_set(set_name, research), profile, part), set(step or Step)
    if not scripts_only:
        VITIS.command()
    folder = _start(flow.job(steps), out, f"{flow.set.name}-hls", scripts_only)
    if scripts_only or steps == {Step.CSIM}:
        warn(*flow.ignored())
        return _finish(folder, None, json)
    build = flow.collect(folder)
    warn(*build.warnings)
    return _finish(folder, build.report, json)


@app.command()
def implement(
    set_name: SetName,
    profile: Profile = DEFAULT_PROFILE,
    research: Research = False,
    protect: Protect = "",
    backend: BackendChoice = Backend.OPEN,
    part: AmdPart = DEFAULT_PART,
    period: Period = None,
    out: Out = _OUT,
    scripts_only: ScriptsOnly = False,
    json: Json = False,
) -> None:
    """Synthesise, place and route a core out of context with Vivado."""
    from kemforge.vendor import vivado

    core, period = _core(
        permitted_set(set_name, research, protect), profile, backend, part, period, scripts_only
    )
    job = vivado.implement_job(core, part, period)
    folder = _start(job, out, f"{core.set.name}-implement", scripts_only)
    report = None if scripts_only else vivado.read_results(folder, core)
    _finish(folder, report, json)
    if report and report.timing.shortfall:
        raise typer.Exit(1)


@app.command()
def ip(
    set_name: SetName,
    profile: Profile = DEFAULT_PROFILE,
    research: Research = False,
    protect: Protect = "",
    backend: BackendChoice = Backend.OPEN,
    part: AmdPart = DEFAULT_PART,
    period: Period = None,
    out: Out = _OUT,
    scripts_only: ScriptsOnly = False,
    json: Json = False,
) -> None:
    """Package a core with Vivado's own IP packager."""
    from kemforge.vendor import vivado

    core, period = _core(
        permitted_set(set_name, research, protect), profile, backend, part, period, scripts_only
    )
    job = vivado.package_job(core, part, period)
    _finish(_start(job, out, f"{core.set.name}-ip", scripts_only), None, json)


@app.command()
def bitstream(
    board_name: Annotated[str, typer.Argument(metavar="BOARD", help=", ".join(BOARDS))],
    set_name: SetName,
    profile: Annotated[
        str | None,
        typer.Option(metavar="NAME", show_default="the board's", help="As elsewhere."),
    ] = None,
    research: Research = False,
    backend: BackendChoice = Backend.OPEN,
    period: Period = None,
    out: Out = _OUT,
    scripts_only: ScriptsOnly = False,
    json: Json = False,
) -> None:
    """Build an example design for a board with Vivado."""
    from kemforge.vendor import vivado

    board = find_board(board_name)
    if period and not board.board_files:
        raise typer.BadParameter("an Arty runs from its 100 MHz clock", param_hint="--period")
    profile = profile or board.profile
    core, period = _core(
        permitted_set(set_name, research), profile, backend, board.part, period, scripts_only
    )
    job = vivado.bitstream_job(core, board, period)
    folder = _start(job, out, f"{core.set.name}-{board.name}", scripts_only)
    _finish(folder, None if scripts_only else vivado.read_results(folder, core), json)


@app.command()
def report(
    paths: Annotated[
        list[Path],
        typer.Argument(
            metavar="PATH...",
            help="A folder in which a script ran, a csynth.xml, or Vivado's utilization report "
            "and timing summary.",
        ),
    ],
    json: Json = False,
) -> None:
    """Read the reports of a run that was made elsewhere."""
    from kemforge.vendor.saved_reports import read_saved_reports

    _finish(None, read_saved_reports(paths), json)


def _core(
    core_set: CoreSet,
    profile: str,
    backend: Backend,
    part: str,
    period: float | None,
    offline: bool,
) -> tuple[Core, float]:
    """The core for Vivado, and its period. Whatever can be refused is refused before the build."""
    from kemforge.core.build import build_core
    from kemforge.vendor.constraints import part_number
    from kemforge.vendor.vitis import VitisFlow

    flow = VitisFlow(core_set, profile, part) if backend is Backend.VITIS else None
    part_number(part)
    if not offline:
        VIVADO.command()
    period = period or directives_for(core_set, profile).period_ns
    if not flow:
        return build_core(core_set, profile), period
    build = flow.build()
    warn(*build.warnings)
    return build.core, period


def _start(job: Job, out: Path, name: str, scripts_only: bool) -> Path:
    folder = fresh_folder(out, name)
    if scripts_only:
        job.write(folder)
        err.print(f"In {folder}, run {job.tool.usage()}.", soft_wrap=True)
    else:
        job.run(folder)
    return folder


def _finish(folder: Path | None, report: VitisReport | VivadoReport | None, json: bool) -> None:
    from kemforge.vendor.tables import report_tables

    if json:
        return print_json({"folder": folder, "report": report})
    for table in report_tables(report) if report else ():
        print_table(table)
    return say(f"Files: {folder}") if folder else None
