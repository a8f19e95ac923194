"""What a point is known by: the content of all that goes into its figures."""

from contextlib import suppress
from dataclasses import replace
from importlib import metadata
from pathlib import Path

from kemforge.cache import digest
from kemforge.errors import ToolError
from kemforge.paths import HLS_SRC, PACKAGE, ROOT, RTL_WRAPPERS, SAGE
from kemforge.sweep.inputs import Inputs
from kemforge.sweep.points import Point
from kemforge.synth.parts import find_part
from kemforge.vendor.programs import VITIS

# Any other part of the package may change a figure, and its tools.py pins the outside programs.
# A wheel's `data` holds the other folders of a checkout.
_BYSTANDERS = (
    *("cli", "data", "faults", "leakage", "masking", "probing"),
    *("bench/studies", "protect/report", "sweep/output"),
)
_LIBRARIES = ("xls-python", "kyber-py")


def own_sources() -> list[Path]:
    """In the same order in a checkout as in a wheel, where the folders lie differently."""
    left_out = tuple(f"{PACKAGE / name}/" for name in _BYSTANDERS)
    files = [file for file in sorted(PACKAGE.rglob("*")) if not str(file).startswith(left_out)]
    files += [file for top in (HLS_SRC, RTL_WRAPPERS, SAGE) for file in sorted(top.rglob("*"))]
    files += sorted(ROOT.glob("scripts/tcl/vitis*"))
    return [file for file in files if file.parent.name != "__pycache__" and file.is_file()]


def fingerprint() -> str:
    """Of this installation: two with the same one give the same figures."""
    return digest([*map(metadata.version, _LIBRARIES)], files=own_sources())


def key_of(point: Point, inputs: Inputs, installation: str) -> str:
    """Neither a point's labels count, nor where its files lie."""
    bare = replace(point, group="", labels={}, profile="", kernel=inputs.name_of(point.kernel))
    if point.backend != "open":
        return digest(bare, inputs.key, installation, _vitis())
    # Yosys maps for a family, so `--fit` with another of its parts measures nothing again.
    return digest(replace(bare, part=find_part(point.part).family), inputs.key, installation)


def _vitis() -> str:
    """On a cluster, this machine need not have it."""
    with suppress(ToolError):
        return str(Path(VITIS.command()[0]).resolve())
    return ""
