"""Points are compared within their group, so every output goes group by group."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from kemforge.sweep.points import Figures, Point, Result

_LONGEST_STEM = 60


@dataclass(frozen=True)
class Measured:
    """A point that gave right answers. `index` is its place among the sweep's results."""

    index: int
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
    failed: list[tuple[int, Result]]

    def caption(self, point: Point) -> str:
        words = (f"{name}={point.labels[name]}" for name in self.labels if name in point.labels)
        return " ".join(words) or point.name or "the only point"


def label_names(points: Iterable[Point]) -> list[str]:
    return list(dict.fromkeys(name for point in points for name in point.labels))


def groups_of(results: Sequence[Result]) -> list[Group]:
    members: dict[str, list[tuple[int, Result]]] = {}
    for index, result in enumerate(results):
        members.setdefault(result.point.group, []).append((index, result))
    groups: dict[str, Group] = {}
    for name, numbered in members.items():
        stem = re.sub(r"[^a-z0-9]+", "-", name.lower())[:_LONGEST_STEM].strip("-") or "all"
        if stem in groups:
            stem += f"_{len(groups) + 1}"
        points = [result.point for _, result in numbered]
        labels = label_names(points)
        varied = [each for each in labels if len({point.labels.get(each) for point in points}) > 1]
        measured = [Measured(index, each, each.figures) for index, each in numbered if each.figures]
        failed = [(index, each) for index, each in numbered if not each.figures]
        groups[stem] = Group(name, stem, varied or labels, measured, failed)
    return list(groups.values())
