"""`package` and `bench` hand over all else before the area, which takes minutes."""

import json
from pathlib import Path

import pytest
from typer.testing import CliRunner

from core.matrix import on_core
from kemforge.bench import area
from kemforge.cache import NotCachedError, digest
from kemforge.cli.main import app
from kemforge.core.build import build_core
from kemforge.package.wrapper import Bus, Wrapper
from kemforge.synth.area import Area
from kemforge.synth.xilinx import Synthesis
from package.test_contents import sheet_of

CORE = "ml-kem-512", "compact"
STAND_IN = Synthesis("xc7", Area(12_345, 1, 2, 3, 4, 5.5), 3.21, {})


def no_flat_one(*_):
    raise NotCachedError


@pytest.fixture
def syntheses(tmp_path, monkeypatch):
    """What each synthesis by task will give or raise. Its totals get keys of this test's own."""
    outcomes = []

    def synthesize(*_):
        if isinstance(outcome := outcomes.pop(0), BaseException):
            raise outcome
        return outcome

    salt = str(tmp_path), tmp_path.stat().st_mtime_ns
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(area, "synthesize_by_task", synthesize)
    monkeypatch.setattr(area, "synthesize", no_flat_one)
    monkeypatch.setattr(area, "digest", lambda *parts, files: digest(salt, *parts, files=files))
    return outcomes


def invoke(command, *options):
    arguments = [command, CORE[0], "--profile", CORE[1], *options]
    return CliRunner().invoke(app, arguments, catch_exceptions=False)


@on_core(*CORE)
def test_a_package_outlives_ctrl_c_and_gets_its_area_later(syntheses):
    syntheses += [KeyboardInterrupt(), STAND_IN]
    assert invoke("package", "--out", "ip").exit_code == 130
    assert "Not measured" in sheet_of("ip")
    assert Path("ip/rtl/kemforge_core.v").is_file()

    figures = json.loads(invoke("package", "--out", "ip", "--json").stdout)["figures"]
    assert (figures["area"]["luts"], figures["method"]) == (12_345, "by task")
    assert all(text in sheet_of("ip") for text in ("12,345", "Yosys, task by task; the delay"))

    again = invoke("package", "--out", "ip")
    assert ("unchanged" in again.stdout, again.stderr) == (True, "")


@on_core(*CORE)
def test_bench_gives_its_cycles_and_its_picture_before_the_area(syntheses):
    syntheses += [KeyboardInterrupt(), STAND_IN]
    options = "--samples", "4", "--picture", "out/bench.html"
    stopped = invoke("bench", *options)
    assert (stopped.exit_code, "Median cycles" in stopped.stdout) == (130, True)
    assert "12,345" not in Path("out/bench.html").read_text()

    assert "a synthesis of each task" in invoke("bench", *options).stdout
    assert "12,345" in Path("out/bench.html").read_text()


@pytest.mark.campaign
def test_a_wrapped_core_by_task_is_within_five_percent(monkeypatch):
    core, wrapper = build_core("rlwe-256-cpa", "compact", research=True), Wrapper(bus=Bus.AXI_LITE)
    flat = area.total_area(core, True, wrapper)
    monkeypatch.setattr(area, "FLAT", "never cached")

    monkeypatch.setattr(area, "synthesize", no_flat_one)
    by_task = area.total_area(core, False, wrapper)
    assert (by_task.method, flat.method) == ("by task", "flat")
    assert by_task.area.luts == pytest.approx(flat.area.luts, rel=0.05)
    assert by_task.area.flip_flops == pytest.approx(flat.area.flip_flops, rel=0.01)
    assert by_task.delay_ns == pytest.approx(flat.delay_ns, rel=0.05)
