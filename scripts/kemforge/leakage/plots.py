"""Pictures of a t-test and of an attack."""

from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LogNorm
from matplotlib.figure import Figure

from kemforge.leakage.attack import Attack
from kemforge.leakage.ttest import ORDERS, THRESHOLD, TTest

_COLUMNS = 400
_INCHES_A_TASK = 0.13
# Beyond this |t| a linear scale would hide the threshold, and it is the map's darkest colour.
_LARGE_T = 100
_MAP_TICKS = (THRESHOLD, 10, 20, 50, _LARGE_T)


def _figure(title: str, height: float) -> Figure:
    figure = Figure(figsize=(11, height), layout="constrained")
    figure.suptitle(title, parse_math=False, fontsize=11, wrap=True)
    return figure


def plot_t_test(test: TTest, title: str, unit: str, file: Path) -> None:
    """The last channel's t of both orders, and a map of the others that leak at first order."""
    tasks = np.flatnonzero(test.confirmed[0, :, :-1].max(axis=0) > THRESHOLD).tolist()
    heights = [2.0, 2.0, *([1 + _INCHES_A_TASK * len(tasks)] * bool(tasks))]
    figure = _figure(title, 1 + sum(heights))
    panels = figure.subplots(len(heights), sharex=True, height_ratios=heights)
    for index, order in enumerate(ORDERS):
        _curves(panels[index], test, index)
        panels[index].set_ylabel(f"t, order {order}")
    panels[0].legend(loc="lower right", bbox_to_anchor=(1, 1), ncols=3, fontsize=8, frameon=False)
    if count := len(test.channels) - 1:
        heading = (
            f"The sum of the tasks. Alone, a leak of order 1 shows in {len(tasks)} of {count}."
        )
        panels[0].set_title(heading, loc="left", fontsize=9)
    if tasks:
        _map(figure, panels[-1], test, tasks)
    panels[-1].set_xlabel(unit)
    figure.savefig(file, dpi=110)


def _curves(panel: Axes, test: TTest, order_index: int) -> None:
    """Among many samples some cross the threshold in one set by chance, so leaks are marked."""
    sets, times = test.t[:, order_index, :, -1], np.asarray(test.times)
    for number, t in enumerate(sets, 1):
        panel.plot(times, t, linewidth=0.6, alpha=0.8, label=f"set {number}")
    for level in (-THRESHOLD, THRESHOLD):
        panel.axhline(level, color="black", linestyle="--", linewidth=0.8)
    leaks, edge = times[test.confirmed[order_index, :, -1] > THRESHOLD], panel.get_xaxis_transform()
    panel.plot(leaks, np.ones(len(leaks)), "r|", transform=edge, label="leaks in both")
    if np.abs(sets).max() > _LARGE_T:
        panel.set_yscale("symlog", linthresh=10)


def _map(figure: Figure, panel: Axes, test: TTest, tasks: list[int]) -> None:
    # A column shows the greatest t of its cycles, so that no brief leak is averaged away.
    starts = np.unique(np.linspace(0, len(test.times), _COLUMNS, endpoint=False).astype(int))
    peaks = np.maximum.reduceat(test.confirmed[0][:, tasks], starts).T
    edges = test.times[0] + np.append(starts, len(test.times)) - 0.5
    rows = np.arange(len(peaks) + 1) - 0.5
    leaks = np.ma.masked_less_equal(peaks, THRESHOLD)
    mesh = panel.pcolormesh(edges, rows, leaks, norm=LogNorm(THRESHOLD, _LARGE_T), cmap="viridis_r")
    panel.set_yticks(range(len(peaks)), [test.channels[task] for task in tasks], fontsize=7)
    panel.invert_yaxis()
    panel.grid(axis="y", alpha=0.2)
    label = f"|t| of order 1 in both sets; white is at most {THRESHOLD}"
    bar = figure.colorbar(mesh, label=label, location="bottom", extend="max", aspect=60, pad=0.01)
    bar.set_ticks(_MAP_TICKS, labels=[*map(str, _MAP_TICKS)])


def plot_attack(attack: Attack, title: str, file: Path) -> None:
    figure, steps = _figure(title, 4), attack.progress
    rank, found, correlation = panels = figure.subplots(ncols=3)
    traces = [step.traces for step in steps]
    rank.plot(traces, [step.key_rank_bits for step in steps], marker=".")
    rank.set_ylabel("key rank, log2 (lower bound)")
    found.plot(traces, [step.coefficients_found for step in steps], marker=".")
    found.set(ylabel="coefficients that rank first", ylim=(0, 1.03 * attack.coefficients))
    correlation.plot(traces, [step.right_correlation for step in steps], label="right guess")
    correlation.plot(traces, [step.best_wrong_correlation for step in steps], label="best other")
    correlation.set_ylabel("mean |correlation|")
    correlation.legend()
    for panel in panels:
        panel.set(xscale="log", xlabel="traces")
        panel.set_ylim(bottom=0)
        panel.grid(alpha=0.3)
    figure.savefig(file, dpi=110)
