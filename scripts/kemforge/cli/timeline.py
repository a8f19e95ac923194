"""A timeline on the terminal."""

from math import ceil

from rich.text import Text

from kemforge.bench.timeline import State, Timeline
from kemforge.cli.output import out, say

# Idle, then rising shares of working cycles.
_BARS = "·▁▂▃▄▅▆▇█"


def print_timeline(timeline: Timeline) -> None:
    label_width = min(max(len(task.label) for task in timeline.tasks), out.width // 3)
    digits = max(len(str(timeline.cycles)) + 1, 6)
    columns = min(max(out.width - label_width - 4 * digits - 2, 20), 120)
    span = -(-timeline.cycles // columns)
    columns = -(-timeline.cycles // span)
    say(f"{timeline.title}: {timeline.cycles:,} cycles, {span} in a column", style="bold")
    say(f"{_BARS[1:]} working   x blocked   {_BARS[0]} starved", style="dim")
    ruler = "".join(f"|{column * span:<9}" for column in range(0, columns, 10))[:columns]
    headings = "".join(f"{word:>{digits}}" for word in ("work", "block", "first", "last"))
    say(f"{'':{label_width}} {ruler:{columns}}{headings}", style="dim")
    for task in timeline.tasks:
        label = (
            task.label if len(task.label) <= label_width else f"…{task.label[1 - label_width :]}"
        )
        line = Text(f"{label:{label_width}} ")
        shares = (task.shares(state, span) for state in (State.WORKING, State.BLOCKED))
        for working, blocked in zip(*shares, strict=True):
            if blocked > working:
                line.append("x", style="dark_orange")
            else:
                level = ceil(working * (len(_BARS) - 1))
                line.append(_BARS[level], style="dodger_blue2" if working else "dim")
        counts = task.cycles_in(State.WORKING), task.cycles_in(State.BLOCKED), *task.span
        out.print(line + "".join(f"{count:>{digits}}" for count in counts), soft_wrap=True)
    out.print()
