"""The shipped sweeps' pages, and the thesis's tables that stand on them."""

from dataclasses import replace
from xml.etree import ElementTree

import pytest

from kemforge.bench import thesis_figures as thesis
from kemforge.bench.studies.pages import STUDIES, study_files
from kemforge.sweep.points import KERNEL_RUN, Result, Status, Timing
from kemforge.sweep.script import read_sweep, shipped_sweeps
from sweep.output.made_up import result


def test_every_shipped_sweep_has_a_page():
    assert STUDIES.keys() == shipped_sweeps().keys()


def test_the_thesis_tables_agree_with_themselves():
    """Each gives cycles, a clock and their time, so a figure that was copied wrongly shows."""
    for row in thesis.DOT_PRODUCTS.values():
        assert row.cycles * row.period_ns == pytest.approx(row.nanoseconds, abs=1)
    for row in *thesis.SCHOOLBOOK_CLOCKS.values(), *thesis.SCHOOLBOOK_MODULI.values():
        assert row.cycles / row.mhz == pytest.approx(row.microseconds, abs=1)


@pytest.mark.parametrize("name", STUDIES)
def test_a_point_that_was_not_measured_is_listed_and_never_guessed(name):
    sweep = read_sweep(name)
    results = [Result(point, Status.UNMEASURED, reason="not yet") for point in sweep.points]
    (page,) = (content.decode() for content in study_files(sweep, results).values())
    assert page.count("| unmeasured | `not yet` |") == len(results)
    assert not [line for line in page.splitlines() if line.startswith("|") and "~" in line]


def measured(point):
    figures = result({}, cycles=1000, luts=1200).figures
    if not point.is_core:
        cycles = {KERNEL_RUN: Timing(329, 329, 20, first_result=29)}
        figures = replace(figures, cycles=cycles, main_operations=[KERNEL_RUN])
    return Result(point, Status.OK, figures)


@pytest.mark.parametrize(
    ("name", "row"),
    [
        (
            "reduction",
            "| barrett | once | 30 | ~5.00 | ~150 | ~1,000 | 4 | 52 | 2.7 | 141 | 218 | 10 |",
        ),
        (
            "lwe-unrolling",
            "| 2 | 1,000/1,000 | ~5.00/5.00 | 1201/223 | ~200 | 208 | ~1,000 | 4,490 |",
        ),
    ],
    ids=["kernels", "cores"],
)
def test_our_figures_stand_beside_the_thesis_own(name, row):
    sweep = read_sweep(name)
    files = study_files(sweep, [measured(point) for point in sweep.points])
    page = files.pop(f"{name}.md").decode()
    assert row in page
    assert files
    for file, content in files.items():
        assert f"]({file})" in page
        assert "DSPs" in "".join(ElementTree.fromstring(content).itertext())
