"""The t-test finds a planted leak, accuses nothing else, and agrees with Welch's formula."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kemforge.errors import InputError
from kemforge.leakage.batches import Batch
from kemforge.leakage.registers import with_registers
from kemforge.leakage.simulation import WHOLE, Bench, Setup
from kemforge.leakage.ttest import t_test
from kemforge.sim.instrumented.meter import PowerModel
from leakage.shares import Shares

pytestmark = pytest.mark.xdist_group("leakage")


def leaks(target, **settings):
    bench = Bench(target, Setup(4000, **settings))
    findings = with_registers(bench, bench.t_test().findings())
    return {(x.channel, x.order): x.register for x in findings if x.leaks}


@pytest.mark.parametrize("power", PowerModel)
def test_two_shares_leak_only_together_and_at_second_order(power):
    assert set(leaks(Shares(), power=power)) == {(WHOLE, 2)}


@pytest.mark.parametrize("seed", range(4))
def test_one_share_is_not_accused(seed):
    assert not leaks(Shares(), tasks=["left"], seed=seed, noise=seed)


def test_a_planted_bit_is_found_and_named():
    found = leaks(Shares(planted=True), noise=1)
    assert found["watcher", 1] == "watcher/planted_q"
    assert {task for task, _ in found} <= {"watcher", WHOLE}


def test_another_thread_finds_the_same():
    """As the reports' measurements do."""
    with ThreadPoolExecutor(1) as pool:
        assert pool.submit(leaks, Shares(planted=True)).result() == leaks(Shares(planted=True))


def test_without_its_mask_the_share_leaks():
    assert {task for task, order in leaks(Shares(masked=False)) if order == 1} == {"left", WHOLE}


def traces_of(workers=1, **settings):
    batches = Bench(Shares(), Setup(600, **settings), workers).fixed_against_random()
    return np.concatenate([batch.traces for batch in batches])


def test_the_seed_alone_decides_the_traces():
    assert np.array_equal(traces_of(1, noise=2), traces_of(3, noise=2))
    assert not np.array_equal(traces_of(seed=1), traces_of(seed=2))


def test_noise_has_its_deviation_and_a_window_is_a_slice():
    clean = traces_of()
    assert (traces_of(noise=5) - clean).std() == pytest.approx(5, rel=0.03)
    assert np.array_equal(traces_of(window=range(5, 11)), clean[:, 5:11])
    assert np.array_equal(clean[:, :, :-1].sum(axis=2), clean[:, :, -1])


def welch(a, b):
    return (a.mean(0) - b.mean(0)) / np.sqrt(a.var(0) / len(a) + b.var(0) / len(b))


@given(seed=st.integers(0, 2**32), size=st.integers(7, 300))
def test_t_is_welchs_however_the_traces_are_batched(seed, size):
    rng = np.random.default_rng(seed)
    traces, classes = rng.integers(-900, 900, (301, 5, 1), np.int16), np.arange(301, dtype="u1") % 2
    batches = (Batch(traces[i : i + size], classes[i : i + size]) for i in range(0, 301, size))
    result = t_test(batches, 301, [WHOLE], range(5))
    for t, half in zip(result.t, (slice(150), slice(150, None)), strict=True):
        groups = [traces[half][classes[half] == label].astype(float) for label in (0, 1)]
        assert t[0] == pytest.approx(welch(*groups), abs=1e-6)
        assert t[1] == pytest.approx(welch(*((x - x.mean(0)) ** 2 for x in groups)), abs=1e-6)


def test_a_leak_must_show_in_both_sets_and_may_have_no_variance():
    classes = np.arange(400, dtype="u1") % 2
    traces = np.random.default_rng(1).integers(0, 9, (400, 1, 4), np.int16)
    traces[:200, 0, 0] += 20 * classes[:200]
    traces[:, 0, 1] += 20 * np.append(classes[:200], 1 - classes[200:])
    traces[:, 0, 2], traces[:, 0, 3] = 7, 7 + classes
    result = t_test([Batch(traces, classes)], 400, ["once", "opposite", "still", "step"], [0])
    assert [(x.channel, x.order) for x in result.findings() if x.leaks] == [("step", 1)]
    with pytest.raises(InputError, match="interleave"):
        t_test([Batch(traces, np.sort(classes))], 400, "abcd", [0])
