"""Random tasks give the same outputs natively and as RTL under random stalls."""

import random
import re

import pytest

from kemforge.hls import SynthesisError
from support.kernel import Kernel, pack
from support.random_tasks import BEAT_WIDTHS, network

TASKS_IN_A_BATCH = 8
BEATS = 150
DELAYS_NS = (3.3, 8, 60)
STORAGE = (
    "bind_storage -impl bram",
    "array_partition -type complete",
    "array_partition -type cyclic -factor 2",
    "bind_storage -impl bram",
)


def beats(generator):
    def field(width):
        return generator.choice([generator.getrandbits(width)] * 4 + [0, -1, 1 << (width - 1)])

    return [pack([field(width) for width in BEAT_WIDTHS], BEAT_WIDTHS) for _ in range(BEATS)]


def tightest_kernel(seeds):
    """Gives each task a fast clock if its loops allow one, so that it has many stages."""
    attempts = dict.fromkeys(seeds, 0)
    while True:
        lines = [f"set_directive_pipeline -II 3 Task{n}" for n in seeds[3::4]]
        for n, attempt in attempts.items():
            lines.append(f"set_logic_delay -max {DELAYS_NS[attempt]} Task{n}")
            if attempt < len(DELAYS_NS) - 1 and n % 4 != 2:
                lines.append(f"set_directive_{STORAGE[n % 8 // 2]} Task{n} memory")
        kernel = Kernel(network(seeds), directives="\n".join(lines))
        try:
            assert kernel.design
            return kernel
        except SynthesisError as error:
            slow = [int(n) for n in re.findall(r"task(\d+) cannot start", str(error))]
            if not slow or any(attempts[n] == len(DELAYS_NS) - 1 for n in slow):
                raise
            attempts |= {n: attempts[n] + 1 for n in slow}


def compare(batch, amd):
    seeds = list(range(TASKS_IN_A_BATCH * batch, TASKS_IN_A_BATCH * (batch + 1)))
    kernel, generator = tightest_kernel(seeds), random.Random(batch)
    ports = [port.name for port in kernel.design.ports if port.direction == "in"]
    run = kernel.check({port: beats(generator) for port in ports}, amd=amd)
    assert sum(map(len, run.outputs.values())) > BEATS
    assert max(task.stages for task in kernel.design.tasks) > 1


@pytest.mark.parametrize(
    "batch", [0, 1, 2, *(pytest.param(x, marks=pytest.mark.campaign) for x in (3, 4))]
)
def test_random_tasks(batch):
    compare(batch, amd=batch == 0)


@pytest.mark.campaign
@pytest.mark.parametrize("batch", range(5, 100))
def test_many_random_tasks(batch):
    compare(batch, amd=batch % 10 == 0)
