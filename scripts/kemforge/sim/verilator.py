"""Verilog to a native program: Verilator writes the C++, and the pinned Clang compiles it."""

import os
import re
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

from kemforge.cache import cached_folder, digest
from kemforge.native import HOST_STANDARD, LIBRARY_FLAGS, precompiled, run_clang
from kemforge.tools import environment_of, run_tool

# Each translation unit compiles the model's inline functions again, so there are only a few.
_UNITS = min(os.process_cpu_count() or 1, 8)
_VERILATOR_FLAGS = ("--cc", "--prefix", "Vtop", "--no-timing", "-Wno-fatal", "-Wno-lint", "-O3")
RUNTIME = ("verilated", "verilated_threads")
# Position-independent, so that programs and libraries share the headers and the run-time library.
_CLANG_FLAGS = (HOST_STANDARD, "-w", "-pthread", "-fPIC", "-fno-semantic-interposition")
_HEADERS = ("verilated.h", "fstream", "iostream", "random")


def compile_model(
    verilog: Sequence[Path],
    top: str,
    main: Path,
    program: Path,
    *,
    trace: bool = False,
    vpi: bool = False,
    savable: bool = False,
    shared: bool = False,
    link_flags: Sequence[str] = (),
) -> None:
    """Write `program`, from `main` and the model `Vtop` of the module `top`. With `shared` it is a
    library.

    Verilator's own makefile is not used: it refuses folders with spaces, and compiles the
    run-time library again for every model.
    """
    prefix = environment_of("verilator").prefix()
    features, runtime = [], [*RUNTIME]
    if trace:
        features += ["--trace-fst", "--timescale", "1ns/1ps"]
        runtime += ["verilated_fst_c"]
        link_flags = [*link_flags, f"-L{prefix}/lib", f"-Wl,-rpath,{prefix}/lib", "-llz4", "-lz"]
    if savable:
        features += ["--savable"]
        runtime += ["verilated_save"]
    if shared:
        link_flags = [*link_flags, *LIBRARY_FLAGS]
        runtime += ["verilated_dpi"]
    if vpi:
        features += ["--vpi", "--timescale", "1ns/1ps"]
        runtime += ["verilated_vpi", "verilated_dpi"]

    with TemporaryDirectory(prefix="kemforge-") as scratch, ThreadPoolExecutor(_UNITS) as pool:
        folder = Path(scratch)
        jobs = [pool.submit(runtime_object, name) for name in runtime]
        run_tool(
            "verilator",
            *_VERILATOR_FLAGS,
            *features,
            *("--top-module", top, "--Mdir", "."),
            *linked_into(folder, verilog),
            cwd=folder,
        )
        if savable:
            _save_only_the_design(folder)
        model_flags = [f"-I{folder}", f"-DVM_TRACE={trace:d}", f"-DVM_TRACE_FST={trace:d}"]
        jobs += [
            pool.submit(_compile, unit, level, folder, *model_flags)
            for unit, level in [*_translation_units(folder), (main, "-O1")]
        ]
        objects = [job.result() for job in jobs]
        run_clang(*objects, *link_flags, "-pthread", "-o", program)


def include_folders() -> list[Path]:
    include = environment_of("verilator").prefix().resolve() / "share" / "verilator" / "include"
    return [include, include / "vltstd"]


def compiler_flags(level: str) -> list[str]:
    """For C++ that uses Verilator's headers, which take seconds to parse."""
    includes = [f"-I{folder}" for folder in include_folders()]
    # The FST writer needs the compression libraries' headers, and no others from there.
    includes += ["-idirafter", str(environment_of("verilator").prefix().resolve() / "include")]
    return precompiled(_HEADERS, [*_CLANG_FLAGS, *includes, level])


def runtime_object(name: str) -> Path:
    """A file of Verilator's run-time library, which is compiled once for all models."""
    source = include_folders()[0] / f"{name}.cpp"
    key = digest(_CLANG_FLAGS, environment_of("clang"), environment_of("verilator"))
    folder = cached_folder("runtime", f"{name}-{key}", lambda out: _compile(source, "-O1", out))
    return folder / f"{name}.o"


def write_tree(verilog: Sequence[Path], top: str, folder: Path) -> Path:
    """The elaborated syntax tree of `top`, as a JSON file in an empty folder."""
    flags = ["--json-only", *_VERILATOR_FLAGS[1:], "--top-module", top, "--Mdir", "."]
    run_tool("verilator", *flags, *linked_into(folder, verilog), cwd=folder)
    return folder / "Vtop.tree.json"


def linked_into(folder: Path, files: Sequence[Path]) -> list[str]:
    """Bare names, because Verilator expands `$` in paths."""
    for file in files:
        (folder / file.name).symlink_to(file.resolve())
    return [file.name for file in files]


def _save_only_the_design(folder: Path) -> None:
    """Verilator also saves its scratch copies of nonblocking assignments, which no hardware has."""
    for file in folder.glob("Vtop*Slow.cpp"):
        file.write_text(re.sub(r"os ?<< ?__Vdly[^;]*;", ";", file.read_text()))


def _translation_units(folder: Path) -> list[tuple[Path, str]]:
    """The model's files in groups of like size, each with its optimisation level."""
    files = sorted(folder.glob("Vtop*.cpp"), key=lambda file: -file.stat().st_size)
    run_once = [file for file in files if file.stem.endswith("Slow")]
    groups: list[list[Path]] = [[] for _ in range(_UNITS)]
    for file in files:
        if file not in run_once:
            min(groups, key=lambda group: sum(each.stat().st_size for each in group)).append(file)
    units = []
    for number, group in enumerate(filter(None, [*groups, run_once])):
        unit = folder / f"unit{number}.cpp"
        unit.write_text("".join(f'#include "{file.name}"\n' for file in group))
        units.append((unit, "-O0" if group is run_once else "-O1"))
    return units


def _compile(source: Path, level: str, folder: Path, *flags: str) -> Path:
    output = folder / f"{source.stem}.o"
    run_clang(*compiler_flags(level), *flags, "-c", source, "-o", output)
    return output
