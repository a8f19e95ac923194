"""A campaign's results as tables."""

from collections.abc import Mapping
from math import ceil, floor

from kemforge.faults.campaign import Results
from kemforge.faults.outcomes import CLASSES, CONFIDENCE, Outcome, Tally, bounds
from kemforge.tables import Table, figure

COVERAGE_NOTE = (
    "Coverage is detected / (detected + silently wrong), with its "
    f"{CONFIDENCE:.0%} Wilson interval. A hang gives no answer, and no alarm either."
)


def share(hits: int, trials: int) -> str:
    """With its interval, which is rounded outwards."""
    if not trials:
        return "-"
    low, high = bounds(hits, trials)
    return f"{hits / trials:.3%} ({floor(low * 1e5) / 1e3:.3f} to {ceil(high * 1e5) / 1e3:.3f})"


def tally_table(title: str, heading: str, tallies: Mapping[str, Tally], *notes: str) -> Table:
    columns = [
        heading,
        ">Faults",
        ">Harmless",
        ">Detected",
        ">Hung",
        ">Silently wrong",
        ">Coverage",
    ]
    rows = [
        [
            name,
            *map(figure, (tally.total(), *map(tally.of_class, CLASSES))),
            share(tally.of_class("detected"), tally.answered),
        ]
        for name, tally in tallies.items()
    ]
    return Table(title, columns, rows, notes)


def kind_table(results: Results) -> Table:
    total, notes = results.total, [COVERAGE_NOTE]
    if caught := total[Outcome.CAUGHT]:
        changed = caught + total.of_class("wrong")
        notes += [
            f"Of the {changed:,} that changed the message, detected: {share(caught, changed)}."
        ]
    if timed_out := total[Outcome.TIMED_OUT]:
        notes += [
            f"{timed_out:,} of the detected stopped the core, and its watchdog gave status 5."
        ]
    if refused := total[Outcome.REFUSED]:
        notes += [f"{refused:,} of the detected gave an error status other than 5."]
    if cut_short := total[Outcome.CUT_SHORT]:
        notes += [f"{cut_short:,} of the detected aborted a response that was right so far."]
    if accepted := total[Outcome.ACCEPTED]:
        notes += [f"{accepted:,} of the silently wrong turned a rejection into an acceptance."]
    return tally_table(results.title, "Kind", results.by_effect | {"all": total}, *notes)


def task_table(results: Results) -> Table:
    return tally_table("By task, with the FIFOs that it writes", "Task", results.by_task)
