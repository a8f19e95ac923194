"""A task as hardware sees it: registers, and ports that are each used once a step."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from kemforge.hls.errors import Location
from kemforge.hls.graph.node import FALSE, TRUE, Node
from kemforge.hls.names import Namer
from kemforge.hls.network import Link

# A narrower register gains nothing from using its reset pin for logic.
LEAST_CLEARED_BITS = 3


@dataclass
class Register:
    """`clear` puts it back to its reset value, and wins over `enable`."""

    name: str
    value: Node
    reset: int
    following: Node
    enable: Node = TRUE
    clear: Node = FALSE


@dataclass
class Port:
    """Where the pipeline meets a stream or a module beside it.

    The pipeline drives `request` and sees `response` `latency` stages later. Only a read or a write
    can stall it, and only if `enable` holds.

    kind                       request                 response
    read                                               value
    poll                                               value, found
    write                      value
    offer                      value                   taken
    lutram, bram, rom_block    address                 word
    ram_write                  enable, address, word
    lut_line, block_line       enable, value           front
    barrier, register          value                   value
    """

    kind: str
    name: str
    location: Location
    request: Node | None = None
    response: Node | None = None
    enable: Node = TRUE
    latency: int = 0
    link: Link | None = None
    # Whether the response follows from this step's request, so that one must wait for the other.
    answers: bool = False
    # Of a memory: its number of words, and what a Rom holds.
    words: int = 0
    contents: tuple[int, ...] = ()

    @property
    def direction(self) -> str:
        """Of a stream; empty for anything else."""
        return "" if not self.link else "out" if self.request else "in"

    @property
    def is_exposed(self) -> bool:
        """Whether another task, or the outside, sees the stream's signals without a FIFO."""
        return self.link is not None and self.link.storage in ("port", "wire")


@dataclass(frozen=True)
class Spacing:
    """A memory is written in the stage that reads it, or at `most` so many stages later."""

    reader: str
    writer: str
    most: int


@dataclass
class Pipeline:
    namer: Namer
    registers: list[Register] = field(default_factory=list)
    ports: list[Port] = field(default_factory=list)
    spacings: list[Spacing] = field(default_factory=list)
    # What each access of the step returns, in terms of the ports and registers.
    results: dict[Node, Node] = field(default_factory=dict)

    def rewrite(self, change: Callable[[Sequence[Node]], Sequence[Node]]) -> None:
        """Passes every node that leaves the graph through a pass over the graph."""
        slots = [(x, name) for x in self.registers for name in ("following", "enable", "clear")]
        ports = [(x, name) for x in self.ports for name in ("request", "enable")]
        filled = [(x, name) for x, name in [*slots, *ports] if getattr(x, name) is not None]
        nodes = change([getattr(x, name) for x, name in filled])
        for (owner, name), node in zip(filled, nodes, strict=True):
            setattr(owner, name, node)
