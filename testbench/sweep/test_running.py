"""Sweeps on this machine, through the command."""

import signal
import subprocess
import sys
from dataclasses import replace
from types import SimpleNamespace

import psutil
import pytest

from kemforge.paths import ROOT
from kemforge.sweep import cluster
from kemforge.sweep.output.fit import winners
from kemforge.sweep.points import GIGABYTE, Figures, Result, Status, Timing
from kemforge.sweep.run import Options, SweepRun, recall, run_sweep
from kemforge.sweep.script import read_sweep
from kemforge.sweep.store import Limits, Record, Store
from kemforge.synth.area import Area
from support.command import as_json, kemforge
from sweep.study import Study, is_gone, started, wait_until

COUNTS = """sweep count {1 2 3 4} {
    set_parameter COUNT $count
    if {$count == 3} { set_parameter MODE wait }
}"""


def test_failures_are_recorded_and_the_sweep_goes_on(tmp_path):
    study = Study(
        tmp_path,
        """set_limits -memory 0.5
        sweep {mode addend} {wrong 3 starve 3 right 100 crash 3 hog 3 right 3} {
            set_parameter MODE $mode
            set_parameter ADDEND $addend
        }""",
    )
    assert "mode=hog addend=3: out-of-memory" in kemforge(*study.arguments, "--jobs", "1").stderr
    *failed, right = study.results()
    expected = [
        (Status.WRONG, "value 0 of out is"),
        (Status.WRONG, "out gives 8 values, and the model 9"),
        (Status.REFUSED, f"{study.folder}/kernel/adder.cpp:5:15: error"),
        (Status.ERROR, "ended by SIGABRT"),
        (Status.OUT_OF_MEMORY, "more than 0.5 GB, in the step: Checking adder"),
    ]
    for result, (status, reason) in zip(failed, expected, strict=True):
        assert (result.status, result.figures) == (status, None)
        assert reason in result.reason
    timing = right.figures.cycles["run"]
    assert (timing.median - timing.first_result, timing.interval) == (8, 1)
    assert 0 < right.figures.area.luts < 20
    assert right.figures.flat

    # Only the crash says nothing about its design.
    known = [result.status for result in recall(read_sweep(str(study.script)).points)]
    assert known == [Status.UNMEASURED if x == Status.ERROR else x for x, _ in expected] + ["ok"]


def test_a_hang_ends_at_the_time_limit_and_more_time_tries_again(tmp_path):
    study = Study(tmp_path, "point {set_parameter MODE wait}")
    kemforge(*study.arguments, "--time-limit", "1", exit_code=1)
    (result,) = study.results()
    assert result.status is Status.TIMEOUT
    assert "more than 1 s" in result.reason
    study.release()
    assert "Measured now: 0" in kemforge(*study.arguments, "--time-limit", "1", exit_code=1).stdout
    assert as_json(*study.arguments)["points"] == {"ok": 1}


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGINT])
def test_a_killed_sweep_leaves_no_process_and_loses_no_point(tmp_path, how):
    study = Study(tmp_path, COUNTS)
    with started("kemforge", *study.arguments, "--jobs", 1) as sweep:
        wait_until(lambda: 3 in study.counts(), sweep)
        sockets = psutil.Process(sweep.pid).net_connections()
        assert {each.laddr.ip for each in sockets} <= {"127.0.0.1"}
        sweep.send_signal(how)
        assert sweep.wait()
    wait_until(lambda: is_gone(study.seen()[-1][1]))
    study.release()
    found = as_json(*study.arguments)
    assert (found["points"], found["measured"]) == ({"ok": 4}, 2)
    assert sorted(study.counts()) == [1, 2, 3, 3, 4]


def test_points_are_known_by_their_content(tmp_path):
    study = Study(tmp_path, "sweep twin {a b} {}")
    assert as_json(*study.arguments)["measured"] == 1
    first = (study.out / "results.csv").read_text()

    command = [sys.executable, "-X", "importtime", "-m", "kemforge", *study.arguments]
    replay = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "kemforge.sweep.store" in replay.stderr
    assert not [name for name in ("distributed", "matplotlib") if name in replay.stderr]
    assert (study.out / "results.csv").read_text() == first

    moved = study.folder.copy(tmp_path / "moved") / study.script.name
    moved.write_text(moved.read_text().replace("twin", "renamed"))
    assert [result.status for result in recall(read_sweep(str(moved)).points)] == ["ok", "ok"]
    for name in "parts/addend.hpp", "model.py", "bytes_model.py", "adder.cpp":
        file = moved.parent / "kernel" / name
        text = file.read_text()
        file.write_text(text + "\n")
        assert recall(read_sweep(str(moved)).points)[0].status is Status.UNMEASURED
        file.write_text(text)


def test_a_deadline_and_another_try(tmp_path):
    study = Study(tmp_path, "point {set_parameter MODE wrong}")
    sweep = read_sweep(str(study.script))
    for options, status, tries in (
        (Options(minutes=1e-9), Status.UNMEASURED, 0),
        (Options(), Status.WRONG, 1),
        (Options(), Status.WRONG, 1),
        (Options(retry=True), Status.WRONG, 2),
    ):
        assert (run_sweep(sweep, options)[0].status, len(study.seen())) == (status, tries)


def test_winners_are_chosen_again_until_all_are_flat(tmp_path, monkeypatch):
    """Made-up figures: a flat synthesis shows the best point to be worse than the second."""
    study = Study(tmp_path, "sweep count {1 2 3} {set_parameter COUNT $count}")
    luts = {"1": (100, 104), "2": (102, 101), "3": (150, 150)}
    asked = []

    def distribute(_, orders):
        for order, _ in orders:
            count, flat = order.point.labels["count"], order.point.flat
            asked.append((count, flat))
            area, cycles = Area(luts[count][flat], 0, 0, 0, 0, 0), {"run": Timing(9, 9, 1)}
            figures = Figures(cycles, ["run"], area, 3, 200, False, flat, {}, "", 1)
            record = Record(Result(order.point, Status.OK, figures), order.limits)
            Store().save(order.key, record)
            yield order, record

    monkeypatch.setattr(cluster, "distribute", distribute)
    for _ in range(2):
        run = SweepRun(read_sweep(str(study.script)), Options())
        run.complete(winners)
        assert [result.figures.area.luts for result in run.results()] == [104, 101, 150]
    assert asked == [("1", False), ("2", False), ("3", False), ("1", True), ("2", True)]


def test_only_a_higher_limit_tries_again():
    limits = Limits(10, 100)
    late, large = (Record(Result(None, x), limits) for x in (Status.TIMEOUT, Status.OUT_OF_MEMORY))
    assert late.settles(replace(limits, memory=200))
    assert not late.settles(replace(limits, seconds=11))
    assert large.settles(Limits(11))
    assert not large.settles(replace(limits, memory=101))


@pytest.mark.parametrize(
    ("jobs", "limit", "has_cores", "expected"),
    [(None, None, False, 9), (None, None, True, 2), (None, 3, False, 3), (8, 5, True, 1)],
)
def test_no_more_points_run_than_the_memory_holds(monkeypatch, jobs, limit, has_cores, expected):
    memory = SimpleNamespace(available=10 * GIGABYTE)
    monkeypatch.setattr(cluster.psutil, "virtual_memory", lambda: memory)
    monkeypatch.setattr(cluster, "MEMORY_LIMIT", 16 * GIGABYTE)
    monkeypatch.setattr(cluster, "CPU_COUNT", 64)
    shares = cluster.local_shares(jobs, limit and limit * GIGABYTE, has_cores)
    assert shares == (expected, 9 * GIGABYTE)


@pytest.mark.campaign
def test_whole_cores(tmp_path):
    """A shipped core has the figures of `kemforge bench`, and a wrong task is found."""
    for name in "right", "wrong":
        (ROOT / "examples" / "kernel").copy(tmp_path / name)
    source = tmp_path / "wrong" / "divider.cpp"
    source.write_text(source.read_text().replace("(fraction + half)", "(fraction + half + half)"))
    (tmp_path / "cores.tcl").write_text("""describe_sweep -format 1
        set_core ml-kem-512 -profile compact
        set_samples 4
        sweep kernel {none right wrong} { set_kernel $kernel }
        point kernel refused { set_core saber; set_protect blind }""")
    kemforge("sweep", tmp_path / "cores.tcl", "--out", tmp_path / "out")
    shipped, right, wrong, refused = recall(read_sweep(str(tmp_path / "cores.tcl")).points)
    bench = as_json("bench", "ml-kem-512", "--profile", "compact", "--samples", "4")
    assert vars(shipped.figures.area) == bench["area"]
    assert (
        shipped.figures.cycles["decaps"].median == bench["cycles"]["ml-kem-512"]["decaps"]["median"]
    )
    assert right.figures.area != shipped.figures.area
    assert (wrong.status, refused.status) == (Status.WRONG, Status.REFUSED)
