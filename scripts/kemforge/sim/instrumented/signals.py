"""Every register, memory and memory port of a design, from Verilator's syntax tree."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cache
from pathlib import Path
from typing import Any

from kemforge.hls import FifoInfo, TaskInfo

WRAPPER = "(wrapper)"
type Node = dict[str, Any]


class Kind(StrEnum):
    REGISTER = "register"
    MEMORY = "memory"
    ROM = "rom"
    PORT = "port"  # An address or data net of a memory. It holds no state.


@dataclass(frozen=True)
class Signal:
    """`owner` is the path of a task or FIFO, and a FIFO's `task` is the one that writes it."""

    path: str  # in the Verilog, below the top
    kind: Kind
    width: int
    words: int
    owner: str
    task: str
    name: str  # below the owner
    write_address: str  # for a memory, the path of that net

    @property
    def bits(self) -> int:
        return self.width * self.words

    def __str__(self) -> str:
        return f"{self.owner}/{self.name}"


@dataclass(frozen=True)
class Variable:
    """A signal as its module declares it. Names include the generate blocks around them."""

    module: str
    name: str
    kind: Kind
    width: int
    words: int
    write_address: str


def tasks_of(signals: Iterable[Signal]) -> list[str]:
    """Those that have any state."""
    return sorted({signal.task for signal in signals})


def _nodes(node: Node, blocks: str = "") -> Iterator[tuple[Node, str]]:
    yield node, blocks
    if node["type"] == "GENBLOCK" and node["name"] and not node.get("implied"):
        blocks += f"{node['name']}."
    for children in node.values():
        if isinstance(children, list):
            for child in children:
                yield from _nodes(child, blocks)


def _references(*nodes: Node) -> list[str]:
    return [x["varp"] for node in nodes for x, _ in _nodes(node) if x["type"] == "VARREF"]


def _span(node: Node, key: str) -> int:
    left, right = map(int, node.get(key, "0:0").strip("[]").split(":"))
    return abs(left - right) + 1


def _variables(module: Node, types: dict[str, Node]) -> Iterator[Variable]:
    nodes = list(_nodes(module))
    declared = {x["addr"]: (x, blocks + x["name"]) for x, blocks in nodes if x["type"] == "VAR"}
    arrays = {
        key
        for key, (x, _) in declared.items()
        if x["varType"] == "VAR" and "declRange" in types[x["dtypep"]]
    }
    kinds, addresses = dict.fromkeys(sorted(arrays), Kind.ROM), {}
    for node, _ in nodes:
        if node["type"] == "ASSIGNDLY":
            target, *index = _references(*node["lhsp"])
            kinds[target] = Kind.MEMORY if target in arrays else Kind.REGISTER
            if target in arrays:
                addresses[target] = declared[index[0]][1]
    for node, _ in nodes if arrays else ():
        if node["type"] in ("ASSIGNDLY", "ASSIGNW") and arrays & set(used := _references(node)):
            kinds = dict.fromkeys(used, Kind.PORT) | kinds
    for key, (node, name) in declared.items():
        if key in kinds:
            shape = types[node["dtypep"]]
            width = _span(types[shape["refDTypep"]] if key in arrays else shape, "range")
            size = width, _span(shape, "declRange")
            yield Variable(module["origName"], name, kinds[key], *size, addresses.get(key, ""))


def _read_tree(tree_file: Path) -> Node:
    """The tree has hashes for long names, which are put back from the source."""
    files = json.loads(tree_file.with_suffix(".meta.json").read_text())["files"]

    @cache
    def lines(file: str) -> list[str]:
        return tree_file.with_name(files[file]["filename"]).read_text().split("\n")

    def unhashed(node: Node) -> Node:
        if node.get("type") in ("VAR", "CELL") and "__Vhsh" in node["name"]:
            file, line, start, _, end = re.split("[,:]", node["loc"])
            node["name"] = lines(file)[int(line) - 1][int(start) - 1 : int(end) - 1]
        return node

    tree: Node = json.loads(tree_file.read_text(), object_hook=unhashed)
    return tree


def find_variables(tree_file: Path) -> list[tuple[str, Variable]]:
    """Those of the instances in the top, each with its instance's path, which ends in a dot."""
    tree = _read_tree(tree_file)
    types = {x["addr"]: x for part in tree["miscsp"] for x, _ in _nodes(part)}
    modules = {module["addr"]: module for module in tree["modulesp"]}

    @cache
    def inside(key: str) -> list[tuple[str, Variable]]:
        found = [("", variable) for variable in _variables(modules[key], types)]
        for node, blocks in _nodes(modules[key]):
            if node["type"] == "CELL":
                found += [(f"{blocks}{node['name']}.{at}", x) for at, x in inside(node["modp"])]
        return found

    return [(at, x) for at, x in inside(tree["modulesp"][0]["addr"]) if at]


def name_signals(
    variables: Sequence[tuple[str, Variable]],
    inside: str,
    tasks: Sequence[TaskInfo],
    fifos: Sequence[FifoInfo],
) -> list[Signal]:
    """`inside` is the path of the instance that holds the tasks, with its dot."""
    owners = {task.instance: (task.path, task.path) for task in tasks}
    owners |= {fifo.instance: (fifo.path, fifo.producer) for fifo in fifos}
    signals = []
    for at, x in variables:
        path = at + x.name
        instance, _, name = path.removeprefix(inside).partition(".")
        if not path.startswith(inside) or instance not in owners:
            instance, name = WRAPPER, path.partition(".")[2]
        owner, task = owners.get(instance, (WRAPPER, WRAPPER))
        address = x.write_address and at + x.write_address
        signals.append(Signal(path, x.kind, x.width, x.words, owner, task, name, address))
    return signals
