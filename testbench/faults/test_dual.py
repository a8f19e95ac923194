"""What `dual` promises. test_core_faults.py aims faults at it, and testbench/core/ has traffic."""

import shutil
from dataclasses import replace
from functools import cache
from random import Random

import pytest

from core.matrix import DUAL, on_core, set_named
from kemforge.bench.cycles import MAIN_OPS, measure_cycles
from kemforge.core import reference
from kemforge.core.build import TOP, build_core
from kemforge.core.protocol import Op, Status, request
from kemforge.faults.campaign import Plan, run_campaign, sites_of
from kemforge.faults.fault import Effect, Fault
from kemforge.faults.outcomes import Outcome
from kemforge.faults.rig import Rig
from kemforge.faults.subjects import CoreSubject, Operation
from kemforge.protect.dual import LAGGING
from kemforge.sim.instrumented import Machine, packet_beats
from kemforge.sim.rtl import RtlSimulator
from kemforge.synth.attribution import WRAPPER
from kemforge.synth.cores import synthesize_core
from kemforge.tools import run_tool

SMALLEST = "rlwe-256-cpa+dual", "compact"
WITH_THE_KEM = DUAL[0]
DETECTED = {Outcome.ALARM, Outcome.CUT_SHORT}


@cache
def subject(set_name, profile, operation):
    core = build_core(set_named(set_name), profile)
    return CoreSubject(core, core.set.schemes[0], operation)


def in_the_engines(struck, count):
    tasks = [task.path for task in struck.core.tasks if task.path in struck.model.tasks]
    return run_campaign(struck, Plan(count, tasks=tuple(tasks)))


@on_core(*SMALLEST)
def test_a_fault_in_either_engine_is_harmless_or_detected():
    struck = subject(*SMALLEST, Operation.DECRYPT)
    results = in_the_engines(struck, 200)
    assert set(results.total) <= {Outcome.HARMLESS, *DETECTED}
    alarming = [task for task, tally in results.by_task.items() if tally[Outcome.ALARM]]
    assert {task.startswith(LAGGING) for task in alarming} == {False, True}


@on_core(*SMALLEST)
def test_the_modules_around_the_engines_are_lint_clean(tmp_path):
    verilog = subject(*SMALLEST, Operation.DECRYPT).core.verilog
    run_tool("verilator", "--lint-only", "-Wall", "--top-module", TOP, *verilog, cwd=tmp_path)


@pytest.mark.campaign
@on_core(*SMALLEST)
def test_without_the_comparison_of_beats_faults_pass(tmp_path):
    struck = subject(*SMALLEST, Operation.DECRYPT)
    verilog = [tmp_path / file.name for file in struck.core.verilog]
    shutil.copytree(struck.core.verilog[0].parent, tmp_path, dirs_exist_ok=True)
    dual = tmp_path / "kemforge_dual.v"
    dual.write_text(dual.read_text().replace("beat != late_beat", "late_beat != late_beat"))
    broken = replace(struck, core=replace(struck.core, verilog=verilog))
    assert in_the_engines(broken, 200).total[Outcome.WRONG] > 0


@pytest.mark.campaign
@on_core(*SMALLEST)
def test_synthesis_keeps_both_engines_and_the_clock():
    synthesis = synthesize_core(subject(*SMALLEST, Operation.DECRYPT).core)
    whole, second = synthesis.area, synthesis.blocks[f"({LAGGING} engine)"].area
    first_flip_flops = whole.flip_flops - second.flip_flops
    first_flip_flops -= synthesis.blocks[WRAPPER].area.flip_flops
    assert second.flip_flops == pytest.approx(first_flip_flops, rel=0.01)
    assert (whole.dsps, whole.brams) == (2 * second.dsps, 2 * second.brams)
    assert synthesis.delay_ns <= 3.3


@pytest.mark.campaign
@pytest.mark.parametrize("core", [pytest.param(x, marks=on_core(*x), id=x[0]) for x in DUAL])
def test_no_family_answers_wrongly_after_a_fault_in_an_engine(core):
    total = in_the_engines(subject(*core, Operation.REJECT), 250).total
    assert total.of_class("detected") > 0
    assert total.of_class("wrong") == total[Outcome.HUNG] == 0


@pytest.mark.campaign
@on_core(*WITH_THE_KEM)
@pytest.mark.parametrize("engine", ["", f"{LAGGING}."])
def test_a_flipped_outcome_gives_the_header_alone_and_clears_the_key(engine):
    struck = subject(*WITH_THE_KEM, Operation.DECAPS)
    scheme, rng, machine = struck.scheme, Random(1), Machine(struck.model)
    values = reference.random_exchange(scheme, reference.random_key(scheme, rng), rng)
    name = f"{engine}bytes.collector/differs_q"
    (outcome,) = (site for site in sites_of(struck.model, [name]) if str(site) == name)

    def ask(op, flips_in=None):
        sent = packet_beats(request(struck.core.set, scheme, op, values))
        machine.feed({"request": sent}, {"response": 1})
        if flips_in:
            machine.run(flips_in)
            machine.write(outcome, 1)
        cycles = machine.run(20_000)
        (response,) = machine.responses()
        machine.run(2 * struck.model.wipe_cycles, until_answered=False)
        return response.status, response.payload, cycles

    assert ask(Op.LOAD_DK)[0] == Status.DONE
    *answer, cycles = ask(Op.DECAPS_KEPT)
    assert answer == [Status.DONE, values["secret"]]
    assert ask(Op.DECAPS_KEPT, flips_in=cycles - 50)[:2] == (Status.FAULT, b"")
    assert ask(Op.DECAPS_KEPT)[:2] == (Status.NO_KEY, b"")
    assert ask(Op.DECAPS)[:2] == (Status.DONE, values["secret"])


@pytest.mark.campaign
@on_core(*WITH_THE_KEM)
def test_the_guard_cannot_put_one_word_in_the_place_of_another():
    """For a cycle, `holding` shows the engine the beat before the one that the port takes."""
    struck = subject(*WITH_THE_KEM, Operation.DECAPS)
    rig, (holding,) = Rig(struck, 0, 0), sites_of(struck.model, ["(wrapper)/guard.holding"])
    outcomes = {rig.run(Fault(0, Effect.FLIP, (holding,), at, value=1)) for at in range(2, 200)}
    assert Outcome.ALARM in outcomes
    assert Outcome.WRONG not in outcomes


@pytest.mark.campaign
@on_core(*WITH_THE_KEM)
@pytest.mark.parametrize("op", [*MAIN_OPS, Op.DECAPS_KEPT])
def test_it_adds_at_most_five_cycles_and_keeps_the_rate(op):
    name, profile = WITH_THE_KEM
    cores = (build_core(set_named(each), profile) for each in (name.removesuffix("+dual"), name))
    plain, dual = (measure_cycles(RtlSimulator(x), x.set, x.set.schemes[0], op, 4) for x in cores)
    assert plain.median < dual.median <= plain.median + 5
    assert dual.interval == plain.interval
