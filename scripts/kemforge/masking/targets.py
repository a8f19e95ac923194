"""What a masked DECAPS_KEPT should reach, and what others have published."""

from dataclasses import dataclass

MOST_CYCLES = {"ml-kem-768": 5000, "saber": 8000, "rlwe-1024": 12_000}
MOST_LUTS = 55_000
MOST_DELAY_NS = 3.3


@dataclass(frozen=True)
class Peer:
    """The ratios are to the same authors' unmasked design."""

    name: str
    cycles: int | None
    luts: int | None
    cycles_ratio: float | None
    luts_ratio: float | None


PEERS = (
    Peer("Van Beirendonck et al., Saber, Cortex-M4", 2_833_348, None, 2.5, None),
    Peer("Oder et al., RLWE-1024 with hiding, Cortex-M4", 2_372_242, None, 1.7, None),
    Peer("Abdulgadir et al., Saber, Artix-7 at 125 MHz", 72_005, 19_299, 1.4, 2.9),
    Peer("HOPE-MLKEM, without its mask generator", None, 43_473, None, 2.7),
)
