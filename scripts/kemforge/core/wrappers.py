"""The hand-written modules of `kemforge_core`, around an engine."""

import re
from pathlib import Path

from kemforge.errors import KemforgeError
from kemforge.paths import RTL_WRAPPERS
from kemforge.protect.alarm import Alarm
from kemforge.protect.dual import BUFFER_BEATS

_MODULES = ("core", "guard", "open_requests", "wipe_timer")
_OF_DUAL = ("dual", "lag", "barrier", "fifo_lut", "fifo_pointers")


def wrap_engine(folder: Path, engine_wipe_cycles: int, alarm: Alarm | None = None) -> None:
    """Adds them to the engine's folder, with no macro left for a user's tools to define.

    Only a core that detects faults has an `alarm`.
    """
    modules: dict[str, dict[str, int]] = {module: {} for module in _MODULES}
    modules["core"]["WIPE_CYCLES"] = engine_wipe_cycles
    if alarm:
        modules["alarm"] = alarm.localparams
    if alarm and alarm.is_dual:
        modules |= {module: {} for module in _OF_DUAL} | {"dual": {"BUFFER_BEATS": BUFFER_BEATS}}

    for module, localparams in modules.items():
        file = f"kemforge_{module}.v"
        text = (RTL_WRAPPERS / file).read_text()
        for optional in "dual", "alarm":  # The first may lie inside the second.
            text = _resolved(text, f"KEMFORGE_{optional.upper()}", optional in modules)
        for name, value in localparams.items():
            text, found = re.subn(rf"(?<=localparam {name} = ).*", f"{value};", text)
            if found != 1:
                raise KemforgeError(f"{file} has {found} localparams {name}, and needs one")
        (folder / file).write_text(text)


def _resolved(text: str, macro: str, is_defined: bool) -> str:
    choice = rf"^`ifdef {macro}\n(.*?)(?:^`else\n(.*?))?^`endif\n"
    return re.sub(choice, r"\1" if is_defined else r"\2", text, flags=re.M | re.S)
