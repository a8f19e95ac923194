"""Accesses that never happen in the same step share a port."""

from collections.abc import Sequence

from kemforge.hls.errors import SynthesisError
from kemforge.hls.execute.paths import join
from kemforge.hls.execute.records import Access
from kemforge.hls.graph.logic import all_of, choose, invert
from kemforge.hls.graph.node import Node
from kemforge.hls.graph.satisfy import Prover

type Operands = tuple[Node, ...]


def exclusive(prover: Prover, a: Access, b: Access) -> bool:
    if any(invert(condition) in b.guard for condition in a.guard):
        return True
    return prover.exclusive(all_of(a.guard), all_of(b.guard))


def groups(prover: Prover, accesses: Sequence[Access]) -> list[list[Access]]:
    found: list[list[Access]] = []
    for access in accesses:
        fitting = (g for g in found if all(exclusive(prover, access, other) for other in g))
        if group := next(fitting, None):
            group.append(access)
        else:
            found.append([access])
    return found


def merged(accesses: Sequence[Access]) -> tuple[Node, Operands]:
    """Whether one of the accesses happens, and its operands."""

    def merge(condition: Node, if_true: Operands, if_false: Operands) -> Operands:
        return tuple(choose(condition, *pair) for pair in zip(if_true, if_false, strict=True))

    guard, operands = join([(access.guard, access.operands) for access in accesses], merge)
    return all_of(guard), operands


def only(prover: Prover, accesses: Sequence[Access], what: str) -> tuple[Node, Operands]:
    """`merged`, for something that has a single port."""
    first, *others = groups(prover, accesses)
    if others:
        second = others[0][0]
        rival = next(x for x in first if not exclusive(prover, x, second))
        raise SynthesisError(
            f"{second.location}: {what} twice in one step, here and at {rival.location}; "
            "if the two cannot both happen, put them in the arms of one if or switch"
        )
    return merged(first)
