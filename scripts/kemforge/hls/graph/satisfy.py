"""Decides with binary decision diagrams whether two conditions can hold at once."""

from collections.abc import Sequence
from functools import cache, reduce
from itertools import batched

from kemforge.hls.graph.node import Node, is_fixed, topological

# Wider operations, and all products, count as free variables: that can only say "may overlap".
_MOST_BITS = 13
_MOST_CASES = 16
_LEAF = (1 << 30, 0)


class Prover:
    """Diagram 0 is false and 1 is true; the others index `self._nodes`."""

    def __init__(self) -> None:
        self._nodes: list[tuple[tuple[int, int], int, int]] = [(_LEAF, 0, 0), (_LEAF, 1, 1)]
        self._bits: dict[Node, list[int]] = {}
        self._branch = cache(self._new_branch)
        self._if = cache(self._if_then_else)

    def exclusive(self, a: Node, b: Node) -> bool:
        for node in topological([a, b], self._needs):
            if node not in self._bits:
                self._bits[node] = self._blast(node)
        return self._if(self._bits[a][0], self._bits[b][0], 0) == 0

    def _needs(self, node: Node) -> Sequence[Node]:
        return () if node in self._bits or self._is_free(node) else node.operands

    @staticmethod
    def _is_free(node: Node) -> bool:
        if node.op in ("input", "dsp") or len(node.operands) > _MOST_CASES + 1:
            return True
        if node.op in ("slice", "concat", "sext") or is_fixed(node):
            return False
        if node.op in ("eq", "ult") and is_fixed(node.operands[1]):
            return False
        return node.operands[-1].width > _MOST_BITS

    def _new_branch(self, variable: tuple[int, int], if_clear: int, if_set: int) -> int:
        if if_clear == if_set:
            return if_set
        self._nodes.append((variable, if_clear, if_set))
        return len(self._nodes) - 1

    def _if_then_else(self, condition: int, then: int, otherwise: int) -> int:
        if condition <= 1 or then == otherwise:
            return then if condition else otherwise
        operands = (condition, then, otherwise)
        top = min(self._nodes[x][0] for x in operands)
        halves = [self._nodes[x][1:] if self._nodes[x][0] == top else (x, x) for x in operands]
        if_clear, if_set = (self._if(*half) for half in zip(*halves, strict=True))
        return self._branch(top, if_clear, if_set)

    def _not(self, x: int) -> int:
        return self._if(x, 0, 1)

    def _xor(self, a: int, b: int) -> int:
        return self._if(a, self._not(b), b)

    def _add(self, a: list[int], b: list[int], subtract: bool) -> list[int]:
        """The sum's bits, then the carry."""
        carry, bits = int(subtract), []
        for x, y in zip(a, b, strict=True):
            differ = self._xor(x, self._not(y) if subtract else y)
            bits.append(self._xor(differ, carry))
            carry = self._if(differ, carry, x)
        return [*bits, carry]

    def _blast(self, node: Node) -> list[int]:
        if is_fixed(node):
            return [node.param >> i & 1 for i in range(node.width)]
        if self._is_free(node):
            # Bits of equal weight stay together, which keeps sums and comparisons small.
            return [self._branch((-i, len(self._bits)), 0, 1) for i in range(node.width)]
        operands = [self._bits[operand] for operand in node.operands]
        a, b = operands[0], operands[-1]
        match node.op:
            case "slice":
                return a[node.param : node.param + node.width]
            case "concat":
                return [bit for part in operands for bit in part]
            case "sext":
                return a + a[-1:] * (node.width - len(a))
            case "not":
                return list(map(self._not, a))
            case "and":
                return [self._if(x, y, 0) for x, y in zip(a, b, strict=True)]
            case "or":
                return [self._if(x, 1, y) for x, y in zip(a, b, strict=True)]
            case "xor":
                return list(map(self._xor, a, b, strict=True))
            case "add" | "sub":
                return self._add(a, b, node.op == "sub")[:-1]
            case "ult":
                return [self._not(self._add(a, b, subtract=True)[-1])]
            case "eq":
                return [
                    reduce(
                        lambda same, x: self._if(x, 0, same), map(self._xor, a, b, strict=True), 1
                    )
                ]
        cases = operands[1:]
        for bit in a:
            cases = [
                [self._if(bit, y, x) for x, y in zip(pair[0], pair[-1], strict=True)]
                for pair in batched(cases, 2, strict=False)
            ]
        return cases[0]
