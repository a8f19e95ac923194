"""The best point that fits a part, as files that `kemforge build` takes."""

from collections.abc import Sequence
from enum import StrEnum
from pathlib import Path

from kemforge.errors import InputError, KemforgeError
from kemforge.sweep.output.commands import build_command, design_files
from kemforge.sweep.output.files import OutputFolder
from kemforge.sweep.output.groups import Group, Measured, groups_of
from kemforge.sweep.output.tables import describe, one_line
from kemforge.sweep.points import Result, Sweep
from kemforge.synth.parts import Part, find_part


class Objective(StrEnum):
    LATENCY = "latency"
    AREA = "area"
    AREA_TIME = "area-time"

    def cost(self, each: Measured) -> tuple[float, ...]:
        """Ties go to the point that is no worse in the other measures."""
        time, area = each.figures.latency_us, each.figures.area
        first = {self.LATENCY: time, self.AREA: area.luts, self.AREA_TIME: area.luts * time}[self]
        return first, time, area.luts, area.dsps, area.brams, area.flip_flops


def _mapped_for(part: Part, group: Group) -> list[Measured]:
    """Families count their cells differently."""
    return [each for each in group.measured if find_part(each.point.part).family == part.family]


def best(group: Group, objective: Objective, part: Part | None = None) -> Measured | None:
    fitting = group.measured
    if part:
        fitting = [each for each in _mapped_for(part, group) if part.holds(each.figures.area)]
    return min(fitting, key=objective.cost, default=None)


def winners(
    results: Sequence[Result], part: Part | None = None, minimize: Objective | None = None
) -> list[Result]:
    """Those that the report names, and those that `write_winners` would choose."""
    goals = [*((each, None) for each in Objective), (minimize or Objective.LATENCY, part)]
    found = (best(group, *goal) for group in groups_of(results) for goal in goals)
    return list({each.point.name: each.result for each in found if each}.values())


def write_winners(
    sweep: Sweep, results: Sequence[Result], out: Path, part: Part | None, minimize: Objective
) -> list[str]:
    """One for each group in which something fits. Returns the lines to show."""
    groups = groups_of(results)
    goal = f"Least {minimize}" + (f" on {part.name}" if part else "")
    lines, files = [], {}
    for group in groups:
        place = f" in {group.name}" if group.name else ""
        if not (winner := best(group, minimize, part)):
            lines.append(one_line(f"No winner{place}: {_why_none(group, part)}"))
            continue
        words = ["winner", group.name and group.stem, part.name if part else "", minimize]
        stem = Path("-".join(filter(None, words)))
        figures = describe(winner.figures)
        if part:
            resource, share = part.scarcest(winner.figures.area)
            figures += f"; {share:.0%} of the part's {resource}"
        heading = one_line(f"{goal}{place}: {group.caption(winner.point)}")
        comment = _comment(f'{heading}, of the sweep "{sweep.title}"') + _comment(figures)
        comment += _comment(f"In this folder, build it with `{build_command(winner.result, stem)}`")
        for name, text in design_files(winner.point, stem).items():
            files[str(name)] = (comment + text).encode()
        lines += [heading, f"  {figures}", f"  {build_command(winner.result, out / stem)}"]
    if not groups:
        raise InputError(f"the sweep {sweep.name} has no points")
    if not files:
        raise KemforgeError("\n".join(lines))
    OutputFolder(out).write(files)
    return lines


def _comment(text: str) -> str:
    """One line in Tcl and in TOML. It ends in a full stop, so no backslash can continue it."""
    return f"# {one_line(text)}.\n"


def _why_none(group: Group, part: Part | None) -> str:
    if not group.measured or not part:
        return "no point was measured with right answers"
    if not (candidates := _mapped_for(part, group)):
        return f"no point was measured for the family of {part.name}; use `set_part {part.name}`"
    nearest = min(candidates, key=lambda each: part.scarcest(each.figures.area)[1])
    resource, share = part.scarcest(nearest.figures.area)
    caption = group.caption(nearest.point)
    return f"nothing fits {part.name}; the nearest, {caption}, needs {share:.0%} of its {resource}"
