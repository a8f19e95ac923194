"""Runs of Yosys, cached by their script and the contents of their Verilog."""

from collections.abc import Sequence
from contextlib import nullcontext
from pathlib import Path

from kemforge import progress
from kemforge.cache import cached_folder, digest
from kemforge.tools import environment_of, run_tool


def run_yosys(
    verilog: Sequence[Path],
    commands: Sequence[str],
    description: str,
    libraries: Sequence[Path] = (),
) -> Path:
    """The folder in which `commands` ran, after the Verilog was read in order of name.

    They find the libraries by their bare names.
    """
    files = sorted(verilog, key=lambda file: file.name)
    script = [f"read_verilog -sv {' '.join(file.name for file in files)}", *commands]
    files += libraries

    def fill(folder: Path) -> None:
        # Copies, because paths end up in cell names, and those steer the mapper's tie-breaks.
        copies = [file.copy_into(folder) for file in files]
        (folder / "script.ys").write_text("\n".join(script))
        with progress.step(description) if description else nullcontext():
            run_tool("yosys", "-q", "-q", "-s", "script.ys", cwd=folder)
        for copy in copies:
            copy.unlink()

    return cached_folder("yosys", digest(script, environment_of("yosys"), files=files), fill)
