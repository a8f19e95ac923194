"""Where the bits of some registers go."""

from collections.abc import Iterable, Iterator

import numpy as np

from kemforge.sim.instrumented.signals import Signal
from kemforge.sim.lockstep.cells import ONE, Op
from kemforge.sim.lockstep.circuit import Circuit
from kemforge.sim.lockstep.layout import Numbers

_BITWISE = (Op.AND, Op.OR, Op.XOR, Op.MUX)


def holders_of(circuit: Circuit, sources: Iterable[Signal]) -> set[Signal]:
    """The signals that these bits reach through registers, memories, multiplexers and bitwise
    logic. What a bit only selects, enables or is compared with does not count."""
    layout, reached = circuit.layout, set()
    fields = "op", "width", "out", "operands", "size", "readers"
    ops, widths, outs, operands, sizes, lists = map(layout.column, fields)
    driver = np.repeat(np.arange(len(outs) - 1), np.diff(outs))

    def readers(cell: int) -> list[int]:
        return list(layout.readers[lists[cell] : lists[cell + 1]])

    def data_nets(cell: int) -> Numbers:
        controls = {Op.REGISTER: 2, Op.WRITE: 1 + sizes[cell]}
        words = 2 if ops[cell] in _BITWISE else int(ops[cell] in controls)
        first = operands[cell] + controls.get(ops[cell], 0)
        return layout.operands[first : first + words * widths[cell]]

    def onward(net: int) -> Iterator[int]:
        for cell in readers(driver[net - outs[0]]):
            for place in np.flatnonzero(data_nets(cell) == net):
                reached.add(layout.signals[cell])
                # What is written to a memory comes out of the cell that reads it.
                shown_by = readers(cell)[0] if ops[cell] == Op.WRITE else cell
                yield outs[shown_by] + place % widths[cell]

    pending = [net for signal in sources for net in circuit.places[signal.path] if net > ONE]
    seen = set(pending)
    while pending:
        found = set(onward(pending.pop())) - seen
        seen |= found
        pending += found
    return {circuit.signals[number] for number in reached if number >= 0}
