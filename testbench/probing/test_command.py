"""`kemforge probe`, on a user's own gadget and on bad input."""

import shutil

import pytest

from kemforge.errors import InputError
from kemforge.paths import ROOT
from kemforge.probing import Probed, Secret, Share
from kemforge.probing.subject import Subject
from support.command import as_json, kemforge

EXAMPLE = ROOT / "examples" / "gadget"
pytestmark = pytest.mark.xdist_group("probing")


@pytest.fixture
def own(tmp_path):
    return shutil.copytree(EXAMPLE, tmp_path / "my gadget")


def edit(file, old, new):
    assert old in file.read_text()
    file.write_text(file.read_text().replace(old, new))


def test_the_example_is_secure():
    found = as_json("probe", str(EXAMPLE), "--traces", "30000")
    assert [x["verdict"] for x in found["probing"] + found["t_tests"]] == ["secure"] * 2


def test_the_same_answers_from_the_wrong_gadget_fail_and_name_the_register(own):
    edit(own / "majority.cpp", "gadget::HpcAnd", "gadget::DomAnd")
    printed = kemforge("probe", str(own), exit_code=1).stdout
    assert "gadget_task.barrier_line" in printed
    assert "of in[0] of beat 0" in printed


def test_a_gadget_of_the_library_goes_by_name():
    titles = [x["gadget"] for x in as_json("probe", "Splitter")["probing"]]
    assert titles == ["splitter 64 bits"]


@pytest.mark.parametrize(
    ("probed", "message"),
    [("Probed(bias=0.5)", "model.py: bias must be from 0"), ("{}", "must return a Probed")],
)
def test_a_bad_model_is_named(own, probed, message):
    edit(own / "model.py", 'Probed({"in": [Secret()] * 4})', probed)
    assert message in kemforge("probe", str(own), exit_code=2).stderr


@pytest.mark.parametrize(
    ("inputs", "message"),
    [
        ({"input": [0]}, "there is no input 'input'; there are in"),
        ({"in": [{"x": 0}]}, "has no field 'x'"),
        ({"in": [Secret(257)]}, "8 bits, which suit no modulus of 257"),
        ({"in": [256]}, "8 bits, which cannot hold 256"),
        ({"in": [1]}, "nothing to check"),
        ({"in": [Secret()] * 2000}, "at most 1024 beats"),
        ({"masks": [Share("lone")]}, "lone has only one Share"),
    ],
)
def test_bad_inputs_are_named(inputs, message):
    gadget = Subject("", "", EXAMPLE / "majority.cpp", "majority", probed=Probed(inputs))
    with pytest.raises(InputError, match=message):
        gadget.probe()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["ml-kem-512", "--protect", "blind"], "only a masked core has shares"),
        (["ml-kem-512", "--traces", "1000"], "--traces is for gadgets"),
        (["a2b", "--protect", "masked"], "a2b is no core"),
        (["a2b", "--part", "ecp5"], "not for ECP5"),
    ],
)
def test_options_that_do_not_apply_are_refused(arguments, message):
    assert message in kemforge("probe", *arguments, exit_code=2).stderr
