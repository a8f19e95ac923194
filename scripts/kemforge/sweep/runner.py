"""The process in which points are measured, one after another. supervisor.py starts it.

It outlives a point, so that Python and Sage start only once.
"""

import os
import shutil
import signal
import sys
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from multiprocessing.connection import Connection
from pathlib import Path

# What it sends: the tools are installed, a step begins or ends, and the point's result.
READY, STEP, RESULT = "ready", "step", "result"


def _leave_a_guardian(lifeline: int, channel: int) -> None:
    """It ends this process and its tools when the supervisor is gone, even by kill -9."""
    group, scratch = os.getpid(), tempfile.gettempdir()
    if os.fork():
        os.close(lifeline)
        return
    os.setpgid(0, 0)
    os.close(channel)
    os.read(lifeline, 1)
    with suppress(ProcessLookupError):
        os.killpg(group, signal.SIGKILL)
    shutil.rmtree(scratch, ignore_errors=True)
    os._exit(0)


def _serve(channel: Connection) -> None:
    from kemforge import progress
    from kemforge.sweep.measure import install_tools, measure

    one_sender = threading.Lock()

    def send(kind: str, content: object = None) -> None:
        with one_sender:
            channel.send((kind, content))

    @contextmanager
    def show(description: str) -> Iterator[None]:
        send(STEP, description)
        yield
        send(STEP, "")

    progress.show_steps_with(show)
    while True:
        point, inputs = channel.recv()
        install_tools(point)
        send(READY)
        send(RESULT, measure(point, inputs))


if __name__ == "__main__":  # python -m kemforge.sweep.runner LIFELINE CHANNEL
    lifeline, channel = map(int, sys.argv[1:])
    _leave_a_guardian(lifeline, channel)
    with suppress(OSError):
        # If the machine does run out of memory, the system ends a point and not another program.
        Path("/proc/self/oom_score_adj").write_text("1000")
    with suppress(EOFError):
        _serve(Connection(channel))
