"""What leakage tests and fault campaigns both need to know of a kernel's case."""

from kemforge.errors import InputError
from kemforge.kernels.build import BuiltKernel
from kemforge.kernels.model import Case
from kemforge.sim.instrumented.machine import OUTPUT_BEATS


def awaited_of(kernel: BuiltKernel, case: Case) -> dict[str, int]:
    awaited = {name: len(values) for name, values in case.expected.items()}
    if max(awaited.values()) > OUTPUT_BEATS:
        raise InputError(
            f"{kernel.description.model}: for traces and faults, a case may have at most "
            f"{OUTPUT_BEATS:,} answers on each output"
        )
    return awaited
