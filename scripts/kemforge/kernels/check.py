"""Whether a kernel's RTL gives the right answers: alone, or in a core."""

from itertools import zip_longest

from kemforge.bench.cycles import measured_ops, workload
from kemforge.cache import cached_folder, digest
from kemforge.core.build import Core
from kemforge.core.cases import run_cases
from kemforge.errors import KemforgeError
from kemforge.kernels.build import BuiltKernel
from kemforge.kernels.model import Case
from kemforge.sim.rtl import RtlSimulator
from kemforge.sim.simulator import DeadlockError, Traffic
from kemforge.sim.streams import Run, run_streams

_STALL = 0.3
_SAMPLES_IN_A_CORE = 2
_TRAFFIC = Traffic(overlap=True, idle_percent=10, back_pressure_percent=50)


class WrongAnswerError(KemforgeError):
    """The hardware differs from the model, or from the scheme's reference."""


def check_kernel(kernel: BuiltKernel, seed: int = 0) -> Run:
    """Runs the model's case with and without stalls, and returns the run without."""
    case = kernel.model.case(seed)
    run = _checked_run(kernel, case, 0, seed)
    _checked_run(kernel, case, _STALL, seed)
    return run


def _checked_run(kernel: BuiltKernel, case: Case, stall: float, seed: int) -> Run:
    due = sum(map(len, case.expected.values()))
    run = run_streams(kernel.design, kernel.verilog, case.inputs, stall, seed, due=due)
    wrong = f"{kernel.title} is wrong{' when its streams stall' if stall else ''}"
    for name, expected in case.expected.items():
        given = run.outputs[name]
        for index, (ours, right) in enumerate(zip_longest(given, expected)):
            if ours is None or right is None:
                raise WrongAnswerError(
                    f"{wrong}: {name} gives {len(given):,} values, and the model {len(expected):,}"
                )
            if ours != right:
                raise WrongAnswerError(
                    f"{wrong}: value {index} of {name} is {ours} ({ours:#x}), "
                    f"and the model gives {right} ({right:#x})"
                )
    return run


def check_core(core: Core) -> None:
    """Every operation of every scheme, on random inputs and with stalls."""

    def fill(_: object) -> None:
        simulator = RtlSimulator(core)
        for scheme in core.set.schemes:
            ops = measured_ops(scheme)
            cases = [case for op in ops for case in workload(scheme, op, _SAMPLES_IN_A_CORE)]
            try:
                outcomes = run_cases(simulator, core.set, cases, _TRAFFIC)
            except DeadlockError as error:
                raise WrongAnswerError(f"{core.title} hangs: {error}") from None
            for outcome in (each for each in outcomes if each.fault):
                raise WrongAnswerError(
                    f"{core.title} is wrong in {outcome.case.op.label} of {scheme.name}: "
                    f"{outcome.fault}"
                )

    cached_folder("checked", digest(core.set.schemes, files=core.verilog), fill)
