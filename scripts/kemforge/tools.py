"""Pinned outside tools, each installed from conda-forge into the cache on first need."""

import os
import subprocess
import sys
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from kemforge import progress
from kemforge.cache import cached_folder, digest
from kemforge.errors import ToolError
from kemforge.paths import cache_dir

_SHOWN_LINES = 40


@dataclass(frozen=True)
class Environment:
    """Packages that are installed together, and the programs that we call from them."""

    name: str
    packages: tuple[str, ...]
    programs: tuple[str, ...]

    def prefix(self) -> Path:
        return cached_folder("tools", f"{self.name}-{digest(self.packages)[:8]}", self._install)

    def _install(self, prefix: Path) -> None:
        wanted = ", ".join(self.packages)
        with progress.step(f"Installing {wanted} (once)"):
            # A child process, so that Ctrl-C ends the download threads at once.
            folders = map(str, (prefix, cache_dir() / "packages"))
            command = [sys.executable, "-m", "kemforge.conda", *folders, *self.packages]
            result = subprocess.run(command, capture_output=True, text=True)
        if result.returncode:
            raise ToolError(
                f"could not install {wanted} from conda-forge. Check the network and the free "
                f"space in {cache_dir()}, then run the command again.\n{_abridged(result.stderr)}"
            )


ENVIRONMENTS = (
    Environment("clang", ("clangxx=23.1", "tk=8.6"), ("clang++", "clang", "tclsh")),
    # Verilator's FST writer needs the two compression libraries.
    Environment("verilator", ("verilator=5.052", "lz4-c", "zlib"), ("verilator", "make")),
    Environment("yosys", ("yosys=0.69",), ("yosys",)),
    Environment("icarus", ("iverilog=13_0", "make"), ("iverilog", "vvp")),
    Environment("sage", ("sagelib=10.9", "python=3.14"), ("sage", "sage-python")),
    Environment("lint", ("clang-tools=22.1", "clangxx=22.1"), ("clang-format", "clang-tidy")),
)

# Programs whose file has another name.
_FILE_NAMES = {"sage-python": "python"}


def environment_of(name: str) -> Environment:
    for environment in ENVIRONMENTS:
        if name in environment.programs:
            return environment
    raise ToolError(f"no pinned tool is called {name!r}")


def tool(name: str) -> Path:
    """The path of a pinned program, which is installed first if need be."""
    return environment_of(name).prefix() / "bin" / _FILE_NAMES.get(name, name)


def tool_variables(name: str) -> dict[str, str]:
    """The process environment for a tool: its companions lead PATH, and other installs of it
    cannot reach in."""
    foreign = {"VERILATOR_ROOT", "VERILATOR_BIN", "PYTHONHOME", "MAKEFLAGS", "MFLAGS", "SAGE_ROOT"}
    variables = {key: value for key, value in os.environ.items() if key not in foreign}
    return variables | {"PATH": f"{tool(name).parent}{os.pathsep}{os.environ.get('PATH', '')}"}


def run_tool(
    name: str,
    *args: str | Path,
    cwd: Path | None = None,
    stdin: str = "",
    env: Mapping[str, str] | None = None,
    check: bool = True,
) -> subprocess.CompletedProcess[str]:
    """Run a pinned program and capture its output. With `check`, a failure is a ToolError."""
    result = subprocess.run(
        [tool(name), *args],
        cwd=cwd,
        input=stdin,
        env=tool_variables(name) | dict(env or {}),
        capture_output=True,
        text=True,
        errors="replace",
    )
    if check and result.returncode:
        output = _abridged(result.stderr.strip() or result.stdout)
        raise ToolError(f"{name} failed with exit code {result.returncode}:\n{output}")
    return result


def _abridged(output: str) -> str:
    """Compilers put the cause first and other tools put it last, so keep both ends."""
    lines = output.strip().splitlines()
    if len(lines) > 2 * _SHOWN_LINES:
        lines[_SHOWN_LINES:-_SHOWN_LINES] = ["..."]
    return "\n".join(lines)


if __name__ == "__main__":  # python -m kemforge.tools NAME ARGUMENT...
    program = str(tool(sys.argv[1]))
    os.execve(program, [program, *sys.argv[2:]], tool_variables(sys.argv[1]))
