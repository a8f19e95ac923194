"""Pareto fronts as vector pictures."""

from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from kemforge.cache import cached_folder, digest
from kemforge.sweep.output.charts import RESOURCES, TOTAL, Chart
from kemforge.sweep.output.drawing import (
    BLUE,
    GREY,
    ORANGE,
    add_legend,
    is_wide,
    new_figure,
    picture,
    plain,
    style_axes,
)

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_SUFFIXES = (".svg", ".pdf")
_MOST_NAMED_POINTS = 12
_FEW_BLOCKS = 5  # Below this, an axis would have ticks at fractions of a DSP.
_NARROW_RANGE = 2  # Below this ratio, times that start at 0 would all lie in a row.
# Where a name may stand, to the right of its mark and above it, from the best side on.
_SIDES = {
    BLUE: ((-1, -1), (0, -1), (1, 1), (1, -1), (-1, 1)),
    ORANGE: ((1, 1), (-1, 1), (1, -1), (-1, -1), (0, 1), (0, -1)),
}


class Name(NamedTuple):
    panel: Axes
    place: tuple[float, float]
    text: str
    colour: str


def draw_front(panel: Axes, chart: Chart, resource: str, names: Sequence[str]) -> list[Name]:
    """Of `names`, those on the front are returned with the peers', for `write_names`."""
    ours = [(getattr(each, resource), each.times[TOTAL]) for each in chart.ours]
    front = chart.front(resource)
    peers = {
        each.name: (getattr(each, resource), each.times[TOTAL])
        for each in chart.peers
        if TOTAL in each.times and getattr(each, resource) is not None
    }
    if beaten := sorted(set(ours) - {ours[index] for index in front}):
        panel.plot(*zip(*beaten, strict=True), "o", color=GREY, markersize=4, label="Other points")
    steps = zip(*(ours[index] for index in front), strict=True)
    panel.plot(*steps, "o-", drawstyle="steps-post", color=BLUE, label="kemforge's Pareto front")
    if peers:
        panel.plot(*zip(*peers.values(), strict=True), "D", color=ORANGE, label="Other cores")
    xs, ys = zip(*ours, *peers.values(), strict=True)
    panel.margins(0.1)
    style_axes(panel, chart.axis(resource), chart.time_axis, is_wide(xs), is_wide(ys))
    if not is_wide(xs):
        if max(xs) < _FEW_BLOCKS:
            panel.set_xticks(range(_FEW_BLOCKS + 1))
        panel.set_xlim(-0.03 * (max(xs) or 1), 1.15 * (max(xs) or 1))
    if not is_wide(ys) and max(ys) >= _NARROW_RANGE * min(ys):
        panel.set_ylim(0, 1.12 * max(ys))
    named = {ours[index]: names[index] for index in front if len(front) <= _MOST_NAMED_POINTS}
    return [
        *(Name(panel, place, name, ORANGE) for name, place in peers.items()),
        *(Name(panel, place, name, BLUE) for place, name in named.items() if name),
    ]


def write_names(figure: Figure, names: Sequence[Name]) -> None:
    """Each on the first side of its mark that has room. Below a front, there always is some."""
    from matplotlib.transforms import Bbox

    figure.draw_without_rendering()
    figure.set_layout_engine("none")
    centres = (name.panel.transData.transform(name.place) for name in names)
    taken = [Bbox([centre - 4, centre + 4]) for centre in centres]
    for panel, place, text, colour in names:
        for right, up in _SIDES[colour]:
            note = panel.annotate(
                *(plain(text, 30), place, (5 * right, 5 * up)),
                textcoords="offset points",
                horizontalalignment=("center", "left", "right")[right],
                verticalalignment=("center", "bottom", "top")[up],
                size=8.5,
                color=colour,
            )
            box = note.get_window_extent()
            if all(panel.bbox.contains(*corner) for corner in box.corners()) and not any(
                box.overlaps(other) for other in taken
            ):
                taken.append(box)
                break
            note.remove()


def front_plots(chart: Chart, title: str) -> dict[str, bytes]:
    """Time against each resource, by the file's suffix. Kept in the cache."""
    heading = plain(": ".join(filter(None, [title, chart.group.name])))
    labels = chart.group.labels
    names = [
        "/".join(each.point.labels.get(name, "") for name in labels)
        for each in chart.group.measured
    ]

    def fill(folder: Path) -> None:
        figure = new_figure(12, 4.4)
        figure.suptitle(heading)
        panels = figure.subplots(1, len(RESOURCES))
        texts = []
        for panel, resource in zip(panels, RESOURCES, strict=True):
            texts += draw_front(panel, chart, resource, names)
        for panel in panels[1:]:
            panel.set_ylabel("")
        add_legend(figure, 3, f"Points are named by {'/'.join(labels)}" if labels else "")
        write_names(figure, texts)
        for suffix in _SUFFIXES:
            (folder / f"front{suffix}").write_bytes(picture(figure, suffix))

    axes = chart.time_axis, chart.as_vivado
    drawn = heading, labels, names, chart.ours, chart.peers, axes, version("matplotlib")
    sources = map(Path(__file__).with_name, ("charts.py", "drawing.py", "plots.py"))
    folder = cached_folder("plots", digest(drawn, files=sources), fill)
    return {suffix: (folder / f"front{suffix}").read_bytes() for suffix in _SUFFIXES}
