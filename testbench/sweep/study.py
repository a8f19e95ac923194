"""A small kernel in a user's folder, whose model can misbehave and notes each point it sees."""

import secrets
import signal
import subprocess
import sys
import time
from contextlib import contextmanager

import psutil

from kemforge.sweep.output import read_results

SOURCE = """#include "base/bits.hpp"
#include "base/task.hpp"
#include "parts/addend.hpp"
using namespace kemforge;
static_assert(KEMFORGE_ADDEND < 100, "too large an addend");

struct Adder {
  void step(Stream<UInt<8>>& in, Stream<UInt<8>>& out) { out.write(in.read() + ADDEND); }
};

void top(Stream<UInt<8>>& in, Stream<UInt<8>>& out) {
  static Adder adder;
  run(adder, in, out);
}
"""
MODEL = """import os, pathlib, signal, subprocess, sys, time

from bytes_model import wrap

def cases(parameters, rng):
    mode, count = parameters["MODE"], parameters["COUNT"]
    with open(NOTES / "seen", "a") as file:
        print(count, os.getpid(), os.environ.get("WORKER_NAME", "local"), file=file)
    if mode == "hang":
        time.sleep(1000)
    if mode == "hog":
        subprocess.run([sys.executable, "-c", "import time; x = b'x' * 2**29; time.sleep(1000)"])
    if mode == "crash":
        os.kill(os.getpid(), signal.SIGABRT)
    while mode == "wait" and not (NOTES / "go").exists():
        time.sleep(0.05)
    values = rng.choices(range(256), k=count)
    answers = [wrap(x + parameters["ADDEND"] + (mode == "wrong")) for x in values]
    return {"in": values}, {"out": answers + [0] * (mode == "starve")}
"""
HEAD = """describe_sweep -format 1
set_kernel kernel
"""


class Study:
    """The model names a folder of its own, so the cache knows its Verilog but no point."""

    def __init__(self, root, script):
        self.folder, self.notes = root / "my $study [1]", root / secrets.token_hex(8)
        self.script, self.out = self.folder / "my sweep.tcl", root / "out"
        files = {
            "my sweep.tcl": HEAD + script,
            "kernel/adder.cpp": SOURCE,
            "kernel/parts/addend.hpp": "constexpr int ADDEND = KEMFORGE_ADDEND;\n",
            "kernel/bytes_model.py": "def wrap(x):\n    return x % 256\n",
            "kernel/model.py": f"{MODEL}\nNOTES = pathlib.Path({str(self.notes)!r})\n",
            "kernel/kernel.toml": 'format = 1\nsource = "adder.cpp"\nmodel = "model.py"\n'
            'defines = { ADDEND = 3, COUNT = 8, MODE = "right" }\n',
        }
        for name, text in files.items():
            (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
            (self.folder / name).write_text(text)
        self.notes.mkdir()
        (self.notes / "seen").touch()

    @property
    def arguments(self):
        return "sweep", self.script, "--out", self.out

    def seen(self):
        """Each point's COUNT, process and worker, in the order in which they began."""
        lines = map(str.split, (self.notes / "seen").read_text().splitlines())
        return [(int(count), int(pid), worker) for count, pid, worker in lines]

    def counts(self):
        return [count for count, _, _ in self.seen()]

    def release(self):
        (self.notes / "go").touch()

    def results(self):
        return read_results(self.out / "results.json")[1]


@contextmanager
def started(*arguments, **options):
    # The background jobs of a shell ignore Ctrl-C, and pass that on.
    options["preexec_fn"] = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
    with subprocess.Popen([sys.executable, "-m", *map(str, arguments)], **options) as process:
        try:
            yield process
        finally:
            process.kill()


def wait_until(condition, *processes):
    """The time is only there to end a test that would hang."""
    end = time.monotonic() + 600
    while not condition():
        assert time.monotonic() < end
        assert all(process.poll() is None for process in processes)
        time.sleep(0.05)


def is_gone(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True
