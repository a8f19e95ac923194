"""Checks the code of the checkout, tests too, or formats it."""

import argparse
import os
import re
import shlex
import subprocess
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

from kemforge.core.build import Core, build_core
from kemforge.core.profiles import directives_for, shipped_profiles
from kemforge.core.sets import CoreSet, find_set, permitted_set
from kemforge.hls.compiler import KERNEL_STANDARD
from kemforge.native import HOST_STANDARD
from kemforge.package.wrapper import Bus, Wrapper, wrap
from kemforge.paths import HLS_SRC, ROOT
from kemforge.sim.instrumented import harness as instrumented_harness
from kemforge.sim.probes import HARNESS, harness_verilog
from kemforge.sim.verilator import include_folders
from kemforge.tools import run_tool, tool

type Command = list[str | Path]

FOLDERS = ("drivers", "examples", "hls", "rtl_wrappers", "sage", "scripts", "testbench")
# Written by other tools, and compared with their output by tests.
GENERATED = {"kemforge_regs.h"}
# These need generated modules, so testbench/package lints them inside a core that has those.
LINTED_BY_TESTS = ("rtl_wrappers/soc", "scripts/kemforge/package", "testbench/package")
# A C or C++ file says what it needs in comments: "Lint with: FLAGS", and for a program around
# Verilator, "Lint against: MODULE".
NEEDS = re.compile(r"Lint (with|against): (.*?)(?: \*/)?$", re.MULTILINE)
MODEL = re.compile(r'#include "V(top|bench)\.h"')
# Besides the programs around a Verilator model, only these include no kernel.
HOST_LIBRARIES = ("scripts/kemforge/leakage", "scripts/kemforge/sim/lockstep")
SET_OF_TOP = {"ml_kem": "ml-kem", "module": "mlwe-512", "lwe": "frodokem-640", "saber": "saber"}
# The protected tops, each with a set and protections to lint it for.
PROTECTED_TOPS = {
    "protect/top.cpp": ("mlwe-768", "blind,shift,shuffle,redundant,crt"),
    "protect/kernel.cpp": ("rlwe-256", "shuffle=lfsr,split"),
    "masked/top.cpp": ("oder-1024", "masked,shuffle,blind,crt"),
    "protect/lwe/top.cpp": ("frodokem-640", "blind,shuffle,split"),
    "masked/saber/top.cpp": ("saber", "masked"),
}
# Benches and proofs watch signals and leave ports open as they please.
BENCH_WAIVERS = ("UNUSEDSIGNAL", "UNUSEDPARAM", "DECLFILENAME", "PROCASSINIT", "GENUNNAMED")


def files_like(*suffixes: str) -> list[Path]:
    found = (file for folder in FOLDERS for file in (ROOT / folder).rglob("*"))
    return sorted(file for file in found if file.suffix in suffixes and file.name not in GENERATED)


def verilog_path(core: Core) -> list[str]:
    files = [*core.verilog, *files_like(".v", ".sv")]
    return [f"-I{folder}" for folder in dict.fromkeys(file.parent for file in files)]


def model_flags(core: Core, module: str, scratch: Path) -> list[str]:
    """Has Verilator write the header of the model, under both names that our programs use."""
    folder = scratch / module
    if not folder.exists():
        folder.mkdir()
        harness = folder / f"{HARNESS}.sv"
        harness.write_text(harness_verilog(core))
        instrumented = folder / f"{instrumented_harness.HARNESS}.sv"
        instrumented.write_text(instrumented_harness.core_harness())
        stub = folder / "any_bench.sv"
        stub.write_text("module any_bench (input wire clk); endmodule")
        if module == "axi-lite":  # Its register block is generated.
            wrapper = Wrapper(bus=Bus.AXI_LITE)
            sources: Command = [*wrap(core.verilog, wrapper), "--top-module", wrapper.top]
        else:
            files = harness, instrumented, stub, *core.verilog, *files_like(".v", ".sv")
            sources = [*verilog_path(core), next(file for file in files if file.stem == module)]
        options = ["--cc", "--no-timing", "--savable", "--trace-fst", "-Wno-fatal", "--Mdir", "."]
        run_tool("verilator", *options, "--prefix", "Vtop", *sources, cwd=folder)
        (folder / "Vbench.h").write_text('#include "Vtop.h"\nusing Vbench = Vtop;\n')
    return [f"-isystem{each}" for each in (folder, *include_folders())]


def macros(core_set: CoreSet, profile: str) -> list[str]:
    defines = core_set.defines | directives_for(core_set, profile).defines
    return [f"-D{macro}={value}" for macro, value in defines.items()]


def top_flags(file: Path) -> list[list[str]]:
    """For a family's top, the flags of each of its profiles."""
    if protected := PROTECTED_TOPS.get(file.as_posix().removeprefix(f"{HLS_SRC.as_posix()}/")):
        core_set = permitted_set(protected[0], True, protected[1])
    elif file.name == "top.cpp" and file.parent.name in SET_OF_TOP:
        core_set = find_set(SET_OF_TOP[file.parent.name])
    else:
        return []
    header = [f"-include{scheme.facts.header}" for scheme in core_set.schemes if scheme.facts]
    profiles = ["compact"] if protected else shipped_profiles(core_set)
    return [[*header, *macros(core_set, profile)] for profile in profiles]


def standard_of(file: Path, text: str) -> str:
    if file.suffix == ".c":
        return "-std=gnu99"
    is_library = any(file.is_relative_to(ROOT / folder) for folder in HOST_LIBRARIES)
    return HOST_STANDARD if is_library or MODEL.search(text) else KERNEL_STANDARD


def clang_tidy(core: Core, files: list[Path], scratch: Path) -> Iterator[Command]:
    """Headers are checked through the files that include them."""
    c_headers = sorted({file.parent for file in (ROOT / "drivers").rglob("*.h")})
    includes = [f"-I{folder}" for folder in (HLS_SRC, ROOT / "testbench", *c_headers)]
    for file in files:
        text = file.read_text()
        needs = NEEDS.findall(text)
        flags = [standard_of(file, text), *includes]
        flags += shlex.split(" ".join(words for kind, words in needs if kind == "with"))
        if MODEL.search(text):
            flags += model_flags(core, dict(needs).get("against", "any_bench"), scratch)
        for more in top_flags(file) or [macros(core.set, core.profile)]:
            yield [tool("clang-tidy"), "--quiet", file, "--", *flags, *more]


def verilator_lint(core: Core, files: list[Path]) -> Iterator[Command]:
    """Each hand-written module as a top, over a generated core."""
    program = tool("verilator").with_name("verilator_bin")
    for file in files:
        if not any(file.is_relative_to(ROOT / folder) for folder in LINTED_BY_TESTS):
            is_bench = file.is_relative_to(ROOT / "testbench")
            waivers = [f"-Wno-{name}" for name in BENCH_WAIVERS if is_bench]
            yield [program, "--lint-only", "-Wall", "--timing", *waivers, *verilog_path(core), file]


def succeeds(command: Command) -> bool:
    result = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    if result.returncode:
        print(result.stdout + result.stderr, flush=True)
    return result.returncode == 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="*", type=Path, default=[ROOT], help="files or folders")
    parser.add_argument("--format", action="store_true", help="rewrite instead of checking")
    arguments = parser.parse_args()

    def chosen(*suffixes: str) -> list[Path]:
        paths = [path.resolve() for path in arguments.paths]
        return [file for file in files_like(*suffixes) if any(map(file.is_relative_to, paths))]

    def on(files: list[Path], *command: str | Path) -> list[Command]:
        return [[*command, *files]] if files else []

    python, c_family = chosen(".py"), chosen(".cpp", ".hpp", ".c", ".h")
    ruff = (sys.executable, "-m", "ruff")
    if arguments.format:
        formatters = [
            *on(python, *ruff, "check", "--select", "I", "--fix"),
            *on(python, *ruff, "format"),
            *on(c_family, tool("clang-format"), "-i"),
        ]
        return 0 if all(map(succeeds, formatters)) else 1

    core = build_core("ml-kem", "compact")
    with TemporaryDirectory() as scratch, ThreadPoolExecutor(os.process_cpu_count()) as pool:
        checks: list[Command] = [
            [sys.executable, "-m", "mypy"],
            *on(python, *ruff, "check"),
            *on(python, *ruff, "format", "--check"),
            *on(c_family, tool("clang-format"), "--dry-run", "--Werror"),
            *clang_tidy(core, chosen(".cpp", ".c"), Path(scratch)),
            *verilator_lint(core, chosen(".v", ".sv")),
        ]
        failed = list(pool.map(succeeds, checks)).count(False)
    print(f"lint: {len(checks)} checks, {failed} with findings")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
