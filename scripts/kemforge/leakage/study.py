"""A whole test, from a source of traces to its verdict, table and picture."""

from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np

from kemforge import progress
from kemforge.errors import InputError
from kemforge.leakage import plots
from kemforge.leakage.attack import Attack, attack, require_attackable, require_short
from kemforge.leakage.batches import Batch, Bytes
from kemforge.leakage.files import TraceFolder, exported
from kemforge.leakage.lockstep import LockstepBench
from kemforge.leakage.registers import with_registers
from kemforge.leakage.ring import Ring
from kemforge.leakage.simulation import WHOLE, Bench
from kemforge.leakage.ttest import ORDERS, THRESHOLD, Finding, TTest, t_figure, t_test
from kemforge.tables import Table, figure

SIMULATED = (
    "These traces are simulated from registers and memory ports. They are no lab measurement: "
    "they show no glitches, wires or coupling."
)
_UNEVEN = 0.25  # Of all traces, in the smaller class.


@dataclass(frozen=True)
class Report:
    title: str
    verdict: str
    table: Table
    plot: Path
    simulated: bool
    details: Mapping[str, object]

    def limited(self, *limits: str) -> Report:
        """With sentences on what the test did not see, without which a pass would say too much."""
        verdict, details = " ".join([self.verdict, *limits]), {**self.details, "limits": limits}
        return replace(self, verdict=verdict, details=details)


def _title(bench: Bench | LockstepBench) -> str:
    return f"Simulated {bench.title}: Hamming {bench.setup.power}, noise {bench.setup.noise:g}"


def _simulating(bench: Bench | LockstepBench) -> str:
    return f"Simulating {bench.setup.traces:,} traces of {len(bench.window):,} cycles"


def _exported(
    bench: Bench | LockstepBench, folder: Path, batches: Iterator[Batch], key: Bytes | None = None
) -> Iterator[Batch]:
    description = {"simulated": True, "title": _title(bench), "seed": bench.setup.seed}
    description |= {"tasks": bench.tasks, "first_cycle": bench.window.start}
    return exported(batches, folder, bench.setup.traces, description, key)


def _narrowed(window: range, length: int, unit: str) -> Iterator[str]:
    if len(window) < length:
        yield f"That is in {unit}s {window[0]:,} to {window[-1]:,} only, of {length:,}."


def _limits(bench: Bench | LockstepBench) -> Iterator[str]:
    yield from _narrowed(bench.window, bench.cycles, "cycle")
    if len(bench.tasks) < len(bench.all_tasks):
        yield f"Of {len(bench.all_tasks)} tasks, the traces have {len(bench.tasks)}."
    if isinstance(bench, LockstepBench) and (bits := bench.experiment.left_out_bits):
        yield f"The {bits:,} bits that hold the declassified answer are left out."


def study_simulation(bench: Bench, attacks: bool, out: Path, export: Path | None) -> Report:
    if not attacks:
        return _study_t_test(bench, out, export, ORDERS)
    ring, batches = require_attackable(bench.target.ring), bench.known_ciphertexts([bench.whole()])
    require_short(len(bench.window))
    if export:
        batches = _exported(bench, export, batches, bench.secret)
    with progress.step(_simulating(bench)):
        result = attack(batches, bench.setup.traces, ring, bench.secret)
        if export:
            deque(batches, maxlen=0)
    return _attack_report(result, _title(bench), out, simulated=True).limited(*_limits(bench))


def study_in_lockstep(
    bench: LockstepBench, out: Path, export: Path | None = None, masked: bool = True
) -> Report:
    """Two shares must leak at second order, so a `masked` design is judged by the first alone."""
    return _study_t_test(bench, out, export, ORDERS[:1] if masked else ORDERS)


def _study_t_test(
    bench: Bench | LockstepBench, out: Path, export: Path | None, judged: Sequence[int]
) -> Report:
    with progress.step(_simulating(bench)):
        test = bench.t_test(partial(_exported, bench, export) if export else None)
    found = test.findings()
    with progress.step("Finding the registers that leak"):
        findings = with_registers(bench, [x for x in found if x.order in judged])
    findings += [x for x in found if x.order not in judged]
    limits = [*_limits(bench), *["No sample varies at all."] * (not test.t.any())]
    cycles = sorted(bench.durations)
    return _t_test_report(test, findings, _title(bench), out, True, cycles, judged).limited(*limits)


def study_folder(folder: TraceFolder, ring: Ring | None, out: Path) -> Report:
    """An attack if there is a ring, and otherwise a t-test."""
    title = f"{'Simulated' if folder.is_simulated else 'Measured'} traces in {folder.folder}"
    limits = [*_narrowed(folder.window, folder.samples, "sample")]
    with progress.step(f"Reading {folder.count:,} traces"):
        if ring:
            require_short(len(folder.window))
            result = attack(folder.with_ciphertexts(ring), folder.count, ring, folder.key(ring))
            if not result.progress[-1].best_wrong_correlation:
                raise InputError(
                    f"{folder.folder}: an attack needs samples and ciphertexts that vary from "
                    "trace to trace"
                )
            return _attack_report(result, title, out, folder.is_simulated).limited(*limits)
        test = t_test(folder.with_classes(), folder.count, [WHOLE], folder.window)
    if not test.t.any():
        raise InputError(f"{folder.folder}: no sample varies from trace to trace")
    sizes = np.bincount(folder.classes)
    if sizes.min() < _UNEVEN * folder.count:
        limits.append(
            f"Only {sizes.min():,} are of class {sizes.argmin()}, which weakens the test."
        )
    report = _t_test_report(test, test.findings(), title, out, folder.is_simulated, [])
    return report.limited(*limits)


def _t_test_report(
    test: TTest,
    findings: list[Finding],
    title: str,
    out: Path,
    simulated: bool,
    cycles: list[int],
    judged: Sequence[int] = ORDERS,
) -> Report:
    unit, plot = "cycle" if cycles else "sample", out / "t-test.png"
    plots.plot_t_test(test, title, unit, plot)
    greatest = [max((x for x in findings if x.order == n), key=lambda x: x.t) for n in ORDERS]
    shown = [
        x
        for x in findings
        if (x.leaks and x.order in judged) or x.channel == WHOLE or x in greatest
    ]
    columns = ["Task", ">Order", ">|t|", f">At {unit}", f">Leaking {unit}s", "Register"]
    rows = [
        [
            x.channel,
            str(x.order),
            t_figure(x.t),
            *map(figure, (x.time, x.leaking_samples)),
            (x.register or "").removeprefix(f"{x.channel}/"),
        ]
        for x in shown
    ]
    notes = [f"A leak is |t| > {THRESHOLD} at the same {unit} in both halves of the traces."]
    orders = [x.order for x in greatest if x.leaks]
    leaks = any(order in judged for order in orders)
    if leaks:
        verdict = f"It leaks, at order {' and '.join(map(str, orders))}, in {test.traces:,} traces."
    else:
        tested = " or ".join(map(str, judged))
        verdict = f"No leak of order {tested} shows in {test.traces:,} traces."
        if orders:
            verdict += " At order 2 one does, as it must with two shares."
        elif judged != ORDERS:
            verdict += " Nor does the one of order 2 that two shares have, so this says little."
    if len(cycles) > 1:
        verdict += f" Its time varies, from {cycles[0]:,} to {cycles[-1]:,} cycles."
    details = {"traces": test.traces, "leaks": leaks, "orders": orders, "cycles": cycles}
    details["channels"] = len(test.channels)
    details["findings"] = [asdict(finding) for finding in shown]
    return Report(title, verdict, Table(title, columns, rows, notes), plot, simulated, details)


def _attack_report(result: Attack, title: str, out: Path, simulated: bool) -> Report:
    plot, last = out / "attack.png", result.progress[-1]
    plots.plot_attack(result, title, plot)
    columns = [">Traces", ">Found", ">Key rank, log2", ">Right guess", ">Best other"]
    rows = [
        [
            *map(figure, (x.traces, x.coefficients_found, x.key_rank_bits)),
            *(figure(mean, 3) for mean in (x.right_correlation, x.best_wrong_correlation)),
        ]
        for x in result.progress
    ]
    notes = [f"{result.profiling_traces:,} other traces, with the key known, chose the samples."]
    attacked = f"the key's first {result.coefficients} coefficients"
    verdict = (
        f"{result.traces_to_key:,} traces recover {attacked}, or nearly all."
        if result.traces_to_key
        else f"{last.traces:,} traces find only {last.coefficients_found} of {attacked}."
    )
    return Report(
        title, verdict, Table(title, columns, rows, notes), plot, simulated, asdict(result)
    )
