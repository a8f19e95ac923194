"""Puts the network of another top in the place of a task.

The two are compiled apart, so their names cannot clash. The top's arguments are joined in order
to the streams that the task uses.
"""

import difflib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from kemforge.errors import InputError
from kemforge.hls.compiler import Defines, emit_llvm
from kemforge.hls.design import PortInfo
from kemforge.hls.directives import Directives, RuleBook, names_place
from kemforge.hls.llvm.layout import template_numbers
from kemforge.hls.llvm.module import Module
from kemforge.hls.network import Link, Network, Task, elaborate
from kemforge.hls.task_builder import build_task

# The task that leaves is built only to learn its streams, so it need not meet the clock.
_ANY_PERIOD_NS = 1000.0


@dataclass(frozen=True)
class Replacement:
    """`target` is a location, as in a directive. The host's clock and parameters win."""

    name: str
    target: str
    source: Path
    top: str
    directives: Directives

    @property
    def effect(self) -> object:
        """For a cache's key, beside the C++."""
        return self.target, self.source.name, self.top, self.directives.effect


@dataclass(frozen=True)
class Part:
    """Tasks and FIFOs of one translation unit, with the directives that they are built by."""

    module: Module
    network: Network
    directives: Directives


def targets(tasks: Sequence[Task], replacements: Sequence[Replacement]) -> dict[str, Replacement]:
    """What replaces each task that leaves, by the task's path."""
    found: dict[str, Replacement] = {}
    for replacement in replacements:
        paths = [task.path for task in tasks if names_place(replacement.target, task.places)]
        if not paths:
            known = sorted({place for task in tasks for place in (task.class_name, task.path)})
            nearest = " or ".join(difflib.get_close_matches(replacement.target, known, 2))
            classes = ", ".join(sorted({task.class_name for task in tasks}))
            raise InputError(
                f"{replacement.name} cannot replace {replacement.target}: there is no such task. "
                f"{f'Did you mean {nearest}? ' if nearest else ''}"
                f"Give a task's path, or one of the classes {classes}"
            )
        for path in paths:
            if path in found:
                raise InputError(f"{path} is replaced by {found[path].name} and {replacement.name}")
            found[path] = replacement
    return found


class Transplant:
    """`part` stands where `task` stood. Directives that are of use are noted in `rules`."""

    def __init__(
        self, host: Part, task: Task, replacement: Replacement, defines: Defines, rules: RuleBook
    ) -> None:
        self._task, self._replacement = task, replacement
        relaxed = replace(host.directives, period_ns=_ANY_PERIOD_NS, uncertainty_ns=None)
        original = build_task(host.module, task, relaxed)
        rules.note(relaxed.rules, original.used_rules)
        links = {link.path: link for argument in task.arguments for link in argument.links}
        self._wanted = sorted(original.ports, key=lambda port: list(links).index(port.stream))
        self._links = [links[port.stream] for port in self._wanted]

        own = replacement.directives
        directives = replace(host.directives, rules=own.rules + host.directives.rules)
        _, kind = next(iter(task.layout.structs))
        numbers = template_numbers(host.module.debug, kind)
        defines = {**own.defines, **defines, **{f"KEMFORGE_{x}": numbers[x] for x in numbers}}
        module, book = Module(emit_llvm(replacement.source, defines)), RuleBook(directives.rules)
        network = elaborate(module, replacement.top, book)
        rules.note(directives.rules, book.used)
        self._ports = network.ports
        if [x.payload.width for x in self._ports] != [x.width for x in self._wanted]:
            raise self._mismatch()
        self.part = Part(module, self._joined(network), directives)

    def check_directions(self, ports: Sequence[PortInfo]) -> None:
        """`ports` are those of the new tasks, once they are built."""
        used = {(port.stream, port.direction) for port in ports}
        for own, wanted in zip(self._ports, self._wanted, strict=True):
            if (wanted.stream, wanted.direction) not in used:
                verb = "reads" if wanted.direction == "in" else "writes"
                raise self._mismatch(f"  No task of {self._replacement.top} {verb} {own.path}.")

    def _joined(self, network: Network) -> Network:
        def inside(path: str) -> str:
            return f"{self._task.path}.{path}"

        links = {link.path: replace(link, path=inside(link.path)) for link in network.fifos}
        fifos = list(links.values())
        outer = zip(network.ports, self._links, strict=True)
        ports = {own.path: replace(link, payload=own.payload) for own, link in outer}

        def joined(link: Link) -> Link:
            return (ports if link.storage == "port" else links)[link.path]

        def moved(task: Task) -> Task:
            arguments = [replace(x, links=list(map(joined, x.links))) for x in task.arguments]
            return replace(task, path=inside(task.path), arguments=arguments)

        return Network([], fifos, list(map(moved, network.tasks)))

    def _mismatch(self, *more: str) -> InputError:
        task, replacement = self._task, self._replacement
        wanted = (f"{x.name} ({x.direction}put, {x.width} bits)" for x in self._wanted)
        given = (f"{x.path} ({x.payload.width} bits)" for x in self._ports)
        lines = [
            f"the streams of {replacement.name} do not match those of {task.path}:",
            f"  {task.type_name}, at {task.location}, has {', '.join(wanted)}.",
            f"  {replacement.top}, in {replacement.source}, has {', '.join(given) or 'none'}.",
        ]
        return InputError("\n".join([*lines, *more]))
