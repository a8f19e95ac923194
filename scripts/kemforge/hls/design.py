"""What synthesis made. `dataclasses.asdict` turns it into JSON, and `Design.from_dict` back."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any


@dataclass(frozen=True)
class PortInfo:
    """A stream argument. Its signals are `name` with `_data`, `_valid` and `_ready`."""

    name: str
    direction: str  # "in" or "out"
    width: int
    # The path of the FIFO, or the name of the top's port, that it is joined to.
    stream: str


@dataclass(frozen=True)
class TaskInfo:
    """In the instance, `fires` is high when a step starts, and `PORT_wanted` when a step needs
    that port."""

    path: str  # as in C++: "hash.units[1]"
    instance: str  # in the top module
    module: str
    type: str
    file: str
    line: int
    stages: int
    # The scheduler's estimate for its slowest stage.
    delay_ns: float
    ports: list[PortInfo]
    # Whether its class derives from gadget::Gadget, and so may see every share of a secret.
    is_gadget: bool = False
    # The time that the clock leaves for logic.
    budget_ns: float = 0.0


def sources_of(tasks: Iterable[TaskInfo]) -> dict[str, str]:
    """The file and line of each task's C++, by the task's path."""
    return {task.path: f"{Path(task.file).name}:{task.line}" for task in tasks}


@dataclass(frozen=True)
class FifoInfo:
    """The instance has `in_valid`, `in_ready`, `out_valid` and `out_ready`."""

    path: str
    instance: str
    width: int
    depth: int
    storage: str  # wire, register, mailbox, registers, lutram or bram
    producer: str
    consumer: str


@dataclass(frozen=True)
class Design:
    top: str
    # Names of all the Verilog files, in the folder that was written.
    files: list[str]
    ports: list[PortInfo]
    tasks: list[TaskInfo]
    fifos: list[FifoInfo]
    # For how long `wipe` must be high beside `rst` to clear every memory.
    wipe_cycles: int

    @staticmethod
    def from_dict(data: dict[str, Any]) -> Design:
        def ports(owner: dict[str, Any]) -> list[PortInfo]:
            return [PortInfo(**port) for port in owner["ports"]]

        tasks = [TaskInfo(**task | {"ports": ports(task)}) for task in data["tasks"]]
        fifos = [FifoInfo(**fifo) for fifo in data["fifos"]]
        return Design(data["top"], data["files"], ports(data), tasks, fifos, data["wipe_cycles"])
