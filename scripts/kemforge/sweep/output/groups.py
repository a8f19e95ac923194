"""Points are compared within their group, so every output goes group by group."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from kemforge.sweep.points import Figures, Point, Result

_LONGEST_STEM = 60


@dataclass(frozen=True)
class Measured:
    """A point that gave right answers."""

    result: Result
    figures: Figures

    @property
    def point(self) -> Point:
        return self.result.point


@dataclass(frozen=True)
class Group:
    """`stem` names its files, and no other group has it. `labels` tell its points apart."""

    name: str
    stem: str
    labels: list[str]
    measured: list[Measured]
    failed: list[Result]

    def caption(self, point: Point) -> str:
        words = (f"{name}={point.labels[name]}" for name in self.labels if name in point.labels)
        return " ".join(words) or point.name or "the only point"


def groups_of(results: Sequence[Result]) -> list[Group]:
    members: dict[str, list[Result]] = {}
    for result in results:
        members.setdefault(result.point.group, []).append(result)
    groups: dict[str, Group] = {}
    for name, own in members.items():
        stem = re.sub(r"[^a-z0-9]+", "-", name.lower())[:_LONGEST_STEM].strip("-") or "all"
        if stem in groups:
            stem += f"_{len(groups) + 1}"
        points = [result.point for result in own]
        labels = list(dict.fromkeys(label for point in points for label in point.labels))
        varied = [each for each in labels if len({point.labels.get(each) for point in points}) > 1]
        measured = [Measured(each, each.figures) for each in own if each.figures]
        failed = [each for each in own if not each.figures]
        groups[stem] = Group(name, stem, varied or labels, measured, failed)
    return list(groups.values())
