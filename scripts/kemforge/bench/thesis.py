"""Our cores beside those of Zijlstra's thesis, Tables 5.9 and 5.10. See docs/measurement.md."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from kemforge.bench.cycles import Cycles
from kemforge.bench.thesis_figures import ACCELERATORS
from kemforge.core.protocol import Op
from kemforge.core.variants import CPA, HYBRID
from kemforge.synth.xilinx import Synthesis, estimated_mhz, estimated_vivado_luts
from kemforge.tables import Table, figure

# The logic delay that every profile is built for. It stands in until a core is synthesised.
_ASSUMED_DELAY_NS = 3.3


@dataclass(frozen=True)
class ThesisRow:
    """Its figures on xc7a200t, and the profile that we set against them."""

    base: str
    form: str
    microseconds: tuple[float, float]  # to encrypt and to decrypt
    luts: int
    dsps: int
    profile: str

    @property
    def name(self) -> str:
        return f"{self.base}-{self.form}"

    @property
    def ops(self) -> tuple[Op, Op]:
        return (Op.ENCRYPT, Op.DECRYPT) if self.form == CPA else (Op.ENCAPS, Op.DECAPS)


def _fastest_row(base: str, form: str) -> ThesisRow:
    fastest = ACCELERATORS[base, form][-1]
    profile = "fast" if base.startswith("lwe") and form == HYBRID else "compact"
    return ThesisRow(base, form, fastest.microseconds, fastest.luts, fastest.dsps, profile)


THESIS_ROWS = tuple(_fastest_row(*key) for key in ACCELERATORS)


def rows_for(set_name: str) -> list[ThesisRow]:
    """The row of a variant, or those of a shipped set's variants."""
    return [row for row in THESIS_ROWS if set_name in (row.name, row.base)]


@dataclass(frozen=True)
class Entry:
    """One of our cores against a row. What rests on a synthesis is None without one."""

    row: ThesisRow
    set: str
    profile: str
    cycles: tuple[int, ...]
    microseconds: tuple[float, ...]
    luts: int | None
    dsps: int | None
    meets_time: bool
    meets_luts: bool | None
    meets_dsp_time: bool | None


def entry_of(
    row: ThesisRow,
    set_name: str,
    profile: str,
    cycles: Mapping[Op, Cycles],
    synthesis: Synthesis | None,
) -> Entry:
    medians = tuple(cycles[op].median for op in row.ops)
    mhz = estimated_mhz(synthesis.delay_ns if synthesis else _ASSUMED_DELAY_NS)
    times = tuple(count / mhz for count in medians)
    slowest = max(ours / theirs for ours, theirs in zip(times, row.microseconds, strict=True))
    luts = estimated_vivado_luts(synthesis.area.luts) if synthesis else None
    dsps = synthesis.area.dsps if synthesis else None
    return Entry(
        *(row, set_name, profile, medians, times, luts, dsps),
        meets_time=slowest <= 0.5,
        meets_luts=None if luts is None else luts <= row.luts,
        meets_dsp_time=None if dsps is None else dsps * slowest <= row.dsps,
    )


def _verdict(met: bool | None) -> str:
    return {True: "met", False: "missed", None: "?"}[met]


def thesis_table(entries: Sequence[Entry]) -> Table:
    rows = [
        [
            entry.set,
            entry.profile,
            "/".join(map(str, entry.cycles)),
            "~" + "/".join(f"{time:.1f}" for time in entry.microseconds) + "†" * (not entry.luts),
            "/".join(f"{time:g}" for time in entry.row.microseconds),
            figure(entry.luts, estimate=True),
            figure(entry.row.luts),
            figure(entry.dsps),
            figure(entry.row.dsps),
            _verdict(entry.meets_time) + "†" * (not entry.luts),
            _verdict(entry.meets_luts),
            _verdict(entry.meets_dsp_time),
        ]
        for entry in entries
    ]
    columns = ["Set", "Profile", ">Cycles", ">µs", ">Thesis µs", ">LUTs", ">Thesis LUTs"]
    columns += [">DSPs", ">Thesis DSPs", "Half the time", "No more LUTs", "DSPs × time"]
    notes = [
        "Times are encrypt/decrypt for -cpa sets, and otherwise encaps/decaps, with the key's "
        "transfer. A goal is met only if both meet it.",
        "~ marks an estimate for Vivado. The thesis's figures are Vivado's, on xc7a200t.",
    ]
    if not all(entry.luts for entry in entries):
        notes += [f"† Not synthesised: the clock assumes a logic delay of {_ASSUMED_DELAY_NS} ns."]
    notes += [
        f"{entry.set} samples with SHAKE alone; {entry.row.name} is the thesis's own form."
        for entry in entries
        if entry.set != entry.row.name
    ]
    return Table("Beside the thesis", columns, rows, notes)
