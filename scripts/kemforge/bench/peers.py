"""Other cores, and the table that sets ours beside them. See docs/measurement.md."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from kemforge.core.sets import SCHEMES, Scheme
from kemforge.synth.xilinx import Synthesis, estimated_mhz, estimated_vivado_luts

type Triple = tuple[int, int, int]  # key generation, encapsulation, decapsulation


@dataclass(frozen=True)
class Row:
    """One design on one set. None is not known. `vivado_luts` and `mhz` are estimates wherever
    Yosys's figures are given, and so is all that follows from them."""

    design: str
    note: str
    cycles: Triple | None = None
    luts: int | None = None
    dsps: int | None = None
    brams: float | None = None
    delay_ns: float | None = None
    vivado_luts: int | None = None
    mhz: float | None = None
    microseconds: float | None = None
    lut_microseconds: int | None = None

    @property
    def estimated(self) -> bool:
        return self.luts is not None


@dataclass(frozen=True)
class Design:
    """Figures by set. A design has either Yosys's `luts` and `delay_ns` or Vivado's two."""

    name: str
    note: str
    cycles: Mapping[str, Triple] | None = None
    microseconds: Mapping[str, float] | None = None
    luts: int | None = None
    delay_ns: float | None = None
    vivado_luts: int | None = None
    mhz: float | None = None
    dsps: int | None = None
    brams: float | None = None

    def row(self, set_name: str) -> Row | None:
        cycles = (self.cycles or {}).get(set_name)
        time = (self.microseconds or {}).get(set_name)
        if cycles is None and time is None:
            return None
        vivado_luts = estimated_vivado_luts(self.luts) if self.luts else self.vivado_luts
        mhz = estimated_mhz(self.delay_ns) if self.delay_ns else self.mhz
        if cycles and mhz:
            time = sum(cycles) / mhz
        return Row(
            self.name,
            self.note,
            cycles,
            self.luts,
            self.dsps,
            self.brams,
            self.delay_ns,
            vivado_luts,
            mhz=round(mhz, 1) if mhz else None,
            microseconds=round(time, 1) if time else None,
            lut_microseconds=round(time * vivado_luts) if time and vivado_luts else None,
        )


def _ml_kem[Figure](*figures: Figure) -> dict[str, Figure]:
    return dict(zip(SCHEMES, figures, strict=True))


PEERS = (
    Design(
        "HPKA",
        "Ni et al., round-3 Kyber; published, taken from notes on the paper; 768 is recalled",
        cycles=_ml_kem((1100, 1500, 2100), (1700, 2400, 3000), (2700, 3400, 4100)),
        vivado_luts=16_147,
        mhz=208,
        dsps=2,
    ),
    Design(
        "Fan et al.",
        "2026; published, taken from notes on the paper; the time is probably the sum of the three",
        microseconds=_ml_kem(18.9, 28.7, 41.8),
        vivado_luts=13_800,
        mhz=210,
    ),
    Design(
        "Xing and Li",
        "round-3 Kyber; measured by the same method, with 32-bit I/O; BRAMs from its Vivado report",
        cycles=_ml_kem((3866, 5660, 7345), (6381, 8704, 10906), (9445, 12331, 15014)),
        luts=9_030,
        delay_ns=4.08,
        dsps=2,
        brams=3,
    ),
    Design(
        "HOPE-MLKEM",
        "unmasked; measured by the same method, but without I/O",
        cycles=_ml_kem((1563, 3872, 6762), (2936, 4936, 8665), (4099, 6721, 11072)),
        luts=30_277,
        delay_ns=5.45,
        dsps=16,
    ),
    Design(
        "Adams Bridge", "cycles measured without I/O", cycles={"ml-kem-1024": (6688, 7978, 11148)}
    ),
    Design(
        "Roy and Basso",
        "cycles from their README; area and delay measured by the same method",
        cycles={"saber": (5453, 6618, 8034)},
        luts=24_488,
        delay_ns=5.77,
    ),
)


@dataclass(frozen=True)
class Encapsulator:
    """A design of which only the encapsulation is known. The figures are Vivado's."""

    design: str
    device: str
    microseconds: int
    luts: int
    dsps: int


_HOWE, _DANG = ("Howe et al.", "Artix-7"), ("Dang et al.", "UltraScale+")
ENCAPSULATORS = {
    "frodokem-640": (Encapsulator(*_HOWE, 1212, 5796, 16), Encapsulator(*_DANG, 352, 7213, 32)),
    "frodokem-976": (Encapsulator(*_HOWE, 2857, 6188, 16), Encapsulator(*_DANG, 760, 7087, 32)),
    "frodokem-1344": (Encapsulator(*_DANG, 1328, 7015, 32),),
}
ENCAPSULATORS_NOTE = (
    "The others' figures are from Table 5.7 of Zijlstra's thesis, and for FrodoKEM before its "
    "salt. Howe et al. expand the matrix with Trivium, and their area is for encapsulation alone."
)


def our_row(name: str, scheme: Scheme, cycles: Triple, synthesis: Synthesis | None) -> Row:
    design = Design(
        name,
        "median cycles, I/O and key checks included",
        cycles={scheme.name: cycles},
        luts=synthesis.area.luts if synthesis else None,
        delay_ns=synthesis.delay_ns if synthesis else None,
        dsps=synthesis.area.dsps if synthesis else None,
        brams=synthesis.area.brams if synthesis else None,
    )
    row = design.row(scheme.name)
    assert row is not None
    return row


def peer_rows(scheme: Scheme) -> list[Row]:
    return [row for peer in PEERS if (row := peer.row(scheme.name))]


def where_ahead(ours: Row, peers: Sequence[Row]) -> dict[str, list[str]]:
    """For each peer, the measures in which it beats `ours`."""

    def measures(row: Row) -> dict[str, float | None]:
        return {
            "cycles": sum(row.cycles) if row.cycles else None,
            "time": row.microseconds,
            "clock": -row.mhz if row.mhz else None,
            "LUTs": row.vivado_luts,
            "DSPs": row.dsps,
            "BRAMs": row.brams,
            "LUTs × time": row.lut_microseconds,
        }

    mine = measures(ours)
    ahead = {
        peer.design: [
            name
            for name, theirs in measures(peer).items()
            if theirs is not None and (value := mine[name]) is not None and theirs < value
        ]
        for peer in peers
    }
    return {design: names for design, names in ahead.items() if names}
