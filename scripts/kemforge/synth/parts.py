"""The devices that `--part` names."""

from dataclasses import dataclass

from kemforge.errors import InputError
from kemforge.synth.area import Area

DEFAULT_PART = "xc7a200t"
ECP5_PART = "lfe5u-85f"


@dataclass(frozen=True)
class Part:
    """`family` is Yosys's name for it. Capacities are in the units of `Area`."""

    name: str
    family: str
    luts: int
    flip_flops: int
    dsps: int
    brams: int

    def scarcest(self, area: Area) -> tuple[str, float]:
        """The resource of which `area` takes the greatest share, and that share."""
        shares = {
            "LUTs": area.luts / self.luts,
            "flip-flops": area.flip_flops / self.flip_flops,
            "DSPs": area.dsps / self.dsps,
            "BRAMs": area.brams / self.brams,
        }
        return max(shares.items(), key=lambda pair: pair[1])

    def holds(self, area: Area) -> bool:
        return self.scarcest(area)[1] <= 1


PARTS = {
    part.name: part
    for part in (
        Part("xc7a35t", "xc7", 20_800, 41_600, 90, 50),
        Part("xc7a100t", "xc7", 63_400, 126_800, 240, 135),
        Part("xc7a200t", "xc7", 134_600, 269_200, 740, 365),
        Part("xczu3eg", "xcup", 70_560, 141_120, 360, 216),
        Part("xczu9eg", "xcup", 274_080, 548_160, 2_520, 912),
        Part(ECP5_PART, "ecp5", 83_640, 83_640, 156, 208),
    )
}
_FAMILY_DEFAULTS = {"xc7": DEFAULT_PART, "xcup": "xczu9eg", "ecp5": ECP5_PART}


def find_part(name: str) -> Part:
    """By family, by device, or by a full part number such as xc7a35tcpg236-1."""
    wanted = name.strip().lower()
    wanted = _FAMILY_DEFAULTS.get(wanted, wanted)
    for part in PARTS.values():
        if wanted.startswith(part.name):
            return part
    raise InputError(
        f"unknown part {name!r}; the parts are {', '.join(PARTS)}, "
        f"and the families are {', '.join(_FAMILY_DEFAULTS)}"
    )
