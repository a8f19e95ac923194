"""The best point that fits a part, and its way into `kemforge build`."""

import shlex
import tomllib
from dataclasses import replace

import pytest

from kemforge.core.build import build_core
from kemforge.errors import KemforgeError
from kemforge.hls import read_directives
from kemforge.sweep.output import write_results
from kemforge.sweep.output.fit import Objective, winners, write_winners
from kemforge.sweep.output.records import json_text
from kemforge.sweep.script import read_sweep
from kemforge.synth.parts import find_part
from support.command import as_json, kemforge
from sweep.output.made_up import HOSTILE, failure, result, sweep_of

SMALL = find_part("xc7a35t")
FIELD = {
    "tiny": {"cycles": 900, "luts": 2000},
    "thrifty": {"cycles": 200, "luts": 4000},
    "wasteful twin": {"cycles": 100, "luts": 20_800, "dsps": 90},
    "full": {"cycles": 100, "luts": 20_800, "dsps": 89},
    "a LUT over": {"cycles": 50, "luts": 20_801},
    "a DSP over": {"cycles": 10, "luts": 9000, "dsps": 91},
    "half a BRAM over": {"cycles": 60, "luts": 1500, "brams": 50.5},
    "other family": {"cycles": 70, "luts": 1800, "part": "xczu3eg"},
}
RESULTS = [result({"n": name}, directives=f"# {name}\n", **FIELD[name]) for name in FIELD]


def write(results, out, part=SMALL, objective=Objective.LATENCY):
    return write_winners(sweep_of(results), results, out, part, objective)


@pytest.mark.parametrize(
    ("part", "objective", "name"),
    [
        (SMALL, "latency", "full"),
        (SMALL, "area", "tiny"),
        (SMALL, "area-time", "thrifty"),
        (find_part("xc7a200t"), "latency", "a DSP over"),
        (find_part("xczu9eg"), "latency", "other family"),
        (None, "area", "half a BRAM over"),
    ],
)
def test_the_winner_fits_in_every_resource(tmp_path, part, objective, name):
    results = [failure({"n": "wrong"}, "no"), *RESULTS]
    *_, command = write(results, tmp_path, part, Objective(objective))
    (file,) = tmp_path.glob("*.tcl")
    assert file.read_text().endswith(f"\n# {name}\n")
    assert f"`kemforge build ml-kem-768 --profile {file.name}`" in file.read_text()
    assert shlex.split(command) == ["kemforge", "build", "ml-kem-768", "--profile", str(file)]
    assert f"n={name}" in [x.point.name for x in winners(results, part, Objective(objective))]


def test_without_a_winner_the_nearest_miss_is_named(tmp_path):
    with pytest.raises(KemforgeError, match="n=half a BRAM over, needs 101% of its BRAMs"):
        write(RESULTS[5:], tmp_path)
    with pytest.raises(KemforgeError, match="set_part lfe5u-85f"):
        write(RESULTS, tmp_path, find_part("ecp5"))
    assert not list(tmp_path.iterdir())


def test_each_group_has_its_winner_with_all_that_it_needs(tmp_path):
    keys = {"name": "x", "base": "rlwe-256", "operations": ["cpa"], "noise": {"kind": "binomial"}}
    research = result({}, group="own set", set="x", set_keys=keys, protect="blind")
    research = replace(research, figures=replace(research.figures, research=True))
    replaced = result({}, group="own task", kernel="k.toml", replaces="Adder")
    lines = write([research, replaced, result({}, luts=10**6, group="huge")], tmp_path)
    stem = tmp_path / "winner-own-set-xc7a35t-latency"
    options = ["--profile", f"{stem}.tcl", "--protect", "blind", "--research"]
    assert shlex.split(lines[2]) == ["kemforge", "build", f"{stem}.toml", *options]
    assert tomllib.loads(stem.with_suffix(".toml").read_text()) == {"format": 1} | keys
    assert lines[5].endswith("--replace Adder=k.toml")
    assert lines[6].startswith("No winner in huge")


def test_only_some_points_never_replace_the_file_that_has_all(tmp_path):
    stored = tmp_path / "results.json"
    stored.write_text(text := json_text(sweep_of(RESULTS), RESULTS))
    refused = kemforge("sweep", stored, "--only", "n=tiny", "--out", tmp_path, exit_code=2)
    assert "would drop the other points" in refused.stderr
    assert stored.read_text() == text


def test_names_stay_comments_in_the_directives(tmp_path):
    name = "".join(HOSTILE) + "\nset_parameter TAKEN 1\n\\"
    write([result({"n": name}, group=name)], tmp_path)
    (file,) = tmp_path.glob("*.tcl")
    assert read_directives(file).defines == {"KEMFORGE_LANES": "2"}


def test_the_printed_command_builds_the_winner(tmp_path):
    """The figures are made up, so that a shipped profile wins and no synthesis is needed."""
    sweep = read_sweep("ml-kem")
    compact = {"lanes": "2", "sponges": "0", "butterflies": "4"}
    results = [
        replace(result({}, luts=5000 if point.labels == compact else 30_000), point=point)
        for point in sweep.points
    ]
    stored = write_results(sweep, results, tmp_path / "first").with_name("results.csv")
    shown = kemforge("sweep", stored, "--out", tmp_path / "my fit", "--fit", "xc7a35t").stdout
    _, *arguments = shlex.split(shown.splitlines()[-1])
    built = as_json(*arguments, "--out", tmp_path / "core")
    wanted = {file.name: file.read_text() for file in build_core("ml-kem-768", "compact").verilog}
    assert {name: (tmp_path / "core/rtl" / name).read_text() for name in built["files"]} == wanted
