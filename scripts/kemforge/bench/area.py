"""The area and delay that `bench` and `package` give: a core's totals, kept in the cache."""

import json
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import astuple, replace
from pathlib import Path

from kemforge.cache import NotCachedError, cached_folder, digest, without_filling
from kemforge.core.build import ENGINE, TOP, Core
from kemforge.package.wrapper import Wrapper, wrap
from kemforge.paths import PACKAGE
from kemforge.synth.area import Area
from kemforge.synth.attribution import Blocks
from kemforge.synth.by_task import synthesize_by_task
from kemforge.synth.cores import is_close_by_task
from kemforge.synth.units import wrapper_unit
from kemforge.synth.xilinx import BY_TASK, FLAT, TIMED_FAMILY, Synthesis, synthesize
from kemforge.tools import environment_of

_UNWRAPPED = Wrapper()


def total_area(
    core: Core, flat: bool, wrapper: Wrapper = _UNWRAPPED, family: str = TIMED_FAMILY
) -> Synthesis:
    """The method is chosen as in `synthesize_core`. The result has no blocks."""
    # A prefix changes no logic, so its synthesis is shared.
    verilog = wrap(core.verilog, replace(wrapper, prefix=""))

    def whole() -> Synthesis:
        return synthesize(verilog, TOP, family, Blocks("", [], {}))

    def by_task() -> Synthesis:
        shell = wrapper_unit(TOP, ENGINE, verilog)
        if wrapper.modules:  # The engine is not in the top module until that is flattened.
            *elaborate, expose = shell.prologue
            shell = replace(shell, prologue=[*elaborate, "flatten", expose])
        return synthesize_by_task(core.tasks, core.fifos, core.verilog, family, [shell])

    if flat or not is_close_by_task(core, family):
        return _totals(whole, FLAT, verilog, family)
    with suppress(NotCachedError), without_filling("yosys"):
        return _totals(whole, FLAT, verilog, family)
    return _totals(by_task, BY_TASK, verilog, family)


def _totals(
    run: Callable[[], Synthesis], method: str, verilog: Sequence[Path], family: str
) -> Synthesis:
    """Reading the cached netlists again would take seconds."""

    def fill(folder: Path) -> None:
        synthesis = run()
        (folder / "area.json").write_text(json.dumps([astuple(synthesis.area), synthesis.delay_ns]))

    files = [*verilog, Path(__file__), *sorted((PACKAGE / "synth").glob("*.py"))]
    key = digest(method, family, environment_of("yosys"), files=files)
    area, delay_ns = json.loads((cached_folder("areas", key, fill) / "area.json").read_text())
    return Synthesis(family, Area(*area), delay_ns, {}, method=method)
