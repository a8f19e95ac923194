"""Spreads labels from the masks through a netlist, and judges them where they come to rest.

What a gadget writes to a SharedFifo becomes that share, and what it declassifies loses its label.
Every cone of logic ends at a register, a memory or a port, so those are where labels are judged.
"""

import re
from collections import Counter, deque
from collections.abc import Sequence
from dataclasses import dataclass, replace

from kemforge.hls import FifoInfo, TaskInfo
from kemforge.hls.masking import DECLASSIFIED
from kemforge.probing.flows import Flows
from kemforge.probing.gates import Net

# The other labels are the numbers of shares.
_MASK, _UNSORTED = -1, -2
_MOST_FAULTS = 20
_SHARE_OF_FIFO = re.compile(r"\bshares\[(\d+)\]$")
_HANDSHAKE = re.compile(r"_fifo\.(pointers\.)?(in|out)_(valid|ready)$|_task\.valid\d+$")
_REASON = re.compile(rf"\b{DECLASSIFIED}_(\w+?)_line\d")


@dataclass(frozen=True)
class Fault:
    place: str
    what: str
    # The registers and memories that the labels came from.
    sources: list[str]


@dataclass(frozen=True)
class Declassification:
    task: str
    reason: str
    flip_flops: int


@dataclass(frozen=True)
class Structure:
    """`bits` counts flip-flops and columns of memory by what they hold. `public` has the Verilog
    paths of the wires, registers and memories that no share or mask reaches."""

    faults: list[Fault]
    gadgets: list[str]
    declassifications: list[Declassification]
    bits: dict[str, int]
    public: frozenset[str]


def _share_of(fifo: FifoInfo) -> int | None:
    return int(found[1]) if (found := _SHARE_OF_FIFO.search(fifo.path)) else None


def _assign(shares: dict[str, int | None], owner: str, share: int | None) -> bool:
    """An owner that is assigned two shares may hold neither. Returns whether that changed it."""
    if shares.get(owner, _MASK) in (share, None):
        return False
    shares[owner] = None if owner in shares else share
    return True


def _title(label: int) -> str:
    return {_MASK: "a mask", _UNSORTED: "a gadget's shares"}.get(label, f"share {label}")


class Labelling:
    def __init__(self, flows: Flows, tasks: Sequence[TaskInfo], fifos: Sequence[FifoInfo]) -> None:
        self._flows = flows
        self._gadgets = [task.path for task in tasks if task.is_gadget]
        self._handshakes = {
            net: name
            for name, bits in flows.names.items()
            if _HANDSHAKE.search(name)
            for net in bits
        }
        self._ports = {net: name for name in flows.outputs for net in flows.names[name]}
        # A FIFO, and a memory, is one piece of hardware: it may not hold two shares side by side.
        self._fifos = {fifo.path for fifo in fifos}
        self._declared = {x.path: share for x in fifos if (share := _share_of(x)) is not None}
        # The share that whatever comes from a gadget is, for each place where it first rests.
        self._receives: dict[str, int | None] = {}
        self._from_gadgets = {fifo.path for fifo in fifos if fifo.producer in self._gadgets}
        for fifo in fifos:
            if fifo.path in self._from_gadgets:
                self._follow(fifo, self._declared.get(fifo.path), fifos)
        # The one share, or None, that a gadget takes each FIFO and task before it to hold.
        self._promises: dict[str, int | None] = {}
        joiners = {x.consumer for x in fifos if x.path in self._declared} & {*self._gadgets}
        for fifo in fifos:
            if fifo.consumer in joiners:
                self._trace_back(fifo, self._declared.get(fifo.path), fifos)
        self._came_from: dict[int, dict[Net, Net | None]] = {}
        self._held: dict[object, tuple[int, Net]] = {}
        self._faults: dict[str, Fault] = {}
        self._masks: set[Net] = set()

    def _follow(self, fifo: FifoInfo, share: int | None, fifos: Sequence[FifoInfo]) -> None:
        """Through a FIFO of depth 0, a gadget's logic reaches into the next task."""
        is_news = _assign(self._receives, fifo.path, share)
        if is_news and fifo.depth == 0 and fifo.consumer not in self._gadgets:
            _assign(self._receives, fifo.consumer, share)
            for onward in fifos:
                if onward.producer == fifo.consumer:
                    self._follow(onward, share, fifos)

    def _trace_back(self, fifo: FifoInfo, share: int | None, fifos: Sequence[FifoInfo]) -> None:
        """Through a FIFO of depth 0, the logic of the task before reaches into the gadget."""
        is_news = _assign(self._promises, fifo.path, share)
        if is_news and fifo.depth == 0 and fifo.producer not in self._gadgets:
            _assign(self._promises, fifo.producer, share)
            for earlier in fifos:
                if earlier.consumer == fifo.producer:
                    self._trace_back(earlier, share, fifos)

    def spread(self, masks: Sequence[Net]) -> None:
        self._masks = set(masks)
        self._came_from[_MASK] = dict.fromkeys(masks)
        queue = deque((net, _MASK) for net in self._came_from[_MASK])
        while queue and len(self._faults) < _MOST_FAULTS:
            source, label = queue.popleft()
            for net in self._flows.readers.get(source, ()):
                onward = self._judge(net, label, source)
                if onward is not None and net not in (
                    seen := self._came_from.setdefault(onward, {})
                ):
                    seen[net] = source
                    queue.append((net, onward))

    def _judge(self, net: Net, label: int, source: Net) -> int | None:
        """The label that the net passes on. A fault passes on none, so that it is reported once."""
        if name := self._handshakes.get(net) or self._ports.get(net):
            self._fault(name, f"depends on {_title(label)}", (source, label))
            return None
        if net not in self._flows.holders or (net in self._masks and label == _MASK):
            return label
        owner, name = self._flows.holders[net]
        if owner in self._gadgets:
            return None if _REASON.search(name) else _UNSORTED
        share: int | None = label
        if label < 0 or owner in self._from_gadgets:
            share = self._receives.get(owner)
        if share is None:
            what = f"takes {_title(label)}, but not from a SharedFifo"
            self._fault(name, what, (source, label))
            return None
        if self._declared.get(owner, share) != share:
            what = f"is for share {self._declared[owner]}, but takes share {share}"
            self._fault(name, what, (source, label))
            return None
        if self._promises.get(owner, share) != share:
            what = f"takes share {share} to a gadget's input that is not for it"
            self._fault(name, what, (source, label))
            return None
        piece = owner if owner in self._fifos else name if net in self._flows.in_memories else net
        other, other_source = self._held.setdefault(piece, (share, source))
        if other != share:
            what = f"sees shares {min(share, other)} and {max(share, other)}"
            self._fault(name, what, (other_source, other), (source, label))
            return None
        return share

    def _fault(self, place: str, what: str, *ends: tuple[Net, int]) -> None:
        self._faults.setdefault(place, Fault(place, what, [self._origin(*end) for end in ends]))

    def _origin(self, net: Net, label: int) -> str:
        at: Net | None = net
        while at is not None and at not in self._flows.holders:
            at = self._came_from.get(label, {}).get(at)
        return "a gadget's logic" if at is None else self._flows.holders[at][1]

    def result(self) -> Structure:
        labels = {net: label for label, reached in self._came_from.items() for net in reached}
        bits: Counter[str] = Counter()
        opened: Counter[Declassification] = Counter()
        for net, (owner, name) in self._flows.holders.items():
            bits[_title(labels[net]) if net in labels else "public"] += 1
            if owner in self._gadgets and (reason := _REASON.search(name)):
                opened[Declassification(owner, reason[1].upper(), 0)] += 1
        return Structure(
            list(self._faults.values()),
            self._gadgets,
            [replace(each, flip_flops=count) for each, count in opened.items()],
            dict(sorted(bits.items())),
            frozenset(x for x, own in self._flows.names.items() if labels.keys().isdisjoint(own)),
        )
