"""The columns that leakage adds to a table of decrypt-only kernels."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path

from kemforge import progress
from kemforge.cache import cached_folder, digest
from kemforge.leakage.attack import attack, require_attackable
from kemforge.leakage.makers import LEAKAGE_MAKERS
from kemforge.leakage.simulation import WHOLE, Bench, Setup
from kemforge.leakage.targets import Decryption
from kemforge.leakage.ttest import THRESHOLD
from kemforge.protect.kernel import DecryptKernel
from kemforge.sim.instrumented.meter import PowerModel

# A leak that shows is final. A pass may be for want of traces, so it is tried again with more.
T_TEST_TRACES = (1000, 10_000)
ATTACK_TRACES = 6000
MULTIPLIER = "first.multiplier"
METHOD = (
    "Leakage is simulated without noise, and is no lab measurement. t is the greatest first-order "
    f"|t| that two sets of {T_TEST_TRACES[0] // 2:,} Hamming-distance traces agree on, with a "
    f"fixed against a random key; above {THRESHOLD} it shows a leak. Where none shows, a second t "
    f"follows, from two sets of {T_TEST_TRACES[1] // 2:,}. The key is attacked by first-order "
    "correlation on the multiplier's own distance and weight: see docs/leakage.md."
)


@dataclass(frozen=True)
class Assessment:
    """Each t is for one of T_TEST_TRACES, up to the first that shows a leak.

    `traces_to_key` is None if `traces_tried` did not do; the last two say how near they came.
    """

    t_whole: list[float]
    t_multiplier: list[float]
    traces_to_key: int | None
    traces_tried: int
    key_rank_bits: float
    coefficients_found: int


def assess_kernel(kernel: DecryptKernel, attack_traces: int = ATTACK_TRACES) -> Assessment:
    def fill(folder: Path) -> None:
        target = Decryption(kernel)
        with progress.step(f"Testing the leakage of {target.title}"):
            assessment = _assess(target, attack_traces)
        (folder / "assessment.json").write_text(json.dumps(asdict(assessment)))

    key = digest(attack_traces, files=[*kernel.verilog, *LEAKAGE_MAKERS])
    text = (cached_folder("leakage", key, fill) / "assessment.json").read_text()
    return Assessment(**json.loads(text))


def _t_values(target: Decryption) -> tuple[list[float], list[float]]:
    """Those of the whole kernel, and the greatest of the multiplier's tasks."""
    whole: list[float] = []
    multiplier: list[float] = []
    for traces in T_TEST_TRACES:
        whole_open, multiplier_open = (max(t, default=0) <= THRESHOLD for t in (whole, multiplier))
        if not (whole_open or multiplier_open):
            break
        bench = Bench(target, Setup(traces, tasks=[] if whole_open else [MULTIPLIER]))
        found = {x.channel: x.t for x in bench.t_test().findings() if x.order == 1}
        if whole_open:
            whole.append(found[WHOLE])
        if multiplier_open:
            multiplier.append(max(t for task, t in found.items() if MULTIPLIER in task))
    return whole, multiplier


def _assess(target: Decryption, attack_traces: int) -> Assessment:
    bench = Bench(target, Setup(attack_traces, tasks=[MULTIPLIER]))
    batches = bench.known_ciphertexts([bench.whole(power) for power in PowerModel])
    result = attack(batches, attack_traces, require_attackable(target.ring), bench.secret)
    last = result.progress[-1]
    figures = result.traces_to_key, last.traces, last.key_rank_bits, last.coefficients_found
    whole, multiplier = _t_values(target)
    return Assessment(whole, multiplier, *figures)
