"""What the client needs from a way to reach a core."""

from collections.abc import Sequence
from typing import Protocol, runtime_checkable

from kemforge.core.protocol import BEAT_BYTES, FIELDS, Op, Packet, operations
from kemforge.core.sets import Scheme
from kemforge.errors import KemforgeError

_SLOWEST_CLOCK_HZ = 100e6


class LinkError(KemforgeError):
    """The core cannot be reached, or did not answer in time. The next call tries afresh."""


class Transport(Protocol):
    def exchange(self, requests: Sequence[Packet]) -> list[Packet]:
        """One response for each request, which are sent without waiting for each other."""

    def close(self) -> None: ...


@runtime_checkable
class Adjustable(Protocol):
    """A transport whose buffers or time-outs depend on the set."""

    def adjust(self, scheme: Scheme) -> None:
        """The client calls this once it knows the core's set."""


def longest_packet(scheme: Scheme) -> int:
    """The bytes of the longest request or response."""
    packets = [names for op in operations(scheme) if op != Op.INFO for names in FIELDS[op]]
    sizes = {**scheme.sizes, "dk": scheme.sizes["dk"] * (2 if scheme.masked else 1)}
    return BEAT_BYTES + max(sum(sizes[name] for name in names) for names in packets)


def working_seconds(scheme: Scheme) -> float:
    """More than a core on a board stays silent in one operation."""
    return scheme.silent_cycles / _SLOWEST_CLOCK_HZ
