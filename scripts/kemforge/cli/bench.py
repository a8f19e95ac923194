"""`kemforge bench`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from kemforge.cli import own_kernel
from kemforge.cli.area import Flat, Synth, area_last, check_area_options
from kemforge.cli.options import (
    PROFILE_OPTION,
    SET_OR_KERNEL_ARGUMENT,
    Json,
    Protect,
    Rank,
    Replace,
    Research,
    examples,
    file_option,
)
from kemforge.cli.output import err, print_json, print_table, say
from kemforge.core.profiles import DEFAULT_PROFILE
from kemforge.core.protocol import find_op, require_operation
from kemforge.core.sets import canonical_name, permitted_set
from kemforge.errors import InputError

if TYPE_CHECKING:
    from kemforge.bench.benchmark import Benchmark
    from kemforge.bench.timeline import Timeline

EXAMPLES = examples(
    "bench ml-kem-768",
    "bench ml-kem-768 --no-synth --timeline encaps",
    "bench ml-kem-768 --no-synth --timeline decaps-kept --requests 4",
    "bench ml-kem-768 --profile compact --picture compact.html",
    "bench --thesis --research --no-synth",
)


def bench(
    set_name: Annotated[str | None, SET_OR_KERNEL_ARGUMENT] = None,
    profile: Annotated[str | None, PROFILE_OPTION] = None,
    research: Research = False,
    protect: Protect = "",
    replace: Replace = None,
    rank: Rank = None,
    synth: Synth = True,
    flat: Flat = False,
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
        Path | None, file_option("Draw the timelines: a page of all as .html, or one as .svg.")
    ] = None,
    json: Json = False,
) -> None:
    """Measure latency, throughput and area × time beside other cores, and profile the tasks."""
    from kemforge.bench import tables
    from kemforge.bench.benchmark import run_benchmark
    from kemforge.bench.cycles import default_samples, main_ops
    from kemforge.bench.timeline import record_timeline
    from kemforge.cli.timeline import print_timeline
    from kemforge.core.build import build_core
    from kemforge.sim.rtl import RtlSimulator

    check_area_options(synth, flat)
    for_cores = {"protect": protect, "replace": replace, "rank": rank, "thesis": thesis}
    for_cores |= {"timeline": timeline, "picture": bool(picture)}
    if kernel := own_kernel.standing_alone(set_name, profile, **for_cores):
        return own_kernel.bench(kernel, synth, samples, json)
    if thesis:
        if replace or rank or timeline or picture or protect:
            raise InputError(
                "--replace, --rank, --protect, --timeline and --picture do not go with --thesis"
            )
        return _beside_the_thesis(set_name, profile, research, samples, synth, flat, json)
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
    benchmark = timed = run_benchmark(core, schemes, samples or default_samples(schemes[0]))
    timelines = [
        record_timeline(RtlSimulator(core), scheme, op, requests)
        for scheme in schemes
        for op in recorded
    ]
    for each in timelines if shown and not json else []:
        print_timeline(each)
        print_table(tables.fifo_table(each))

    def show_without_area() -> None:
        for scheme in () if json else schemes:
            print_table(tables.scheme_table(timed, scheme))
        if picture:
            _draw(picture, timed, timelines)
            err.print(f"{picture} is ready to open.", soft_wrap=True)

    if synth:
        benchmark = area_last(lambda: timed.with_area(flat), show_without_area)
    if picture:
        _draw(picture, benchmark, timelines)
    if json:
        return print_json(benchmark.record() | {"timelines": [each.record() for each in timelines]})
    for table in tables.benchmark_tables(benchmark):
        print_table(table)
    return say(f"Picture: {picture}") if picture else None


def _beside_the_thesis(
    set_name: str | None,
    profile: str | None,
    research: bool,
    samples: int | None,
    synth: bool,
    flat: bool,
    json: bool,
) -> None:
    from kemforge.bench.benchmark import run_benchmark
    from kemforge.bench.cycles import default_samples
    from kemforge.bench.tables import noting_method
    from kemforge.bench.thesis import THESIS_ROWS, Entry, rows_for, thesis_table
    from kemforge.core.build import build_core

    rows = rows_for(canonical_name(set_name)) if set_name else THESIS_ROWS
    if not rows:
        known = ", ".join(dict.fromkeys(row.base for row in THESIS_ROWS))
        raise InputError(f"the thesis has no row for {set_name}; it has {known}")
    if not research:  # Said here, because asking Sage for the reasons may mean installing it.
        raise InputError("the thesis's sets use Trivium, so --thesis needs --research")
    timed = []
    for row in rows:
        core = build_core(row.name, profile or row.profile, research)
        count = samples or default_samples(core.set.schemes[0])
        timed.append(run_benchmark(core, core.set.schemes, count))

    def entries(benchmarks: list[Benchmark]) -> list[Entry]:
        return [each.against(row) for each, row in zip(benchmarks, rows, strict=True)]

    def show(benchmarks: list[Benchmark]) -> None:
        print_table(noting_method(thesis_table(entries(benchmarks)), benchmarks))

    def show_without_area() -> None:
        if not json:
            show(timed)

    measured = timed
    if synth:
        measured = area_last(lambda: [each.with_area(flat) for each in timed], show_without_area)
    return print_json({"thesis": entries(measured)}) if json else show(measured)


def _check_picture(picture: Path, timelines: int) -> None:
    if picture.suffix.lower() not in (".html", ".svg"):
        raise InputError(f"--picture takes a name that ends in .html or .svg, not {picture.name}")
    if picture.suffix.lower() == ".svg" and timelines != 1:
        raise InputError("an .svg holds one timeline: give one --timeline, and for ml-kem a --rank")


def _draw(picture: Path, benchmark: Benchmark, timelines: list[Timeline]) -> None:
    from kemforge.bench.picture import timeline_page, timeline_svg
    from kemforge.bench.tables import benchmark_tables, fifo_table

    if picture.suffix.lower() == ".svg":
        text = timeline_svg(timelines[0])
    else:
        sections = [(each, fifo_table(each)) for each in timelines]
        text = timeline_page(benchmark.core.title, benchmark_tables(benchmark), sections)
    picture.parent.mkdir(parents=True, exist_ok=True)
    picture.write_text(text, encoding="utf-8")
