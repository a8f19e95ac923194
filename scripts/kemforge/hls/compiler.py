"""Runs the C++ compiler: for the bridge, and for C simulation."""

import importlib.metadata
import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from kemforge.errors import ToolError
from kemforge.hls.errors import SynthesisError
from kemforge.native import precompiled, run_clang, run_gcc
from kemforge.paths import HLS_SRC
from kemforge.tools import run_tool

type Defines = Mapping[str, object]

# Vitis HLS takes nothing newer. C simulation keeps to it too, since later standards evaluate some
# expressions in another order.
KERNEL_STANDARD = "-std=c++14"
_LANGUAGE = (KERNEL_STANDARD, "-fwrapv", f"-I{HLS_SRC}")
_SIMULATION_HEADERS = ("base/bits.hpp", "base/task.hpp", "algorithm", "map", "set", "sstream")
_BRIDGE_MACROS = ("-DNDEBUG", "-DKEMFORGE_BRIDGE")
# -O0 keeps the structure that the author wrote; LLVM's optimisations are made for processors.
_BRIDGE_FLAGS = (
    *("-O0", "-g", "-fstandalone-debug", "-fno-discard-value-names", "-S", "-emit-llvm"),
    *("-fno-exceptions", "-fno-threadsafe-statics", *_BRIDGE_MACROS),
)


def _flags(defines: Defines, includes: Sequence[Path]) -> list[str]:
    macros = [f"-D{name}={value}" for name, value in defines.items()]
    return [*(f"-I{path}" for path in includes), *macros]


def emit_llvm(source: Path, defines: Defines, includes: Sequence[Path] = ()) -> str:
    return _compile(source, [*_flags(defines, includes), *_BRIDGE_FLAGS, "-ferror-limit=3"])


def preprocess(source: Path, defines: Defines, includes: Sequence[Path] = ()) -> str:
    """All the C++ that the bridge would see, with its line numbers but not its folders."""
    text = _compile(source, [*_flags(defines, includes), *_BRIDGE_MACROS, "-E"])
    return re.sub(r'^(# \d+) ".*', r"\1", text, flags=re.M)


def _compile(source: Path, flags: Sequence[str]) -> str:
    result = run_tool("clang++", *_LANGUAGE, *flags, source.absolute(), "-o", "-", check=False)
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

    AMD's headers go through GCC: a second compiler is a second opinion.
    """
    flags, compiler = [*_LANGUAGE, f"-O{optimize}"], run_gcc if amd_types else run_clang
    if amd_types:
        flags += ["-DKEMFORGE_AMD_TYPES", "-isystem", str(amd_headers())]
    base = sorted((HLS_SRC / "base").rglob("*.hpp"))
    flags = precompiled(_SIMULATION_HEADERS, flags, base, compiler)
    compiler(*flags, *_flags(defines, includes), *sources, "-o", executable)
    return executable
