"""The value of every wire in every cycle, as a Boolean function of shares and masks."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cache, reduce
from operator import or_

# A node is an index. Operands come before the nodes that use them.
Node = int
ZERO, ONE = 0, 1


@dataclass(frozen=True)
class Sharing:
    """A secret below `modulus` and the bits of its shares, which are uniform and add up to it.

    A Boolean share is one of these for each bit, with a modulus of 2.
    """

    name: str
    modulus: int
    shares: tuple[tuple[Node, ...], ...]
    # Its shares in a set of variables.
    variables: int


class Expressions:
    """A set of variables is an integer, with a bit for each mask and for each share of a secret.

    `support[n]` is the variables that node n may depend on. `linear[n]` is those uniform bits r for
    which it is r XOR something that does not depend on r.
    """

    def __init__(self) -> None:
        self.tables = [0, 1]
        self.operands: list[tuple[Node, ...]] = [(), ()]
        self.support = [0, 0]
        self.linear = [0, 0]
        self.sharing_of: dict[Node, Sharing] = {}
        self._known: dict[tuple[int, tuple[Node, ...]], Node] = {}
        # What each inverter inverts. Seeing through them lets a public value's shares cancel.
        self._complements = {ONE: ZERO}
        self._variables = 0
        self._public: list[Node] = []
        # For each number of shares, the first share of every such secret.
        self._firsts: dict[int, int] = {}

    def mask(self) -> Node:
        self._variables += 1
        variable = 1 << self._variables
        return self._add(0, (), variable, variable)

    def public(self) -> Node:
        """A bit of any value, which the attacker knows."""
        self._public.append(self.mask())
        return self._public[-1]

    def support_of(self, nodes: Collection[Node]) -> int:
        return reduce(or_, (self.support[node] for node in nodes), 0)

    def with_public_bits(self, nodes: frozenset[Node]) -> frozenset[Node]:
        """Those that the nodes depend on are observed too, or they would pass for masks."""
        variables = self.support_of(nodes)
        return nodes.union(bit for bit in self._public if self.support[bit] & variables)

    def secret(self, name: str, modulus: int, count: int) -> Sharing:
        first = 2 << self._variables
        self._variables += count
        self._firsts[count] = self._firsts.get(count, 0) | first
        shares = tuple(
            tuple(
                self._add(0, (), first << index, first << index if modulus == 2 else 0)
                for _ in range((modulus - 1).bit_length())
            )
            for index in range(count)
        )
        sharing = Sharing(name, modulus, shares, (first << count) - first)
        self.sharing_of |= {bit: sharing for share in shares for bit in share}
        return sharing

    def complete(self, variables: int) -> int:
        """Those of the variables that are all the shares of some secret."""
        found = 0
        for count, firsts in self._firsts.items():
            for index in range(count):
                firsts &= variables >> index
            found |= (firsts << count) - firsts
        return found

    def with_other_shares(self, variables: int) -> int:
        """These, and every share of the secrets of which they have one."""
        found = variables
        for count, firsts in self._firsts.items():
            touched = 0
            for index in range(count):
                touched |= firsts & variables >> index
            found |= (touched << count) - touched
        return found

    def apply(self, table: int, inputs: Sequence[Node]) -> Node:
        """Bit i of `table` is the result when the inputs, the first lowest, spell i."""
        numbers, pattern = {ZERO: 0}, []
        for node in inputs:
            source = self._complements.get(node, node)
            pattern.append(2 * numbers.setdefault(source, len(numbers)) + (source != node))
        table, kept, linear_in = _simplified(table, tuple(pattern))
        sources = list(numbers)
        operands = tuple(sources[1 + index] for index in kept)
        if not operands:
            return table
        if len(operands) == 1 and table == 0b10:
            return operands[0]
        if (table, operands) not in self._known:
            once = twice = linear = 0
            for node, is_linear in zip(operands, linear_in, strict=True):
                twice |= once & self.support[node]
                once |= self.support[node]
                linear |= self.linear[node] if is_linear else 0
            self._known[table, operands] = self._add(table, operands, once, linear & ~twice)
            if len(operands) == 1:
                self._complements[self._known[table, operands]] = operands[0]
        return self._known[table, operands]

    def _add(self, table: int, operands: tuple[Node, ...], support: int, linear: int) -> Node:
        self.tables.append(table)
        self.operands.append(operands)
        self.support.append(support)
        self.linear.append(linear)
        return len(self.tables) - 1


@cache
def _simplified(table: int, pattern: tuple[int, ...]) -> tuple[int, list[int], list[bool]]:
    """Input 2n is unknown n, and 2n + 1 its complement; unknown 0 is zero. Gives the table over the
    others that matter, their numbers less 1, and whether it is linear in each."""
    count = max(pattern) // 2

    def value(unknowns: int) -> int:
        bits = ((unknowns << 1 >> code // 2 ^ code) & 1 for code in pattern)
        return table >> sum(bit << position for position, bit in enumerate(bits)) & 1

    values = [value(unknowns) for unknowns in range(1 << count)]
    flips = [{x ^ values[at ^ 1 << index] for at, x in enumerate(values)} for index in range(count)]
    kept = [index for index in range(count) if 1 in flips[index]]
    rows = (
        sum((row >> position & 1) << index for position, index in enumerate(kept))
        for row in range(1 << len(kept))
    )
    narrow = sum(values[at] << row for row, at in enumerate(rows))
    return narrow, kept, [0 not in flips[index] for index in kept]
