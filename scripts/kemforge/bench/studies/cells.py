"""Our figures as the cells of a study's tables. One that was not measured is a question mark."""

from collections.abc import Callable, Iterable, Sequence

from kemforge.sweep.output.tables import significant
from kemforge.sweep.points import Figures, Result
from kemforge.synth.xilinx import estimated_vivado_luts
from kemforge.tables import figure

type Measure = Callable[[Figures], float]


def having(results: Iterable[Result], **labels: str) -> list[Result]:
    return [each for each in results if labels.items() <= each.point.labels.items()]


def luts(figures: Figures) -> int:
    """An estimate of Vivado's, as the thesis's counts are Vivado's."""
    return estimated_vivado_luts(figures.area.luts)


def dsps(figures: Figures) -> int:
    return figures.area.dsps


def paired_columns(*names: str) -> list[str]:
    return [heading for name in names for heading in (f">{name}", ">Thesis")]


def side_by_side(ours: Sequence[str], theirs: Sequence[str] | None) -> list[str]:
    """The cells under `paired_columns`. The thesis may have no such row."""
    return [cell for pair in zip(ours, theirs or [""] * len(ours), strict=True) for cell in pair]


def estimate(result: Result, measure: Measure) -> str:
    return significant(measure(result.figures), estimate=True) if result.figures else "?"


def exact(result: Result, measure: Measure) -> str:
    return figure(measure(result.figures), 1).removesuffix(".0") if result.figures else "?"


def ratio(result: Result, base: Result, measure: Measure) -> str:
    if not (result.figures and base.figures):
        return "?"
    return f"{measure(result.figures) / measure(base.figures):.2f}"
