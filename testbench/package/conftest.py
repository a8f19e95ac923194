import os
import shutil
from pathlib import Path

import pytest

from kemforge.core.wrappers import wrap_engine
from kemforge.tools import tool

ECHO_WIPE_CYCLES = 32


@pytest.fixture
def icarus_on_path(monkeypatch):
    monkeypatch.setenv("PATH", str(tool("iverilog").parent), prepend=os.pathsep)


@pytest.fixture
def echo_core(tmp_path):
    """The files of kemforge_core with the echo engine inside, and its cycles for a wipe."""
    folder = tmp_path / "echo"
    folder.mkdir()
    shutil.copy(Path(__file__).with_name("echo_engine.v"), folder / "kemforge_engine.v")
    wrap_engine(folder, ECHO_WIPE_CYCLES)
    return sorted(folder.iterdir()), ECHO_WIPE_CYCLES + 1
