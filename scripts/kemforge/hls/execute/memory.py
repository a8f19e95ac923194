"""Symbolic memory: regions of cells that hold nodes or pointers."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from kemforge.hls.errors import UntranslatableError
from kemforge.hls.graph.arithmetic import equal
from kemforge.hls.graph.logic import select
from kemforge.hls.graph.node import Node, const, is_fixed, undefined
from kemforge.hls.graph.wiring import bit_slice, concat


@dataclass(eq=False, slots=True)
class Region:
    """A variable. `initial` is what it holds on a path that has not written it."""

    name: str
    size: int
    initial: Cells = field(default_factory=dict)
    # Why it may not be read, or written, if it may not.
    unreadable: str = ""
    unwritable: str = ""


class Address(NamedTuple):
    region: Region
    offset: int


class Choice(NamedTuple):
    """A pointer that is picked at run time."""

    selector: Node
    options: tuple[Pointer, ...]


type Pointer = Address | Choice
type Scalar = Node | Address | Choice
# Maps an offset to a size in bytes and a value. Bytes that no cell covers are undefined.
type Cells = dict[int, tuple[int, Scalar]]
type Value = Scalar | Cells


def as_node(value: Value) -> Node:
    if not isinstance(value, Node):
        raise UntranslatableError("a pointer is used as a number")
    return value


def as_pointer(value: Value) -> Pointer:
    if not isinstance(value, Address | Choice):
        raise UntranslatableError("a pointer is used that points at nothing")
    return value


def map_addresses(pointer: Pointer, change: Callable[[Address], Pointer]) -> Pointer:
    if isinstance(pointer, Address):
        return change(pointer)
    return Choice(pointer.selector, tuple(map_addresses(x, change) for x in pointer.options))


def moved(pointer: Pointer, distance: int) -> Pointer:
    if isinstance(pointer, Address):
        return Address(pointer.region, pointer.offset + distance)
    return Choice(pointer.selector, tuple(moved(option, distance) for option in pointer.options))


def pick(index: Node, values: Sequence[Scalar]) -> Scalar:
    pointers = [value for value in values if not isinstance(value, Node)]
    if not pointers:
        return select(index, [as_node(value) for value in values])
    if is_fixed(index):
        return values[index.param]
    if all(pointer == pointers[0] for pointer in pointers):
        return pointers[0]
    return Choice(index, tuple(pointers[0] if isinstance(x, Node) else x for x in values))


def pick_cells(index: Node, options: Sequence[Cells]) -> Cells:
    if all(option.keys() == options[0].keys() for option in options):
        columns = {offset: [option[offset] for option in options] for offset in options[0]}
        if all(size == cells[0][0] for cells in columns.values() for size, _ in cells):
            return {
                offset: (cells[0][0], pick(index, [value for _, value in cells]))
                for offset, cells in columns.items()
            }
    edges = {at + end for cells in options for at, (size, _) in cells.items() for end in (0, size)}
    return {
        begin: (end - begin, pick(index, [scalar_at(x, begin, end - begin) for x in options]))
        for begin, end in pairwise(sorted(edges))
    }


def pick_value(index: Node, values: Sequence[Value]) -> Value:
    aggregates = [value for value in values if isinstance(value, dict)]
    if aggregates:
        return pick_cells(index, aggregates)
    return pick(index, [value for value in values if not isinstance(value, dict)])


def cells_at(cells: Cells, offset: int, size: int) -> Cells:
    """The cells of a range, cut to it, with offsets from its start."""
    found: Cells = {}
    position, end = offset, offset + size
    while position < end and (cell := cells.get(position)) and position + cell[0] <= end:
        found[position - offset] = cell
        position += cell[0]
    if position < end:
        for start, (length, value) in cells.items():
            first, last = max(start, position), min(start + length, end)
            if first < last:
                if last - first < length:
                    value = bit_slice(as_node(value), 8 * (first - start), 8 * (last - first))
                found[first - offset] = (last - first, value)
    return found


def scalar_at(cells: Cells, offset: int, size: int) -> Scalar:
    cell = cells.get(offset)
    if cell and cell[0] == size:
        return cell[1]
    parts, position = [], 0
    for start, (length, value) in sorted(cells_at(cells, offset, size).items()):
        parts += [undefined(8 * (start - position))] * (start > position) + [as_node(value)]
        position = start + length
    return concat(parts + [undefined(8 * (size - position))] * (size > position))


def _erase(cells: Cells, offset: int, size: int) -> None:
    end = offset + size
    for start in [at for at, (length, _) in cells.items() if at < end and at + length > offset]:
        cell = {start: cells.pop(start)}
        stop = start + cell[start][0]
        if start < offset:
            cells[start] = cells_at(cell, start, offset - start)[0]
        if stop > end:
            cells[end] = cells_at(cell, end, stop - end)[0]


class Memory:
    """What one path has written. A fork shares each region's cells until one side writes."""

    def __init__(self, regions: dict[Region, Cells] | None = None):
        self._regions = regions or {}
        self._owned: set[Region] = set()

    def fork(self) -> Memory:
        self._owned = set()
        return Memory(dict(self._regions))

    def forget(self, region: Region) -> None:
        self._regions.pop(region, None)
        self._owned.discard(region)

    def cells(self, region: Region) -> Cells:
        return self._regions.get(region, region.initial)

    @staticmethod
    def merged(condition: Node, if_true: Memory, if_false: Memory) -> Memory:
        regions = {}
        for region in if_true._regions | if_false._regions:
            options = [if_false.cells(region), if_true.cells(region)]
            same = options[0] is options[1]
            regions[region] = options[0] if same else pick_cells(condition, options)
        return Memory(regions)

    def _readable(self, address: Address, size: int) -> Cells:
        region, offset = address
        if region.unreadable:
            raise UntranslatableError(region.unreadable)
        if offset < 0 or offset + size > region.size:
            raise UntranslatableError(f"an access lies outside {region.name or 'its object'}")
        return self._regions.get(region, region.initial)

    def _writable(self, address: Address, size: int) -> Cells:
        region, cells = address.region, self._readable(address, size)
        if region.unwritable:
            raise UntranslatableError(region.unwritable)
        if region not in self._owned:
            self._owned.add(region)
            cells = self._regions[region] = dict(cells)
        return cells

    def load(self, pointer: Pointer, size: int) -> Scalar:
        if isinstance(pointer, Address):
            return scalar_at(self._readable(pointer, size), pointer.offset, size)
        return pick(pointer.selector, [self.load(option, size) for option in pointer.options])

    def read(self, pointer: Pointer, size: int) -> Cells:
        if isinstance(pointer, Address):
            return cells_at(self._readable(pointer, size), pointer.offset, size)
        return pick_cells(pointer.selector, [self.read(x, size) for x in pointer.options])

    def write(self, pointer: Pointer, size: int, new: Cells) -> None:
        if isinstance(pointer, Choice):
            for position, option in enumerate(pointer.options):
                chosen = equal(pointer.selector, const(position, pointer.selector.width))
                self.write(option, size, pick_cells(chosen, [self.read(option, size), new]))
            return
        cells, offset = self._writable(pointer, size), pointer.offset
        if cells and cells.get(offset, (0,))[0] != size:
            _erase(cells, offset, size)
        else:
            cells.pop(offset, None)
        for start, cell in new.items():
            cells[offset + start] = cell
