"""Runs the commands and the code of docs/integration.md, and checks its tables."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from cocotb_tools.check_results import get_results
from cocotb_tools.runner import get_runner

from drivers.system import firmware, soc_program
from kemforge.package.registers import bit_range, register_map
from kemforge.paths import ROOT, cache_dir
from kemforge.synth.parts import PARTS
from kemforge.tools import tool

HERE = Path(__file__).parent
PAGE = (ROOT / "docs" / "integration.md").read_text()
REPORT = ROOT / "reports" / "README.md"
BLOCKS = re.findall(r"^```(\w+)\n(.*?)^```", PAGE, re.MULTILINE | re.DOTALL)
pytestmark = pytest.mark.xdist_group("integration-page")


@pytest.fixture(scope="module")
def followed(tmp_path_factory):
    """The folder of a reader who saved each listing and ran each command, and what they saw."""
    folder = tmp_path_factory.mktemp("reader")
    for language, text in BLOCKS:
        if language != "sh":
            (folder / re.match(r"// (\S+)\n", text)[1]).write_text(text)
    script = "".join(text for language, text in BLOCKS if language == "sh")
    programs = [Path(sys.executable).parent, tool("iverilog").parent, tool("clang").parent]
    path = os.pathsep.join([*map(str, programs), os.environ["PATH"]])
    result = subprocess.run(
        ["sh", "-ec", script],
        cwd=folder,
        env=os.environ | {"PATH": path, "XDG_CACHE_HOME": folder, "KEMFORGE_CACHE": cache_dir()},
        capture_output=True,
        text=True,
    )
    assert result.returncode == 0, result.stdout + result.stderr
    return folder, result.stdout


def test_the_package_passes_through_fusesoc_and_icarus(followed):
    assert re.search(r"^vvp .*^PASS: 15 responses", followed[1], re.MULTILINE | re.DOTALL)


def test_the_c_program_runs_against_the_rtl(followed):
    command = [soc_program("ml-kem-768", "compact"), firmware(followed[0] / "main.c")]
    assert subprocess.run(command).returncode == 0


@pytest.mark.usefixtures("icarus_on_path")
@pytest.mark.campaign
def test_two_cores_work_side_by_side(followed, tmp_path, monkeypatch):
    folder = followed[0]
    sources = [*folder.glob("ip/small/rtl/*"), *folder.glob("ip/quick/rtl/*")]
    sources += [folder / "guarded_kem.sv", HERE / "two_cores.sv"]
    monkeypatch.syspath_prepend(HERE.parent)
    runner = get_runner("icarus")
    runner.build(
        sources=sources, hdl_toplevel="two_cores", build_dir=tmp_path, timescale=("1ns", "1ps")
    )
    assert get_results(runner.test("package.design_bench", "two_cores")) == (1, 0)


def test_the_register_table_is_the_systemrdl_files():
    rows = re.findall(r"^\| (0x\w\w) \| `(\w+)` \| (.*?) \|", PAGE, re.MULTILINE)
    listed = [(*row[:2], field) for row in rows for field in re.findall(r"`(.*?)`", row[2])]
    assert listed == [
        (f"0x{register.address_offset:02X}", register.inst_name, bit_range(field))
        for register in register_map().registers()
        for field in register.fields()
    ]


def share_of(part, area):
    has = {"LUTs": part.luts, "Flip-flops": part.flip_flops, "DSPs": part.dsps, "BRAMs": part.brams}
    return max(float(area[name].replace(",", "")) / has[name] for name in has)


def test_the_cores_fit_the_parts_that_the_page_names():
    grid = re.search(r"## Area on 7-series\n\n(.*?)\n\n", REPORT.read_text(), re.DOTALL)[1]
    columns, _, *lines = (line.strip("| ").split(" | ") for line in grid.splitlines())
    areas = [dict(zip(columns, line, strict=True)) for line in lines if "ml-kem" in line[0]]
    assert areas
    for area in areas:
        part = "xc7a35t" if "compact" in area["Core"] else "xc7a100t"
        assert share_of(PARTS[part], area) <= 0.8
