"""The plots of the studies' pages."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from kemforge.bench.studies.cells import Measure
from kemforge.sweep.output.drawing import (
    BLUE,
    ORANGE,
    add_legend,
    is_wide,
    new_figure,
    picture,
    style_axes,
)
from kemforge.sweep.points import Result
from kemforge.tables import Table

if TYPE_CHECKING:
    from matplotlib.axes import Axes

type Series = Mapping[str, Sequence[tuple[float | str, float]]]
THESIS = ", thesis"  # A series whose name ends so is drawn in the colour of ours, but hollow.
_COLOURS = (BLUE, ORANGE, "#2a9d6f", "#a45cc2", "#d9a514", "#d6527c", "#566072")


@dataclass(frozen=True)
class Picture:
    """`svg` is empty while there is nothing to draw."""

    stem: str
    description: str
    svg: bytes


# What a page is made of.
type Part = Table | Picture


@dataclass(frozen=True)
class Panel:
    """Lines, or bars if the places on x are words."""

    x: str
    y: str
    series: Series


def series_by(
    results: Iterable[Result], name: str, x: str | Measure, y: Measure, numeric: bool = False
) -> Series:
    """One series for each value of the label `name`. `x` is a label or a measure."""
    found: dict[str, list[tuple[float | str, float]]] = {}
    for each in results:
        if figures := each.figures:
            place = each.point.labels[x] if isinstance(x, str) else x(figures)
            pair = float(place) if numeric else place, y(figures)
            found.setdefault(each.point.labels.get(name, "kemforge"), []).append(pair)
    return found


def plot(stem: str, description: str, *panels: Panel) -> Picture:
    if not all(panel.series for panel in panels):
        return Picture(stem, description, b"")
    drawing = new_figure(max(6.5, 3.7 * len(panels)), 3.8)
    names = dict.fromkeys(name.removesuffix(THESIS) for panel in panels for name in panel.series)
    colours = dict(zip(names, _COLOURS, strict=False))
    for axes, panel in zip(drawing.subplots(1, len(panels), squeeze=False)[0], panels, strict=True):
        _draw(axes, panel, colours)
    if len(panels[0].series) > 1:
        add_legend(drawing, max(len(names), 2))
    return Picture(stem, description, picture(drawing, ".svg"))


def _draw(axes: Axes, panel: Panel, colours: Mapping[str, str]) -> None:
    pairs = [pair for each in panel.series.values() for pair in each]
    words = list(dict.fromkeys(x for x, _ in pairs if isinstance(x, str)))
    width = 0.8 / len(panel.series)
    for number, (name, each) in enumerate(sorted(panel.series.items(), key=_ours_first(colours))):
        colour, heights = colours[name.removesuffix(THESIS)], [y for _, y in each]
        fill = "white" if name.endswith(THESIS) else colour
        if words:
            places = [words.index(str(x)) - 0.4 + (number + 0.5) * width for x, _ in each]
            axes.bar(places, heights, 0.88 * width, color=fill, edgecolor=colour, label=name)
        else:
            line = "o--" if name.endswith(THESIS) else "o-"
            axes.plot([x for x, _ in each], heights, line, color=colour, mfc=fill, label=name)
    is_log = not words and is_wide([y for _, y in pairs])
    style_axes(axes, panel.x, panel.y, log_y=is_log)
    if not is_log:
        axes.set_ylim(0, 1.08 * max(y for _, y in pairs) or 1)
    if words:
        axes.set_xticks(range(len(words)), words)
        axes.xaxis.grid(False)


def _ours_first(colours: Mapping[str, str]) -> Callable[[tuple[str, object]], tuple[int, str]]:
    """Each of the thesis's series follows ours of the same name."""
    return lambda item: (list(colours).index(item[0].removesuffix(THESIS)), item[0])
