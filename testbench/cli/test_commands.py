"""The command as a user runs it, on the smallest core."""

import json
import re
import stat
import subprocess
import sys
from pathlib import Path

import pytest
from kyber_py.ml_kem import ML_KEM_512, ML_KEM_1024

from core.matrix import on_core
from kemforge.paths import DIRECTIVES, cache_dir
from kemforge.tools import run_tool
from support.command import as_json, kemforge

CORE = ("ml-kem-512", "--profile", "compact")
pytestmark = on_core("ml-kem-512", "compact")

EK, DK = ML_KEM_512.key_derive(bytes(range(64)))
SECRET, CIPHERTEXT = ML_KEM_512._encaps_internal(EK, bytes(range(32)))


@pytest.fixture(autouse=True)
def in_a_folder_with_keys(tmp_path, monkeypatch):
    (tmp_path / "my keys").mkdir()
    monkeypatch.chdir(tmp_path / "my keys")
    Path("ek.hex").write_text(EK.hex())
    Path("dk.bin").write_bytes(DK)
    Path("ct.hex").write_text(CIPHERTEXT.hex())


def test_list():
    listed = as_json("list")
    assert list(listed["sets"])[:4] == ["ml-kem-512", "ml-kem-768", "ml-kem-1024", "ml-kem"]
    assert listed["sets"]["ml-kem-768"][0]["rank"] == 3
    assert listed["sets"]["frodokem-1344"][0]["bytes"]["dk"] == 43_088
    assert all(profile["summary"] for profile in listed["profiles"].values())
    assert "compact" in kemforge("list").stdout


@pytest.mark.parametrize("command", ["build", "run", "synth", "bench"])
def test_help_has_examples(command):
    assert f"kemforge {command} ml-kem" in kemforge(command, "--help").stdout


def test_start_up_loads_no_compiler():
    def loaded_by(*arguments):
        command = [sys.executable, "-v", "-m", "kemforge", *arguments]
        log = subprocess.run(command, capture_output=True, text=True, check=True).stderr
        return set(re.findall(r"^import '([\w.]+)'", log, re.MULTILINE))

    everything, one = loaded_by("--help"), loaded_by("build", "--help")
    assert not {"xls", "rattler", "numpy", "jinja2", "kyber_py"} & everything
    assert {"kemforge.cli.sweep", "kemforge.cli.vendor"} <= everything - one


def test_a_tilde_that_the_shell_left_is_the_home_folder(monkeypatch, tmp_path):
    monkeypatch.setenv("KEMFORGE_CACHE", str(cache_dir()))
    monkeypatch.setenv("HOME", str(tmp_path))
    kemforge("build", *CORE, "--out=~/ip")
    assert (tmp_path / "ip" / "rtl" / "kemforge_core.v").is_file()
    assert not Path("~").exists()


def test_build_writes_a_lint_clean_core_and_nothing_else():
    built = as_json("build", *CORE, "--out", "ip [v1]")
    rtl = Path(built["rtl"])
    assert sorted(file.name for file in rtl.iterdir()) == sorted(built["files"])
    # Without --top-module, a module that the core does not need would be a second top.
    run_tool("verilator", "--lint-only", "-Wall", *built["files"], cwd=rtl)
    again = kemforge("build", *CORE, "--out", "ip [v1]")
    assert f"{rtl} ({len(built['files'])} files, unchanged)" in again.stdout
    assert again.stderr == ""


def test_a_directives_file_saved_on_windows_is_the_same_profile():
    text = (DIRECTIVES / "compact.tcl").read_text()
    Path("compact.tcl").write_text(text, encoding="utf-8-sig", newline="\r\n")
    kemforge("build", *CORE, "--out", "ip")
    assert not as_json("build", "ML_KEM_512", "--profile", "compact.tcl", "--out", "ip")["changed"]


@pytest.mark.parametrize("model", ["rtl", "cpp"])
def test_the_readmes_exchange_through_files(model):
    run = ("run", *CORE, "--sim", model)
    kemforge(*run, "keygen", "--out", "alice")
    kemforge(*run, "encaps", "--ek", "alice/ek.hex", "--out", "bob", "--binary")
    result = as_json(*run, "decaps", "--dk", "alice/dk.hex", "--ct", "bob/ciphertext.bin")

    dk = bytes.fromhex(Path("alice/dk.hex").read_text())
    secret = ML_KEM_512.decaps(dk, Path("bob/ciphertext.bin").read_bytes())
    assert result["secret"] == secret.hex() == Path("bob/secret.bin").read_bytes().hex()
    assert (result["cycles"] is None) == (model == "cpp")
    assert stat.S_IMODE(Path("alice/dk.hex").stat().st_mode) == 0o600

    refusal = kemforge(*run, "keygen", "--out", "alice", exit_code=2)
    assert "will not overwrite" in refusal.stderr
    assert Path("alice/dk.hex").read_text().strip() == dk.hex()


def test_given_coins_and_kept_keys():
    Path("m").write_bytes(bytes(range(32)))
    result = as_json("run", *CORE, "encaps-kept", "--ek", "ek.hex", "--coins", "m")
    assert (result["ciphertext"], result["secret"]) == (CIPHERTEXT.hex(), SECRET.hex())
    printed = kemforge("run", *CORE, "DECAPS_KEPT", "--dk", "dk.bin", "--ct", "ct.hex").stdout
    assert f"secret: {SECRET.hex()}\n" in printed


def test_coins_are_fresh_unless_given():
    first, second = (as_json("run", *CORE, "keygen-keep")["ek"] for _ in range(2))
    assert first != second


def test_the_set_of_all_three_takes_its_rank_from_the_key():
    ek, dk = ML_KEM_1024.keygen()
    Path("large.bin").write_bytes(ek)
    result = as_json("run", "ml-kem", "encaps", "--ek", "large.bin", "--sim", "cpp")
    assert result["secret"] == ML_KEM_1024.decaps(dk, bytes.fromhex(result["ciphertext"])).hex()
    assert as_json("run", "ml-kem", "info", "--rank", "3", "--sim", "cpp")["ek_bytes"] == 1184


def test_exchange():
    result = as_json("run", *CORE, "exchange", "--stalls", "20")
    assert result["agreed"]
    assert [step["operation"] for step in result["steps"]].count("decaps") == 2


def test_a_bad_key_exits_with_1_and_writes_nothing():
    Path("bad.hex").write_text("ff" * 800)
    result = as_json("run", *CORE, "encaps", "--ek", "bad.hex", "--out", "bob", exit_code=1)
    assert result["error"] == "encaps gave status 3 (the key fails its check)"
    assert not Path("bob").exists()


def test_a_wrong_vector_is_named():
    right = {"set": "ML-KEM-512", "dk": DK.hex(), "c": CIPHERTEXT.hex(), "k": SECRET.hex()}
    lines = [right, right | {"k": "00" * 32}, right | {"set": "ML-KEM-768"}]
    Path("v.jsonl").write_text("\n".join(map(json.dumps, lines)))
    printed = kemforge("run", *CORE, "--vectors", "v.jsonl", exit_code=1).stdout
    assert "v.jsonl:2: decaps: secret differs from byte 0" in printed
    assert "1 lines right and 1 wrong" in printed


def test_bench_agrees_with_its_timeline_and_draws_it():
    bench = ("bench", *CORE, "--no-synth", "--samples", "4", "--timeline", "decaps-kept")
    result = as_json(*bench, "--picture", "out/bench.html")
    cycles = result["cycles"]["ml-kem-512"]["decaps-kept"]
    assert cycles["median"] <= result["timelines"][0]["cycles"] == cycles["maximum"]
    assert "<svg" in Path("out/bench.html").read_text()
    printed = kemforge(*bench).stdout
    assert all(word in printed for word in ("Xing and Li", "Most held", "starved"))


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("build kyber768", "the sets are ml-kem-512"),
        ("build ml-kem --profile tiny", "neither a profile (fast, balanced, compact"),
        ("run ml-kem-512", "either an operation"),
        ("run ml-kem-512 sign", "unknown operation 'sign'"),
        ("run ml-kem-512 encaps", "needs --ek"),
        ("run ml-kem-512 encaps --ek absent", "does not exist"),
        ("run ml-kem-768 encaps --ek ek.hex", "holds 800 bytes in hex, but ek takes 1184"),
        ("run ml-kem-512 keygen --ek ek.hex", "keygen takes no --ek"),
        ("run ml-kem-512 keygen --rank 3", "has no rank 3"),
        ("run ml-kem-512 keygen --sim cpp --stalls 5", "need the RTL"),
        ("run ml-kem-512 keygen --waveform dk.bin", "dk.fst"),
        ("run ml-kem keygen", "needs --rank"),
        ("run ml-kem-512 --vectors ek.hex", "ek.hex:1: each line must be one JSON object"),
        ("build absent.toml", "absent.toml: no such parameter file"),
        ("run saber encrypt", "saber has no operation encrypt"),
        ("run saber keygen --rank 3", "--rank is for ML-KEM"),
        ("run ml-kem-512 keygen --out ek.hex/keys", "ek.hex is not a folder"),
        ("bench", "give a SET"),
        ("bench --thesis", "--thesis needs --research"),
        ("package ml-kem-512 --no-synth --flat", "--flat does not go with --no-synth"),
        ("bench saber --timeline decrypt", "saber has no operation decrypt"),
        ("bench saber --thesis", "the thesis has no row for saber"),
        ("synth ml-kem --part xc6slx9", "unknown part"),
        ("bench ml-kem --picture dk.bin", ".html or .svg"),
        ("bench ml-kem --picture all.svg", "one timeline"),
    ],
)
def test_bad_input_exits_with_2_and_names_the_cause(arguments, cause):
    assert cause in kemforge(*arguments.split(), exit_code=2).stderr
