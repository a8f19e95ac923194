"""`kemforge bench`."""

from math import ceil
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from rich.text import Text

from kemforge.cli import own_kernel
from kemforge.cli.options import (
    PROFILE_OPTION,
    SET_OR_KERNEL_ARGUMENT,
    Json,
    Protect,
    Rank,
    Replace,
    Research,
    examples,
)
from kemforge.cli.output import out, print_json, print_table, say
from kemforge.core.profiles import DEFAULT_PROFILE
from kemforge.core.protocol import find_op, require_operation
from kemforge.core.sets import canonical_name, permitted_set
from kemforge.errors import InputError

if TYPE_CHECKING:
    from kemforge.bench.timeline import Timeline

EXAMPLES = examples(
    "bench ml-kem-768",
    "bench ml-kem-768 --no-synth --timeline encaps",
    "bench ml-kem-768 --no-synth --timeline decaps-kept --requests 4",
    "bench ml-kem-768 --profile compact --picture compact.html",
    "bench --thesis --research --no-synth",
)
# Idle, then rising shares of working cycles.
_BARS = "·▁▂▃▄▅▆▇█"


def bench(
    set_name: Annotated[str | None, SET_OR_KERNEL_ARGUMENT] = None,
    profile: Annotated[str | None, PROFILE_OPTION] = None,
    research: Research = False,
    protect: Protect = "",
    replace: Replace = None,
    rank: Rank = None,
    synth: Annotated[
        bool, typer.Option(help="Include area and delay. Yosys takes minutes, once for each core.")
    ] = True,
    samples: Annotated[
        int | None,
        typer.Option(
            min=1,
            max=10_000,
            show_default="from 32 for ML-KEM to 1 for large LWE",
            help="Random inputs for each operation. Throughput takes 4 or more.",
        ),
    ] = None,
    thesis: Annotated[
        bool,
        typer.Option(
            "--thesis", help="Measure the rows of the thesis's table instead: all, or those of SET."
        ),
    ] = False,
    timeline: Annotated[
        list[str] | None,
        typer.Option(
            metavar="OPERATION",
            help="Show when each task works, and how full each FIFO gets. May be repeated.",
        ),
    ] = None,
    requests: Annotated[
        int, typer.Option(min=1, max=16, help="Back-to-back requests in each timeline.")
    ] = 1,
    picture: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE",
            dir_okay=False,
            help="Draw the timelines: a page of all as .html, or one as .svg.",
        ),
    ] = None,
    json: Json = False,
) -> None:
    """Measure latency, throughput and area × time beside other cores, and profile the tasks."""
    from kemforge.bench import tables
    from kemforge.bench.benchmark import run_benchmark
    from kemforge.bench.cycles import default_samples, main_ops
    from kemforge.bench.picture import timeline_page, timeline_svg
    from kemforge.bench.timeline import record_timeline
    from kemforge.core.build import build_core
    from kemforge.sim.rtl import RtlSimulator

    for_cores = {"protect": protect, "replace": replace, "rank": rank, "thesis": thesis}
    for_cores |= {"timeline": timeline, "picture": bool(picture)}
    if kernel := own_kernel.standing_alone(set_name, profile, **for_cores):
        return own_kernel.bench(kernel, synth, samples, json)
    if thesis:
        if replace:
            raise InputError("--replace does not go with --thesis")
        if rank or timeline or picture or protect:
            raise InputError("--rank, --protect, --timeline and --picture do not go with --thesis")
        return _beside_the_thesis(set_name, profile, research, samples, synth, json)
    if not set_name:
        raise InputError("give a SET, such as ml-kem-768, or --thesis")
    core_set = permitted_set(set_name, research, protect, replace)
    schemes = core_set.with_rank(rank)
    shown = [find_op(name) for name in timeline or []]
    for op in shown:
        require_operation(schemes[0], op)
    recorded = shown or (main_ops(schemes[0]) if picture else ())
    if picture:
        _check_picture(picture, len(schemes) * len(recorded))

    core = build_core(core_set, profile or DEFAULT_PROFILE)
    benchmark = run_benchmark(core, schemes, samples or default_samples(schemes[0]), synth)
    timelines = [
        record_timeline(RtlSimulator(core), scheme, op, requests)
        for scheme in schemes
        for op in recorded
    ]
    summary = tables.benchmark_tables(benchmark)
    if picture and picture.suffix.lower() == ".svg":
        picture.write_text(timeline_svg(timelines[0]), encoding="utf-8")
    elif picture:
        sections = [(each, tables.fifo_table(each)) for each in timelines]
        picture.write_text(timeline_page(benchmark.core.title, summary, sections), encoding="utf-8")

    if json:
        print_json(benchmark.record() | {"timelines": [each.record() for each in timelines]})
        return None
    for each in timelines if shown else []:
        _print_timeline(each)
        print_table(tables.fifo_table(each))
    for table in summary:
        print_table(table)
    if picture:
        say(f"Picture: {picture}")
    return None


def _beside_the_thesis(
    set_name: str | None,
    profile: str | None,
    research: bool,
    samples: int | None,
    synth: bool,
    json: bool,
) -> None:
    from kemforge.bench.benchmark import run_benchmark
    from kemforge.bench.cycles import default_samples
    from kemforge.bench.thesis import THESIS_ROWS, rows_for, thesis_table
    from kemforge.core.build import build_core

    rows = rows_for(canonical_name(set_name)) if set_name else THESIS_ROWS
    if not rows:
        known = ", ".join(dict.fromkeys(row.base for row in THESIS_ROWS))
        raise InputError(f"the thesis has no row for {set_name}; it has {known}")
    entries = []
    for row in rows:
        core = build_core(row.name, profile or row.profile, research)
        count = samples or default_samples(core.set.schemes[0])
        entries.append(run_benchmark(core, core.set.schemes, count, synth).against(row))
    if json:
        return print_json({"thesis": entries})
    return print_table(thesis_table(entries))


def _check_picture(picture: Path, timelines: int) -> None:
    if picture.suffix.lower() not in (".html", ".svg"):
        raise InputError(f"--picture takes a name that ends in .html or .svg, not {picture.name}")
    if picture.suffix.lower() == ".svg" and timelines != 1:
        raise InputError("an .svg holds one timeline: give one --timeline, and for ml-kem a --rank")
    picture.parent.mkdir(parents=True, exist_ok=True)


def _print_timeline(timeline: Timeline) -> None:
    from kemforge.bench.timeline import State

    label_width = min(max(len(task.label) for task in timeline.tasks), out.width // 3)
    digits = max(len(str(timeline.cycles)) + 1, 6)
    columns = min(max(out.width - label_width - 4 * digits - 2, 20), 120)
    span = -(-timeline.cycles // columns)
    columns = -(-timeline.cycles // span)
    say(f"{timeline.title}: {timeline.cycles:,} cycles, {span} in a column", style="bold")
    say(f"{_BARS[1:]} working   x blocked   {_BARS[0]} starved", style="dim")
    ruler = "".join(f"|{column * span:<9}" for column in range(0, columns, 10))[:columns]
    headings = "".join(f"{word:>{digits}}" for word in ("work", "block", "first", "last"))
    say(f"{'':{label_width}} {ruler:{columns}}{headings}", style="dim")
    for task in timeline.tasks:
        label = (
            task.label if len(task.label) <= label_width else f"…{task.label[1 - label_width :]}"
        )
        line = Text(f"{label:{label_width}} ")
        shares = (task.shares(state, span) for state in (State.WORKING, State.BLOCKED))
        for working, blocked in zip(*shares, strict=True):
            if blocked > working:
                line.append("x", style="dark_orange")
            else:
                level = ceil(working * (len(_BARS) - 1))
                line.append(_BARS[level], style="dodger_blue2" if working else "dim")
        counts = task.cycles_in(State.WORKING), task.cycles_in(State.BLOCKED), *task.span
        out.print(line + "".join(f"{count:>{digits}}" for count in counts), soft_wrap=True)
    out.print()
