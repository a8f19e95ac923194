"""`kemforge leakage` as a user runs it: on a core, on exported traces and on bad input."""

import json
import re
from pathlib import Path

import numpy as np
import pytest

from core.matrix import OWN_SETS
from kemforge.errors import InputError
from kemforge.leakage.files import TraceFolder
from kemforge.leakage.ring import Ring
from kemforge.leakage.study import study_folder
from support.command import as_json, kemforge

pytestmark = pytest.mark.xdist_group("leakage")
SET = ("rlwe-256", "--research")
KERNEL = ("leakage", *SET, "--kernel")


@pytest.fixture(autouse=True)
def in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def whole(result):
    return {x["order"]: x for x in result["findings"] if x["channel"] == "(whole)"}


def refusal(*arguments):
    return as_json(*arguments, exit_code=2)["error"]


def test_a_core_leaks_its_key_but_not_its_public_inputs():
    arguments = "leakage", str(OWN_SETS["small-module"]), "--research", "--profile", "compact"
    result = as_json(*arguments, "--traces", "300")
    tasks = {x["channel"]: x["register"] for x in result["findings"] if x["order"] == 1}
    assert result["leaks"]
    assert len(result["cycles"]) == 1
    assert tasks["multiplier.multiply_"].startswith("multiplier.")
    assert not [task for task in tasks if task.startswith("matrix")]
    assert Path(result["plot"]).read_bytes().startswith(b"\x89PNG")


@pytest.mark.campaign
@pytest.mark.parametrize(
    "core",
    [
        (str(OWN_SETS["small-lwe"]), "--research"),
        ("lightsaber",),
        ("ml-kem-512", "--protect", "blind", "--profile", "compact"),
    ],
    ids=["lwe", "saber", "protected"],
)
def test_other_cores_answer_in_constant_time_and_leak(core):
    result = as_json("leakage", *core, "--traces", "200")
    assert result["leaks"]
    assert len(result["cycles"]) == 1


def test_exported_traces_give_the_same_t_test_and_stay_simulated():
    kemforge(*KERNEL, "--traces", "300", "--noise", "3", "--export", "my $traces$")
    first = json.loads(Path("build/leakage/t-test.json").read_text())
    again = as_json("leakage", "--measured", "my $traces$")
    assert whole(again) == whole(first)
    assert again["simulated"]
    assert "not empty" in refusal(*KERNEL, "--export", "my $traces$")


def test_exported_traces_give_the_same_attack():
    options = "--attack", "--traces", "200", "--task", "multiplier", "--window", "330:480"
    first = as_json(*KERNEL, *options, "--export", "traces")
    again = as_json("leakage", *SET, "--attack", "--measured", "traces")
    assert again["progress"] == first["progress"]
    assert first["progress"][-1]["key_rank_bits"] < first["progress"][0]["key_rank_bits"]


def measured(description='{"format": 1}', **arrays):
    """Volts, as an oscilloscope's script may save them, with a leak in sample 7."""
    rng = np.random.default_rng(1)
    classes = rng.integers(0, 2, 400)
    traces = rng.normal(1.2, 0.001, (400, 20))
    traces[:, 7] += 0.002 * classes
    Path("lab").mkdir()
    Path("lab/traces.json").write_bytes(description.encode())
    for name, array in ({"traces": np.asfortranarray(traces), "classes": classes} | arrays).items():
        np.save(f"lab/{name}.npy", array)
    return "leakage", "--measured", "lab"


def test_measured_traces_may_be_floats():
    result = as_json(*measured('\ufeff{\r\n"format": 1}\r\n'), "--window", "3:")
    assert (whole(result)[1]["time"], whole(result)[1]["leaking_samples"]) == (7, 1)
    assert not result["simulated"]


def studied(window=None, ring=None):
    """Without the seconds that the command takes to start."""
    return study_folder(TraceFolder(Path("lab"), window), ring, Path())


def overloaded():
    """An oscilloscope gives 9.9e37 for what is beyond its range."""
    traces = np.random.default_rng(2).normal(size=(400, 20))
    traces[3::60, 7] = 9.9e37
    return traces


def test_a_loud_sample_does_not_flatten_a_quiet_one():
    measured()
    np.save("lab/traces.npy", np.load("lab/traces.npy") * np.append(1e9, np.ones(19)))
    assert whole(studied().details)[1]["time"] == 7


def test_a_pass_names_what_it_did_not_see():
    measured(classes=np.arange(400) % 10 == 0)
    report = studied(range(8, 99))
    assert not report.details["leaks"]
    assert "samples 8 to 19 only, of 20" in report.verdict
    assert "Only 40 are of class 1" in report.verdict


def test_an_attack_on_one_ciphertext_is_refused_and_not_failed():
    ring = Ring(n=64, q=257, k=1, du=9, dv=4, has_ntt=True)
    key = ring.draw_keys(np.random.default_rng(0), 1)
    measured(ciphertexts=np.ones((400, ring.ciphertext_bytes), np.uint8), key=key)
    with pytest.raises(InputError, match="that vary"):
        studied(ring=ring)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"description": '{"format": 2}'}, "format 2"),
        ({"description": "{"}, "not JSON"),
        ({"traces": np.zeros(400)}, "traces × samples"),
        ({"traces": np.zeros((9, 20))}, "it has 9 traces"),
        ({"traces": np.full((400, 2), np.nan)}, "NaN"),
        ({"traces": overloaded()}, "sample 7 of trace 3, 9.9e+37"),
        ({"traces": np.ones((400, 2))}, "no sample varies"),
        ({"traces": np.full((400, 2), None)}, "not a whole array"),
        ({"classes": np.zeros(399)}, "not (400,)"),
        ({"classes": np.arange(400)}, "0 (fixed) or 1"),
    ],
)
def test_bad_files_are_refused(change, message):
    measured(**change)
    with pytest.raises(InputError, match=re.escape(message)):
        studied()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("", "name a SET"),
        ("ml-kem", "choose one of"),
        ("saber --attack", "module set with an NTT"),
        ("ml-kem-768 --masks-off", "has masks"),
        ("ml-kem-768 --protect blind --masks-off", "--research"),
        ("ml-kem-768 --window 9:3", "FROM:TO"),
        ("ml-kem-768 --noise nan", "--noise"),
        ("ml-kem-768 --traces 5", "--traces"),
        ("--measured lab --noise 2", "no option of a simulation"),
        ("rlwe-256 --research --kernel --task nothing", "the tasks are"),
    ],
)
def test_bad_arguments_are_refused(arguments, message):
    assert message in refusal("leakage", *arguments.split())
