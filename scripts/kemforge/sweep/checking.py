"""Builds a point's design, and checks and times its RTL."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from random import Random

from kemforge import progress
from kemforge.bench.benchmark import Benchmark, run_benchmark
from kemforge.bench.cycles import default_samples, interval_of, main_ops, require_right
from kemforge.bench.survey import ML_KEM_SAMPLES
from kemforge.cache import NotCachedError, cached_folder, digest, without_filling
from kemforge.core.build import Core, build_core
from kemforge.core.exchange import exchange_keys
from kemforge.core.reference import reference_name
from kemforge.core.sets import ML_KEM
from kemforge.kernels.build import build_kernel
from kemforge.kernels.check import check_kernel
from kemforge.kernels.description import KernelDescription
from kemforge.sim.rtl import RtlSimulator
from kemforge.sim.simulator import Traffic
from kemforge.sim.streams import Run
from kemforge.sweep.failures import failing_as
from kemforge.sweep.points import KERNEL_RUN, Point, Status, Timing
from kemforge.sweep.sets import core_set_of
from kemforge.synth.cores import route_core, route_design, synthesize_core, synthesize_design
from kemforge.synth.ecp5 import Routing
from kemforge.synth.parts import find_part
from kemforge.synth.xilinx import Synthesis
from kemforge.vendor.kernel import VitisKernelFlow
from kemforge.vendor.vitis import VitisFlow

_STALLS = Traffic(overlap=True, idle_percent=30, back_pressure_percent=30, seed=1)


@dataclass(frozen=True)
class Checked:
    """A design that gave the right answers, and how to get its area and its clock."""

    cycles: dict[str, Timing]
    main_operations: list[str]
    checked_against: str
    samples: int
    synthesize: Callable[[], Synthesis | Routing]
    research: bool = False
    warnings: Sequence[str] = ()


def checked_core(point: Point, profile: Path, kernel: KernelDescription | None) -> Checked:
    family = find_part(point.part).family
    synthesize: Callable[[], Synthesis | Routing]
    warnings: list[str] = []
    with failing_as(Status.REFUSED):
        core_set = core_set_of(point)
        if kernel:
            core_set = core_set.with_kernel(replace(kernel, replaces=point.replaces))
        if point.backend == "vitis":
            built = VitisFlow(core_set, str(profile), point.part).build()
            core, warnings, synthesize = built.core, built.warnings, lambda: built.report.synthesis
        else:
            core = build_core(core_set, str(profile))
            by_yosys = partial(synthesize_core, core, family, flat=point.flat)
            synthesize = partial(route_core, core) if family == "ecp5" else by_yosys
    with failing_as(Status.WRONG):
        _check_exchange(core)
        benchmark = _benchmark(core, point.samples)

    cycles: dict[str, Timing] = {}
    main = []
    for scheme, operations in benchmark.cycles.items():
        prefix = f"{scheme.name} " if len(core_set.schemes) > 1 else ""
        cycles |= {prefix + op.label: Timing(**vars(each)) for op, each in operations.items()}
        main += [prefix + op.label for op in main_ops(scheme)]
    reference = reference_name(core_set.schemes[0])
    research = bool(core_set.research_reasons)
    return Checked(cycles, main, reference, benchmark.samples, synthesize, research, warnings)


def _check_exchange(core: Core) -> None:
    """What the timed runs leave out: stalls, and a ciphertext that must be rejected."""

    def fill(_: Path) -> None:
        simulator = RtlSimulator(core)
        with progress.step(f"Checking {core.title}"):
            for scheme in core.set.schemes:
                require_right(exchange_keys(simulator, core.set, scheme, Random(0), _STALLS))

    key = digest("exchange", _STALLS, core.set.schemes, files=core.verilog)
    cached_folder("checked", key, fill)


def _benchmark(core: Core, samples: int | None) -> Benchmark:
    """A core of reports/ has been timed already, on more inputs than a sweep has time for."""
    schemes = core.set.schemes
    if core.set.family == ML_KEM and not samples:
        with suppress(NotCachedError), without_filling("cycles"):
            return run_benchmark(core, schemes, ML_KEM_SAMPLES)
    return run_benchmark(core, schemes, samples or default_samples(schemes[0]))


def checked_kernel(point: Point, profile: Path, description: KernelDescription) -> Checked:
    family = find_part(point.part).family
    synthesize: Callable[[], Synthesis | Routing]
    warnings: list[str] = []
    with failing_as(Status.REFUSED):
        if point.backend == "vitis":
            built = VitisKernelFlow(description, profile, point.part).build()
            kernel, warnings = built.kernel, built.warnings
            synthesize = lambda: built.report.synthesis  # noqa: E731
        else:
            kernel = build_kernel(description, profile)
            design, verilog = kernel.design, kernel.verilog
            synthesize = partial(synthesize_design, design, verilog, family)
            if family == "ecp5":
                synthesize = partial(route_design, design, verilog)
    with failing_as(Status.WRONG), progress.step(f"Checking {description.name}"):
        run = check_kernel(kernel)
    assert description.model
    values = sum(map(len, run.outputs.values()))
    cycles = {KERNEL_RUN: _timing_of(run)}
    return Checked(
        cycles, [KERNEL_RUN], description.model.name, values, synthesize, False, warnings
    )


def _timing_of(run: Run) -> Timing:
    """The interval is that of the output which gives the most values."""
    outputs = [run.times[name] for name in run.outputs if run.times[name]]
    start = min(times[0] for times in run.times.values() if times)
    busiest = max(outputs, key=len)
    interval = interval_of(busiest) if len(busiest) > 1 else None
    return Timing(run.cycles, run.cycles, interval, min(times[0] for times in outputs) - start)
