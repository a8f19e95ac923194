"""The module of one task: its registers, memories and handshake, around the logic from XLS."""

from collections.abc import Collection

from kemforge.hls.backend import logic
from kemforge.hls.backend.handshake import (
    ALWAYS,
    NEVER,
    Handshake,
    both,
    flip_flop,
)
from kemforge.hls.backend.verilog import instance, literal, module_text, stream_pins, vector
from kemforge.hls.graph.node import Node, const, is_fixed, topological
from kemforge.hls.graph.wiring import cut
from kemforge.hls.lower.pipeline import Port
from kemforge.hls.masking import KEPT_REGISTER
from kemforge.hls.schedule.stages import Staged

MODULE = "kemforge_task_placeholder"


def wipe_address_bits(staged: Staged) -> int:
    words = [port.words for port in staged.ports if port.kind == "ram_write"]
    return (max(words, default=2) - 1).bit_length()


class TaskWriter:
    """After construction, `outer` and `inner` hold the two modules; `inner` may be empty."""

    def __init__(self, staged: Staged, together: set[str], gated: Collection[str], is_gadget: bool):
        self._staged = staged
        self._is_gadget = is_gadget
        self._gated = gated
        self._declarations: list[str] = []
        self._statements: list[str] = []
        self._outputs: dict[Node, str] = {}
        self._inputs = {x.value: f"{x.name}_q" for x in staged.registers}
        self._inputs |= {x.value: x.value.name for x in staged.carries}
        for port in staged.ports:
            if port.response:
                suffix = {"read": "data", "offer": "found"}.get(port.kind, "response")
                self._inputs[port.response] = f"{port.name}_{suffix}"
        handshake = Handshake(staged, self._signal, together)
        self._registers()
        for port in staged.ports:
            self._port(port)
        self.inner = self._logic()
        pins = ["input wire wipe", f"input wire [{wipe_address_bits(staged) - 1}:0] wipe_address"]
        for port in staged.ports:
            if port.link:
                pins += stream_pins(port.name, port.link.payload.width, port.direction)
        declarations = [*handshake.declarations, *self._declarations]
        body = [*declarations, "", *handshake.statements, "", *self._statements]
        self.outer = module_text(MODULE, pins, body)

    def _signal(self, node: Node, name: str) -> str:
        """Verilog for a node, which becomes an output of the logic if it needs any."""
        if is_fixed(node):
            return (
                literal(node.param, node.width) if node.width > 1 else (NEVER, ALWAYS)[node.param]
            )
        if node not in self._inputs and node not in self._outputs:
            self._outputs[node] = self._wire(name, node.width)
        return self._inputs.get(node) or self._outputs[node]

    def _wire(self, name: str, width: int, value: str = "") -> str:
        self._declarations.append(f"  wire {vector(width)}{name};")
        self._statements += [f"  assign {name} = {value};"] if value else []
        return name

    def _registers(self) -> None:
        reg = f"{KEPT_REGISTER} reg" if self._is_gadget else "reg"
        for x in self._staged.registers:
            name, width = self._inputs[x.value], x.value.width
            done = f"done{self._staged.schedule.updates[x.name]}"
            clear = both(done, self._signal(x.clear, f"{x.name}_clear"))
            enable = both(done, self._signal(x.enable, f"{x.name}_load"))
            value = self._signal(x.following, f"{x.name}_d")
            self._declarations.append(f"  {reg} {vector(width)}{name};")
            self._statements.append(flip_flop(name, clear, literal(x.reset, width), enable, value))
        for carry in self._staged.carries:
            name, width = carry.value.name, carry.value.width
            value = self._signal(carry.source, f"{name}_d")
            self._declarations.append(f"  {reg} {vector(width)}{name};")
            # A bubble loads nothing in a gadget: it would mix stale shares with new ones.
            enable = f"done{carry.stage - 1}" if self._is_gadget else f"open{carry.stage}"
            clear = both(enable, self._signal(carry.clear, f"{name}_clear"))
            self._statements.append(flip_flop(name, clear, literal(0, width), enable, value))

    def _done(self, port: Port) -> str:
        return f"done{self._staged.schedule.anchors[port.name]}"

    def _port(self, port: Port) -> None:
        name = port.name
        if port.kind == "poll" and port.response:
            self._wire(f"{name}_response", port.response.width, f"{{{name}_found, {name}_data}}")
        elif port.link and port.request:
            value = self._signal(port.request, f"{name}_value")
            self._statements.append(f"  assign {name}_data = {value};")
        elif port.kind == "ram_write" and port.request:
            bits = (port.words - 1).bit_length()
            enable, address, word = cut(port.request, (0, 1, 1 + bits, port.request.width))
            writes = both(self._done(port), self._signal(enable, f"{name}_enable"))
            self._wire(f"{name}_now", 1, f"wipe || ({writes})")
            wanted = self._signal(address, f"{name}_address")
            self._wire(f"{name}_at", bits, f"wipe ? wipe_address[{bits - 1}:0] : {wanted}")
            self._wire(f"{name}_word", word.width, self._stored(port, word))
        elif port.request and port.response:
            response = self._wire(f"{name}_response", port.response.width)
            module, parameters, pins = self._unit(port, port.request, response)
            parameters = {"WIDTH": port.response.width, **parameters}
            connections = {"clk": "clk", **pins}
            self._statements.append(instance(module, f"{name}_unit", parameters, connections))

    def _stored(self, port: Port, word: Node) -> str:
        value = self._signal(word, f"{port.name}_value")
        return f"rst ? {literal(0, word.width)} : {value}" if port.name in self._gated else value

    def _unit(
        self, port: Port, request: Node, response: str
    ) -> tuple[str, dict[str, object], dict[str, str]]:
        """The module of rtl_wrappers behind a port, its parameters and its connections."""
        name, done = port.name, self._done(port)
        if port.kind in ("lut_line", "block_line"):
            enable, value = cut(request, (0, 1, request.width))
            push = both(done, self._signal(enable, f"{name}_enable"))
            pins = {"rst": "rst", "wipe": "wipe", "push": push, "value": self._stored(port, value)}
            sizes: dict[str, object] = {"LENGTH": port.words, "BLOCK": port.kind == "block_line"}
            return "kemforge_delay_line", sizes, pins | {"front": response}
        given = self._signal(request, f"{name}_request")
        if port.kind == "barrier":
            pins = {"rst": "rst", "load": done, "value": given, "held": response}
            return "kemforge_barrier", {}, pins
        pins = {"rst": "rst", "read": done} if port.latency else {}
        pins |= {"read_address": given, "read_data": response}
        if port.contents and port.response:
            width, depth = port.response.width, len(port.contents)
            bits = sum(word << (width * index) for index, word in enumerate(port.contents))
            table = {"DEPTH": depth, "CONTENTS": const(bits, width * depth)}
            return "kemforge_rom_block", table, pins
        writer = self._staged.writers[name]
        pins |= {"write": f"{writer}_now", "write_address": f"{writer}_at"}
        module = "kemforge_ram_block" if port.latency else "kemforge_ram_lut"
        return module, {"DEPTH": port.words}, pins | {"write_data": f"{writer}_word"}

    def _logic(self) -> str:
        if not self._outputs:
            return ""
        used = [self._inputs[x] for x in topological(self._outputs) if x in self._inputs]
        connections = {name: name for name in (*used, *self._outputs.values())}
        self._statements.append(instance(logic.MODULE, "stages", {}, connections))
        return logic.logic_module(self._inputs, {name: x for x, name in self._outputs.items()})
