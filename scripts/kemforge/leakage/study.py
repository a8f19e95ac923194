"""A whole test, from a source of traces to its verdict, table and picture."""

from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

from kemforge import progress
from kemforge.leakage import plots
from kemforge.leakage.attack import Attack, attack, require_attackable
from kemforge.leakage.batches import Batch
from kemforge.leakage.files import TraceFolder, exported
from kemforge.leakage.lockstep import LockstepBench
from kemforge.leakage.ring import Ring
from kemforge.leakage.simulation import WHOLE, Bench, Setup
from kemforge.leakage.ttest import (
    ORDERS,
    THRESHOLD,
    Finding,
    TTest,
    t_test,
    t_test_of,
    with_registers,
)
from kemforge.tables import Table, figure

SIMULATED = (
    "These traces are simulated from registers and memory ports. They are no lab measurement: "
    "they show no glitches, wires or coupling."
)


@dataclass(frozen=True)
class Report:
    title: str
    verdict: str
    table: Table
    plot: Path
    simulated: bool
    details: Mapping[str, object]


def _title(subject: str, setup: Setup) -> str:
    return f"Simulated {subject}: Hamming {setup.power}, noise {setup.noise:g}"


def _description(bench: Bench | LockstepBench, title: str) -> dict[str, object]:
    origin = {"simulated": True, "title": title, "seed": bench.setup.seed}
    return origin | {"tasks": bench.tasks, "first_cycle": bench.window.start}


def study_simulation(bench: Bench, attacks: bool, out: Path, export: Path | None) -> Report:
    setup, ring = bench.setup, require_attackable(bench.target.ring) if attacks else None
    title = _title(bench.target.title, setup)
    batches = bench.known_ciphertexts([bench.whole()]) if ring else bench.fixed_against_random()
    if export:
        key = bench.secret if attacks else None
        batches = exported(batches, export, setup.traces, _description(bench, title), key)
    with progress.step(f"Simulating {setup.traces:,} traces of {len(bench.window):,} cycles"):
        result = (
            attack(batches, setup.traces, ring, bench.secret) if ring else t_test_of(bench, batches)
        )
        if export:
            deque(batches, maxlen=0)
    if isinstance(result, Attack):
        return _attack_report(result, title, out, simulated=True)
    with progress.step("Finding the registers that leak"):
        findings = with_registers(bench, result.findings())
    return _t_test_report(result, findings, title, out, True, sorted(bench.durations))


def study_in_lockstep(
    bench: LockstepBench, out: Path, export: Path | None = None, masked: bool = True
) -> Report:
    """Two shares must leak at second order, so a `masked` design is judged by the first alone."""
    title, traces = _title(bench.experiment.title, bench.setup), bench.setup.traces

    def passing(batches: Iterator[Batch]) -> Iterator[Batch]:
        return exported(batches, export, traces, _description(bench, title)) if export else batches

    with progress.step(f"Simulating {traces:,} traces of {len(bench.window):,} cycles"):
        test = bench.t_test(passing)
    judged = ORDERS[:1] if masked else ORDERS
    with progress.step("Finding the registers that leak"):
        findings = with_registers(bench, [x for x in test.findings() if x.order in judged])
    findings += [x for x in test.findings() if x.order not in judged]
    return _t_test_report(test, findings, title, out, True, [bench.cycles], judged)


def study_folder(folder: TraceFolder, ring: Ring | None, out: Path) -> Report:
    """An attack if there is a ring, and otherwise a t-test."""
    title = f"{'Simulated' if folder.is_simulated else 'Measured'} traces in {folder.folder}"
    with progress.step(f"Reading {folder.count:,} traces"):
        if ring:
            result = attack(folder.with_ciphertexts(ring), folder.count, ring, folder.key(ring))
            return _attack_report(result, title, out, folder.is_simulated)
        test = t_test(folder.with_classes(), folder.count, [WHOLE], folder.window)
    return _t_test_report(test, test.findings(), title, out, folder.is_simulated, [])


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
            figure(x.t, 1),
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
        verdict += " At order 2 one does, as it must with two shares." if orders else ""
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
