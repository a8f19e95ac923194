"""What the commands do when their SET is a kernel."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

from kemforge.cli.output import count_of_files, counted, print_json, print_table, say, warn
from kemforge.core.profiles import DEFAULT_PROFILE
from kemforge.core.sets import canonical_name, set_names
from kemforge.core.variants import VARIANTS
from kemforge.errors import InputError
from kemforge.tables import Table, figure

if TYPE_CHECKING:
    from kemforge.kernels.build import BuiltKernel


def standing_alone(
    name: str | None, profile: str | None, **core_options: object
) -> BuiltKernel | None:
    """Nothing if `name` is a set. A kernel that has a model is checked against it."""
    if not (name and Path(name).exists()) or canonical_name(name) in (*set_names(), *VARIANTS):
        return None
    from kemforge.kernels.build import build_kernel
    from kemforge.kernels.check import check_kernel
    from kemforge.kernels.description import is_kernel, load_kernel

    if not is_kernel(name):
        return None
    if given := [f"--{x.replace('_', '-')}" for x, value in core_options.items() if value]:
        raise InputError(f"{name} is a kernel, which takes no {' or '.join(given)}")
    file = Path(profile) if profile and profile != DEFAULT_PROFILE else None
    kernel = build_kernel(load_kernel(Path(name)), file)
    if kernel.description.model:
        check_kernel(kernel)
    return kernel


def export(kernel: BuiltKernel, out: Path | None, json: bool) -> None:
    from kemforge.core.export import export_rtl

    design, checked = kernel.design, bool(kernel.description.model)
    if not checked:
        warn(f"{kernel.description.path} names no model, so its answers were not checked.")
    folder = out or Path("build", "-".join(filter(None, [kernel.description.name, kernel.profile])))
    description = kernel.record() | {"top": design.top, "wipe_cycles": design.wipe_cycles}
    description |= {"checked": checked, "ports": [asdict(port) for port in design.ports]}
    changed = export_rtl(kernel.verilog, description, folder)
    if json:
        written = {"rtl": folder / "rtl", "files": design.files, "changed": changed}
        return print_json(description | written)
    contents = f"{counted(design.tasks, 'task')}, {counted(design.fifos, 'FIFO')}"
    say(f"{kernel.title}: {contents}, top {design.top}")
    if checked:
        say("Its RTL gives the model's answers, with and without stalls.")
    return say(f"Verilog: {folder / 'rtl'} ({count_of_files(design.files, changed)})")


def bench(kernel: BuiltKernel, synth: bool, samples: int | None, json: bool) -> None:
    from statistics import median_high

    from kemforge.kernels.check import check_kernel
    from kemforge.synth.cores import synthesize_design
    from kemforge.synth.parts import DEFAULT_PART, find_part
    from kemforge.synth.tables import blocks_table, summary_table

    runs = [check_kernel(kernel, seed) for seed in range(samples or 8)]
    cycles = [run.cycles for run in runs]
    first = runs[0]
    start = min(times[0] for times in first.times.values() if times)
    streams = {name: _pace(times, start) for name, times in first.times.items() if times}
    synthesis = synthesize_design(kernel.design, kernel.verilog) if synth else None
    if json:
        figures = {"samples": len(runs), "streams": streams}
        figures["cycles"] = {"median": median_high(cycles), "maximum": max(cycles)}
        figures |= {x: synthesis and getattr(synthesis, x) for x in ("area", "delay_ns")}
        return print_json(kernel.record() | figures)
    rows = [
        [name, *(figure(pace[x]) for x in ("values", "first", "last")), figure(pace["interval"], 2)]
        for name, pace in streams.items()
    ]
    note = (
        f"A case takes {median_high(cycles):,} cycles, and at most {max(cycles):,}. "
        f"All {len(runs)} gave the model's answers."
    )
    columns = ["Stream", ">Values", ">First in cycle", ">Last", ">One every"]
    print_table(Table(f"{kernel.title}: the first case", columns, rows, [note]))
    if synthesis:
        print_table(blocks_table(synthesis))
        print_table(summary_table(kernel.title, find_part(DEFAULT_PART), synthesis))
    return None


def _pace(times: list[int], start: int) -> dict[str, float | None]:
    interval = round((times[-1] - times[0]) / (len(times) - 1), 2) if times[1:] else None
    first, last = times[0] - start, times[-1] - start
    return {"values": len(times), "first": first, "last": last, "interval": interval}
