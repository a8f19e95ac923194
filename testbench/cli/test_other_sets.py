"""The command on sets other than ML-KEM: names, files, the research rule, and CPA operations."""

import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.matrix import OWN_SETS, on_core
from kemforge.core.build import build_core
from kemforge.core.sets import canonical_name, find_set, permitted_set, set_names
from kemforge.core.variants import VARIANTS
from kemforge.errors import InputError
from support.command import as_json, kemforge

SMALL_LWE = (str(OWN_SETS["small-lwe"]), "--research")


@pytest.fixture(autouse=True)
def in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@given(name=st.sampled_from([*set_names(), *VARIANTS]), data=st.data())
def test_a_name_may_be_spelt_in_any_case_and_with_any_separator(name, data):
    letters = [st.sampled_from(["", *"-_ "] if c == "-" else [c, c.upper()]) for c in name]
    assert canonical_name("".join(data.draw(st.tuples(*letters)))) == name


def test_names_that_look_alike_stay_apart():
    assert find_set("FrodoKEM-640-SHAKE").name == "frodokem-640"
    assert [find_set(name).family for name in ("MLWE512", "MLKEM512")] == ["module", "ml-kem"]
    with pytest.raises(InputError, match="unknown set 'FrodoKEM-640-AES'"):
        find_set("FrodoKEM-640-AES")


def test_a_core_depends_only_on_the_files_that_it_includes():
    saber, ml_kem = (find_set(name).sources() for name in ("saber", "ml-kem"))
    assert {"set.hpp", "kem/saber/top.cpp", "hash/keccak.hpp"} <= saber.keys()
    assert "hash/keccak.hpp" in ml_kem
    assert not any(name.startswith(("kem/saber", "kem/lwe", "matrix/")) for name in ml_kem)


@pytest.mark.parametrize("command", ["build {}", "run {} keygen", "synth {}", "bench {}"])
def test_a_research_set_is_refused_with_every_reason(command):
    reasons = find_set("seo-256").research_reasons
    assert len(reasons) == 2  # It is weak, and it fails often.
    message = kemforge(*command.format("seo-256").split(), exit_code=2).stderr
    assert all(text in message for text in ("--research", *reasons))
    assert not any(Path().iterdir())


@pytest.mark.parametrize("line", ['prng = "hybrid"', 'operations = ["kem", "cpa"]'])
def test_trivium_or_cpa_makes_a_strong_set_a_research_set(line):
    assert permitted_set("mlwe-768", research=False)
    Path("mine.toml").write_text(f'format = 1\nbase = "mlwe-768"\n{line}\n')
    with pytest.raises(InputError, match="mine is a research set"):
        build_core("mine.toml", "fast")


@on_core("lightsaber", "fast")
def test_a_standard_set_needs_no_flag_and_is_not_changed_by_it():
    """LightSaber fails more often than 2^-128."""
    assert "research" not in as_json("build", "LightSaber")
    assert not as_json("build", "lightsaber", "--research")["changed"]
    assert as_json("run", "lightsaber", "info", "--research")["features"] == 0


@on_core("small-lwe", "fast")
def test_a_research_core_says_so():
    assert as_json("build", *SMALL_LWE)["research"]
    info = as_json("run", *SMALL_LWE, "info")
    assert (info["name"], info["research"], info["message_bytes"]) == ("small-lwe", True, 16)


@on_core("small-lwe", "fast")
def test_a_message_goes_through_files_and_an_exchange_has_both_kinds():
    Path("message.bin").write_bytes(b"sixteen letters!")
    run = ("run", *SMALL_LWE)
    kemforge(*run, "keygen", "--out", "alice")
    kemforge(*run, "encrypt", "--ek", "alice/ek.hex", "--message", "message.bin", "--out", "bob")
    result = as_json(*run, "decrypt", "--dk", "alice/dk.hex", "--ct", "bob/ciphertext.hex")
    assert bytes.fromhex(result["message"]) == b"sixteen letters!"

    steps = as_json(*run, "exchange")["steps"]
    assert {step["operation"] for step in steps} >= {"encaps", "decaps", "encrypt", "decrypt"}


@on_core("small-lwe", "fast")
def test_the_vectors_that_params_writes_pass_and_a_changed_one_fails():
    kemforge("params", SMALL_LWE[0], "--out", "set")
    (path,) = Path("set").glob("*.jsonl")
    assert as_json("run", *SMALL_LWE, "--vectors", str(path))["passed"] > 1

    line = json.loads(path.read_text().splitlines()[-1])
    path.write_text(json.dumps(line | {"cpa_ct": line["cpa_ct"][::-1]}))
    failures = as_json("run", *SMALL_LWE, "--vectors", str(path), exit_code=1)["failures"]
    assert {failure["operation"] for failure in failures} == {"encrypt", "decrypt"}


@on_core("rlwe-256-cpa", "fast")
@pytest.mark.campaign
def test_bench_sets_a_variant_beside_its_row_of_the_thesis():
    options = ("--research", "--no-synth", "--profile", "fast")
    result = as_json("bench", "rlwe-256-cpa", *options)
    cycles = result["cycles"]["rlwe-256-cpa"]
    assert list(cycles) == ["keygen", "encrypt", "decrypt"]
    (entry,) = result["thesis"]
    assert entry["cycles"] == [cycles["encrypt"]["median"], cycles["decrypt"]["median"]]
    printed = kemforge("bench", "rlwe-256", "--thesis", *options).stdout
    assert all(text in printed for text in ("15.1/9", "5,616", "Not synthesised"))
