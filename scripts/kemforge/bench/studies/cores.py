"""The studies of whole cores, from chapter 5 of Zijlstra's thesis."""

from collections.abc import Iterator, Sequence

from kemforge.bench.studies.cells import (
    Measure,
    dsps,
    estimate,
    exact,
    having,
    luts,
    paired_columns,
    ratio,
    side_by_side,
)
from kemforge.bench.studies.pictures import THESIS, Panel, Part, Picture, plot, series_by
from kemforge.bench.thesis_figures import ACCELERATORS, ON_PARTS, Accelerator
from kemforge.core.variants import CPA, HYBRID
from kemforge.sweep.points import Figures, Result
from kemforge.tables import Table, figure

_BESIDE = [">Cycles", *paired_columns("µs", "MHz", "LUTs", "DSPs", "BRAMs")]
_PAIRS = "Cycles and times are encryption/decryption, or encapsulation/decapsulation."
_LEVELS = (
    "Our `sequential` has 2 lanes and 1 butterfly, `middle` 2 and 4, and `parallel` 4 and 8. "
    "No core of ours has fewer than 2 lanes."
)
_LUTS, _ENCRYPTION = "Vivado LUTs (ours estimated)", "Encryption, µs (ours estimated)"


def _encryption_cycles(figures: Figures) -> int:
    return figures.cycles[figures.main_operations[1]].median


def _decryption_cycles(figures: Figures) -> int:
    return figures.cycles[figures.main_operations[2]].median


def _encryption(figures: Figures) -> float:
    return _encryption_cycles(figures) / figures.mhz


def _decryption(figures: Figures) -> float:
    return _decryption_cycles(figures) / figures.mhz


def _beside(result: Result, theirs: Accelerator | None) -> list[str]:
    ours = [
        f"{estimate(result, _encryption)}/{estimate(result, _decryption).lstrip('~')}",
        *(estimate(result, lambda x: x.mhz), estimate(result, luts)),
        *(exact(result, dsps), exact(result, lambda x: x.area.brams)),
    ]
    published = None
    if theirs:
        times = "/".join(f"{time:g}" for time in theirs.microseconds)
        published = [times, *map(figure, (theirs.mhz, theirs.luts, theirs.dsps, theirs.brams))]
    cycles = f"{exact(result, _encryption_cycles)}/{exact(result, _decryption_cycles)}"
    return [cycles, *side_by_side(ours, published)]


def _at_level(result: Result) -> Accelerator | None:
    designs = ACCELERATORS[result.point.labels["name"], CPA]
    middle = designs[1] if len(designs) == 3 else None
    levels = {"sequential": designs[0], "middle": middle, "parallel": designs[-1]}
    return levels[result.point.labels["level"]]


def _labels(result: Result) -> list[str]:
    return list(result.point.labels.values())


def parallelism(results: Sequence[Result]) -> Iterator[Part]:
    rows = [[*_labels(each), *_beside(each, _at_level(each))] for each in results]
    theirs = (
        "For RLWE the thesis's levels are sequential, NTTs in parallel, and unrolled (Table 5.4). "
        "For MLWE they are sequential over the rank (5.5) and parallel over it (5.6)."
    )
    notes = [_PAIRS, _LEVELS, theirs]
    yield Table("Tables 5.4 to 5.6", ["Set", "Level", *_BESIDE], rows, notes)

    def panel(title: str, measure: Measure, operation: int) -> Panel:
        series = dict(series_by(results, "name", luts, measure))
        for name in list(series):
            designs = ACCELERATORS[name, CPA]
            series[name + THESIS] = [(each.luts, each.microseconds[operation]) for each in designs]
        return Panel(_LUTS, title, series)

    decryption = panel("Decryption, µs (ours estimated)", _decryption, 1)
    yield plot("parallelism", "Time against LUTs", panel(_ENCRYPTION, _encryption, 0), decryption)


def lwe_unrolling(results: Sequence[Result]) -> Iterator[Part]:
    published = dict(zip(("1", "2", "4"), ACCELERATORS["lwe-640", CPA], strict=True))
    rows = [
        [*_labels(each), *_beside(each, published.get(each.point.labels["unroll"]))]
        for each in results
    ]
    notes = [
        _PAIRS,
        "The factor is our `LANES`. At 1, both designs make 8 products a cycle. At 16, our "
        "memories are so shallow that they go to LUT RAM; the `fast` profile binds them to BRAM.",
        "The thesis's rows are from its Table 5.10. It shows the factors 8 and 16 only in a plot, "
        "and says that their clocks are slower and their DSPs grow faster than their speed.",
    ]
    yield Table("LWE-640 (Figure 5.5)", [">Unroll", *_BESIDE], rows, notes)

    def panel(title: str, measure: Measure, values: Sequence[float]) -> Panel:
        ours = series_by(results, "", "unroll", measure).get("kemforge")
        theirs = list(zip(published, values, strict=True))
        return Panel("Unroll factor", title, {"LWE": ours, "LWE" + THESIS: theirs} if ours else {})

    designs = published.values()
    yield plot(
        *("lwe-unrolling", "Time, LUTs and DSPs by the unroll factor"),
        panel(_ENCRYPTION, _encryption, [each.microseconds[0] for each in designs]),
        panel(_LUTS, luts, [each.luts for each in designs]),
        panel("DSPs", dsps, [each.dsps for each in designs]),
    )


def throughput(results: Sequence[Result]) -> Iterator[Part]:
    def rate(figures: Figures) -> float:
        return 1e6 / _encryption(figures)

    def overlapped(result: Result) -> str:
        interval = result.figures and result.figures.cycles["encrypt"].interval
        return estimate(result, lambda x: 1e6 * x.mhz / interval) if interval else ""

    rows = []
    for each in results:
        ours = [exact(each, dsps), estimate(each, rate), overlapped(each)]
        ours += [estimate(each, lambda x: rate(x) / x.area.dsps)]
        theirs = [""] * 3
        if design := _at_level(each):
            per_second = 1e6 / design.microseconds[0]
            theirs = [*map(figure, (design.dsps, per_second, per_second / design.dsps))]
        rows.append([*_labels(each), *ours, *theirs])
    columns = ["Set", "Level", ">DSPs", ">A second", ">Back to back", ">A second and DSP"]
    columns += [">Thesis DSPs", ">A second", ">A second and DSP"]
    notes = [
        "A rate is the inverse of one encryption's time; the thesis's come from its Table 5.10. "
        "Back to back, our requests overlap. That was not measured for LWE.",
        f"{_LEVELS} LWE is unrolled 1, 2 and 4 times.",
    ]
    yield Table("Encryptions (Figure 5.11)", columns, rows, notes)
    series = dict(series_by(results, "name", dsps, rate))
    for name in list(series):
        designs = ACCELERATORS[name, CPA]
        series[name + THESIS] = [(each.dsps, 1e6 / each.microseconds[0]) for each in designs]
    panel = Panel("DSPs", "Encryptions a second (ours estimated)", series)
    yield plot("throughput", "Encryptions a second against DSPs", panel)


def _relative(
    stem: str, results: Sequence[Result], measures: dict[str, Measure], form: str
) -> tuple[list[list[str]], Picture]:
    """Each set's points against its first, as cells and as bars. `form` names a point."""
    firsts = {each.point.group: each for each in reversed(results)}
    cells = [[ratio(x, firsts[x.point.group], y) for y in measures.values()] for x in results]
    panels = []
    for column, title in enumerate(measures):
        series: dict[str, list[tuple[float | str, float]]] = {}
        for each, row in zip(results, cells, strict=True):
            if row[column] != "?":
                pair = each.point.group, float(row[column])
                series.setdefault(form.format(**each.point.labels), []).append(pair)
        panels.append(Panel("", f"{title}, relative", series))
    return cells, plot(stem, f"{', '.join(measures)}, relative to CPA with Trivium", *panels)


def _closest(result: Result) -> Accelerator | None:
    """The thesis's design of that form whose arithmetic is nearest to our `middle`."""
    labels = result.point.labels
    if labels.get("operations") == "kem":
        return ACCELERATORS[labels["name"], HYBRID][0]
    place = {"lwe-640": 2, "rlwe-1024": 1, "mlwe-1024": 0}[labels["name"]]
    return ACCELERATORS[labels["name"], CPA][place] if labels["prng"] == "trivium" else None


_SAME_ARITHMETIC = (
    "A set has the same arithmetic in all our rows: 2 lanes and 4 butterflies, or LWE unrolled 4 "
    "times. The thesis's CPA rows are its unrolled LWE, its RLWE with parallel NTTs, and its "
    "sequential MLWE (Table 5.10)."
)


def prng(results: Sequence[Result]) -> Iterator[Part]:
    rows = [[*_labels(each), *_beside(each, _closest(each))] for each in results]
    yield Table("CPA encryption", ["Set", "PRNG", *_BESIDE], rows, [_PAIRS, _SAME_ARITHMETIC])
    measures: dict[str, Measure] = {"Encryption time": _encryption, "LUTs": luts}
    measures["Time × LUTs"] = lambda x: _encryption(x) * luts(x)
    cells, bars = _relative("prng", results, measures, "{prng}")
    rows = [[*_labels(each), *row] for each, row in zip(results, cells, strict=True)]
    notes = [
        "The thesis finds the hybrid clearly smaller and faster than SHAKE alone, with the same "
        "DSPs. Its Keccak takes 3,782 LUTs, and SHAKE lowers its RLWE's clock from 256 to 166 MHz.",
        "Trivium's key has 80 bits, so only research sets use it.",
    ]
    columns = ["Set", "PRNG", *(f">{name}" for name in measures)]
    yield Table("Relative to Trivium (Figures 5.13 to 5.15)", columns, rows, notes)
    yield bars


def cca(results: Sequence[Result]) -> Iterator[Part]:
    headings = ["Set", "Operations", "PRNG"]
    rows = [[*_labels(each), *_beside(each, _closest(each))] for each in results]
    notes = [
        _PAIRS,
        f"{_SAME_ARITHMETIC} Its KEMs are from Table 5.9; that for LWE is not unrolled.",
    ]
    yield Table("Time and area", [*headings, *_BESIDE], rows, notes)
    measures: dict[str, Measure] = {"Encryption": _encryption, "Decryption": _decryption}
    measures["LUTs"] = luts
    cells, bars = _relative("cca", results, measures, "{operations}, {prng}")
    rows = [[*_labels(each), *row] for each, row in zip(results, cells, strict=True)]
    notes = ["Decapsulation encrypts again, so it takes at least a decryption and an encryption."]
    columns = [*headings, *(f">{name}" for name in measures)]
    yield Table("Relative to CPA with Trivium (Figures 5.16 and 5.17)", columns, rows, notes)
    yield bars


def parts(results: Sequence[Result]) -> Iterator[Part]:
    rows = []
    for device, theirs in ON_PARTS.items():
        (result,) = having(results, device=device)
        cells = _beside(result, theirs)
        if device != "xc7a100t":
            cells[1] = cells[3] = "?"
        rows.append([device, *cells, exact(result, lambda x: x.area.flip_flops)])
    notes = [
        _PAIRS,
        "Yosys has no timing for UltraScale+, so our clock and times there are not known. The "
        "Verilog and its cycles are the same on both. The sweep's own files give Artix-7's clock.",
        "The estimate of Vivado's LUTs uses the ratio for Artix-7 on both.",
    ]
    yield Table("Table 5.8", ["Part", *_BESIDE, ">Our flip-flops"], rows, notes)
