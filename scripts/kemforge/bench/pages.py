"""The pages of reports/, from what a survey has measured so far."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from kemforge.bench import tables
from kemforge.bench.benchmark import Benchmark
from kemforge.bench.cycles import MAIN_OPS
from kemforge.bench.peers import peer_rows
from kemforge.bench.picture import timeline_svg
from kemforge.bench.survey import (
    AREA,
    CYCLES,
    FEATURED,
    HEADLINE_SETS,
    ML_KEM_SAMPLES,
    ROUTING,
    ULTRASCALE,
    Survey,
)
from kemforge.bench.thesis import THESIS_ROWS, thesis_table
from kemforge.bench.timeline import record_timeline
from kemforge.core.build import Core
from kemforge.core.sets import SCHEMES, Scheme, set_names
from kemforge.core.variants import VARIANTS
from kemforge.sim.rtl import RtlSimulator
from kemforge.synth.ecp5 import Routing
from kemforge.synth.parts import PARTS
from kemforge.synth.tables import AREA_COLUMNS, area_cells, blocks_table, path_table
from kemforge.synth.xilinx import Synthesis
from kemforge.tables import Table, figure

_WRITTEN_BY = "`make reports` writes this page, by [this method](../docs/measurement.md)."
_METHOD = f"""\
Cycles are counted in Verilator from the first request beat to the last response beat, without
stalls, on {ML_KEM_SAMPLES} random inputs for ML-KEM and on fewer for the other sets. Area and
logic delay are Yosys's for 7-series, before routing. Vivado has not run these cores: figures
marked ~ are estimates of its results on Artix-7 -1."""
_AREA_COLUMNS = ("Core", *AREA_COLUMNS, ">Delay, ns", ">Wipe cycles", "Fits")
_FITS_NOTE = (
    "Fits names the smallest Artix-7 that holds the core, and the share of it that the core takes "
    "in its scarcest resource. Above 80%, little is left for the rest of a design."
)


class Pages:
    def __init__(self, survey: Survey) -> None:
        self._survey = survey
        self._pictures: dict[str, str] = {}

    def files(self) -> dict[str, str]:
        benchmarks = self._benchmarks()
        profiles = dict.fromkeys(each.core.profile for each in benchmarks)
        pages = {f"{profile}.md": self._profile_page(profile, benchmarks) for profile in profiles}
        return {"README.md": self._overview(profiles, benchmarks), **pages, **self._pictures}

    def headlines(self) -> dict[str, Table]:
        """The README's tables, by the words that mark their places."""
        benchmarks = self._benchmarks()
        featured = [each for each in benchmarks if each.core.set.name == FEATURED]
        others = [each for each in benchmarks if each.core.set.name in HEADLINE_SETS[1:]]
        return {
            "table": replace(_comparison(SCHEMES[FEATURED], featured), notes=()),
            "other sets' table": replace(tables.summary_table(others), notes=()),
        }

    def _benchmarks(self) -> list[Benchmark]:
        """In the order of `kemforge list`."""
        areas, names = self._survey.of_kind(AREA), [*set_names(), *VARIANTS]
        timed = self._survey.of_kind(CYCLES).items()
        found = [replace(each, synthesis=areas.get(title)) for title, each in timed]
        return sorted(found, key=lambda each: names.index(each.core.set.name))

    def _overview(self, profiles: Iterable[str], benchmarks: list[Benchmark]) -> str:
        links = ", ".join(f"[{profile}]({profile}.md)" for profile in profiles)
        schemes = dict.fromkeys(scheme for each in benchmarks for scheme in each.cycles)
        compared = [scheme for scheme in schemes if peer_rows(scheme)]
        legend = "\n".join(f"- {note}" for note in tables.comparison_legend(compared))
        by_title = {each.core.title: each for each in benchmarks}
        entries = [
            by_title[title].against(row)
            for row in THESIS_ROWS
            if (title := f"{row.name} {row.profile}") in by_title
        ]
        areas = [_area_row(each.core, each.synthesis) for each in benchmarks if each.synthesis]
        ultrascale = self._survey.of_kind(ULTRASCALE).items()
        mapped = [[title, *area_cells(each.area)] for title, each in ultrascale]
        return page_text(
            "# Measured figures",
            _WRITTEN_BY,
            _METHOD,
            f"Every operation's latency and throughput, area by task, and timelines: {links}.",
            "The ML-KEM front, and the thesis's studies repeated: [studies](studies/README.md).",
            *(_comparison(scheme, benchmarks) for scheme in compared),
            tables.encapsulation_table(benchmarks),
            f"## About the comparisons\n\n{legend}",
            thesis_table(entries),
            tables.summary_table(benchmarks),
            Table("Area on 7-series", _AREA_COLUMNS, areas, [_FITS_NOTE]),
            Table("Area on UltraScale+", ["Core", *AREA_COLUMNS], mapped),
            _routing_table(self._survey.of_kind(ROUTING)),
            self._missing_table(),
        )

    def _missing_table(self) -> Table:
        missing = self._survey.missing
        rows = [
            [kind, ", ".join(job.title for job in missing if job.kind == kind)]
            for kind in dict.fromkeys(job.kind for job in missing)
        ]
        notes = ["`make reports` goes on from here, in this order."]
        return Table("Not measured yet", ["Measurement", "Cores"], rows, notes)

    def _profile_page(self, profile: str, benchmarks: list[Benchmark]) -> str:
        ours = [each for each in benchmarks if each.core.profile == profile]
        parts: list[str | Table] = [
            tables.operations_table(each.title(scheme), cycles, each.synthesis)
            for each in ours
            for scheme, cycles in each.cycles.items()
        ]
        for each in ours:
            core, synthesis = each.core, each.synthesis
            if synthesis and core.set.name in HEADLINE_SETS:
                blocks = blocks_table(synthesis, most=30)
                parts += [replace(blocks, title=f"Tasks and FIFOs of {core.title}")]
                title = f"The longest path of {core.title}"
                parts += [path_table(title, synthesis.critical_path, core.sources)]
            if core.set.name == FEATURED:
                parts += [f"## The timelines of {core.title}", *self._draw(core)]
        legend = '"One every" is the cycles between back-to-back responses. ~ marks an estimate.'
        return page_text(f"# The {profile} profile", _WRITTEN_BY, legend, *parts)

    def _draw(self, core: Core) -> list[str]:
        """The Markdown of its pictures, which are drawn once."""
        names = {op: f"{core.profile}-{op.label}.svg" for op in MAIN_OPS}
        for op, name in names.items():
            if name not in self._pictures:
                timeline = record_timeline(RtlSimulator(core), core.set.schemes[0], op)
                self._pictures[name] = timeline_svg(timeline)
        return [f"![When each task works during {op.label}]({name})" for op, name in names.items()]


def _comparison(scheme: Scheme, benchmarks: Iterable[Benchmark]) -> Table:
    ours = [each.row(scheme) for each in benchmarks if scheme in each.cycles]
    return tables.comparison_table(scheme, ours, peer_rows(scheme))


def _area_row(core: Core, synthesis: Synthesis) -> list[str]:
    parts = (part for part in PARTS.values() if part.family == synthesis.family)
    holding = (part for part in parts if part.holds(synthesis.area))
    fits = (f"{part.name}, {part.scarcest(synthesis.area)[1]:.0%}" for part in holding)
    smallest = next(fits, "none")
    figures = figure(synthesis.delay_ns, 2), figure(core.wipe_cycles)
    return [core.title, *area_cells(synthesis.area), *figures, smallest]


def _routing_table(routings: Mapping[str, Routing]) -> Table:
    rows = [
        [
            title,
            figure(each.mhz, 1),
            *map(figure, (each.luts, each.flip_flops, each.dsps, each.brams)),
        ]
        for title, each in routings.items()
    ]
    columns = ["Core", ">MHz", ">LUT4s", ">Flip-flops", ">Multipliers", ">18 kbit BRAMs"]
    return Table("Placed and routed for ECP5", columns, rows, ["Xing and Li reach 88 MHz."])


def page_text(*parts: str | Table) -> str:
    """Empty tables are left out."""
    texts = (
        f"## {part.title}\n\n{part.markdown()}" if isinstance(part, Table) else part
        for part in parts
        if isinstance(part, str) or part.rows
    )
    return "\n\n".join(texts) + "\n"
