"""Has XLS optimise the logic of all a task's stages, and write its Verilog."""

from collections.abc import Mapping, Sequence

import xls

from kemforge.hls.backend.verilog import table_function
from kemforge.hls.graph.node import Node, is_fixed, topological
from kemforge.hls.names import identifier
from kemforge.hls.schedule.delays import has_carry_chain, is_table
from kemforge.hls.schedule.prepare import logic_behind

MODULE = "kemforge_logic_placeholder"
_OPERATORS = {"add": "+", "sub": "-", "ult": "<"}
_PRODUCT = "$signed({a}) * $signed({b})"
_LETTERS = "abcdef"

type _Operands = Sequence[tuple[str, int]]


def _bits(width: int) -> str:
    return f"bits[{width}]"


class ProcWriter:
    """Writes a proc without state, whose channels are plain wires.

    Carry chains, DSP blocks, tables and multiplexers of words are foreign functions: XLS would
    reshape them for a standard-cell library, and undo what the schedule relies on.
    """

    def __init__(self) -> None:
        self._channels: list[str] = []
        self._functions: dict[tuple[object, ...], tuple[str, str]] = {}
        self._lines = ["start: token = literal(value=token)"]
        self._names: dict[Node, str] = {}
        # Verilog functions that the proc calls, by (index width, value width, entries).
        self.tables: dict[tuple[int, int, tuple[int, ...]], str] = {}

    def text(self, inputs: Mapping[Node, str], outputs: Mapping[str, Node]) -> str:
        for node in topological(outputs.values()):
            if node.op == "input":
                kind, channel = _bits(node.width), self._channel(inputs[node], node, "receive")
                received = self._emit("wire", f"(token, {kind})", f"receive(start, {channel})")
                self._names[node] = self._emit("wire", kind, f"tuple_index({received}, index=1)")
            else:
                self._names[node] = self._operation(node)
        for name, node in outputs.items():
            channel = self._channel(name, node, "send")
            self._emit("sent", "token", f"send(start, {self._names[node]}, {channel})")
        functions = [text for _, text in self._functions.values()]
        header = f"top proc {MODULE}(init={{}}) {{"
        return "\n".join(["package task", *self._channels, *functions, header, *self._lines, "}\n"])

    def _emit(self, name: str, kind: str, expression: str) -> str:
        name = f"{identifier(name)}__n{len(self._lines)}"
        self._lines.append(f"{name}: {kind} = {expression}")
        return name

    def _channel(self, name: str, node: Node, direction: str) -> str:
        options = f"id={len(self._channels)}, kind=single_value, ops={direction}_only"
        self._channels.append(f"chan {name}({_bits(node.width)}, {options})")
        return f"channel={name}"

    def _foreign(self, node: Node, verilog: str, operands: _Operands) -> str:
        """XLS never looks inside a foreign function, so its body is only a placeholder."""
        kind = _bits(node.width)
        key = (verilog, kind, *(width for _, width in operands))
        if key not in self._functions:
            function = f"foreign{len(self._functions)}"
            named = zip(_LETTERS, operands, strict=False)
            parameters = ", ".join(f"{letter}: {_bits(width)}" for letter, (_, width) in named)
            text = (
                f'#[ffi_proto("""code_template: "assign {{return}} = {verilog}" """)]\n'
                f"fn {function}({parameters}) -> {kind} {{\n"
                f"  ret unknown: {kind} = literal(value=0)\n}}"
            )
            self._functions[key] = function, text
        arguments = ", ".join(name for name, _ in operands)
        invoke = f"invoke({arguments}, to_apply={self._functions[key][0]})"
        return self._emit(node.name or node.op, kind, invoke)

    def _operation(self, node: Node) -> str:
        operands = [(self._names[operand], operand.width) for operand in node.operands]
        if has_carry_chain(node) and node.op == "add" and logic_behind(node.operands[1]):
            # Yosys swaps the operands of a sum at will, but not those of 2a - (2 * ~b + 1).
            doubled = "{{{a}, 1'b0}} - {{~({b}), 1'b1}}"
            return self._foreign(node, f"({doubled}) >> 1", operands)
        if has_carry_chain(node):
            return self._foreign(node, f"({{a}}) {_OPERATORS[node.op]} ({{b}})", operands)
        if node.op in _OPERATORS:
            return self._ripple(node)
        if node.op == "dsp":
            if is_fixed(node.operands[2]) and node.operands[2].param == 0:
                return self._foreign(node, _PRODUCT, operands[:2])
            return self._foreign(node, _PRODUCT + " + $signed({c})", operands)
        if is_table(node) and node.operands[0].width > 2:
            return self._foreign(node, self._table(node) + "({a})", operands[:1])
        if node.op == "select" and node.width > 1:
            return self._multiplexer(node)
        return self._emit(node.name or node.op, _bits(node.width), self._expression(node))

    def _ripple(self, node: Node) -> str:
        """A sum or a comparison in gates; a - b is a + ~b + 1."""

        def gate(expression: str) -> str:
            return self._emit(node.name or node.op, _bits(1), expression)

        a, b = (self._names[operand] for operand in node.operands)
        carry, bits = gate(f"literal(value={int(node.op != 'add')})"), []
        for position in range(node.operands[0].width):
            x, y = (gate(f"bit_slice({word}, start={position}, width=1)") for word in (a, b))
            y = y if node.op == "add" else gate(f"not({y})")
            bits.append(gate(f"xor({x}, {y}, {carry})"))
            passed = gate(f"and({gate(f'or({x}, {y})')}, {carry})")
            carry = gate(f"or({gate(f'and({x}, {y})')}, {passed})")
        if node.op == "ult":
            return gate(f"not({carry})")
        word = f"concat({', '.join(reversed(bits))})"
        return self._emit(node.name or node.op, _bits(node.width), word)

    def _table(self, node: Node) -> str:
        entries = tuple(case.param for case in _all_cases(node))
        key = (node.operands[0].width, node.width, entries)
        return self.tables.setdefault(key, f"table{len(self.tables)}")

    def _multiplexer(self, node: Node) -> str:
        index = node.operands[0]
        letters: dict[tuple[str, int], str] = {}

        def letter(name: str, width: int) -> str:
            if (name, width) not in letters:
                letters[name, width] = f"({{{_LETTERS[len(letters)]}}})"
            return letters[name, width]

        def tree(level: int, cases: Sequence[Node]) -> str:
            low, high = cases[: len(cases) // 2], cases[len(cases) // 2 :]
            if len(cases) == 1 or low == high:
                return tree(level - 1, low) if low else letter(self._names[cases[0]], node.width)
            return f"({letter(picks[level], 1)} ? {tree(level - 1, high)} : {tree(level - 1, low)})"

        slices = [
            f"bit_slice({self._names[index]}, start={i}, width=1)" for i in range(index.width)
        ]
        picks = [self._emit("pick", _bits(1), text) for text in slices]
        verilog = tree(index.width - 1, _all_cases(node))
        return self._foreign(node, verilog, list(letters))

    def _expression(self, node: Node) -> str:
        names = [self._names[operand] for operand in node.operands]
        match node.op:
            case "const" | "undefined":
                return f"literal(value={node.param:#x})"
            case "slice":
                return f"bit_slice({names[0]}, start={node.param}, width={node.width})"
            case "concat":
                return f"concat({', '.join(reversed(names))})"
            case "sext":
                return f"sign_ext({names[0]}, new_bit_count={node.width})"
            case "select":
                cases = ", ".join(self._names[case] for case in _all_cases(node))
                return f"sel({names[0]}, cases=[{cases}])"
        return f"{node.op}({', '.join(names)})"


def _all_cases(node: Node) -> list[Node]:
    """A case that cannot happen copies its neighbour in the tree, which prunes that branch."""

    def filled(cases: Sequence[Node | None]) -> list[Node]:
        if len(cases) == 1:
            return list(filter(None, cases))
        low, high = cases[: len(cases) // 2], cases[len(cases) // 2 :]
        return filled(low if any(low) else high) + filled(high if any(high) else low)

    index, *cases = node.operands
    known = [None if case.op == "undefined" else case for case in cases]
    return filled(known + [None] * ((1 << index.width) - len(cases)))


def logic_module(inputs: Mapping[Node, str], outputs: Mapping[str, Node]) -> str:
    """The module has a port for each output, and for each input that the outputs depend on."""
    writer = ProcWriter()
    package = xls.Package.parse_ir(xls.optimize_ir(writer.text(inputs, outputs), MODULE))
    result = package.schedule_and_codegen(
        generator="combinational", use_system_verilog=False, max_inline_depth=5
    )
    header, _, body = str(result.get_verilog_text()).partition(");\n")
    tables = "".join(table_function(name, *key) for key, name in writer.tables.items())
    return f"{header});\n{tables}{body}"
