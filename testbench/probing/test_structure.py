"""The structural check: planted crossings, and whole cores."""

import re
from dataclasses import replace
from pathlib import Path

import pytest

from core.matrix import EVERY_MASKED, MASKED, chosen
from kemforge.core.build import ENGINE, build_core
from kemforge.errors import InputError
from kemforge.probing.catalogue import probed_gadgets
from kemforge.probing.structure import check_core, check_design
from kemforge.probing.subject import Subject

CROSSINGS = Subject("crossings", "", Path(__file__).with_name("crossings.cpp"), "top")
# These only make masks, or only declassify, so they have no secret to probe.
WITHOUT_SECRETS = {"ZeroWords", "ZeroBeats", "SeedPublisher", "FindingPublisher"}


@pytest.mark.parametrize("family", [None, "xc7"], ids=["word-level", "mapped"])
def test_it_finds_each_planted_crossing_and_nothing_else(family):
    structure = check_design(CROSSINGS.design, CROSSINGS.verilog, family)
    first = {}
    for fault in structure.faults:
        first.setdefault(re.match(r"[a-z]+", fault.place)[0], fault.what)
    assert first.pop("exposed").startswith("depends on share")
    for name in "aside", "wired":
        assert first.pop(name).endswith("to a gadget's input that is not for it")
    assert first.pop("bypass").endswith("but not from a SharedFifo")
    assert first == {
        "sum": "is for share 0, but takes share 1",
        "memory": "sees shares 0 and 1",
        "swap": "is for share 0, but takes share 1",
        "handshake": "depends on share 0",
        "careless": "sees shares 0 and 1",
    }
    opened = {x.task: (x.reason, x.flip_flops) for x in structure.declassifications}
    assert opened["sound.opener"] == ("IT_LEAVES_THE_CORE", 16)


def test_public_is_what_no_share_reaches():
    public = check_design(CROSSINGS.design, CROSSINGS.verilog).public
    own = {name.partition(".")[2] for name in public if name.startswith("sound_middle_task.")}
    assert {"in_0_valid", "out_1_ready"} <= own
    assert any(re.fullmatch(r"at_\w*q", name) for name in own)
    assert not any(re.search(r"\.words$|_[01]_data$", name) for name in own)
    assert "a_out_data" in public


def masked_core(name, profile):
    set_name, _, protect = name.partition("+")
    return build_core(set_name, profile, True, protect)


@pytest.mark.parametrize("core", chosen([MASKED], EVERY_MASKED))
def test_a_core_keeps_its_shares_apart(core):
    structure = check_core(masked_core(*core))
    assert structure.faults == []
    assert min(structure.bits["share 0"], structure.bits["share 1"]) > 5000
    leaving = {x.task for x in structure.declassifications if x.reason == "IT_LEAVES_THE_CORE"}
    assert leaving
    assert all("selector" in task for task in leaving)


@pytest.mark.campaign
@pytest.mark.parametrize("core", EVERY_MASKED, ids="-".join)
def test_every_gadget_of_a_core_is_probed(core):
    def classes(tasks):
        return {task.type.partition("<")[0] for task in tasks if task.is_gadget}

    probed = classes(task for gadget in probed_gadgets() for task in gadget.design.tasks)
    assert classes(masked_core(*core).tasks) <= probed | WITHOUT_SECRETS


@pytest.mark.parametrize("core", chosen([], [MASKED]))
def test_one_wire_from_the_other_domain_is_found_in_a_whole_core(core, tmp_path):
    core = masked_core(*core)
    (engine,) = (file for file in core.verilog if file.stem == ENGINE)
    fifo = max((x for x in core.fifos if x.path.startswith("first.")), key=lambda x: x.depth)
    own, other = f"{fifo.instance}_in_data", f"second{fifo.instance[5:]}_in_data"
    planted = tmp_path / engine.name
    planted.write_text(
        engine.read_text().replace(f".in_data({own})", f".in_data({own} ^ {other}[0])")
    )
    verilog = [planted if file == engine else file for file in core.verilog]
    fault = check_core(replace(core, verilog=verilog)).faults[0]
    assert "share" in fault.what
    assert "first" in fault.place


def test_a_design_without_gadgets_is_refused():
    design = replace(CROSSINGS.design, tasks=[])
    with pytest.raises(InputError, match="no gadget"):
        check_design(design, CROSSINGS.verilog)


def test_every_instance_and_gadget_register_is_marked_for_vivado():
    texts = {file.stem: file.read_text() for file in CROSSINGS.verilog}
    design = CROSSINGS.design
    marked = re.findall(
        r'KEEP_HIERARCHY = "TRUE", DONT_TOUCH = "TRUE".*\n.* (\w+) \($', texts["top"], re.M
    )
    assert marked == [x.instance for x in (*design.fifos, *design.tasks)]
    adder = next(x for x in probed_gadgets() if x.title == "a2b q = 13")
    (gadget,) = (task for task in adder.design.tasks if task.is_gadget)
    text = next(file for file in adder.verilog if file.stem == gadget.module).read_text()
    registers = re.findall(r"^(.*)\breg .*_(?:q|s\d+);", text, re.M)
    assert registers
    assert all("DONT_TOUCH" in attributes for attributes in registers)
