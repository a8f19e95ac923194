"""A user's kernel that stands alone, under each command."""

import json
import shlex
from pathlib import Path

import pytest

from kemforge.errors import InputError
from kemforge.kernels.check import WrongAnswerError
from kemforge.kernels.description import load_kernel
from support.snippets import PRELUDE

# It XORs a key into two shares, and reports through `flag` if its two copies of one differ.
MASKED = """
#include "base/barrier.hpp"
using Byte = UInt<8>;
struct Task {
  void step(Stream<Byte>& a, Stream<Byte>& b, Stream<Byte>& out, Stream<bool>& flag) {
    const Byte x = a.read();
    const Byte y = barrier(b.read());
    const Byte first = barrier(x);
    const Byte second = barrier(x);
    out.write(KEMFORGE_JOINS ? barrier(Byte(first ^ y)) : first);
    flag.write(first != second);
  }
};
void top(Stream<Byte>& a, Stream<Byte>& b, Stream<Byte>& out, Stream<bool>& flag) {
  static Task task;
  run(task, a, b, out, flag);
}
"""
MASKED_MODEL = """
def cases(parameters, rng, masks):
    secret, a = rng.randbytes(16), masks.randbytes(16)
    b = [x ^ y for x, y in zip(secret, a)]
    return {"a": a, "b": b}, {"out": secret if parameters["JOINS"] else a, "flag": [0] * 16}
"""


def masked(folder, joins):
    (folder / "masked.cpp").write_text(PRELUDE + MASKED)
    (folder / "masked.py").write_text(MASKED_MODEL)
    keys = 'source = "masked.cpp"\nmodel = "masked.py"\nsecret = ["a", "b"]\nalarm = "flag"'
    (folder / "masked.toml").write_text(f"format = 1\n{keys}\n[defines]\nJOINS = {joins}\n")
    return folder / "masked.toml"


def test_build_checks_and_writes_the_verilog(example, command):
    result = json.loads(command("build", example.folder, "--json"))
    assert result["checked"]
    assert "module divider" in Path("build/divider/rtl/divider.v").read_text()


def test_a_model_may_print_and_import_its_neighbours(example, command):
    (example.folder / "sizes.py").write_text("FEW = 6\n")
    example.edit("model.py", "COEFFICIENTS_A_WIDTH = 128", "from sizes import FEW")
    example.edit("model.py", "COEFFICIENTS_A_WIDTH", "FEW")
    example.edit("model.py", "    inputs, answers =", "    print(q)\n    inputs, answers =")
    result = json.loads(command("bench", example.toml, "--no-synth", "--json"))
    assert result["streams"]["out"]["values"] == 4 * 3


def test_bench_gives_cycles_and_area_and_takes_a_profile(example, command):
    two = json.loads(command("bench", example.toml, "--json", "--samples", 2))
    assert two["streams"]["out"]["interval"] == 1
    assert two["cycles"]["median"] == 256 + two["streams"]["out"]["first"]
    assert two["delay_ns"] <= 3.3
    Path("one.tcl").write_text("source {my kernel/divider.tcl}\nset_parameter LANES 1\n")
    one = json.loads(command("bench", example.toml, "--json", "--profile", "one.tcl"))
    assert one["area"]["luts"] == pytest.approx(two["area"]["luts"] / 2, rel=0.15)


def test_the_winner_of_its_sweep_builds_and_has_the_figures_of_bench(example, command):
    only = "--only", "lanes=2", "--only", "period=5"
    found = json.loads(command("sweep", "my kernel/sweep.tcl", *only, "--fit", "xc7a35t", "--json"))
    _, _, *winner = shlex.split(found["fit"][-1])
    assert json.loads(command("build", *winner, "--json"))["checked"]
    (point,) = json.loads(Path(found["results"]).read_text())["results"]
    bench = json.loads(command("bench", example.toml, "--json", "--samples", 1))
    assert (point["figures"]["area"], point["latency_cycles"]) == (
        bench["area"],
        bench["cycles"]["median"],
    )


@pytest.mark.parametrize("joins", [0, 1])
def test_leakage_shows_only_where_shares_are_joined(example, command, joins):
    result = json.loads(command("leakage", masked(example.folder, joins), "--json"))
    assert any(x["order"] == 1 and x["leaking_samples"] for x in result["findings"]) == joins


def test_faults_are_detected_through_the_alarm(example, command):
    def outcomes(kernel):
        result = json.loads(command("faults", kernel, "--count", 200, "--kind", "flip", "--json"))
        return {x for cell in result["by_task_and_kind"] for x, n in cell["outcomes"].items() if n}

    kernel = masked(example.folder, 0)
    assert {"alarm", "caught"} <= outcomes(kernel)
    example.edit("masked.toml", 'alarm = "flag"', "")
    assert {"alarm", "caught", "wrong"} & outcomes(kernel) == {"wrong"}


@pytest.mark.parametrize("name", ["build", "bench", "leakage", "faults"])
def test_no_command_goes_on_after_a_wrong_answer(example, command, name):
    example.edit("divider.cpp", "fraction + half", "fraction + 0")
    with pytest.raises(WrongAnswerError, match=r"divider is wrong: value \d+ of out is \d+"):
        command(name, example.toml)
    assert not list(Path().glob("build/*/*"))


def test_a_missing_answer_is_wrong_too(example, command):
    example.edit("model.py", '"out": answers', '"out": answers[:-1]')
    with pytest.raises(WrongAnswerError, match="out gives 256 values, and the model 255"):
        command("build", example.toml)


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        ("kernel.toml", "format = 1", "format = 2", "its format is 2"),
        ("kernel.toml", "format = 1", 'format = "1"', "format must be a number"),
        ("kernel.toml", "secret", "secrets", "did you mean secret"),
        ("kernel.toml", '["in"]', '"in"', "secret must be a list"),
        ("kernel.toml", '["in"]', '["out"]', "the inputs of divider are in"),
        ("kernel.toml", "model.py", "gone.py", "no file 'gone.py'"),
        ("kernel.toml", '"divider"', '"a; b"', "not the name of a function"),
        ("model.py", "def cases", "def case", r"must define cases\(parameters, rng\)"),
        ("model.py", '"LANES"]', '"LINES"]', r"model.py:\d+: KeyError: 'LINES'"),
        ("model.py", '{"in":', '{"input":', r"gives the inputs \['input'\], but the top has"),
        ("model.py", '"in": inputs', '"in": [1 << 40]', "does not fit the 40 bits of in"),
        ("model.py", '"in": inputs', '"in": [0.5]', "in is no list of integers"),
        ("model.py", '"out": answers', '"out": []', "checks nothing"),
    ],
)
def test_a_bad_file_is_named_with_its_fault(example, command, file, old, new, message):
    example.edit(file, old, new)
    with pytest.raises(InputError, match=message):
        command("build", example.toml)


def test_an_option_for_cores_is_refused(example, command):
    with pytest.raises(InputError, match="is a kernel, which takes no --protect"):
        command("build", example.toml, "--protect", "crt")


def test_a_file_from_windows_reads_the_same(example):
    clean = load_kernel(example.toml)
    text = example.toml.read_text().replace("source", "Source").replace("\n", "\r\n\r\n")
    example.toml.write_bytes(text.encode("utf-8-sig"))
    assert load_kernel(example.toml) == clean
    assert {*clean.files(), example.folder / "sweep.tcl"} == set(example.folder.glob("*.*"))
