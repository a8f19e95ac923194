"""The probing checker on netlists: known results, planted flaws, and the shipped gadgets."""

from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from random import Random

import pytest

from kemforge.probing import Probed, Secret, Share
from kemforge.probing.catalogue import probed_gadgets
from kemforge.probing.checker import Model, Verdict, check_probing
from kemforge.probing.gates import WIRE, Gate
from kemforge.probing.subject import Subject
from kemforge.probing.unrolling import Traffic, Unrolling

GADGETS = {gadget.title: gadget for gadget in probed_gadgets()}
QUICK = {
    "dom-and 13 bits",
    "adder 3 bits, 3 shares",
    "a2b q = 13",
    "b2a q = 13",
    "compressor q = 13, widths 1,2,4",
    "witness 64 bits",
    "splitter 64 bits",
    "selection 2 of 136 words, key sent out",
}
TEXTBOOK = Subject("textbook", "", Path(__file__).with_name("textbook.cpp"), "top")
pytestmark = pytest.mark.xdist_group("probing")


def leaking(model):
    gates = TEXTBOOK.gates()
    findings = check_probing(gates, TEXTBOOK.stimulus, model, ["IT_IS_PUBLISHED"]).findings
    assert all(finding.distance >= 0.25 for finding in findings)
    return {finding.probe.partition("_task")[0] for finding in findings}


def test_it_agrees_with_known_results():
    """DOM is secure. ISW without registers, DOM on related factors and a multiplexer of both
    shares fall to glitches. A mask that serves twice, and both shares in one register, fall only
    to transitions. A published bit is no mask."""
    by_glitches = {"isw", "square_product", "serial_mover", "padded"}
    assert leaking(Model(transitions=False)) == by_glitches
    assert leaking(Model()) == by_glitches | {"stale", "serial"}


def test_every_title_of_the_quick_gadgets_exists():
    assert GADGETS.keys() >= QUICK


@pytest.mark.parametrize(
    "title",
    [pytest.param(x, marks=[] if x in QUICK else [pytest.mark.campaign]) for x in GADGETS],
)
def test_each_gadget_is_secure(title):
    outcome = GADGETS[title].probe()
    assert outcome.findings == []
    assert outcome.observations > outcome.probes


def test_the_first_rounds_of_keccak_are_secure():
    gadget = GADGETS["keccak 25 bits"]
    outcome = replace(gadget, probed=replace(gadget.probed, cycles=12)).probe()
    assert outcome.findings == []
    assert outcome.observations > 10 * outcome.probes


def without_register(gates, name):
    """The flip-flops of this name become wires."""
    gone = [x for x in gates.flip_flops if x.name == name]
    wires = [Gate(x.output, WIRE, x.inputs[:1]) for x in gone]
    kept = [x for x in gates.flip_flops if x not in gone]
    changed = replace(gates, logic=[*gates.logic, *wires], flip_flops=kept)
    changed.sort()
    return changed


def test_it_catches_a_removed_register():
    """Of DOM's four registers, the two that hold a product across the shares are needed."""
    gadget = GADGETS["dom-and 13 bits"]
    gates = gadget.gates()
    barriers = {x.name for x in gates.flip_flops if "barrier" in x.name}
    verdicts = [
        check_probing(without_register(gates, name), gadget.stimulus, Model()).verdict
        for name in barriers
    ]
    assert len(verdicts) == 4
    assert verdicts.count(Verdict.LEAKS) >= 2


def test_it_catches_a_reused_mask():
    """Two neighbouring mask bits of the conversion are tied together, for each pair in turn."""
    gadget = GADGETS["a2b q = 13"]
    gates, leaks = gadget.gates(), 0
    masks = gates.ports["masks_data"]
    for kept, tied in pairwise(masks):

        def rewired(part, kept=kept, tied=tied):
            if not isinstance(part, Gate):
                return part
            return replace(part, inputs=tuple(kept if x == tied else x for x in part.inputs))

        changed = replace(gates, logic=[*map(rewired, gates.logic)])
        outcome = check_probing(changed, gadget.stimulus, Model(), traffics=[Traffic()])
        leaks += outcome.verdict == Verdict.LEAKS
    assert leaks >= 1


def test_a_declassification_leaks_unless_its_reason_is_allowed():
    gadget = GADGETS["witness 64 bits"]
    inputs = {**gadget.probed.inputs, "in": [Secret()] * 6}
    for reason, leaks in ("IT_CAME_IN_PUBLIC", []), ("IT_IS_PUBLISHED", [("shown", 0.5)]):
        found = replace(gadget, probed=Probed(inputs, declassified=[reason])).probe().findings
        assert [(finding.probe, finding.distance) for finding in found] == leaks


def test_a_biased_mask_passes_only_where_it_is_declared():
    gadget = GADGETS["b2a q = 13"]
    assert 0 < gadget.probe().distance <= 2**-12
    assert replace(gadget, probed=Probed()).probe().verdict == Verdict.LEAKS


def test_a_key_whose_shares_come_back_to_back_leaks_in_the_splitter():
    gadget = GADGETS["splitter 64 bits"]
    payload = [*gadget.probed.inputs["payload"][:2], Share("a"), Share("b"), Share("b"), Share("a")]
    probed = Probed({**gadget.probed.inputs, "payload": payload})
    assert replace(gadget, probed=probed).probe().verdict == Verdict.LEAKS


@pytest.mark.parametrize("traffic", [Traffic(), Traffic(0.5, 3)], ids=str)
def test_the_unrolled_netlist_computes_what_the_gadget_should(traffic):
    """So the models of the primitives are right, and the checker sees the real circuit."""
    gadget = GADGETS["compressor q = 13, widths 1,2,4"]
    unrolling, random = Unrolling(gadget.gates(), gadget.stimulus), Random(1)
    list(unrolling.cycles(traffic))
    graph, beats = unrolling.graph, gadget.probed.inputs["in"]
    assert beats[0]["fields"] == Secret(13)
    for _ in range(50):
        values = [0, 1, *(random.getrandbits(1) for _ in graph.tables[2:])]
        secrets = []
        for sharing in dict.fromkeys(graph.sharing_of.values()):
            parts = random.choices(range(13), k=2)
            secrets.append(sum(parts) % 13)
            for part, share in zip(parts, sharing.shares, strict=True):
                for position, node in enumerate(share):
                    values[node] = part >> position & 1
        for node, operands in enumerate(graph.operands):
            if operands:
                row = sum(values[x] << position for position, x in enumerate(operands))
                values[node] = graph.tables[node] >> row & 1
        outputs = zip(beats, unrolling.outputs["out_0"], unrolling.outputs["out_1"], strict=True)
        for index, (beat, first, second) in enumerate(outputs):
            for lane, d in enumerate([beat["width"]] * 2):
                top_bits = range(4 * lane + 4 - d, 4 * lane + 4)
                got = sum(
                    (values[first[x]] ^ values[second[x]]) << i for i, x in enumerate(top_bits)
                )
                x = secrets[2 * index + lane]
                assert got == (x if d == 4 else ((x << d) + 6) // 13 % 2**d)
