"""A worker's side of a sweep: each point runs in a process that is watched for time and memory."""

import os
import signal
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import suppress
from dataclasses import dataclass, replace
from multiprocessing import Pipe
from pathlib import Path
from typing import NamedTuple, cast

import psutil

from kemforge.paths import cache_dir
from kemforge.sweep import runner
from kemforge.sweep.inputs import Inputs
from kemforge.sweep.keys import fingerprint
from kemforge.sweep.points import GIGABYTE, Point, Result, Status
from kemforge.sweep.store import Limits, Record, Store

_WATCH_SECONDS = 0.25
_LOG = "runner.log"
_ONLY_A_SHARE = "That was its share of the memory: give a higher --memory-limit to try again."


@dataclass(frozen=True)
class Order:
    """`installation` is the client's fingerprint, and `last_start` a time of day."""

    key: str
    point: Point
    limits: Limits
    installation: str
    is_remote: bool
    retry: bool
    last_start: float | None


class _Share(NamedTuple):
    """What one point may use. `memory` is in bytes."""

    memory: int
    processors: int


class _Runner:
    """`purpose` tells which code and which models it may have imported."""

    def __init__(self, purpose: object, processors: int) -> None:
        self.purpose = purpose
        self._scratch = Path(tempfile.mkdtemp(prefix="kemforge-"))
        self._channel, far_channel = Pipe()
        far_lifeline, self._lifeline = Pipe(duplex=False)
        ends = far_lifeline.fileno(), far_channel.fileno()
        with far_channel, far_lifeline, (self._scratch / _LOG).open("wb") as log:
            self._process = subprocess.Popen(
                [sys.executable, "-m", runner.__name__, *map(str, ends)],
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                pass_fds=ends,
                cwd=self._scratch,
                env=os.environ | _runner_variables(self._scratch, processors),
                start_new_session=True,
            )

    @property
    def is_alive(self) -> bool:
        return self._process.poll() is None

    def stop(self) -> None:
        if self.is_alive:
            with suppress(ProcessLookupError):
                os.killpg(self._process.pid, signal.SIGKILL)
        self._process.wait()
        self._lifeline.close()

    def measure(self, point: Point, inputs: Inputs, seconds: float, memory: int) -> Result:
        """The clock starts when the tools are installed."""
        started: float | None = None
        step = ""

        def failure(status: Status, reason: str) -> Result:
            self.stop()
            during = f", in the step: {step}" if step else ""
            spent = time.monotonic() - started if started else 0.0
            return Result(point, status, None, reason + during, round(spent, 2))

        with suppress(EOFError, OSError):
            self._channel.send((point, inputs))
            while self.is_alive:
                if self._channel.poll(_WATCH_SECONDS):
                    kind, content = self._channel.recv()
                    if kind == runner.RESULT:
                        return cast(Result, content)
                    step = content or ""
                    started = time.monotonic() if kind == runner.READY else started
                elif started and self._exceeds(memory):
                    limit = f"{memory / GIGABYTE:.3g} GB"
                    return failure(Status.OUT_OF_MEMORY, f"it needed more than {limit}")
                if started and time.monotonic() - started > seconds:
                    return failure(Status.TIMEOUT, f"it took more than {seconds:g} s")
        return failure(Status.ERROR, self._last_words())

    def _exceeds(self, memory: int) -> bool:
        """Resident sizes are quick to read, but count twice what a forked child shares."""
        with suppress(psutil.Error):
            root = psutil.Process(self._process.pid)
            family = [root, *root.children(recursive=True)]
            if sum(each.memory_info().rss for each in family) > memory:
                return bool(sum(each.memory_full_info().pss for each in family) > memory)
        return False

    def _last_words(self) -> str:
        code, lines = self._process.wait(), []
        with suppress(OSError):
            lines = (self._scratch / _LOG).read_text(errors="replace").splitlines()
        how = f"by {signal.Signals(-code).name}" if code < 0 else f"with exit code {code}"
        if code == -signal.SIGKILL:
            how += ", as when the machine runs out of memory"
        return "\n".join([f"its process ended {how}", *lines[-5:]])


def _runner_variables(scratch: Path, processors: int) -> dict[str, str]:
    """The runner works in its scratch folder, so the paths that it gets are absolute."""
    return {
        "TMPDIR": str(scratch),
        "KEMFORGE_CACHE": str(cache_dir()),
        "PYTHONPATH": os.pathsep.join(str(Path(x).absolute()) for x in sys.path),
        "OPENBLAS_NUM_THREADS": "1",
        # Or each point would start a Yosys for every processor, within its share of the memory.
        "PYTHON_CPU_COUNT": str(processors),
    }


_lock = threading.Lock()
_idle: list[_Runner] = []
_busy: set[_Runner] = set()


def stop_runners(busy_too: bool = False) -> None:
    with _lock:
        for each in [*_idle, *(_busy if busy_too else ())]:
            each.stop()
        _idle.clear()


def _measure(order: Order, inputs: Inputs, share: _Share, installation: str) -> Result:
    purpose = installation, inputs.key
    with _lock:
        spare = _idle.pop() if _idle else None
        if spare and not (spare.purpose == purpose and spare.is_alive):
            spare.stop()
            spare = None
        _busy.add(chosen := spare or _Runner(purpose, share.processors))
    try:
        return chosen.measure(order.point, inputs, order.limits.seconds, share.memory)
    finally:
        with _lock:
            _busy.remove(chosen)
            _idle.append(chosen)


def _share_of_worker(memory_limit: int | None) -> _Share:
    """Each thread of the Dask worker that this runs in gets the same."""
    from dask.system import CPU_COUNT
    from distributed import get_worker
    from distributed.system import MEMORY_LIMIT

    worker = get_worker()
    memory, threads = worker.memory_manager.memory_limit or MEMORY_LIMIT, worker.state.nthreads
    return _Share(memory_limit or memory // threads, max(1, CPU_COUNT // threads))


def carry_out(order: Order, inputs: Inputs) -> Record:
    """The Dask task. The worker keeps the record too, in case the client is gone."""
    store, installation = Store(), fingerprint()
    if order.is_remote and installation != order.installation:
        reason = "the worker has another version of kemforge than the client"
        return Record(Result(order.point, Status.ERROR, reason=reason), order.limits)
    share = _share_of_worker(order.limits.memory)
    limits = replace(order.limits, memory=share.memory)
    known = store.load(order.key)
    if known and known.settles(order.limits) and (known.result.figures or not order.retry):
        return known
    if order.last_start and time.time() > order.last_start:
        return Record(Result(order.point, Status.UNMEASURED, reason="time was up"), limits)
    result = _measure(order, inputs, share, installation)
    if result.status is Status.OUT_OF_MEMORY and not order.limits.memory:
        result = replace(result, reason=f"{result.reason}. {_ONLY_A_SHARE}")
    record = Record(result, limits)
    # In a checkout the sources may be edited meanwhile, and then the key is not this record's.
    if record.settles(limits) and installation == order.installation == fingerprint():
        store.save(order.key, record)
    return record
