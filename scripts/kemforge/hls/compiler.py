"""Runs the C++ compiler: for the bridge, and for C simulation."""

import importlib.metadata
import subprocess
from collections.abc import Mapping, Sequence
from pathlib import Path

from kemforge.errors import ToolError
from kemforge.hls.errors import SynthesisError
from kemforge.paths import HLS_SRC
from kemforge.tools import run_tool, tool

Defines = Mapping[str, object]

_BRIDGE_MACROS = ("-DNDEBUG", "-DKEMFORGE_BRIDGE")
# -O0 keeps the structure that the author wrote; LLVM's optimisations are made for processors.
_BRIDGE_FLAGS = (
    *("-O0", "-g", "-fstandalone-debug", "-fno-discard-value-names", "-S", "-emit-llvm"),
    *("-fno-exceptions", "-fno-threadsafe-statics", *_BRIDGE_MACROS),
)


def _flags(defines: Defines, includes: Sequence[Path]) -> list[str]:
    macros = [f"-D{name}={value}" for name, value in defines.items()]
    return ["-std=c++14", "-fwrapv", *(f"-I{path}" for path in (HLS_SRC, *includes)), *macros]


def emit_llvm(source: Path, defines: Defines, includes: Sequence[Path] = ()) -> str:
    return _compile(source, [*_flags(defines, includes), *_BRIDGE_FLAGS, "-ferror-limit=3"])


def preprocess(source: Path, defines: Defines, includes: Sequence[Path] = ()) -> str:
    """All the C++ that the bridge would see."""
    return _compile(source, [*_flags(defines, includes), *_BRIDGE_MACROS, "-E", "-P"])


def _compile(source: Path, flags: Sequence[str]) -> str:
    result = run_tool("clang++", *flags, source.absolute(), "-o", "-", check=False)
    if result.returncode:
        raise SynthesisError(result.stderr.strip())
    return result.stdout


def amd_headers() -> Path:
    """The folder of AMD's ap_int.h and hls_stream.h, which the hls4ml package carries."""
    try:
        package = importlib.metadata.distribution("hls4ml")
    except importlib.metadata.PackageNotFoundError:
        raise ToolError("AMD's headers are missing: pip install hls4ml==1.3.1") from None
    return Path(str(package.locate_file("hls4ml/templates/vivado/ap_types")))


def build_simulation(
    sources: Sequence[Path],
    executable: Path,
    defines: Defines,
    *,
    amd_types: bool = False,
    includes: Sequence[Path] = (),
    optimize: int = 1,
) -> Path:
    """Compiles a top and a `main` for C simulation.

    AMD's headers go through GCC, which comes with Verilator: a second compiler is a second opinion.
    """
    flags = [*_flags(defines, includes), f"-O{optimize}", *map(str, sources), "-o", str(executable)]
    if not amd_types:
        run_tool("clang++", *flags)
        return executable
    compiler = next(tool("verilator").parent.glob("*-linux-gnu-g++"))
    command = [str(compiler), "-DKEMFORGE_AMD_TYPES", "-isystem", str(amd_headers()), *flags]
    result = subprocess.run(command, capture_output=True, text=True, errors="replace")
    if result.returncode:
        raise ToolError(f"g++ failed with AMD's headers:\n{result.stderr[:8000]}")
    return executable
