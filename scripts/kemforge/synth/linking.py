"""Joins the netlists of a design's units, and finds the cells that a flat synthesis would not keep.

Those are the cells that a neighbour's constant decides, that repeat another, or that nothing reads.
"""

from collections import defaultdict, deque
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass

from kemforge.hls import TaskInfo
from kemforge.synth.area import BUFFERS
from kemforge.synth.netlist import Cell, Netlist

# "0", "1", or a unit's number with a net's.
_Net = Hashable
_CONSTANTS = ("0", "1")
# The inputs and the truth table of gates that are no LUTs.
_GATES = {
    **dict.fromkeys(BUFFERS, (("I",), 0b10)),
    **dict.fromkeys(("MUXF7", "MUXF8", "MUXF9"), (("I0", "I1", "S"), 0b11001010)),
    "INV": (("I",), 0b01),
}
_RESET_VALUES = {"FDRE": "0", "FDSE": "1"}


@dataclass(frozen=True)
class Linked:
    """`narrowed` are the LUTs among `kept` that have lost inputs. `constants` has, for each stream,
    the value of the data bits that never change."""

    kept: set[Cell]
    narrowed: set[Cell]
    constants: dict[str, dict[int, int]]


def link(tasks: Sequence[TaskInfo], netlists: Sequence[Netlist]) -> Linked:
    """`netlists` are those of the tasks' units, in the same order."""
    whole = _Whole(netlists)
    ends: dict[tuple[str, str], dict[str, list[_Net]]] = defaultdict(dict)
    roots: list[_Net] = []
    streams = [port.stream for task in tasks for port in task.ports]
    for unit, (task, netlist) in enumerate(zip(tasks, netlists, strict=True)):
        for port in task.ports:
            for signal in ("data", "valid", "ready"):
                nets = _nets(unit, netlist.ports[f"{port.name}_{signal}"])
                drives = (port.direction == "out") != (signal == "ready")
                ends[port.stream, signal]["driver" if drives else "reader"] = nets
                if drives and streams.count(port.stream) == 1:
                    roots += nets
    for end in ends.values():
        whole.same |= zip(end.get("reader", ()), end.get("driver", ()), strict=False)
    whole.simplify()
    kept = whole.feeding(roots)
    data = {stream: ends[stream, "data"].get("driver", []) for stream in streams}
    constants = {stream: whole.constants(nets) for stream, nets in data.items()}
    return Linked(kept, set(filter(whole.is_narrowed, kept)), constants)


def _nets(unit: int, bits: Iterable[int | str]) -> list[_Net]:
    return [(unit, bit) if isinstance(bit, int) else bit.replace("x", "0") for bit in bits]


class _Whole:
    """`same` maps a net to the constant, or the other net, that can stand for it."""

    def __init__(self, netlists: Sequence[Netlist]) -> None:
        self.same: dict[_Net, _Net] = {}
        self._pins: dict[Cell, dict[str, list[_Net]]] = {}
        self._inputs: dict[Cell, list[_Net]] = {}
        self._drivers: dict[_Net, Cell] = {}
        self._functions: dict[_Net, tuple[list[_Net], int]] = {}
        self._twins: dict[Hashable, _Net] = {}
        for unit, netlist in enumerate(netlists):
            for cell in netlist.cells:
                self._pins[cell] = {x: _nets(unit, bits) for x, bits in cell.connections.items()}
                self._inputs[cell] = _nets(unit, (pin.net for pin in cell.inputs))
                self._drivers |= dict.fromkeys(_nets(unit, cell.outputs), cell)

    def simplify(self) -> None:
        readers = defaultdict(list)
        for cell, nets in self._inputs.items():
            for net in nets:
                readers[self._root(net)].append(cell)
        pending = deque(self._pins)
        while pending:
            cell = pending.popleft()
            inputs = len(self._inputs[cell])
            for net, equal in self._equalities(cell):
                if len(self._inputs[cell]) < inputs:
                    pending += readers[net]
                if net not in self.same and (root := self._root(equal)) != net:
                    self.same[net] = root
                    pending += readers[net]
                    readers[root] += readers.pop(net)

    def feeding(self, nets: Iterable[_Net]) -> set[Cell]:
        found: set[Cell] = set()
        pending = list(nets)
        while pending:
            cell = self._drivers.get(self._root(pending.pop()))
            if cell and cell not in found:
                found.add(cell)
                pending += self._inputs[cell]
        return found

    def constants(self, nets: Sequence[_Net]) -> dict[int, int]:
        roots = enumerate(map(self._root, nets))
        return {place: int(root == "1") for place, root in roots if root in _CONSTANTS}

    def is_narrowed(self, cell: Cell) -> bool:
        return cell.type.startswith("LUT") and len(self._inputs[cell]) < len(cell.inputs)

    def _root(self, net: _Net) -> _Net:
        while net in self.same:
            net = self.same[net]
        return net

    def _equalities(self, cell: Cell) -> list[tuple[_Net, _Net]]:
        """Outputs of the cell, each with what it is now known to equal."""
        pins = self._pins[cell]
        if cell.type in _GATES or cell.type.startswith("LUT"):
            return [(pins["O"][0], self._gate(cell))]
        if reset := _RESET_VALUES.get(cell.type):
            names = ("D", "CE", "R" if reset == "0" else "S")
            data, enable, clear = (self._root(pins[name][0]) for name in names)
            (state,) = pins["Q"]
            if enable == "0" or clear == "1" or self._stays(state, reset, data):
                return [(state, reset)]
            return [(state, self._twins.setdefault((reset, data, enable, clear), state))]
        # A shift register was flip-flops when Yosys found its constants. A RAM passes none.
        if cell.type.startswith("SRL") and (data := self._root(pins["D"][0])) in _CONSTANTS:
            return [(pins["Q"][0], data)]
        return []

    def _stays(self, state: _Net, value: str, data: _Net) -> bool:
        """Whether a flip-flop that has this value gets it again."""
        inputs, table = self._functions.get(data, ([data], 0b10))
        if data != value and state not in inputs:
            return False
        return _reduced([value if net == state else net for net in inputs], table) == (
            [],
            int(value),
        )

    def _gate(self, cell: Cell) -> _Net:
        pins = self._pins[cell]
        names, table = _GATES.get(cell.type) or (sorted(pins.keys() - {"O"}), cell.table)
        inputs = [self._root(pins[name][0]) for name in names]
        if len(set(inputs) - {*_CONSTANTS}) < len(inputs):
            inputs, table = _reduced(inputs, table)
        self._inputs[cell], self._functions[pins["O"][0]] = inputs, (inputs, table)
        if not inputs:
            return _CONSTANTS[table]
        if (len(inputs), table) == (1, 0b10):
            return inputs[0]
        return self._twins.setdefault((table, *inputs), pins["O"][0])


def _reduced(inputs: Sequence[_Net], table: int) -> tuple[list[_Net], int]:
    """The inputs on which a gate still depends, and its truth table over them."""

    def over(free: Sequence[_Net]) -> list[int]:
        rows = []
        for row in range(1 << len(free)):
            high = {"1", *(net for place, net in enumerate(free) if row >> place & 1)}
            rows.append(table >> sum((net in high) << i for i, net in enumerate(inputs)) & 1)
        return rows

    free = [net for net in dict.fromkeys(inputs) if net not in _CONSTANTS]
    rows = over(free)
    free = [x for i, x in enumerate(free) if any(y != rows[j ^ 1 << i] for j, y in enumerate(rows))]
    return free, sum(value << row for row, value in enumerate(over(free)))
