"""Precompiled headers never outlive the files that they were made from."""

import os
import subprocess

import pytest

from kemforge.native import precompiled, run_clang, run_gcc
from kemforge.tools import tool


@pytest.mark.parametrize("compiler", [run_clang, run_gcc])
def test_a_header_may_be_touched_or_edited(compiler, tmp_path, monkeypatch):
    (tmp_path / "tools").symlink_to(tool("verilator").parents[2])
    monkeypatch.setenv("KEMFORGE_CACHE", str(tmp_path))
    header, source, program = (tmp_path / name for name in ("my code.hpp", "main.cpp", "main"))
    source.write_text("int main() { return CODE; }\n")
    for time, code in enumerate([3, 3, 4]):
        header.write_text(f"constexpr int CODE = {code};\n")
        os.utime(header, (time + 1, time + 1))
        flags = precompiled([header.name], [f"-I{tmp_path}"], [header], compiler)
        compiler(*flags, source, "-o", program)
        assert subprocess.run([program]).returncode == code
