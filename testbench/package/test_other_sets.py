"""Packages of sets that are not ML-KEM's."""

import json
import subprocess
import sys
from dataclasses import replace

import pytest

from core.matrix import OWN_SETS, PROTECTED, on_core, set_named
from kemforge.bench.cycles import Cycles, measured_ops
from kemforge.core.sets import CoreSet
from kemforge.package.datasheet import write_datasheet
from kemforge.package.figures import Figures
from kemforge.package.ip import build_ip
from kemforge.package.wrapper import Bus, Wrapper
from kemforge.synth.area import Area
from package.test_contents import component_of, fusesoc, sheet_of


def package(name, *options):
    command = [sys.executable, "-m", "kemforge", "package", OWN_SETS.get(name, name), *options]
    result = subprocess.run([*command, "--no-synth", "--json"], capture_output=True)
    return result.returncode, json.loads(result.stdout)


def test_the_package_passes_its_bench_and_says_what_its_set_is(other_core, scheme, tmp_path):
    name, profile = other_core
    exit_code, made = package(name, "--profile", profile, "--research", "--out", tmp_path)
    assert exit_code == 0, made
    assert list(made["figures"]["cycles"][name]) == [op.label for op in measured_ops(scheme)]
    assert made.get("research", []) == list(scheme.research_reasons)
    assert "driver/c/include/kemforge_scheme.h" in made["files"]
    component_of(tmp_path)

    sheet, readme = sheet_of(tmp_path), (tmp_path / "README.md").read_text()
    assert f"2^{scheme.facts.security} classical" in sheet
    assert f"2^{scheme.facts.failure:.1f}" in sheet
    assert ("do not protect data" in sheet) == bool(scheme.research_reasons)
    assert all(reason in sheet and reason in readme for reason in scheme.research_reasons)
    assert not any(word in sheet + readme for word in ("ML-KEM-768", "FIPS 203", "kyber-py"))


@pytest.mark.campaign
@pytest.mark.parametrize("name", ["small-lwe", "small-module", "lightsaber"])
def test_no_output_is_x_in_icarus(name, tmp_path):
    _, made = package(name, "--profile", "compact", "--research", "--out", tmp_path / "ip")
    result = fusesoc(made, "sim", tmp_path, "--stalls", "10", "--overlap")
    assert (result.returncode, "PASS" in result.stdout) == (0, True), result.stdout + result.stderr


def test_a_research_set_is_packaged_only_on_request(tmp_path):
    exit_code, answer = package("seo-256", "--out", tmp_path / "ip")
    assert (exit_code, "only with --research" in answer["error"]) == (2, True)
    assert not (tmp_path / "ip").exists()


@on_core("ml-kem-512", "compact")
@pytest.mark.parametrize("bus", Bus)
def test_the_fullest_data_sheet_of_a_research_set_is_one_page(bus, tmp_path):
    """Only the layout is on trial, so neither the core nor the figures need be the set's."""
    scheme = set_named("small-lwe").schemes[0]
    reasons = (*scheme.research_reasons, *set_named("seo-256").research_reasons, "Trivium " * 12)
    scheme = replace(scheme, name="1024-" + "w" * 26, research_reasons=reasons)
    ip = build_ip("ml-kem-512", "compact", "xc7a35t", Wrapper(bus=bus, prefix="p" * 32))
    ip = replace(ip, core=replace(ip.core, set=CoreSet(scheme.name, (scheme,))))
    cycles = {scheme: dict.fromkeys(measured_ops(scheme), Cycles(10**8, 10**8, 10**8))}
    figures = Figures(cycles, 4, 10**4, 10**4, 10**7, Area(33_333, 1, 2, 3, 91, 1.5), 3.21)
    write_datasheet(ip, figures, tmp_path / "datasheet.pdf")
    assert "kemforge:ip:set_1024_www" in sheet_of(tmp_path)


@pytest.mark.campaign
@on_core(*PROTECTED)
@pytest.mark.parametrize("bus", Bus)
def test_a_protected_package_passes_its_bench_and_names_its_protections(bus, tmp_path):
    name, protect = PROTECTED[0].split("+")
    options = "--protect", protect, "--profile", PROTECTED[1], "--bus", bus, "--prefix", "safe_"
    exit_code, made = package(name, *options, "--research", "--out", tmp_path)
    assert exit_code == 0, made
    assert made["protect"] == protect
    component_of(tmp_path)
    sheet = sheet_of(tmp_path)
    assert all(words in sheet for words in (protect, "5 fault", "Every decryption also takes"))
