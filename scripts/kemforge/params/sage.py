"""Calls into the scripts of sage/, which live in one Sage process for as long as we do."""

import atexit
import functools
import pickle
import subprocess
import threading
from typing import Any

from kemforge.errors import InputError, ToolError
from kemforge.paths import SAGE
from kemforge.tools import tool, tool_variables

_one_call_at_a_time = threading.Lock()


@functools.cache
def _server() -> subprocess.Popen[bytes]:
    process = subprocess.Popen(
        [tool("sage-python"), SAGE / "server.py"],
        env=tool_variables("sage-python") | {"PYTHONPATH": "", "OMP_NUM_THREADS": "1"},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
    )
    atexit.register(_stop, process)
    return process


def _stop(process: subprocess.Popen[bytes]) -> None:
    process.kill()
    process.wait()


def ask_sage(function: str, *arguments: object) -> Any:
    """The result of "module.function". Its ValueError comes back as an InputError."""
    with _one_call_at_a_time:
        server = _server()
        assert server.stdin
        assert server.stdout
        try:
            pickle.dump((function, arguments), server.stdin)
            server.stdin.flush()
            outcome, answer = pickle.load(server.stdout)
        except BaseException as error:
            # An answer that is still on its way must not go to the next call.
            _stop(server)
            _server.cache_clear()
            if isinstance(error, EOFError | OSError):
                raise ToolError(f"Sage stopped during {function}") from None
            raise
    if outcome == "done":
        return answer
    raise InputError(answer) if outcome == "refused" else ToolError(f"Sage failed:\n{answer}")
