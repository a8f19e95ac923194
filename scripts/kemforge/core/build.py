"""From a set and a profile to the Verilog of `kemforge_core`, kept in the cache."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path

from kemforge import progress
from kemforge.cache import cached_folder, digest
from kemforge.core.includes import included_paths
from kemforge.core.profiles import directives_for, find_profile
from kemforge.core.sets import CoreSet, permitted_set
from kemforge.core.wrappers import wrap_engine
from kemforge.hls import Design, FifoInfo, TaskInfo, synthesize
from kemforge.hls.design import sources_of
from kemforge.kernels.build import as_replacement
from kemforge.paths import PACKAGE, RTL_WRAPPERS
from kemforge.protect import Protections
from kemforge.protect.alarm import alarm_settings
from kemforge.protect.dual import BUFFER_BEATS
from kemforge.tools import environment_of

TOP = "kemforge_core"
ENGINE = "kemforge_engine"
ENGINE_INSTANCE = "engine"


@dataclass(frozen=True)
class Core:
    set: CoreSet
    profile: str
    verilog: list[Path]
    tasks: list[TaskInfo]
    fifos: list[FifoInfo]
    # From the clock edge that samples `zeroize` to the one after which no secret is left.
    wipe_cycles: int

    @property
    def title(self) -> str:
        return f"{self.set.title} {self.profile}"

    @property
    def sources(self) -> dict[str, str]:
        return sources_of(self.tasks)


def build_core(
    core_set: CoreSet | str, profile: str, research: bool = False, protect: str = ""
) -> Core:
    """A set that is given by name or file may be a research set only with `research`.

    `protect` is as `--protect` takes it. Without it, a CoreSet keeps the protections that it has.
    """
    chosen = permitted_set(core_set, research) if isinstance(core_set, str) else core_set
    if protect:
        chosen = chosen.protected(Protections.parse(protect), research)
    core = _build(chosen, find_profile(chosen, profile))
    if chosen.kernels:  # No test of ours has seen this hardware.
        from kemforge.kernels.check import check_core

        check_core(core)
    return core


def _build(core_set: CoreSet, profile_file: Path) -> Core:
    directives = directives_for(core_set, profile_file)
    replacements = [as_replacement(kernel, core_set.parameters) for kernel in core_set.kernels]
    alarm = alarm_settings(core_set)
    # The buffers behind two engines are swept once the engines' outputs have settled.
    buffer_cycles = BUFFER_BEATS if core_set.protections.dual else 0
    effects = [each.effect for each in replacements]
    settings = core_set.defines, directives.effect, effects, alarm, buffer_cycles

    def fill(folder: Path) -> None:
        with progress.step(f"Turning the C++ of {core_set.title} {profile_file.stem} into Verilog"):
            arguments = core_set.source, ENGINE, directives, core_set.defines, folder / "rtl"
            design = synthesize(*arguments, replacements=replacements)
        wrap_engine(folder / "rtl", design.wipe_cycles + buffer_cycles, alarm)
        (folder / "design.json").write_text(json.dumps(asdict(design)))

    builders = Path(__file__), Path(__file__).with_name("wrappers.py")
    generator = [*builders, *sorted((PACKAGE / "hls").rglob("*.py"))]
    files = [*core_set.sources().values(), *sorted(RTL_WRAPPERS.glob("*.v")), *generator]
    files += included_paths(*(kernel.source for kernel in core_set.kernels))
    folder = cached_folder("cores", digest(settings, environment_of("clang"), files=files), fill)
    design = Design.from_dict(json.loads((folder / "design.json").read_text()))
    verilog = sorted((folder / "rtl").iterdir())
    wipe_cycles = design.wipe_cycles + buffer_cycles + 1
    return Core(core_set, profile_file.stem, verilog, design.tasks, design.fifos, wipe_cycles)
