"""C simulation: the engine's C++ as an ordinary program. It gives answers, but no cycles."""

from collections.abc import Sequence
from pathlib import Path

from kemforge import progress
from kemforge.cache import cached_folder, digest
from kemforge.core.profiles import directives_for
from kemforge.core.protocol import Packet
from kemforge.core.sets import CoreSet
from kemforge.hls import build_simulation
from kemforge.sim.simulator import DRIVER, Response, Traffic, run_driver
from kemforge.tools import environment_of


class CppSimulator:
    """There is no wrapper here, so ZEROIZE makes the engine forget its key but wipes nothing."""

    def __init__(self, core_set: CoreSet, profile: str, amd_types: bool = False) -> None:
        core_set.require_no_kernels("C simulation")
        top = {"KEMFORGE_TOP": f"<{core_set.source.name}>"}
        defines = directives_for(core_set, profile).defines | core_set.defines | top

        def compile_into(folder: Path) -> None:
            with progress.step(f"Compiling the C++ of {core_set.title} {Path(profile).stem}"):
                build_simulation(
                    [DRIVER / "cpp_main.cpp"],
                    folder / "simulator",
                    defines,
                    amd_types=amd_types,
                    includes=[core_set.source.parent],
                )

        files = [*core_set.sources().values(), *sorted(DRIVER.iterdir())]
        key = digest(defines, amd_types, environment_of("clang"), files=files)
        self._program = cached_folder("cpp", key, compile_into) / "simulator"
        self.command = [str(self._program)]

    def run(self, requests: Sequence[Packet], traffic: Traffic) -> list[Response]:
        return run_driver(self._program, requests, traffic)
