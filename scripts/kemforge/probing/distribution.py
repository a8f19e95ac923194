"""The exact distribution of a circuit's observed wires, for every value of its secrets.

Each independent part of the circuit is a table: a row for each combination of values that its live
wires can take, with its probability. Tables are joined only when a gate needs both, and rows merge
when a wire dies. So every value of every share and mask is counted, in far fewer rows.
"""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cache, reduce
from math import prod

import numpy as np
from numpy.typing import NDArray

from kemforge.probing.reduction import Circuit

MOST_ROWS = 1 << 22
# Probabilities are doubles. A distance below this is their rounding.
_ROUNDING = 1e-12
_KEY_BITS = 62

type Column = NDArray[np.uint8]


class TooLargeError(Exception):
    """A table would need more than MOST_ROWS."""


@dataclass(eq=False)
class _Table:
    """The bits of secrets are columns with negative numbers."""

    columns: dict[int, Column]
    weights: NDArray[np.float64]

    def classes(self, wires: Iterable[int]) -> NDArray[np.intp]:
        """Numbers the rows from 0, so that those that agree on these wires have one number."""
        keys, bits = np.zeros(len(self.weights), np.int64), 0
        for wire in wires:
            if bits == _KEY_BITS:
                keys, bits = np.unique(keys, return_inverse=True)[1], len(keys).bit_length()
            keys <<= 1
            keys |= self.columns[wire]
            bits += 1
        return np.unique(keys, return_inverse=True)[1]

    @property
    def has_secrets(self) -> bool:
        return any(wire < 0 for wire in self.columns)

    def dependence(self) -> float:
        """Of its wires on its secrets."""
        secrets = self.classes(wire for wire in self.columns if wire < 0)
        views = self.classes(wire for wire in self.columns if wire >= 0)
        pairs, rows = np.unique(secrets * (views.max() + 1) + views, return_inverse=True)
        weights = np.bincount(rows, self.weights)
        secrets, views = np.divmod(pairs, views.max() + 1)
        given = weights / np.bincount(secrets, weights)[secrets]
        excess = np.maximum(given - np.bincount(views, weights)[views], 0)
        greatest = float(np.bincount(secrets, excess).max())
        return greatest if greatest > _ROUNDING else 0.0

    def keep(self, live: Collection[int]) -> None:
        """Secrets on which no live wire depends can reach nothing later either, so they go too."""
        wires = [wire for wire in self.columns if wire < 0 or wire in live]
        if len(wires) < len(self.columns):
            self._merge(wires)
            if self.has_secrets and not self.dependence():
                self._merge([wire for wire in wires if wire >= 0])

    def _merge(self, wires: Sequence[int]) -> None:
        classes = self.classes(wires)
        self.weights = np.asarray(np.bincount(classes, self.weights), np.float64)
        rows = np.empty(len(self.weights), np.intp)
        rows[classes] = np.arange(len(classes))
        self.columns = {wire: self.columns[wire][rows] for wire in wires}

    def evaluate(self, output: int, table: int, inputs: Sequence[int]) -> None:
        index = sum(self.columns[wire] << position for position, wire in enumerate(inputs))
        values = np.array([table >> row & 1 for row in range(1 << len(inputs))], np.uint8)
        self.columns[output] = values[np.asarray(index)]


def _joined(a: _Table, b: _Table) -> _Table:
    columns = {wire: np.repeat(column, len(b.weights)) for wire, column in a.columns.items()}
    columns |= {wire: np.tile(column, len(a.weights)) for wire, column in b.columns.items()}
    return _Table(columns, np.outer(a.weights, b.weights).ravel())


def _shared(first_column: int, modulus: int, shares: Sequence[Sequence[int | None]]) -> _Table:
    """Without one of its shares, the others say nothing of the secret, and it gets no columns."""
    read = [share for share in shares if any(wire is not None for wire in share)]
    if modulus ** len(read) > MOST_ROWS:
        raise TooLargeError
    values = np.indices([modulus] * len(read)).reshape(len(read), -1)
    fields: list[tuple[NDArray[np.int64], Sequence[int | None]]] = [*zip(values, read, strict=True)]
    if len(read) == len(shares):
        fields.append((values.sum(0) % modulus, [first_column - i for i in range(len(shares[0]))]))
    columns = {
        wire: (value >> position & 1).astype(np.uint8)
        for value, wires in fields
        for position, wire in enumerate(wires)
        if wire is not None
    }
    return _Table(columns, np.full(values.shape[1], 1 / values.shape[1]))


def _joint_table(circuit: Circuit) -> _Table | None:
    """Of the observed wires and the secrets; nothing once no secret is left."""
    tables = [_Table({x: np.array([0, 1], np.uint8)}, np.full(2, 0.5)) for x in circuit.uniform]
    tables += [_shared(-1 - _KEY_BITS * i, *secret) for i, secret in enumerate(circuit.secrets)]
    home = {wire: table for table in tables for wire in table.columns}
    uses = Counter([*circuit.observed, *(wire for *_, inputs in circuit.gates for wire in inputs)])
    waiting = list(circuit.gates)
    while waiting:
        later, joins, touched = [], [], set()
        for output, function, inputs in waiting:
            owners = list(dict.fromkeys(home[wire] for wire in inputs if wire in home))
            ready = all(wire in home for wire in inputs)
            if ready and len(owners) == 1:
                home[output] = owners[0]
                owners[0].evaluate(output, function, inputs)
                uses.subtract(inputs)
                touched.add(owners[0])
            else:
                later.append((output, function, inputs))
                joins += [owners] if ready else []
        for table in touched:
            table.keep(+uses)
        if not any(table.has_secrets for table in tables):
            return None
        if waiting := later:
            parts = min(joins, key=_rows_of)
            if _rows_of(parts) > MOST_ROWS:
                raise TooLargeError
            whole = reduce(_joined, parts)
            tables = [whole, *(table for table in tables if table not in parts)]
            home |= dict.fromkeys(whole.columns, whole)
    return home[circuit.observed[0]]


def _rows_of(tables: Iterable[_Table]) -> int:
    return prod(len(table.weights) for table in tables)


@cache
def distance(circuit: Circuit) -> float | None:
    """The greatest statistical distance between the observation given one value of the secrets,
    and the observation over all values. It is 0 just if they are independent. None is too large."""
    try:
        table = _joint_table(circuit)
    except TooLargeError:
        return None
    return table.dependence() if table else 0.0
