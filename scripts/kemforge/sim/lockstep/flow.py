"""Where the bits of some registers go."""

from collections.abc import Iterable, Iterator

import numpy as np

from kemforge.sim.instrumented.signals import Signal
from kemforge.sim.lockstep.cells import Op
from kemforge.sim.lockstep.circuit import Circuit


def holders_of(circuit: Circuit, sources: Iterable[Signal]) -> set[Signal]:
    """The other signals that these bits reach through registers, memories, multiplexers and
    bitwise logic. What a bit only selects, enables or is compared with does not count."""
    layout, reached = circuit.layout, set()
    cell_of = np.repeat(np.arange(len(layout.cells) - 1), np.diff(layout.cells[:, 2]))

    def readers(number: int) -> list[int]:
        return list(layout.readers[slice(*layout.cells[number : number + 2, -1])])

    def onward(net: int) -> Iterator[int]:
        for number in readers(cell_of[net - layout.cells[0, 2]]):
            op, width, out, operands, size = layout.cells[number, :5]
            first, count = {
                **dict.fromkeys((Op.AND, Op.OR, Op.XOR, Op.MUX), (0, 2)),
                Op.REGISTER: (2, 1),
                Op.WRITE: (1 + size, 1),
            }.get(op, (0, 0))
            for place in np.flatnonzero(
                layout.operands[operands + first :][: count * width] == net
            ):
                reached.add(layout.signals[number])
                yield (
                    layout.cells[readers(number)[0], 2] if op == Op.WRITE else out
                ) + place % width

    pending = [net for signal in sources for net in circuit.places[signal.path] if net > 1]
    seen = set(pending)
    while pending:
        found = set(onward(pending.pop())) - seen
        seen |= found
        pending += found
    return {circuit.signals[number] for number in reached if number >= 0}
