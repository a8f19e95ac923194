"""What the subjects share that are a kernel alone, with no core around it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from kemforge.kernels.build import BuiltKernel
from kemforge.protect.kernel import DecryptKernel
from kemforge.sim.instrumented import Model, instrument_design


@dataclass(frozen=True)
class DesignSubject[Kernel: BuiltKernel | DecryptKernel]:
    """A subclass adds `job`."""

    kernel: Kernel
    watchdog_cycles = 0

    @property
    def title(self) -> str:
        return self.kernel.title

    @property
    def verilog(self) -> Sequence[Path]:
        return self.kernel.verilog

    @cached_property
    def model(self) -> Model:
        return instrument_design(self.kernel.design, self.verilog)
