"""The injector, on the decrypt-only kernel."""

from dataclasses import replace
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kemforge.errors import InputError
from kemforge.faults import campaign
from kemforge.faults.campaign import Plan, cached_campaign, run_campaign, sites_of
from kemforge.faults.claims import ARITHMETIC, KERNEL_SET
from kemforge.faults.fault import Effect, Fault, stored
from kemforge.faults.outcomes import CLASSES, Outcome, bounds
from kemforge.faults.rig import Rig
from kemforge.faults.subjects import KernelSubject
from kemforge.protect import Protections
from kemforge.protect.kernel import build_kernel
from kemforge.sim.instrumented import Kind
from support.command import as_json, kemforge
from support.sage_model import ask_sage
from support.words import coefficients

pytestmark = pytest.mark.xdist_group("fault-kernel")
COMMAND = ("faults", KERNEL_SET, "--research", "--kernel", "--protect", "crt")


@pytest.fixture(scope="module")
def crt():
    return KernelSubject(build_kernel(Protections(crt=True), KERNEL_SET))


@pytest.fixture(scope="module")
def rig(crt):
    return Rig(crt, 0, 0)


@pytest.fixture(scope="module")
def anywhere(crt):
    return run_campaign(crt, Plan(600))


def test_every_site_has_a_name_of_its_own_and_keeps_what_is_written(crt, rig):
    sites = stored(crt.model.signals)
    assert len(set(map(str, sites))) == len(sites)
    for site in sites:
        rig._seek(rig.cycles // 2)
        value = rig.machine.read(site) ^ 1
        rig.machine.write(site, value)
        rig.machine.save()  # This settles the logic, which would undo a write to a mere copy.
        assert rig.machine.read(site) == value, site


@pytest.mark.parametrize(
    ("name", "outcome"),
    [
        ("flip:decryptor.operands.s/words#127@0=1", Outcome.HARMLESS),  # It is written later.
        ("flip:decryptor.operands.s/words#127@200=1", Outcome.CAUGHT),
        ("flip:decryptor.operands.second_s/words#127@200=1", Outcome.ALARM),
        ("skip:decryptor.first.transform.load_@38", Outcome.HUNG),
        ("zero:decryptor.checked_w/out_data@800+20", Outcome.WRONG),  # It lies after the check.
    ],
)
def test_each_class_occurs_where_it_should(crt, rig, name, outcome):
    assert rig.run(Fault.parse(f"0:{name}", crt.model)) == outcome


def test_a_fault_that_spoils_only_the_next_operation_is_found(crt, rig):
    late = f"0:flip:decryptor.first.feeder/turn_beat_count_q@{rig.cycles - 1}=1"
    assert rig.run(Fault.parse(late, crt.model)) != Outcome.HARMLESS


def test_a_judge_with_the_wrong_answer_fails_a_run_without_a_fault(crt):
    rig = Rig(crt, 0, 0)
    nothing = Fault.parse("0:flip:decryptor.check/differs_q@5=0", crt.model)
    assert rig.run(nothing, shortcuts=False) == Outcome.HARMLESS
    rig._jobs[0].message[-1] ^= 1
    assert rig.run(nothing, shortcuts=False) == Outcome.WRONG


def test_saved_states_and_early_stops_change_no_outcome(crt, rig):
    faults = list(campaign._Chooser(crt.model, Plan()).drawn(rig, 0, Random(1)))
    quick = [rig.run(fault) for fault in faults]
    assert {Outcome.HARMLESS, Outcome.CAUGHT, Outcome.HUNG} <= set(quick)
    for fault, outcome in zip(faults, quick, strict=True):
        rig._seek(0)
        assert Fault.parse(str(fault), crt.model) == fault
        assert rig.run(fault, shortcuts=False) == outcome, fault


def test_a_campaign_depends_on_its_seed_alone(crt, anywhere, monkeypatch):
    monkeypatch.setattr(campaign.os, "sched_getaffinity", lambda _: range(1))
    assert cached_campaign(crt, Plan(600)).record() == anywhere.record()
    assert run_campaign(crt, Plan(100, seed=1)).examples != run_campaign(crt, Plan(100)).examples
    assert sum(map(anywhere.total.of_class, CLASSES)) == 600


def test_the_faults_that_crt_detects_are_silent_without_it(crt):
    plan = Plan(500, tasks=("first",))
    plain = run_campaign(KernelSubject(build_kernel(Protections(), KERNEL_SET)), plan).total
    assert plain.of_class("detected") == 0
    assert plain.of_class("wrong") > 50
    checked = run_campaign(crt, replace(ARITHMETIC, count=1000)).total
    assert checked.of_class("detected") > 150
    assert checked.of_class("wrong") <= 1


def test_the_shadow_gets_the_same_nonzero_tags_for_any_key(crt):
    def stored_key(seed, fifo, bits):
        rig, (site,) = Rig(crt, seed, 0), sites_of(crt.model, [f"operands.{fifo}/words"])
        rig._seek(200)
        return coefficients([rig.machine.read(site, word) for word in range(8, 128)], 2, bits)

    keys, tags = ([stored_key(x, *at) for x in (0, 1)] for at in (("s", 24), ("second_s", 11)))
    assert keys[0] != keys[1]
    assert tags[0] == tags[1] == [x % crt.kernel.protections.cofactor for x in keys[0]]
    assert set(tags[0]) == set(range(1, 17))


def test_a_sweep_flips_each_bit_in_each_busy_cycle(crt):
    (counter,) = sites_of(crt.model, ["check/beat_count_q"])
    plan = Plan(tasks=("check/differs_q",), effects=(Effect.FLIP,), sweep=True)
    total = run_campaign(crt, plan).total
    assert total.total() >= total[Outcome.ALARM] >= 1 << counter.width


def test_the_twiddles_in_the_rtl_are_those_that_sage_vouches_for(crt, rig):
    kernel = crt.kernel
    ring = kernel.n, kernel.q, kernel.protections.cofactor
    modulus = kernel.q * kernel.protections.cofactor
    roms = [x for x in crt.model.signals if "first.transform" in x.task and x.kind == Kind.ROM]
    assert roms
    allowed = [set(ask_sage("cofactor.ring_constants", *ring, shift)) for shift in range(32)]
    for rom in roms:
        words = (rig.machine.read(rom, word) for word in range(2 * kernel.n))
        signed = {(x - (x >> rom.width - 1 << rom.width)) % modulus for x in words}
        assert len(signed) > kernel.n
        assert any(signed <= constants for constants in allowed)


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("", "a fault is INPUT"),
        ("0:melt:decryptor.check@5", "unknown kind"),
        ("0:zero:decryptor.check@5", "no register or memory"),
        ("0:skip:nowhere@5", "no task or FIFO"),
        ("0:flip:decryptor.check/differs_q@5", "need =HEX"),
        ("0:flip:decryptor.check/differs_q@5=2", "1 bit"),
        ("0:zero:decryptor.operands.s/words#128@5", "128 word"),
        ("0:skip:decryptor.check@5+0", "lasts from 1"),
        ("0:skip:decryptor.check@99999", "comes later"),
    ],
)
def test_a_bad_name_is_refused(crt, rig, name, cause):
    with pytest.raises(InputError, match=cause):
        rig.run(Fault.parse(name, crt.model))


def test_the_command_replays_what_its_campaign_found(crt):
    options = "--task", "check, first", "--seed", "3"
    record = as_json(*COMMAND, *options, "--count", "750", "--strict", exit_code=1)
    assert all(record["total"][name] for name in CLASSES)
    assert sum(row["faults"] for row in record["by_task"].values()) == 750
    for outcome in ("wrong", "hung"):
        name = record["examples"][outcome][-1]
        assert as_json(*COMMAND, "--seed", "3", "--replay", name)["outcome"] == outcome
    assert "Silently wrong" in kemforge(*COMMAND, "--kind", "FLIP,zero", "--count", "20").stdout
    assert as_json(*COMMAND, "--list", "--task", "check")["bits"]["decryptor.check/differs_q"] == 1


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--task", "chec"], "--list shows them"),
        (["--sweep"], "needs --task"),
        (["--operation", "encaps"], "do not go with --kernel"),
        (["--replay", "x", "--count", "5"], "from the fault's name"),
    ],
)
def test_the_command_refuses_bad_options(options, cause):
    assert cause in kemforge(*COMMAND, *options, exit_code=2).stderr


@pytest.mark.parametrize("name", ["ml-kem-512", "saber", "frodokem-640"])
def test_a_set_without_a_kernel_is_refused(name):
    assert "RLWE and MLWE" in kemforge("faults", name, "--kernel", exit_code=2).stderr


@settings(derandomize=True, deadline=None)
@given(st.integers(0, 10**6), st.integers(1, 10**6))
def test_each_bound_is_1_96_of_its_own_deviations_from_the_share(hits, misses):
    trials = hits + misses
    low, high = bounds(hits, trials)
    assert low - 1e-12 <= hits / trials <= high
    for p in (low, high):
        variance = p * (1 - p) / trials
        assert (p - hits / trials) ** 2 == pytest.approx(1.959964**2 * variance, 1e-4, 1e-18)
