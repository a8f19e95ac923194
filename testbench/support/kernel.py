"""Runs a small C++ top on lists of packed integers: natively, with AMD's types, and as RTL."""

import subprocess
from functools import cached_property
from pathlib import Path

from kemforge import hls
from kemforge.cache import cached_folder, digest
from kemforge.hls.compiler import emit_llvm, preprocess
from kemforge.hls.llvm.module import Module
from kemforge.hls.network import top_ports
from kemforge.kernels import pack, unpack
from kemforge.kernels.build import build_top
from kemforge.paths import HLS_SRC
from kemforge.sim.streams import run_streams

__all__ = ["Kernel", "pack", "unpack"]

SUPPORT = Path(__file__).parent
INCLUDES = [SUPPORT.parent]


class Kernel:
    """`source` is a file or C++ text, `directives` a file or Tcl text. Builds are cached.

    Each run takes {input port: values} and gives the values of all the other ports.
    """

    def __init__(self, source, top="top", defines=None, directives=""):
        self.source = _as_file(source, "top.cpp")
        self.top = top
        self._directives = _as_file(directives, "directives.tcl")
        self._defines = dict(defines or {})

    @cached_property
    def directives(self):
        return hls.read_directives(self._directives)

    @cached_property
    def defines(self):
        return self.directives.defines | self._defines

    @cached_property
    def _key(self):
        """Covers the source and exactly the headers that it includes."""
        text = preprocess(self.source, self.defines, INCLUDES)
        return digest(self.top, text, files=sorted((HLS_SRC / "base").rglob("*.hpp")))

    @cached_property
    def _built(self):
        return build_top(self.source, self.top, self.directives, self._defines, INCLUDES)

    @property
    def design(self):
        return self._built[0]

    @property
    def rtl_folder(self):
        return self._built[1]

    @property
    def verilog(self):
        return [self.rtl_folder / name for name in self.design.files]

    def c(self, inputs, amd_types=False):
        def fill(folder):
            (folder / "main.cpp").write_text(self._main())
            options = {"amd_types": amd_types, "includes": INCLUDES, "optimize": 0}
            hls.build_simulation([folder / "main.cpp"], folder / "run", self.defines, **options)

        key = digest(self._key, amd_types, files=[SUPPORT / "c_bench.hpp", Path(__file__)])
        program = cached_folder("kernels", key, fill) / "run"
        text = "".join(f"{port} {value:x}\n" for port in inputs for value in inputs[port])
        result = subprocess.run([program], input=text, capture_output=True, text=True, timeout=300)
        assert result.returncode == 0, f"C simulation failed:\n{result.stderr}"
        lines = [line.split() for line in result.stdout.splitlines()]
        return {port: [int(x, 16) for x in rest] for port, *rest in lines if port not in inputs}

    def amd(self, inputs):
        return self.c(inputs, amd_types=True)

    def rtl(self, inputs, stall=0.0, seed=0):
        """Each port idles on a share `stall` of the cycles. Registers power up at random."""
        return run_streams(self.design, self.verilog, inputs, stall, seed, lint=True)

    def check(self, inputs, amd=True):
        """Asserts that C, AMD's types and the RTL, with and without stalls, all agree.

        Returns the run of the RTL without stalls."""
        expected = self.c(inputs)
        if amd:
            assert self.amd(inputs) == expected, "AMD's types give other outputs"
        for stall in (0.3, 0.8, 0.0):
            run = self.rtl(inputs, stall)
            assert run.outputs == expected, f"the RTL differs from C when {stall:.0%} stalled"
        return run

    def _main(self):
        ports = top_ports(Module(emit_llvm(self.source, self.defines, INCLUDES)), self.top)
        lines = [f'#include "{self.source}"', '#include "support/c_bench.hpp"', "int main() {"]
        lines.append(f"  auto streams = bench::connect({self.top});")
        for index, port in enumerate(ports):
            fields = "".join(f" visit(x{f.path}, {f.bits});" for f in port.payload.fields)
            lines.append(
                f'  bench::add("{port.path}", std::get<{index}>(*streams), '
                f"[](auto& x, auto& visit) {{{fields} }});"
            )
        return "\n".join([*lines, "  bench::run();", "}\n"])


def _as_file(content, name):
    if isinstance(content, Path):
        return content.resolve()
    folder = cached_folder(
        "kernels", digest(name, content), lambda x: (x / name).write_text(content)
    )
    return folder / name
