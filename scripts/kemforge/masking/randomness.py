"""The random bits that each operation takes from a masked core's generators, counted on the RTL."""

import json
from pathlib import Path

from kemforge.bench.cycles import measured_ops, require_right, workload
from kemforge.cache import cached_folder, digest
from kemforge.core.build import Core
from kemforge.core.cases import outcomes_of, requests_for, with_mask_seeds
from kemforge.core.protocol import Op
from kemforge.hls import TaskInfo
from kemforge.sim.rtl import RtlSimulator
from kemforge.sim.simulator import Traffic

_GENERATOR = "MaskCiphers"


def generators_of(core: Core) -> list[TaskInfo]:
    return [task for task in core.tasks if _GENERATOR in task.type]


def count_random_bits(simulator: RtlSimulator, op: Op) -> int:
    """From one response to the next, so that bits that are drawn ahead of need count once."""
    core = simulator.core
    cases = workload(core.set.schemes[0], op, 2)
    requests = requests_for(core.set, cases)
    responses, trace = simulator.trace(requests, with_mask_seeds(core.set, requests, Traffic()))
    require_right(outcomes_of(cases, requests, responses))
    cycles = slice(responses[-2].ended, responses[-1].ended)
    generators = {task.path for task in generators_of(core)}
    drawn = [fifo for fifo in core.fifos if fifo.producer in generators]
    return sum(fifo.width * int(trace.read(fifo).moves[cycles].sum()) for fifo in drawn)


def random_bits(core: Core) -> dict[Op, int]:
    ops = measured_ops(core.set.schemes[0])

    def fill(folder: Path) -> None:
        simulator = RtlSimulator(core)
        counts = [count_random_bits(simulator, op) for op in ops]
        (folder / "bits.json").write_text(json.dumps(counts))

    folder = cached_folder("cycles", digest(ops, files=[*core.verilog, Path(__file__)]), fill)
    return dict(zip(ops, json.loads((folder / "bits.json").read_text()), strict=True))
