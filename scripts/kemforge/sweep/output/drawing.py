"""Matplotlib in the style that all our plots share."""

import warnings
from collections.abc import Sequence
from io import BytesIO
from typing import TYPE_CHECKING

from kemforge.sweep.output.tables import one_line

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

BLUE, ORANGE, GREY = "#1f6fb5", "#c9500a", "#8d99ab"
_WIDE_RANGE = 8  # From this ratio of its ends, an axis is logarithmic.


def new_figure(width: float, height: float) -> Figure:
    from matplotlib.figure import Figure  # Slow to import, and a replay draws nothing.

    return Figure(figsize=(width, height), layout="constrained")


def picture(figure: Figure, suffix: str) -> bytes:
    """The same figure always gives the same bytes."""
    from matplotlib import rc_context

    undated = {"Date" if suffix == ".svg" else "CreationDate": None}
    file = BytesIO()
    style = rc_context({"svg.hashsalt": "kemforge", "svg.fonttype": "none", "pdf.fonttype": 42})
    with style, warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure.savefig(file, format=suffix[1:], metadata=undated)
    return file.getvalue()


def plain(text: str, width: int = 100) -> str:
    """One short line, in which Matplotlib sees no formula."""
    line = one_line(text)
    return (line if len(line) <= width else f"{line[:width]}…").replace("$", r"\$")


def style_axes(panel: Axes, x: str, y: str, log_x: bool = False, log_y: bool = False) -> None:
    from matplotlib.ticker import FuncFormatter, LogLocator, MaxNLocator, NullLocator

    panel.set(xlabel=plain(x), ylabel=plain(y))
    panel.set(xscale="log" if log_x else "linear", yscale="log" if log_y else "linear")
    for axis, is_log in ((panel.xaxis, log_x), (panel.yaxis, log_y)):
        low, high = axis.get_data_interval()
        steps = (1, 2, 5) if is_log and high < 1000 * low else (1,)
        linear = MaxNLocator(6, steps=[1, 2, 5, 10])
        axis.set_major_locator(LogLocator(subs=steps) if is_log else linear)
        axis.set_minor_locator(NullLocator())
        axis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:,.10g}"))
    panel.spines[["top", "right"]].set_visible(False)
    panel.grid(color="#e4e8ee", linewidth=0.8)
    panel.set_axisbelow(True)


def add_legend(figure: Figure, columns: int, title: str = "") -> None:
    """One below all panels, which names each series once."""
    keys = {
        label: handle
        for panel in figure.axes
        for handle, label in zip(*panel.get_legend_handles_labels(), strict=True)
    }
    style = {"ncols": columns, "frameon": False, "title": plain(title)}
    figure.legend(keys.values(), list(keys), loc="outside lower center", **style)


def is_wide(values: Sequence[float]) -> bool:
    return 0 < _WIDE_RANGE * min(values) <= max(values)
