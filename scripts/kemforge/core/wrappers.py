"""The hand-written modules of `kemforge_core`, around an engine."""

import re
from collections.abc import Mapping
from pathlib import Path

from kemforge.errors import KemforgeError
from kemforge.paths import RTL_WRAPPERS

_MODULES = ("kemforge_core", "kemforge_guard", "kemforge_open_requests", "kemforge_wipe_timer")
_ALARM = "kemforge_alarm"
_CHOICE = re.compile(r"^`ifdef KEMFORGE_ALARM\n(.*?)(?:^`else\n(.*?))?^`endif\n", re.M | re.S)


def wrap_engine(
    folder: Path, engine_wipe_cycles: int, alarm: Mapping[str, int] | None = None
) -> None:
    """Adds them to the engine's folder, with no macro left for a user's tools to define.

    `alarm` has the settings of a core that detects faults.
    """
    settings = {_MODULES[0]: {"WIPE_CYCLES": engine_wipe_cycles}, _ALARM: dict(alarm or {})}
    for module in (*_MODULES, *([_ALARM] if alarm else [])):
        text = _CHOICE.sub(r"\1" if alarm else r"\2", (RTL_WRAPPERS / f"{module}.v").read_text())
        for name, value in settings.get(module, {}).items():
            text, found = re.subn(rf"(?<=localparam {name} = ).*", f"{value};", text)
            if found != 1:
                raise KemforgeError(f"{module}.v has {found} localparams {name}, and needs one")
        (folder / f"{module}.v").write_text(text)
