"""Runs the Verilog of any top in Verilator, on lists of packed integers.

A kernel's bench takes longer to build than to run, so it is one unoptimised translation unit over
a precompiled header and a precompiled library.
"""

import subprocess
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from kemforge.cache import cached_folder, digest
from kemforge.errors import InputError, KemforgeError
from kemforge.hls import Design
from kemforge.hls.backend.verilog import instance
from kemforge.native import run_clang
from kemforge.sim.verilator import RUNTIME, compiler_flags, linked_into, runtime_object
from kemforge.tools import environment_of, run_tool

_BENCH = Path(__file__).with_name("stream_bench")
_ENDS = [_BENCH / "bench_source.sv", _BENCH / "bench_sink.sv"]
_MAIN = _BENCH / "main.cpp"
# A run ends after so many cycles without a transfer: the second if values are still due.
QUIET_CYCLES, PATIENT_CYCLES = 2000, 1_000_000
_MOST_SURPLUS_VALUES = 1_000_000


class StreamError(KemforgeError):
    """The design broke the rules of a stream, or its outputs never stop."""


@dataclass(frozen=True)
class Run:
    outputs: dict[str, list[int]]
    # The cycle of each transfer, on inputs and outputs.
    times: dict[str, list[int]]

    @property
    def cycles(self) -> int:
        """From the first transfer to the last, both included."""
        moments = [time for times in self.times.values() for time in times]
        return max(moments) - min(moments) + 1


def run_streams(
    design: Design,
    verilog: Sequence[Path],
    inputs: Mapping[str, Sequence[int]],
    stall: float = 0.0,
    seed: int = 0,
    *,
    due: int = 0,
    lint: bool = False,
    folder: Path | None = None,
) -> Run:
    """Each port idles on a share `stall` of the cycles. Registers power up at random.

    `due` is how many values the outputs owe in all. With `lint`, any warning of Verilator's is an
    error. The simulation runs in `folder`, if the design writes files.
    """
    wanted = [port.name for port in design.ports if port.direction == "in"]
    if set(inputs) != set(wanted):
        raise InputError(f"the inputs of {design.top} are {wanted}, not {list(inputs)}")
    options = [f"+stall={round(100 * stall)}", f"+due={due}", f"+verilator+seed+{seed + 1}"]
    command = [str(_program(design, verilog, lint)), *options, "+verilator+rand+reset+2"]
    with TemporaryDirectory(prefix="kemforge-") as scratch:
        place = folder or Path(scratch)
        for name, values in inputs.items():
            (place / f"{name}.hex").write_text("".join(f"{value:x}\n" for value in values))
        result = subprocess.run(command, cwd=place, capture_output=True, text=True)
    lines = result.stdout.splitlines()
    if result.returncode:
        causes = [line.rpartition(": ")[2] for line in lines if "%Fatal" in line]
        raise StreamError("".join(causes) or result.stderr or f"exit code {result.returncode}")

    outputs: dict[str, list[int]] = {x.name: [] for x in design.ports if x.direction == "out"}
    times: dict[str, list[int]] = {port.name: [] for port in design.ports}
    for name, cycle, *value in map(str.split, lines):
        if name in times:
            times[name].append(int(cycle))
        if name in outputs:
            outputs[name].append(int(value[0], 16))
    return Run(outputs, times)


def _bench(design: Design) -> str:
    body, pins = [], {"clk": "clk", "rst": "rst", "wipe": "1'b0"}
    for port in design.ports:
        signals = {signal: f"{port.name}_{signal}" for signal in ("data", "valid", "ready")}
        pins |= {name: name for name in signals.values()}
        body += [
            f"  wire [{port.width - 1}:0] {port.name}_data;",
            f"  wire {port.name}_valid, {port.name}_ready;",
            instance(
                "bench_source" if port.direction == "in" else "bench_sink",
                f"{port.name}_end",
                {"WIDTH": port.width, "NAME": port.name},
                {name: name for name in ("clk", "rst", "cycle", "stall_percent")} | signals,
            ),
        ]
    moves = {port: f"({port.name}_valid && {port.name}_ready)" for port in design.ports}
    given = "".join(f" - int'{move}" for port, move in moves.items() if port.direction == "out")
    return f"""module bench (input logic clk);
  int cycle = -2, quiet = 0, stall_percent, all_due, due;
  wire rst = cycle < 0;
  initial void'($value$plusargs("stall=%d", stall_percent));
  initial void'($value$plusargs("due=%d", all_due));
{"\n".join(body)}
{instance(design.top, "dut", {}, pins)}
  always @(posedge clk) begin
    cycle <= cycle + 1;
    quiet <= {" || ".join(moves.values())} ? 0 : quiet + 1;
    due <= rst ? all_due : due{given};
    if (quiet >= (due > 0 ? {PATIENT_CYCLES} : {QUIET_CYCLES})) $finish;
    if (!rst && due < -{_MOST_SURPLUS_VALUES}) $fatal(1, "the outputs never stop");
  end
endmodule
"""


def _program(design: Design, verilog: Sequence[Path], lint: bool) -> Path:
    text = _bench(design)
    options = ["--cc", "--x-initial", "unique", "--x-assign", "unique", "--Mdir", "."]
    options += ["-Wall", "-Wno-PROCASSINIT"] if lint else ["-Wno-fatal", "-Wno-lint"]

    def fill(folder: Path) -> None:
        with TemporaryDirectory(prefix="kemforge-") as name:
            scratch = Path(name)
            (scratch / "bench.sv").write_text(text)
            sources = ["bench.sv", *linked_into(scratch, [*_ENDS, *verilog])]
            run_tool("verilator", *options, "--top-module", "bench", *sources, cwd=scratch)
            parts = [file.name for file in sorted(scratch.glob("*.cpp"))]
            parts += linked_into(scratch, [_MAIN])
            (scratch / "all.cc").write_text("".join(f'#include "{part}"\n' for part in parts))
            inputs = scratch / "all.cc", *map(runtime_object, RUNTIME)
            run_clang(*compiler_flags("-O0"), f"-I{scratch}", *inputs, "-o", folder / "run")

    key = digest(text, options, environment_of("verilator"), files=[*verilog, *_ENDS, _MAIN])
    return cached_folder("benches", key, fill) / "run"
