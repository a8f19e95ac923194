"""Verilog to a native program: Verilator writes the C++, and the pinned Clang compiles it."""

import os
import re
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

from kemforge.cache import cached_folder, digest
from kemforge.tools import environment_of, run_tool

# Each translation unit pays for Verilator's headers again, so there are only a few.
_UNITS = min(os.process_cpu_count() or 1, 8)
_VERILATOR_FLAGS = ("--cc", "--prefix", "Vtop", "--no-timing", "-Wno-fatal", "-Wno-lint", "-O3")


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
    include = prefix / "share" / "verilator" / "include"
    flags = ["-std=c++17", "-w", f"-I{include}", f"-I{include / 'vltstd'}"]
    flags += [f"-DVM_TRACE={trace:d}", f"-DVM_TRACE_FST={trace:d}"]
    features, runtime = [], ["verilated", "verilated_threads"]
    if trace:
        features += ["--trace-fst", "--timescale", "1ns/1ps"]
        runtime += ["verilated_fst_c"]
        flags += ["-idirafter", str(prefix / "include")]
        link_flags = [*link_flags, f"-L{prefix}/lib", f"-Wl,-rpath,{prefix}/lib", "-llz4", "-lz"]
    if savable:
        features += ["--savable"]
        runtime += ["verilated_save"]
    if shared:
        flags += ["-fPIC", "-fno-semantic-interposition"]
        link_flags = [*link_flags, "-shared", "-Wl,-Bsymbolic,--exclude-libs,ALL"]
        # The interpreter may have loaded an older C++ library already.
        link_flags += ["-static-libstdc++"]
        runtime += ["verilated_dpi"]
    if vpi:
        features += ["--vpi", "--timescale", "1ns/1ps"]
        runtime += ["verilated_vpi", "verilated_dpi"]

    with TemporaryDirectory(prefix="kemforge-") as scratch, ThreadPoolExecutor(_UNITS) as pool:
        folder = Path(scratch)
        jobs = [pool.submit(_runtime_object, include / f"{name}.cpp", flags) for name in runtime]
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
        model_flags = [*flags, f"-I{folder}"]
        jobs += [
            pool.submit(_compile, unit, [*model_flags, level], folder)
            for unit, level in [*_translation_units(folder), (main, "-O1")]
        ]
        objects = [job.result() for job in jobs]
        run_tool("clang++", *objects, *link_flags, "-pthread", "-o", program)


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


def _compile(source: Path, flags: Sequence[str], folder: Path) -> Path:
    output = folder / f"{source.stem}.o"
    run_tool("clang++", *flags, "-c", source, "-o", output)
    return output


def _runtime_object(source: Path, flags: Sequence[str]) -> Path:
    key = f"{source.stem}-{digest(flags, environment_of('clang'))}"
    folder = cached_folder("runtime", key, lambda out: _compile(source, [*flags, "-O1"], out))
    return folder / f"{source.stem}.o"
