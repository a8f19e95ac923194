"""What a point is known by, and which files travel with it."""

import subprocess
import sys
from dataclasses import replace
from pathlib import Path

from kemforge.kernels.description import load_kernel
from kemforge.sweep.imports import imported_files
from kemforge.sweep.inputs import Inputs
from kemforge.sweep.keys import key_of, own_sources
from kemforge.sweep.points import Point
from sweep.study import Study

LIST_MODULES = """import sys, kemforge.sweep.measure
for name, module in sys.modules.items():
    if name.startswith("kemforge"):
        print(module.__file__)"""


def test_the_fingerprint_covers_the_code_that_measures():
    shown = subprocess.check_output([sys.executable, "-c", LIST_MODULES], text=True)
    assert {Path(line).resolve() for line in shown.splitlines()} <= set(own_sources())


def test_parts_of_one_family_share_their_points_but_not_under_vitis():
    def keys(backend):
        point = Point("", {}, "saber", backend=backend)
        parts = "xc7a35t", "xc7a200t", "xczu3eg"
        return {key_of(replace(point, part=part), Inputs(), "") for part in parts}

    assert (len(keys("open")), len(keys("vitis"))) == (2, 3)


def test_imports_are_followed_into_packages(tmp_path):
    used = {
        "model.py": "import json, plain.ring as r\ndef f():\n    from pack import table, NAME",
        "plain/ring.py": "from . import field\nfrom ..broken import *",
        "plain/field.py": "import model",
        "pack/__init__.py": "NAME = 1",
        "pack/table.py": "",
        "broken.py": "def (",
    }
    for name, text in (used | {"unused.py": "", "plain/json.py": ""}).items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    assert sorted(imported_files(tmp_path / "model.py")) == sorted(tmp_path / x for x in used)


def test_a_copy_of_the_kernel_follows_its_links(tmp_path):
    kernel = Study(tmp_path, "").folder / "kernel"
    (tmp_path / "common").mkdir()
    for name in "adder.cpp", "parts":
        (kernel / name).symlink_to((kernel / name).move_into(tmp_path / "common"))
    inputs = Inputs.of(str(kernel / "kernel.toml"))
    copy = load_kernel(inputs.unpacked() / inputs.name_of(str(kernel)))
    assert all(file.is_relative_to(inputs.unpacked()) for file in copy.files())
    assert "addend.hpp" in [file.name for file in copy.files()]
