"""Path conditions, and how paths join again."""

from collections.abc import Callable, Sequence

from kemforge.hls.graph.logic import all_of, any_of, invert
from kemforge.hls.graph.node import TRUE, Node

# The branch conditions that all hold on a path, outermost first.
type Guard = tuple[Node, ...]


def join[T](
    paths: Sequence[tuple[Guard, T]], merge: Callable[[Node, T, T], T], depth: int = 0
) -> tuple[Guard, T]:
    """Joins paths that exclude each other. `merge(condition, if_true, if_false)` gets only the
    conditions in which two paths differ, so an if and its else leave no trace in the guard."""
    if len(paths) == 1:
        return paths[0]
    while all(len(guard) > depth and guard[depth] is paths[0][0][depth] for guard, _ in paths):
        depth += 1
    groups: dict[object, list[tuple[Guard, T]]] = {}
    for position, path in enumerate(paths):
        groups.setdefault(path[0][depth] if len(path[0]) > depth else position, []).append(path)
    *others, (guard, value) = [join(group, merge, depth) for group in groups.values()]
    for other_guard, other in reversed(others):
        own, rest = other_guard[depth:], guard[depth:]
        opposite = own and rest and own[0] is invert(rest[0])
        value = merge(own[0] if opposite else all_of(own), other, value)
        either = any_of([all_of(own), all_of(rest)])
        guard = guard[:depth] if either is TRUE else (*guard[:depth], either)
    return guard, value
