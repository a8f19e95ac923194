"""Short t-tests of a whole masked core, with their controls. `make masking` runs the full ones."""

import numpy as np
import pytest

from core.matrix import MASKED, on_core
from core.oracles import ML_KEM
from kemforge.core.protocol import Op
from kemforge.leakage.decapsulations import Varied, output_signals
from kemforge.leakage.ring import unpack
from kemforge.leakage.targets import inputs_for, with_random_secrets
from kemforge.masking.measurements import CONTROLS, TRIALS
from kemforge.masking.randomness import count_random_bits
from kemforge.masking.trials import Trial
from kemforge.probing.structure import check_core
from kemforge.sim.instrumented import Kind
from kemforge.sim.instrumented.meter import Channel, PowerModel
from kemforge.sim.lockstep import LANES, Lockstep, circuit_of_core
from kemforge.sim.rtl import RtlSimulator
from support.command import as_json, kemforge

pytestmark = on_core(*MASKED)
SET, SCHEME = "ml-kem-512", ML_KEM[2]
CORE = SET, "--protect", "masked"


@pytest.fixture(scope="module")
def core():
    return Trial(SET).core()


@pytest.mark.parametrize("varied", Varied)
def test_it_leaks_at_second_order_and_not_at_first(varied):
    result = Trial(SET, varied, traces=2000).run()
    assert not result.first.leaks
    assert result.second.leaks


@pytest.mark.parametrize(
    ("varied", "traces", "tasks"), [(Varied.SECRET, LANES, 20), (Varied.CIPHERTEXT, 3000, 1)]
)
def test_with_the_masks_off_it_leaks(varied, traces, tasks):
    assert Trial(SET, varied, traces=traces, masks_off=True).run().leaking_tasks >= tasks


def test_the_command_finds_one_planted_bit_and_nothing_else(tmp_path):
    options = "--traces", "1000", "--out", tmp_path
    result = as_json("leakage", *CORE, "--plant-leak", "--vary", "ciphertext", *options)
    leaks = [x["channel"] for x in result["findings"] if x["order"] == 1 and x["t"] > 4.5]
    assert result["leaks"]
    assert [task.endswith("comparator.gadget") for task in leaks if task != "(whole)"] == [True]
    result = as_json("leakage", *CORE, "--power", "weight", *options)
    assert (result["leaks"], result["orders"], result["traces"]) == (False, [2], 1024)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ((SET, "--plant-leak"), "needs --protect masked"),
        ((*CORE, "--kept", "--attack"), "t-test of a whole core"),
        (("rlwe-1024", "--protect", "masked", "--kernel"), "no decrypt-only kernel"),
        (("rlwe-256-cpa", "--research", "--kept"), "no operation decaps-kept"),
    ],
)
def test_a_refusal_names_its_cause(arguments, cause, tmp_path):
    assert cause in kemforge("leakage", *arguments, "--out", tmp_path, exit_code=2).stderr


@pytest.mark.campaign
def test_what_is_left_out_holds_no_share_in_the_netlist(core):
    left_out = {x.path.removeprefix("inner.") for x in output_signals(circuit_of_core(core))}
    assert left_out
    assert left_out <= check_core(core).public


def _kept_shares(machine, combine, width):
    """By place, for every word of the domains' memories: the first share, and the joined value."""
    memories = {str(x): x for x in machine.circuit.signals if x.kind == Kind.MEMORY}
    found = {}
    for name, signal in memories.items():
        if name.startswith(("first.operands/", "first.bytes.mover/")) and signal.width % width == 0:
            shares = [
                machine.read(x)[:8].reshape(8, signal.words, -1, width).astype(np.uint64)
                @ (1 << np.arange(width, dtype=np.uint64))
                for x in (signal, memories[name.replace("first", "second", 1)])
            ]
            for word in range(signal.words):
                found[name, word] = shares[0][:, word], combine(*shares)[0, word].tolist()
    return found


def test_each_use_renews_every_stored_share_of_the_kept_key(core):
    rng, machine = np.random.default_rng(0), Lockstep(circuit_of_core(core))
    _, dk = SCHEME.keygen(rng.bytes(64))
    key_bytes = np.frombuffer(dk[: SCHEME.ek_offset], np.uint8)
    secrets = [
        (unpack(key_bytes[None], 12).reshape(-1, 4).tolist(), lambda a, b: (a + b) % SCHEME.q, 12),
        (np.frombuffer(dk[-32:], np.uint64)[:, None].tolist(), np.bitwise_xor, 64),
    ]
    seen = []
    for op in Op.LOAD_DK, Op.DECAPS_KEPT, Op.DECAPS_KEPT:
        fields = {"dk": dk, "ciphertext": bytes(SCHEME.sizes["ciphertext"])}
        machine.feed(
            [inputs_for(core.set, [op], fields, rng) for _ in range(LANES)], {"response": 1}
        )
        machine.run(10_000)
        stored = []
        for words, combine, width in secrets:
            kept = [x for x in _kept_shares(machine, combine, width).values() if x[1] in words]
            assert all(word in [joined for _, joined in kept] for word in words)
            stored += [tuple(lane) for share, _ in kept for lane in share.tolist()]
        seen.append(set(stored))
        assert len(seen[-1]) == len(stored)
    assert len(set.union(*seen)) == sum(map(len, seen))


@pytest.mark.parametrize("is_stuck", [True, False])
def test_a_stuck_source_keeps_the_key_out_of_everything_behind_the_port(core, is_stuck):
    rng, machine = np.random.default_rng(0), Lockstep(circuit_of_core(core))
    _, dk = SCHEME.keygen(rng.bytes(64))
    seed = {"entropy": np.array([7, 7 if is_stuck else 8], np.uint64)}
    keys = with_random_secrets(core.set, np.frombuffer(dk, np.uint8), rng, LANES)
    inputs = [inputs_for(core.set, [Op.LOAD_DK], {"dk": x.tobytes()}, rng) | seed for x in keys]
    machine.feed(inputs, {"response": 1})
    inside = [x for x in machine.circuit.signals if x.task.startswith(("first.", "second."))]
    pieces = machine.record([Channel("domains", inside, PowerModel.DISTANCE)], 10_000)
    assert (max(np.ptp(piece, axis=2).max() for piece in pieces) == 0) == is_stuck
    assert machine.answered


def test_the_random_bits_of_an_operation_cover_its_keccak_rounds(core):
    """G, and a permutation for each of five noise polynomials, at a bit for each of chi's ANDs."""
    assert count_random_bits(RtlSimulator(core), Op.ENCAPS_KEPT) > 6 * 24 * 1600


@pytest.mark.campaign
@pytest.mark.parametrize("trial", [*TRIALS, *CONTROLS], ids=str)
def test_the_trials_of_the_report(trial):
    result = trial.recall_or_run()
    assert result.first.leaks == (trial in CONTROLS)
    assert result.second.leaks or trial.masks_off
