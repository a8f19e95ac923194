"""A second run, which finds the register behind each task's leak."""

from collections.abc import Sequence
from dataclasses import replace

from kemforge.leakage.lockstep import LockstepBench
from kemforge.leakage.simulation import WHOLE, Bench
from kemforge.leakage.ttest import ORDERS, THRESHOLD, Finding

# It takes as many traces as should give the weakest leak this t, and no fewer than these.
_CLOSE_UP_T, _LEAST_CLOSE_UPS = 15, 200


def with_registers(bench: Bench | LockstepBench, findings: Sequence[Finding]) -> list[Finding]:
    """Names, for each task that leaks, the signal that leaks most by itself in that cycle.

    None may do so: two shares, say, leak at second order only in their sum.
    """
    leaks = [finding for finding in findings if finding.leaks and finding.channel != WHOLE]
    if not leaks:
        return list(findings)
    signals = bench.signals_of(*(leak.channel for leak in leaks))
    cycles = sorted({leak.time for leak in leaks})
    enough = bench.setup.traces * (_CLOSE_UP_T / min(leak.t for leak in leaks)) ** 2
    traces = min(bench.setup.traces, max(_LEAST_CLOSE_UPS, int(enough)))
    close = bench.close_up(signals, cycles, traces)

    def named(leak: Finding) -> Finding:
        t = close.confirmed[ORDERS.index(leak.order), cycles.index(leak.time)]
        t = t * [signal.task == leak.channel for signal in signals]
        return replace(leak, register=str(signals[t.argmax()]) if t.max() > THRESHOLD else None)

    return [named(finding) if finding in leaks else finding for finding in findings]
