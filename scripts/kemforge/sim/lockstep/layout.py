"""Puts cells in the order of their evaluation, and into the arrays that cells.hpp reads."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from kemforge.sim.lockstep.cells import ONE, ZERO, Bits, Cell, Lowering, Op

type Numbers = NDArray[np.int32]
_CELL_FIELDS = ("op", "width", "out", "operands", "size", "depth", "content", "readers")
WORD = 64
_CLOCKED = (Op.REGISTER, Op.WRITE)


@dataclass(frozen=True)
class Layout:
    """`phases` are the words of 64 cells at which the clocked cells, the watchers and all end.

    `signals` has the number of each cell's signal, or -1, and `slots` where each net is kept.
    """

    cells: Numbers
    operands: Numbers
    readers: Numbers
    tables: NDArray[np.uint8]
    phases: Numbers
    signals: Numbers
    slots: Numbers
    state_bits: int

    def column(self, field: str) -> Numbers:
        """A field of cells.hpp's Cell, for each cell and for the end marker that follows them."""
        return self.cells[:, _CELL_FIELDS.index(field)]


def _sources_first(roots: Iterable[Cell], sources: Callable[[Cell], Iterable[Cell]]) -> list[Cell]:
    """Depth first, which keeps a cell near those that it reads. Loops are cut anywhere."""
    order, seen = [], set()
    stack: list[tuple[Cell | None, Iterable[Cell]]] = [(None, iter(roots))]
    while stack:
        cell, rest = stack[-1]
        if source := next((each for each in rest if each not in seen), None):
            seen.add(source)
            stack.append((source, iter(sources(source))))
        else:
            order += [cell] if cell else []
            stack.pop()
    return order


def _phases(lowering: Lowering, watchers: Sequence[Cell], outputs: Bits) -> list[list[Cell]]:
    cells = lowering.finish()
    driver = {net: cell for cell in cells for net in cell.outputs}

    def drivers(nets: Bits, clocked: bool) -> list[Cell]:
        found = dict.fromkeys(driver[net] for net in nets if net in driver)
        return [cell for cell in found if (cell.op in _CLOCKED) == clocked]

    watching = set(watchers)
    registers = [cell for cell in cells if cell.op == Op.REGISTER and cell not in watching]
    registers = _sources_first(registers, lambda cell: drivers(cell.inputs, True))[::-1]
    # In a ring of registers, one must take its value through a copy made before the edge.
    updated: set[int] = set()
    for cell in registers:
        updated.update(cell.outputs)
        if late := sorted(updated.intersection(cell.inputs)):
            copies = dict(zip(late, lowering.copy(late, len(late)), strict=True))
            driver |= dict.fromkeys(copies.values(), cells[-1])
            cell.inputs = [copies.get(net, net) for net in cell.inputs]
    clocked = [cell for cell in cells if cell.op == Op.WRITE] + registers
    needed = [net for cell in (*clocked[::-1], *watchers) for net in cell.inputs] + outputs
    roots = [cell for cell in cells if cell.op == Op.INPUT] + drivers(needed, False)
    return [_sources_first(roots, lambda cell: drivers(cell.inputs, False)), clocked, [*watchers]]


def lay_out(
    lowering: Lowering, watchers: Sequence[Cell], outputs: Bits
) -> tuple[Layout, list[Cell]]:
    """With the cells in their order. The operands begin with `outputs`."""
    cells: list[Cell] = []
    phases = []
    for phase in _phases(lowering, watchers, outputs):
        cells += phase + [Cell(Op.INPUT, [], []) for _ in range(-len(phase) % WORD)]
        phases.append(len(cells) // WORD)
    cells.append(Cell(Op.INPUT, [], []))

    nets = np.array([ZERO, ONE, *(net for cell in cells for net in cell.outputs)])
    operands = np.array(outputs + [net for cell in cells for net in cell.inputs])
    slots = np.zeros(max(nets.max(), operands.max()) + 1, np.int32)
    slots[nets] = np.arange(len(nets))
    firsts = np.cumsum([2, *(len(cell.outputs) for cell in cells)])
    starts = np.cumsum([len(outputs), *(len(cell.inputs) for cell in cells)])

    writers = {cell.memory: number for number, cell in enumerate(cells) if cell.op == Op.WRITE}
    sizes = (cells[number].width * cells[number].depth for number in writers.values())
    memories = np.cumsum([len(nets), *sizes])
    memory_at = dict(zip(writers, memories, strict=False))
    tables = np.cumsum([0, *(len(cell.table) for cell in cells)])

    sources = np.searchsorted(firsts, slots[operands[len(outputs) :]], "right") - 1
    edges = np.stack([sources, np.repeat(np.arange(len(cells)), np.diff(starts))])
    reads = [(writers[x.memory], number) for number, x in enumerate(cells) if x.op == Op.READ]
    edges = np.concatenate([edges[:, sources >= 0], np.array(reads, int).reshape(-1, 2).T], axis=1)
    sources, readers = np.divmod(np.unique(edges[0] * len(cells) + edges[1]), len(cells))
    lists = np.searchsorted(sources, np.arange(len(cells)))

    rows = [
        (x.op, x.width, firsts[i], starts[i], x.size, x.depth, memory_at.get(x.memory, tables[i]))
        for i, x in enumerate(cells)
    ]
    layout = Layout(
        cells=np.column_stack([rows, lists]).astype(np.int32),
        operands=slots[operands],
        readers=readers.astype(np.int32),
        tables=np.frombuffer(b"".join(cell.table for cell in cells), np.uint8),
        phases=np.array(phases, np.int32),
        signals=np.array([cell.signal for cell in cells], np.int32),
        slots=slots,
        state_bits=int(memories[-1]),
    )
    return layout, cells
