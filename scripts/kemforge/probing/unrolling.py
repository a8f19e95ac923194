"""Runs a netlist cycle by cycle. Its control takes real values, and its data are expressions."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from random import Random

from kemforge.errors import InputError, KemforgeError
from kemforge.probing.expressions import ONE, ZERO, Expressions, Node
from kemforge.probing.gates import XOR, Gate, Gates, Net
from kemforge.probing.stimulus import (
    MOST_CYCLES,
    Known,
    Slot,
    Stimulus,
    Uniform,
    declassified_names,
)

_RESET_CYCLES = 2

# What each flip-flop, input and memory holds, by its output. Constants are left out.
type Held = dict[Net, tuple[Node, ...]]


class ControlLeakError(KemforgeError):
    """A handshake or an address depends on a share or a mask."""


@dataclass(frozen=True)
class Traffic:
    """Each port idles on a share `stall` of the cycles."""

    stall: float = 0.0
    seed: int = 0

    def __str__(self) -> str:
        return f"with stalls (seed {self.seed})" if self.stall else "back to back"


class Unrolling:
    """An idle input goes on showing its last beat, as a FIFO does. `outputs` collects the beats
    that come out. Past a declassification for one of the `declassified` reasons, nothing is secret.
    """

    def __init__(self, gates: Gates, stimulus: Stimulus, declassified: Collection[str] = ()):
        self.graph = Expressions()
        self._gates, self._stimulus = gates, stimulus
        streams = [name.removesuffix("_valid") for name in gates.ports if name.endswith("_valid")]
        self._taken = dict.fromkeys([*stimulus.public, *stimulus.masks], 0)
        self.outputs: dict[str, list[list[Node]]] = {x: [] for x in streams if x not in self._taken}
        self._offered: set[str] = set()
        self._values: dict[Net, Node] = defaultdict(int, {ONE: ONE})
        self._words: dict[Net, dict[int, Node]] = {x.output: {} for x in gates.memories}
        self._last_inputs: dict[Net, list[Node]] = {}
        self._beats = {
            port: [[beat >> i & 1 for i in range(len(self._data(port)))] for beat in beats]
            for port, beats in stimulus.public.items()
        }
        for slot in stimulus.slots:
            self._fill(slot)
        marks = declassified_names(declassified)
        self._opened = {x.output for x in gates.flip_flops if any(y in x.name for y in marks)}
        self._stand_ins: dict[Node, Node] = defaultdict(self.graph.public)

    def _data(self, port: str) -> list[Net]:
        return self._gates.ports[f"{port}_data"]

    def _fill(self, slot: Slot) -> None:
        graph, count = self.graph, len(slot.shares)
        shares: Sequence[Sequence[Node]]
        if isinstance(slot.value, Uniform):
            shares = [[graph.mask() for _ in range(slot.bits)]]
        elif isinstance(slot.value, Known):
            shares = [[graph.mask() for _ in range(slot.bits)] for _ in range(count - 1)]
            last = [slot.value.value >> index & 1 for index in range(slot.bits)]
            for mask in shares:
                last = [graph.apply(XOR, pair) for pair in zip(last, mask, strict=True)]
            shares = [*shares, last]
        elif slot.value.modulus:
            shares = graph.secret(slot.name, slot.value.modulus, count).shares
        else:
            bits = [graph.secret(f"bit {i} of {slot.name}", 2, count) for i in range(slot.bits)]
            shares = [[bit.shares[index][0] for bit in bits] for index in range(count)]
        for (port, beat, low), share in zip(slot.shares, shares, strict=True):
            self._beats[port][beat][low : low + len(share)] = share

    def cycles(self, traffic: Traffic, most: int | None = None) -> Iterator[Held]:
        """Until nothing moves any more, or for `most` cycles."""
        random, moved = Random(traffic.seed), True
        (reset,) = self._gates.ports["rst"]
        self._values[reset] = ONE
        for _ in range(_RESET_CYCLES):
            self._settle()
            self._clock()
        self._values[reset] = ZERO
        for _ in range(most or MOST_CYCLES):
            stall = traffic.stall if moved else 0
            self._drive({x for x in (*self._taken, *self.outputs) if random.random() >= stall})
            self._settle()
            yield self._held()
            moved = self._transfer() | self._clock()
            if not moved and not stall:
                self._stimulus.require_used(self._taken, any(self.outputs.values()))
                return
        if not most:
            raise InputError(f"it still runs after {MOST_CYCLES:,} cycles: give fewer beats")

    def _drive(self, willing: Collection[str]) -> None:
        for port, taken in self._taken.items():
            if port in willing and port not in self._offered:
                if port in self._stimulus.masks:
                    beat = [self.graph.mask() for _ in self._data(port)]
                elif taken < len(self._beats[port]):
                    beat = self._beats[port][taken]
                else:
                    continue
                self._values.update(zip(self._data(port), beat, strict=True))
                self._offered.add(port)
        for port in self._taken:
            self._values[self._gates.ports[f"{port}_valid"][0]] = int(port in self._offered)
        for port in self.outputs:
            self._values[self._gates.ports[f"{port}_ready"][0]] = int(port in willing)

    def _transfer(self) -> bool:
        ports, moved = self._gates.ports, False
        for port in (*self._taken, *self.outputs):
            handshake = ports[f"{port}_valid"] + ports[f"{port}_ready"]
            if self._number(handshake, f"the handshake of {port}") == 0b11:
                moved = True
                if port in self.outputs:
                    self.outputs[port].append([self._values[net] for net in self._data(port)])
                else:
                    self._taken[port] += 1
                    self._offered.remove(port)
        return moved

    def _number(self, nets: Sequence[Net], title: str) -> int:
        bits = [self._values[net] for net in nets]
        if max(bits) > ONE:
            raise ControlLeakError(f"{title} depends on a share or a mask")
        return sum(bit << position for position, bit in enumerate(bits))

    def _settle(self) -> None:
        values = self._values
        for part in self._gates.logic:
            if not isinstance(part, Gate):
                address = self._number(part.read_address, f"the read address of {part.name}")
                values[part.output] = self._words[part.output].get(address, ZERO)
            elif (inputs := [values[x] for x in part.inputs]) != self._last_inputs.get(part.output):
                self._last_inputs[part.output] = inputs
                values[part.output] = self.graph.apply(part.table, inputs)

    def _clock(self) -> bool:
        """Returns whether anything changed."""
        values, changed, following = self._values, False, {}
        for bit in self._gates.memories:
            if self._number([bit.enable], f"the write enable of {bit.name}"):
                address = self._number(bit.write_address, f"the write address of {bit.name}")
                changed |= self._words[bit.output].get(address, ZERO) != values[bit.data]
                self._words[bit.output][address] = values[bit.data]
        for flip_flop in self._gates.flip_flops:
            held = values[flip_flop.output]
            node = self.graph.apply(flip_flop.table, [held, *(values[x] for x in flip_flop.inputs)])
            if node != held and node > ONE and flip_flop.output in self._opened:
                node = self._stand_ins[node]
            if node != held:
                following[flip_flop.output] = node
        values.update(following)
        return changed or bool(following)

    def _held(self) -> Held:
        nets = [flip_flop.output for flip_flop in self._gates.flip_flops]
        nets += (net for port in self._taken for net in self._data(port))
        held: Held = {net: (node,) for net in nets if (node := self._values[net]) > ONE}
        for net, words in self._words.items():
            if nodes := tuple(node for node in words.values() if node > ONE):
                held[net] = nodes
        return held
