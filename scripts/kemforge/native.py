"""C++ that runs on the host: its standard, precompiled headers, and libraries that Python calls."""

import ctypes
import subprocess
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path

from kemforge.cache import cached_folder, digest
from kemforge.errors import ToolError
from kemforge.tools import environment_of, run_tool, tool

# A program that includes a kernel has the kernels' standard instead: see hls/compiler.py.
HOST_STANDARD = "-std=c++23"
# The interpreter may have loaded an older C++ library already, so a library keeps to its own.
LIBRARY_FLAGS = ("-shared", "-static-libstdc++", "-Wl,-Bsymbolic,--exclude-libs,ALL")
_THIS_PROCESSOR = "-march=native"
_SHOWN_CHARACTERS = 8000

# Each function's result type and argument types.
type Signatures = Mapping[str, tuple[type | None, Sequence[type]]]


def run_clang(*arguments: str | Path) -> None:
    run_tool("clang++", *arguments)


def run_gcc(*arguments: str | Path) -> None:
    """The g++ that comes with Verilator."""
    program = next(tool("verilator").parent.glob("*-linux-gnu-g++"))
    result = subprocess.run([program, *arguments], capture_output=True, text=True, errors="replace")
    if result.returncode:
        raise ToolError(f"g++ failed:\n{result.stderr[:_SHOWN_CHARACTERS]}")


def precompiled(
    headers: Sequence[str],
    flags: Sequence[str],
    files: Iterable[Path] = (),
    compiler: Callable[..., None] = run_clang,
) -> list[str]:
    """`flags`, and those that include the headers without parsing them again.

    Parsing headers is most of the time that a small program takes to compile. `files` are those
    that they read and that may change.
    """
    # A checkout changes the times of files, and the key covers their contents.
    for_clang = ("-fpch-instantiate-templates", "-Xclang", "-fno-pch-timestamp")

    def fill(folder: Path) -> None:
        (folder / "all.hpp").write_text("".join(f"#include <{name}>\n" for name in headers))
        own = for_clang if compiler is run_clang else ()
        # Clang notes the header's path, and reads the file again.
        header = folder.resolve() / "all.hpp"
        compiler(*flags, *own, "-c", header, "-o", f"{header}.gch")

    pins = environment_of("clang"), environment_of("verilator")
    key = digest(headers, flags, compiler.__name__, pins, files=files)
    return [*flags, "-include", str(cached_folder("runtime", f"headers-{key}", fill) / "all.hpp")]


def compile_library(source: Path, *options: str) -> Path:
    """A shared library for this processor. `source` may include the headers in its folder."""
    flags = [HOST_STANDARD, _THIS_PROCESSOR, "-fPIC", *LIBRARY_FLAGS, *options]
    # The compiler's macros name its version and this processor's instructions.
    macros = run_tool("clang++", _THIS_PROCESSOR, "-xc++", "-E", "-dM", "-").stdout

    def fill(folder: Path) -> None:
        run_clang(*flags, source, "-o", folder / "library.so")

    key = digest(flags, macros, files=[source, *sorted(source.parent.glob("*.hpp"))])
    return cached_folder("runtime", f"library-{key}", fill) / "library.so"


def load_library(file: Path, signatures: Signatures) -> ctypes.CDLL:
    library = ctypes.CDLL(file)
    for name, signature in signatures.items():
        function = getattr(library, name)
        function.restype, function.argtypes = signature
    return library
