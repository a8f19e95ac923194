"""Every published line, on the cores of its set, directly and through a kept key."""

from dataclasses import replace
from random import Random

import pytest

from core.matrix import (
    EVERY_MASKED,
    MASKED,
    MASKED_MIXES,
    MASKED_SETS,
    PROTECTED_ML_KEM,
    TRAFFIC,
    chosen,
    cores,
    on,
    set_named,
    shipped,
)
from kemforge.bench.cycles import measured_ops, workload
from kemforge.core.build import build_core
from kemforge.core.cases import run_cases
from kemforge.core.protocol import Op, split_key
from kemforge.core.reference import rejection_of
from kemforge.core.sets import SETS
from kemforge.core.vectors import read_vectors
from kemforge.sim.cpp import CppSimulator

SABERS = ("lightsaber", "saber", "firesaber")
FRODOS = ("frodokem-640", "frodokem-976", "frodokem-1344")


def faults(rtl, vectors, traffic):
    cases = [case for vector in vectors for case in vector.cases]
    outcomes = run_cases(rtl, rtl.core.set, cases, TRAFFIC[traffic])
    return [(each.case.origin, each.case.op, each.fault) for each in outcomes if each.fault]


@on([*cores(SETS), *chosen([], PROTECTED_ML_KEM)])
@pytest.mark.parametrize("traffic", ["one-at-a-time", "back-to-back", "stalls"])
@pytest.mark.parametrize("kind", ["keygen", "encaps", "decaps", "keycheck"])
def test_published_vectors(test_data, rtl, kind, traffic):
    path = test_data / "vectors" / f"mlkem_{kind}.jsonl"
    vectors, skipped = read_vectors(path, rtl.core.set.schemes)
    assert vectors
    assert skipped == 0 or len(rtl.core.set.schemes) == 1
    assert faults(rtl, vectors, traffic) == []


@on(shipped([*SABERS, *FRODOS]))
def test_known_answers_of_saber_and_frodokem(test_data, rtl):
    name = "saber" if rtl.core.set.family == "saber" else "frodokem"
    vectors, skipped = read_vectors(test_data / f"vectors/{name}_kat.jsonl", rtl.core.set.schemes)
    assert skipped == 2 * len(vectors)  # The file has as many lines for each of the three sets.
    assert faults(rtl, vectors, "back-to-back") == []


def masked_cases(test_data, core_set):
    """The set's published lines, or else Sage's answers. Every other dk is given as shares."""
    (scheme,) = core_set.schemes
    if scheme.family == "module":
        cases = [case for op in measured_ops(scheme) for case in workload(scheme, op, 3)]
        cases += [
            replace(case, values=rejection_of(scheme, dict(case.values)))
            for case in workload(scheme, Op.DECAPS, 3)
        ]
    else:
        paths = sorted(test_data.glob(f"vectors/{'mlkem' if scheme.rank else 'saber'}_*.jsonl"))
        cases = [
            x for path in paths for line in read_vectors(path, [scheme])[0] for x in line.cases
        ]
    assert {case.op for case in cases} == set(measured_ops(scheme))
    rng = Random(0)
    return [
        replace(
            case, values={**case.values, "dk_shares": split_key(case.values["dk"], rng.randbytes)}
        )
        if "dk" in case.values and rng.random() < 0.5
        else case
        for case in cases
    ]


def check_masked(simulator, core_set, cases, traffic, entropy):
    words = range(1, 2 * len(cases) + 1)
    # Counting passes the health test, and is as poor a source as can.
    counting = b"".join(word.to_bytes(8, "little") for word in words)
    offered = counting if entropy == "counting" else Random(entropy).randbytes(len(counting))
    outcomes = run_cases(simulator, core_set, cases, replace(TRAFFIC[traffic], entropy=offered))
    assert [(each.case.origin, each.case.op, each.fault) for each in outcomes if each.fault] == []


@on(chosen([MASKED], EVERY_MASKED))
@pytest.mark.parametrize(
    ("traffic", "entropy"), [("back-to-back", "counting"), ("stalls", 1), ("slow-source", 2)]
)
def test_a_masked_core_whatever_the_entropy_and_however_it_stalls(test_data, rtl, traffic, entropy):
    check_masked(rtl, rtl.core.set, masked_cases(test_data, rtl.core.set), traffic, entropy)


def test_oder_et_al_s_design_closes_its_loops_through_block_ram():
    """C simulation cannot show that. Only this ring is so long that its shuffled layers need it."""
    assert build_core(set_named(MASKED_MIXES[0][0]), MASKED_MIXES[0][1]).verilog


@pytest.mark.parametrize(
    "core",
    chosen(
        [("lightsaber+masked", "fast"), MASKED_MIXES[2]],
        [*((f"{name}+masked", "fast") for name in MASKED_SETS[1:]), *MASKED_MIXES],
    ),
)
def test_the_other_masked_cores_in_c_simulation(test_data, core):
    name, profile = core
    core_set = set_named(name)
    cases = masked_cases(test_data, core_set)
    check_masked(CppSimulator(core_set, profile), core_set, cases, "back-to-back", 3)
