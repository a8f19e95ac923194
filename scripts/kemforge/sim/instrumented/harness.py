"""A module that gives every design the same ports, so that one native driver serves them all."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from kemforge.core.build import TOP
from kemforge.errors import InputError
from kemforge.hls import Design

HARNESS = "kemforge_instrumented"
INSTANCE = "inner"
WORD_BITS = 64

_TEXT = """\
module {harness} (
    input wire clk, rst, wipe,
    input wire [63:0] in_data[{words}], offered,
    output wire [63:0] out_data[{words}], willing, last
);
  reg wiped = 1'b0;
  always @(posedge clk) if (wipe) wiped <= 1'b1;
{body}
  {top} {instance} (
      {pins}
  );
endmodule
"""


@dataclass(frozen=True)
class Stream:
    name: str
    is_input: bool
    width: int

    @property
    def words(self) -> int:
        return -(-self.width // WORD_BITS)


# A packet's beat is tdata, tkeep and tlast, from the low bits up.
CORE_STREAMS = (
    Stream("request", True, 73),
    Stream("entropy", True, 64),
    Stream("response", False, 73),
)
CORE_PORTS = dict(zip(CORE_STREAMS, ("s_axis", "s_rand", "m_axis"), strict=True))


def streams_of(design: Design) -> list[Stream]:
    return [Stream(port.name, port.direction == "in", port.width) for port in design.ports]


def design_harness(design: Design) -> str:
    """The nets have a prefix, since a stream called `in` would clash with the harness's port."""
    if len(design.ports) > WORD_BITS:
        count = len(design.ports)
        raise InputError(f"{design.top} has {count} streams, and the limit is {WORD_BITS}")
    nets = [f"{port.name}_{part}" for port in design.ports for part in ("data", "valid", "ready")]
    pins = {net: net for net in ("clk", "rst", "wipe")} | {net: f"top_{net}" for net in nets}
    streams = [replace(stream, name=f"top_{stream.name}") for stream in streams_of(design)]
    return _harness(design.top, streams, pins, {})


def core_harness() -> str:
    """A core wipes itself, so its reset ends as soon as `wipe` has risen."""
    pins = {"aclk": "clk", "aresetn": "wipe || wiped", "zeroize": "1'b0"}
    for stream, port in CORE_PORTS.items():
        parts = {"data": "data[63:0]", "valid": "valid", "ready": "ready"}
        if stream.width > WORD_BITS:
            parts |= {"keep": "data[71:64]", "last": "data[72]"}
        pins |= {f"{port}_t{pin}": f"{stream.name}_{net}" for pin, net in parts.items()}
    return _harness(TOP, CORE_STREAMS, pins, {"response": "response_data[72]"})


def _harness(
    top: str, streams: Sequence[Stream], pins: Mapping[str, str], lasts: Mapping[str, str]
) -> str:
    """Bit i of `offered` is the driver's side of stream i's handshake, and of `willing` the
    design's. On a stream without a net in `lasts`, each beat is a packet."""
    body, first = [], 0
    for bit, stream in enumerate(streams):
        name, array = stream.name, "in_data" if stream.is_input else "out_data"
        words = ", ".join(f"{array}[{first + i}]" for i in reversed(range(stream.words)))
        ours, theirs = ("valid", "ready") if stream.is_input else ("ready", "valid")
        body += [
            f"wire [{stream.width - 1}:0] {name}_data;",
            f"wire {name}_{ours} = offered[{bit}];",
            f"wire {name}_{theirs};",
            f"assign willing[{bit}] = {name}_{theirs};",
            f"assign last[{bit}] = {lasts.get(name, 1)};",
            f"assign {name}_data = {{{words}}};"
            if stream.is_input
            else f"assign {{{words}}} = {name}_data;",
        ]
        first += stream.words
    return _TEXT.format(
        harness=HARNESS,
        words=first,
        body="\n".join(f"  {line}" for line in body),
        top=top,
        instance=INSTANCE,
        pins=",\n      ".join(f".{pin}({net})" for pin, net in pins.items()),
    )
