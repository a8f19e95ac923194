"""The lockstep simulator against Verilator and SCALib."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from kemforge.leakage.batches import Batch
from kemforge.leakage.files import TraceFolder
from kemforge.leakage.lockstep import CLASSES, Experiment, LockstepBench
from kemforge.leakage.simulation import WHOLE, Setup
from kemforge.leakage.study import study_in_lockstep
from kemforge.leakage.targets import Decryption, random_bytes
from kemforge.leakage.ttest import THRESHOLD, t_from_powers, t_test
from kemforge.protect import Protections
from kemforge.protect.kernel import build_kernel
from kemforge.sim.instrumented import Kind, Machine
from kemforge.sim.instrumented.meter import Channel, Meter, PowerModel
from kemforge.sim.lockstep import LANES, Lockstep, TimingError, circuit_of_design
from kemforge.sim.lockstep.machine import add_powers
from leakage.shares import BEATS, kernel_of
from support.kernel import Kernel

pytestmark = pytest.mark.xdist_group("leakage")


# With `shuffle`, each lane has addresses of its own.
@pytest.mark.parametrize(
    "protect", ["", pytest.param("blind,shuffle=lfsr", marks=pytest.mark.campaign)]
)
@pytest.mark.parametrize("power", PowerModel)
def test_outputs_state_and_samples_are_verilators(protect, power):
    kernel, rng = build_kernel(Protections.parse(protect)), np.random.default_rng(0)
    target, circuit = Decryption(kernel), circuit_of_design(kernel.design, kernel.verilog)
    publics = random_bytes(rng, LANES, target.public_bytes)
    inputs = list(target.inputs(target.draw_secrets(rng, LANES), publics, rng))
    channels = [
        Channel(task, [x for x in circuit.signals if x.task == task], power)
        for task in circuit.tasks
    ]
    lanes, machine = [0, 63, 64, 300, LANES - 1], Lockstep(circuit)
    machine.feed(inputs, target.awaited)
    samples = np.concatenate([piece[..., lanes] for piece in machine.record(channels, 10_000)])
    assert machine.answered
    assert np.array_equal(samples[:, -1], samples[:, :-1].sum(axis=1))

    dropped = {*target.model.signals} - {*circuit.signals}
    assert all(signal.kind == Kind.ROM or signal.width < 8 for signal in dropped)

    for number, lane in enumerate(lanes):
        single, expected = Machine(target.model), np.zeros((len(samples), len(channels)), np.int16)
        single.feed(inputs[lane], target.awaited)
        Meter(single, channels).record(expected)
        assert (single.cycle, single.answered) == (machine.cycle, True)
        assert single.moved("message") == machine.moved("message")[lane, :, 0].tolist()
        offsets = expected - samples[:, :-1, number]
        assert (offsets == (offsets[0] if power == PowerModel.WEIGHT else 0)).all()
    for signal in circuit.signals:
        if signal.kind == Kind.MEMORY:
            word = np.packbits(machine.read(signal)[lane, -1], bitorder="little")
            assert int.from_bytes(word, "little") == single.read(signal, signal.words - 1)


def test_the_t_of_the_power_sums_is_scalibs():
    rng = np.random.default_rng(1)
    samples = rng.binomial(6000, 0.5, (3, 5, LANES)) + CLASSES * rng.integers(0, 40, (3, 5, LANES))
    sums = np.zeros((3, 5, 4, 4))
    add_powers(samples.astype(np.float32), sums)
    batch = Batch(np.ascontiguousarray(samples.transpose(2, 0, 1), np.int16), CLASSES)
    expected = t_test([batch], LANES, "abcde", range(3)).t
    found = [t_from_powers(sums[:, :, first : first + 2], LANES // 4) for first in (0, 2)]
    assert np.abs(expected[:, 0]).min() > 1
    assert np.allclose(found, expected, atol=1e-4)


class SharedBytes(Experiment):
    title = "two shares"

    def __init__(self, planted=False):
        kernel = kernel_of(planted)
        self.circuit = circuit_of_design(kernel.design, kernel.verilog)

    def feed(self, machine, rng):
        secrets = random_bytes(rng, LANES, BEATS) * CLASSES[:, None]
        masks = random_bytes(rng, LANES, BEATS)
        machine.feed(
            [{"a": a, "b": b} for a, b in zip(secrets ^ masks, masks, strict=True)], {"c": BEATS}
        )


def test_two_shares_leak_only_at_second_order_and_the_export_says_the_same(tmp_path):
    bench = LockstepBench(SharedBytes(), Setup(traces=2000, noise=0.5))
    report = study_in_lockstep(bench, tmp_path, tmp_path / "traces")
    assert (report.details["traces"], report.details["orders"]) == (2048, [2])
    assert not report.details["leaks"]
    folder = TraceFolder(tmp_path / "traces")
    first, second = t_test(folder.with_classes(), folder.count, [WHOLE], folder.window).findings()
    assert first.t < THRESHOLD < second.t


def test_a_flip_flop_that_joins_one_bit_is_found_and_named_and_can_be_left_out(tmp_path):
    experiment = SharedBytes(planted=True)
    worst = study_in_lockstep(LockstepBench(experiment, Setup()), tmp_path).details["findings"][0]
    assert (worst["order"], worst["channel"]) == (1, "watcher")
    assert worst["t"] > THRESHOLD
    assert worst["register"].startswith("watcher/planted") or "seen" in worst["register"]
    experiment.left_out = {x.path for x in experiment.circuit.signals if x.task == "watcher"}
    assert not study_in_lockstep(LockstepBench(experiment, Setup()), tmp_path).details["leaks"]


def test_the_seed_alone_decides_the_traces():
    setup = Setup(traces=3 * LANES, window=range(3, 9))
    one, three, other = (
        LockstepBench(SharedBytes(), each, workers).t_test().t
        for each, workers in ((setup, 1), (setup, 3), (replace(setup, seed=1), 1))
    )
    assert np.array_equal(one, three)
    assert not np.array_equal(one, other)


def test_timing_that_depends_on_the_data_is_an_error():
    kernel = Kernel(Path(__file__).with_name("shares.cpp"), top="odd_ones")
    machine = Lockstep(circuit_of_design(kernel.design, kernel.verilog))
    machine.feed([{"a": [lane % 2, 1]} for lane in range(LANES)], {"c": 1})
    with pytest.raises(TimingError):
        machine.run(100)
