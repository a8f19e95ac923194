"""The flow control of a task's pipeline, as Verilog.

For stage s: `validS` says that it holds a step, `doneS` that the step moves on in this cycle, and
`openS` that the stage takes whatever comes.
Stages that cannot stall by themselves share one `open`.
"""

from collections.abc import Callable, Iterable, Sequence

from kemforge.hls.graph.node import Node
from kemforge.hls.graph.satisfy import Prover
from kemforge.hls.lower.pipeline import Port
from kemforge.hls.schedule.stages import Staged

ALWAYS, NEVER = "1'b1", "1'b0"
type Signal = Callable[[Node, str], str]


def both(*terms: str) -> str:
    return NEVER if NEVER in terms else " && ".join(x for x in terms if x != ALWAYS) or ALWAYS


def either(*terms: str) -> str:
    kept = [term for term in terms if term != NEVER]
    if ALWAYS in terms or len(kept) <= 1:
        return ALWAYS if ALWAYS in terms else "".join(kept) or NEVER
    return "(" + " || ".join(f"({x})" if "&&" in x else x for x in kept) + ")"


def negated(signal: str) -> str:
    return {ALWAYS: NEVER, NEVER: ALWAYS}.get(signal, f"!{signal}")


def flip_flop(name: str, clear: str, zero: str, enable: str, value: str) -> str:
    condition = "" if enable == ALWAYS else f"if ({enable}) "
    return (
        f"  always @(posedge clk)\n    if ({either('rst', clear)}) {name} <= {zero};\n"
        f"    else {condition}{name} <= {value};"
    )


class Handshake:
    def __init__(self, staged: Staged, signal: Signal, together: set[str]):
        """`together` names the writes that can happen in one step with another."""
        self._staged = staged
        self._together = together
        streams = [port for port in staged.ports if port.link]
        self._enables = {x.name: signal(x.enable, f"{x.name}_enable") for x in streams}
        self.declarations: list[str] = []
        self.statements: list[str] = []
        for stage in range(staged.schedule.stages):
            self._stage(stage, [x for x in streams if staged.schedule.anchors[x.name] == stage])
        first = min((staged.schedule.anchors[port.name] for port in streams), default=0)
        self._wire("fires", f"done{first}")

    def _wire(self, name: str, value: str) -> str:
        self.declarations.append(f"  wire {name};")
        self.statements.append(f"  assign {name} = {value};")
        return name

    def _flag(self, name: str, clear: str, enable: str, value: str) -> str:
        self.declarations.append(f"  reg {name};")
        self.statements.append(flip_flop(name, clear, NEVER, enable, value))
        return name

    def _interlocks(self, stage: int) -> Iterable[str]:
        """A step waits while an earlier one has yet to write a register that it reads."""
        schedule = self._staged.schedule
        ends = [end for name, end in schedule.updates.items() if schedule.anchors[name] == stage]
        return [f"!valid{later}" for later in range(stage + 1, max(ends, default=0) + 1)]

    def _stage(self, stage: int, ports: Sequence[Port]) -> None:
        valid = ALWAYS
        if stage:
            valid = self._flag(f"valid{stage}", NEVER, f"open{stage}", f"done{stage - 1}")
        interlocks = list(self._interlocks(stage))
        skips = {port.name: negated(self._enables[port.name]) for port in ports}
        arrived = [either(skips[x.name], f"{x.name}_valid") for x in ports if x.kind == "read"]
        served = self._wire(f"served{stage}", both(valid, *interlocks, *arrived))
        writes = [port for port in ports if port.kind == "write"]
        taken = [self._write(port, served, f"done{stage}") for port in writes]
        onward = f"open{stage + 1}" if stage + 1 < self._staged.schedule.stages else ALWAYS
        done = self._wire(f"done{stage}", both(served, *taken, onward))
        if stage:
            stalls = arrived or writes or interlocks
            self._wire(f"open{stage}", either(f"!{valid}", done) if stalls else onward)
        for port in ports:
            self._wire(f"{port.name}_wanted", both(valid, self._enables[port.name]))
            if port.kind != "write":
                allowed = ALWAYS if port.kind == "read" else self._try(port, done, writes)
                signal = f"{port.name}_valid" if port.kind == "offer" else f"{port.name}_ready"
                moves = both(done, self._enables[port.name], allowed)
                self.statements.append(f"  assign {signal} = {moves};")

    def _write(self, port: Port, served: str, done: str) -> str:
        """Returns the condition on which the write does not hold the stage up."""
        name, enable, sent = port.name, self._enables[port.name], NEVER
        if name in self._together:
            # Each stream takes its value when it can, so `valid` never waits for a `ready`.
            sent = self._flag(
                f"{name}_sent", done, ALWAYS, f"{name}_sent || ({name}_valid && {name}_ready)"
            )
        self.statements.append(f"  assign {name}_valid = {both(served, enable, negated(sent))};")
        return either(negated(enable), sent, f"{name}_ready")

    def _try(self, port: Port, done: str, writes: Sequence[Port]) -> str:
        """A read or write that does not wait. Returns the condition on which it may go ahead.

        Once a step has sent a value, or shown one outside, it must not change its mind. So a
        chance that comes after that stays hidden until the step is done.
        """
        name, hidden = port.name, NEVER
        if binding := [
            f"{x.name}_valid" for x in writes if x.name in self._together or x.is_exposed
        ]:
            holds = both(f"!{name}_found", either(f"{name}_hidden", *binding))
            hidden = self._flag(f"{name}_hidden", done, ALWAYS, holds)
        chance = f"{name}_valid" if port.kind == "poll" else f"{name}_ready"
        self._wire(f"{name}_found", both(chance, negated(hidden)))
        return negated(hidden)


def writes_together(ports: Sequence[Port]) -> set[str]:
    writes, prover = [port for port in ports if port.kind == "write"], Prover()
    return {
        a.name
        for a in writes
        for b in writes
        if a is not b and not prover.exclusive(a.enable, b.enable)
    }
