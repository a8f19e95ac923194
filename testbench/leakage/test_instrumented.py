"""The instrumented model shows all state, takes writes, and counts bits as plain Python does."""

import re
from dataclasses import replace
from random import Random

import numpy as np
import pytest

from kemforge.errors import InputError
from kemforge.protect import Protections
from kemforge.protect.kernel import build_kernel
from kemforge.sim.instrumented import Kind, Machine, instrument_design
from kemforge.sim.instrumented.meter import Channel, Meter, PowerModel
from kemforge.tools import run_tool
from protect.decryptions import draw, symbols_of

pytestmark = pytest.mark.xdist_group("leakage")


@pytest.fixture(scope="module")
def kernel():
    return build_kernel(Protections())


@pytest.fixture
def machine(kernel):
    machine, case = Machine(instrument_design(kernel.design, kernel.verilog)), draw(kernel, 1)
    beats = kernel.n // kernel.lanes
    machine.feed(kernel.inputs(case.u, case.v, case.s_hat, case.seed), {"message": beats})
    return machine


def of_kind(machine, *kinds):
    return [signal for signal in machine.model.signals if signal.kind in kinds]


def test_it_decrypts_and_does_so_again_from_a_snapshot(kernel, machine):
    machine.run(400)
    snapshot, expected = machine.save(), symbols_of(kernel, draw(kernel, 1).w)
    for _ in range(2):
        machine.restore(snapshot)
        machine.run(10_000)
        assert machine.answered
        assert kernel.symbols(machine.moved("message")) == expected


def test_a_snapshot_serves_no_other_machine_even_at_the_address_of_its_own(machine):
    snapshots = [Machine(machine.model).save() for _ in range(4)]
    for snapshot in snapshots:
        with pytest.raises(ValueError, match="another machine"):
            Machine(machine.model).restore(snapshot)


def test_too_many_streams_are_refused(kernel):
    design = replace(kernel.design, ports=kernel.design.ports[:1] * 65)
    with pytest.raises(InputError, match="65 streams, and the limit is 64"):
        instrument_design(design, kernel.verilog)


def test_it_lists_the_memories_and_flip_flops_that_yosys_finds(kernel, machine):
    script = f"hierarchy -top {kernel.top}; proc; flatten; stat -width; dump t:$dff"
    with_a_clock = [file for file in kernel.verilog if "clk" in file.read_text()]
    log = run_tool("yosys", "-p", script, *with_a_clock).stdout
    memory_bits = int(re.findall(r"(\d+) memory bits", log)[-1])
    assert sum(signal.bits for signal in of_kind(machine, Kind.MEMORY, Kind.ROM)) == memory_bits
    clocked = {f"inner.{name}" for name in re.findall(r"connect \\Q \\([^$\s]+)\s", log)}
    assert {signal.path for signal in of_kind(machine, Kind.REGISTER)} == clocked


def test_every_write_is_kept_until_the_next_edge(machine):
    rng = Random(1)
    machine.run(400)
    places = [(x, rng.randrange(x.words)) for x in of_kind(machine, Kind.REGISTER, Kind.MEMORY)]
    values = [~machine.read(*place) % (1 << place[0].width) for place in places]
    for (signal, word), value in zip(places, values, strict=True):
        machine.write(signal, value, word)
    machine.restore(machine.save())
    assert [machine.read(*place) for place in places] == values


def test_the_meter_counts_what_reading_each_signal_gives(machine):
    nets, memories = of_kind(machine, Kind.REGISTER, Kind.PORT), of_kind(machine, Kind.MEMORY)

    def state():
        words = [machine.read(x, word) for x in memories for word in range(x.words)]
        return [machine.read(signal) for signal in nets] + words

    meter = Meter(machine, [Channel(power, machine.model.signals, power) for power in PowerModel])
    machine.run(400)
    start, counted = machine.save(), np.zeros((12, 2), np.int16)
    meter.record(counted)
    machine.restore(start)
    before = state()
    for distance, weight in counted:
        machine.run(1)
        now = state()
        assert distance == sum((a ^ b).bit_count() for a, b in zip(before, now, strict=True)) > 0
        assert weight == sum(value.bit_count() for value in now[: len(nets)])
        before = now
