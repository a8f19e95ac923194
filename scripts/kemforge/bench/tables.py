"""The tables of `kemforge bench`."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from kemforge.bench.benchmark import Benchmark, inputs
from kemforge.bench.cycles import Cycles
from kemforge.bench.peers import ENCAPSULATORS, ENCAPSULATORS_NOTE, Row, peer_rows, where_ahead
from kemforge.bench.thesis import thesis_table
from kemforge.bench.timeline import Timeline
from kemforge.core.protocol import Op
from kemforge.core.sets import Scheme
from kemforge.synth.xilinx import BY_TASK, Synthesis, estimated_mhz, estimated_vivado_luts
from kemforge.tables import Table, brams, figure

_COLUMNS = [">Cycles", ">Yosys LUTs", ">DSPs", ">BRAMs", ">Delay, ns", ">Vivado LUTs", ">MHz"]
_COLUMNS += [">Sum, µs", ">LUT·µs"]


def benchmark_tables(benchmark: Benchmark) -> list[Table]:
    tables = []
    for scheme in benchmark.cycles:
        tables.append(scheme_table(benchmark, scheme))
        if peers := peer_rows(scheme):
            tables.append(comparison_table(scheme, [benchmark.row(scheme)], peers))
    if len(tables) > len(benchmark.cycles):
        legend = comparison_legend(benchmark.cycles)
        tables[-1] = replace(tables[-1], notes=[*tables[-1].notes, *legend])
    else:
        tables.append(summary_table([benchmark]))
    tables[-1] = noting_method(tables[-1], [benchmark])
    tables += [encapsulation_table([benchmark]), thesis_table(benchmark.thesis_entries())]
    return [table for table in tables if table.rows]


def noting_method(table: Table, benchmarks: Sequence[Benchmark]) -> Table:
    if not any(each.synthesis and each.synthesis.method == BY_TASK for each in benchmarks):
        return table
    note = "Our area and delay come from a synthesis of each task; --flat does the core as a whole."
    return replace(table, notes=[*table.notes, note])


def scheme_table(benchmark: Benchmark, scheme: Scheme) -> Table:
    title = f"{benchmark.title(scheme)}, over {inputs(benchmark.samples)}"
    return operations_table(title, benchmark.cycles[scheme], benchmark.synthesis)


def operations_table(title: str, cycles: Mapping[Op, Cycles], synthesis: Synthesis | None) -> Table:
    columns = ["Operation", ">Median cycles", ">Maximum", ">One every"]
    rows = [
        [op.label, figure(each.median), figure(each.maximum), figure(each.interval)]
        for op, each in cycles.items()
    ]
    if synthesis:
        mhz, luts = estimated_mhz(synthesis.delay_ns), estimated_vivado_luts(synthesis.area.luts)
        columns += [">µs", ">Per second", ">LUT·µs"]
        for row, each in zip(rows, cycles.values(), strict=True):
            row += [
                figure(each.median / mhz, 2, estimate=True),
                figure(each.interval and round(mhz * 1e6 / each.interval, -2), estimate=True),
                figure(round(luts * each.median / mhz, -2), estimate=True),
            ]
    return Table(title, columns, rows)


def _cells(row: Row) -> list[str]:
    return [
        "/".join(map(str, row.cycles)) if row.cycles else "?",
        figure(row.luts),
        figure(row.dsps),
        brams(row.brams),
        figure(row.delay_ns, 2),
        figure(row.vivado_luts, estimate=row.estimated),
        figure(row.mhz, estimate=row.estimated),
        figure(row.microseconds, 1, estimate=row.estimated),
        figure(row.lut_microseconds and round(row.lut_microseconds, -3), estimate=row.estimated),
    ]


def summary_table(benchmarks: Sequence[Benchmark]) -> Table:
    rows = [
        [each.title(scheme), *_cells(each.row(scheme))]
        for each in benchmarks
        for scheme in each.cycles
    ]
    notes = [
        "Cycles are keygen/encaps/decaps, or without a KEM keygen/encrypt/decrypt. "
        "~ marks an estimate, and ? is not synthesised."
    ]
    return Table("Cycles and area", ["Core", *_COLUMNS], rows, notes)


def encapsulation_table(benchmarks: Sequence[Benchmark]) -> Table:
    rows = []
    for name, peers in ENCAPSULATORS.items():
        ours = [each for each in benchmarks if each.core.set.name == name]
        for each in ours:
            row = each.row(each.core.set.schemes[0])
            time = row.cycles[1] / row.mhz if row.cycles and row.mhz else None
            estimates = (figure(value, estimate=True) for value in (time, row.vivado_luts))
            rows.append([name, row.design, "Artix-7", *estimates, figure(row.dsps)])
        rows += [
            [
                name,
                peer.design,
                peer.device,
                *map(figure, (peer.microseconds, peer.luts, peer.dsps)),
            ]
            for peer in (peers if ours else ())
        ]
    columns = ["Set", "Design", "Device", ">µs", ">Vivado LUTs", ">DSPs"]
    return Table("FrodoKEM's encapsulation beside other cores", columns, rows, [ENCAPSULATORS_NOTE])


def comparison_table(scheme: Scheme, ours: Sequence[Row], peers: Sequence[Row]) -> Table:
    rows = [[row.design, *_cells(row)] for row in [*ours, *peers]]
    notes = [
        f"Ahead of {row.design}: "
        + "; ".join(f"{peer} in {', '.join(measures)}" for peer, measures in ahead.items())
        + "."
        for row in ours
        if (ahead := where_ahead(row, peers))
    ]
    return Table(f"{scheme.name} beside other cores", ["Design", *_COLUMNS], rows, notes)


def comparison_legend(schemes: Iterable[Scheme]) -> list[str]:
    peers = [row for scheme in schemes for row in peer_rows(scheme)]
    return [
        "Cycles are keygen/encaps/decaps. ~ marks an estimate, and ? is not known.",
        *dict.fromkeys(f"{row.design}: {row.note}." for row in peers),
    ]


def fifo_table(timeline: Timeline) -> Table:
    rows = [
        [
            use.path,
            *map(figure, (use.width, use.depth, use.high_water, use.values, use.full_cycles)),
        ]
        for use in timeline.fifos
        if use.values and use.depth > 1
    ]
    columns = ["FIFO", ">Bits", ">Depth", ">Most held", ">Values", ">Cycles refusing"]
    return Table(f"FIFOs deeper than 1 during {timeline.title}", columns, rows)
