"""Builds the tasks of a large design in several processes.

multiprocessing cannot start them. A fork inherits the locks that other threads hold, such as that
of standard error, and then hangs; its other methods run the caller's script again.
"""

import os
import pickle
import subprocess
import sys
from collections import deque
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import IO

from kemforge.errors import ToolError
from kemforge.hls.errors import SynthesisError
from kemforge.hls.replacement import Part
from kemforge.hls.task_builder import BuiltTask, build_task

type Outcome = BuiltTask | SynthesisError

_WORKERS = min(os.process_cpu_count() or 1, 4)
# A worker takes as long to start as several tasks take to build.
_LEAST_TASKS_FOR_WORKERS = 16
# It imports what its parent would. Ctrl-C, or its parent's end, ends it without a traceback.
_WORKER = f"""\
import signal, sys
signal.signal(signal.SIGINT, signal.SIG_DFL)
signal.signal(signal.SIGPIPE, signal.SIG_DFL)
sys.path[:] = sys.argv[1:]
from {__name__} import serve
serve()
"""


def build_tasks(part: Part) -> list[Outcome]:
    """In the order of the part's tasks."""
    indices = range(len(part.network.tasks))
    if len(indices) < _LEAST_TASKS_FOR_WORKERS or _WORKERS == 1:
        return [_build(part, index) for index in indices]
    pickled, pending = pickle.dumps(part), deque(indices)
    with ThreadPoolExecutor(_WORKERS) as pool:
        try:
            shares = [pool.submit(dict, _from_a_worker(pickled, pending)) for _ in range(_WORKERS)]
            outcomes = {index: x for share in shares for index, x in share.result().items()}
        finally:
            pending.clear()
    return [outcomes[index] for index in indices]


def serve() -> None:
    """A worker's life: it reads a part, and then answers each index with that task's outcome."""
    with suppress(EOFError, pickle.UnpicklingError):
        part = pickle.load(sys.stdin.buffer)
        while True:
            _send(sys.stdout.buffer, pickle.dumps(_build(part, pickle.load(sys.stdin.buffer))))


def _build(part: Part, index: int) -> Outcome:
    try:
        return build_task(part.module, part.network.tasks[index], part.directives)
    except SynthesisError as error:
        return error


def _send(pipe: IO[bytes], data: bytes) -> None:
    pipe.write(data)
    pipe.flush()


def _from_a_worker(part: bytes, pending: deque[int]) -> Iterator[tuple[int, Outcome]]:
    command = [sys.executable, "-P", "-c", _WORKER, *map(str, sys.path)]
    worker = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
    assert worker.stdin
    assert worker.stdout
    try:
        with worker, suppress(IndexError):  # It ends the loop once nothing is pending.
            _send(worker.stdin, part)
            while True:
                _send(worker.stdin, pickle.dumps(index := pending.popleft()))
                yield index, pickle.load(worker.stdout)
    except BrokenPipeError, EOFError, pickle.UnpicklingError:
        pending.clear()
        raise ToolError(f"a process that builds tasks ended with code {worker.wait()}") from None
