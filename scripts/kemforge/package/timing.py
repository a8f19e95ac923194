"""The cycles of a wrapped core, counted by the package's own test bench."""

import json
import os
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import astuple, dataclass
from pathlib import Path

from kemforge import progress
from kemforge.bench.cycles import Cycles, cycles_of, interval_of, measured_ops, workload
from kemforge.cache import cached_folder, digest
from kemforge.core.protocol import FIELDS, Op, Packet, Status, header, seed_bytes
from kemforge.core.sets import CoreSet, Scheme
from kemforge.package.bench import Bench, bench_sources
from kemforge.package.ip import Ip
from kemforge.package.stimulus import Step, self_test, step_of
from kemforge.paths import PACKAGE

# It waits out the wipe after reset, and gives the core no work.
_WARM_UP = Step(Packet.of(header(0xFF)), Packet.of(header(0xFF, Status.UNKNOWN_OPERATION)))
_METHOD = ("package/timing.py", "package/bench.py", "package/stimulus.py", "bench/cycles.py")

type _Operation = tuple[Scheme, Op]


@dataclass(frozen=True)
class Timing:
    """`entropy_cycles` is the time between 64-bit words that the hungriest operation needs."""

    cycles: dict[Scheme, dict[Op, Cycles]]
    zeroize_request_cycles: int
    entropy_cycles: int


def time_core(ip: Ip, samples: int) -> Timing:
    """The inputs are seeded, so the same Verilog always gives the same figures."""
    core_set = ip.core.set
    operations = [(scheme, op) for scheme in core_set.schemes for op in measured_ops(scheme)]

    def fill(folder: Path) -> None:
        bench = Bench(ip.verilog, ip.wrapper, core_set)
        with progress.step(f"Running the test bench, and timing {samples} inputs an operation"):
            cycles, zeroize, entropy = _run(bench, core_set, operations, samples)
        (folder / "timing.json").write_text(json.dumps([[*map(astuple, cycles)], zeroize, entropy]))

    method = [*bench_sources(ip.wrapper, core_set), *(PACKAGE / name for name in _METHOD)]
    folder = cached_folder("timings", digest(samples, files=[*ip.verilog, *method]), fill)
    counts, zeroize, entropy = json.loads((folder / "timing.json").read_text())
    cycles: dict[Scheme, dict[Op, Cycles]] = {scheme: {} for scheme in core_set.schemes}
    for (scheme, op), each in zip(operations, counts, strict=True):
        cycles[scheme][op] = Cycles(*each)
    return Timing(cycles, zeroize, entropy)


def _run(
    bench: Bench, core_set: CoreSet, operations: list[_Operation], samples: int
) -> tuple[list[Cycles], int, int]:
    """The simulations run side by side, while this thread makes the answers for the next ones."""
    pool = ThreadPoolExecutor(os.process_cpu_count())

    def start(scheme: Scheme, op: Op, overlap: bool, entropy: bool = False) -> Future[list[range]]:
        cases = enumerate(workload(scheme, op, samples))
        steps = [_WARM_UP, *(step_of(core_set, case, tag, entropy) for tag, case in cases)]
        return pool.submit(lambda: bench.run(steps, overlap)[-samples:])

    def ends(run: Future[list[range]]) -> list[int]:
        return [span.stop for span in run.result()]

    try:
        steps = self_test(core_set)
        tested = pool.submit(bench.run, steps)
        timed = [(start(*each, overlap=False), start(*each, overlap=True)) for each in operations]
        fed = [
            (start(*each, overlap=True, entropy=True), words)
            for each in operations
            if (words := _entropy_words(core_set, *each))
        ]
        spans = zip(steps, tested.result(), strict=True)
        return (
            [cycles_of([*map(len, alone.result())], ends(together)) for alone, together in timed],
            max(len(span) for step, span in spans if step.request.data[0] == Op.ZEROIZE),
            int(min(interval_of(ends(run)) / words for run, words in fed)),
        )
    finally:
        pool.shutdown(cancel_futures=True)


def _entropy_words(core_set: CoreSet, scheme: Scheme, op: Op) -> int:
    coins = sum(scheme.sizes[field] for field in FIELDS[op][0] if field.endswith("_coins"))
    return (coins + seed_bytes(core_set.protections, op)) // 8
