"""A scheduler and two workers on loopback. Each has a cache of its own, as on separate machines."""

import json
import os
import socket
import subprocess
from contextlib import ExitStack

import pytest
from distributed import Client

from kemforge.paths import cache_dir
from kemforge.sweep.inputs import Inputs
from kemforge.sweep.points import Status
from kemforge.sweep.script import read_sweep
from kemforge.sweep.store import Limits
from kemforge.sweep.supervisor import Order, carry_out
from support.command import as_json, kemforge
from sweep.study import Study, is_gone, started, wait_until

LOOPBACK = "--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"


def machine(root, name):
    """Nothing but the tools is installed."""
    cache = root / name / "cache"
    cache.mkdir(parents=True)
    for kind in "tools", "runtime":
        (cache_dir() / kind).mkdir(parents=True, exist_ok=True)
        (cache / kind).symlink_to(cache_dir() / kind)
    variables = {"KEMFORGE_CACHE": str(cache), "WORKER_NAME": name}
    return {"cwd": cache.parent, "env": os.environ | variables}


def start_scheduler(stack, root):
    contact = root / "scheduler.json"
    arguments = "scheduler", *LOOPBACK, "--port", 0, "--scheduler-file", contact
    scheduler = stack.enter_context(started("dask", *arguments, **machine(root, "head")))
    wait_until(lambda: contact.exists() and contact.read_text().endswith("}"), scheduler)
    return scheduler, json.loads(contact.read_text())["address"]


def test_a_worker_dies_in_the_middle(tmp_path):
    study = Study(
        tmp_path,
        """sweep count {1 2 3 4 5 6} {
            set_parameter COUNT $count
            if {$count > 2} { set_parameter MODE wait }
        }""",
    )
    with ExitStack() as stack:
        _, address = start_scheduler(stack, tmp_path)
        arguments = "worker", address, *LOOPBACK, "--nthreads", 1, "--no-nanny"
        doomed, survivor = (
            stack.enter_context(started("dask", *arguments, **machine(tmp_path, name)))
            for name in ("doomed", "survivor")
        )
        with Client(address) as client:
            client.wait_for_workers(2, timeout=300)

        arguments = *study.arguments, "--scheduler", address, "--json"
        sweep = stack.enter_context(started("kemforge", *arguments, stdout=subprocess.PIPE))

        def held():
            return [(x, pid) for x, pid, name in study.seen() if name == "doomed" and x > 2]

        wait_until(held, sweep, doomed, survivor)
        # From here on, no worker can read the user's files.
        study.folder.rename(tmp_path / "away")
        doomed.kill()
        ((lost, pid),) = held()
        wait_until(lambda: is_gone(pid))
        study.release()
        found = json.loads(sweep.communicate(timeout=600)[0])

    assert found["points"] == {"ok": 6}
    assert [name for count, _, name in study.seen() if count == lost] == ["doomed", "survivor"]
    assert sorted(study.counts()) == sorted([1, 2, 3, 4, 5, 6, lost])
    runs = [result.figures.cycles["run"] for result in study.results()]
    assert [run.median - run.first_result for run in runs] == [1, 2, 3, 4, 5, 6]

    # The client has kept the results, so it needs the cluster no more.
    (tmp_path / "away").rename(study.folder)
    assert as_json(*study.arguments, "--scheduler", address)["measured"] == 0


def test_the_scheduler_dies_while_no_worker_has_joined(tmp_path, monkeypatch):
    monkeypatch.setenv("DASK_DISTRIBUTED__COMM__TIMEOUTS__CONNECT", "5s")
    with ExitStack() as stack:
        scheduler, address = start_scheduler(stack, tmp_path)
        arguments = *Study(tmp_path, "point {}").arguments, "--scheduler", address
        options = {"stderr": subprocess.PIPE, "text": True}
        sweep = stack.enter_context(started("kemforge", *arguments, **options))
        assert any("Waiting for a worker" in line for line in sweep.stderr)
        scheduler.kill()
        message = sweep.stderr.read()
        assert "Traceback" not in message, message
        assert "the connection to the scheduler is lost" in message
        assert sweep.wait() == 3


def test_a_worker_of_another_version_measures_nothing(tmp_path):
    study = Study(tmp_path, "point {}")
    (point,) = read_sweep(str(study.script)).points
    order = Order("key", point, Limits(10, 10**9), "another", True, False, None)
    result = carry_out(order, Inputs.of(point.kernel)).result
    assert (result.status, study.seen()) == (Status.ERROR, [])
    assert "another version" in result.reason


@pytest.mark.parametrize("scheme", ["tcp", "nonsense"])
def test_no_scheduler(tmp_path, scheme, monkeypatch):
    monkeypatch.setenv("DASK_DISTRIBUTED__COMM__TIMEOUTS__CONNECT", "1s")
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"{scheme}://127.0.0.1:{deaf.getsockname()[1]}"
        arguments = *Study(tmp_path, "point {}").arguments, "--scheduler", address
        assert address in kemforge(*arguments, exit_code=3 if scheme == "tcp" else 2).stderr
