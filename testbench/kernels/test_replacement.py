"""A user's kernel in the place of a task."""

import json
from pathlib import Path

import pytest

from kemforge.errors import InputError
from kemforge.hls import Directives, read_directives, synthesize
from kemforge.hls.replacement import Replacement
from kemforge.kernels.check import WrongAnswerError
from kemforge.sim.streams import run_streams
from support.snippets import PRELUDE

HOST = """
using Byte = UInt<8>;
template <int ADDEND>
struct Adder {
  void step(Stream<Byte>& in, Stream<Byte>& out) { out.write(in.read() + ADDEND); }
};
struct Chain { Adder<1> first; Adder<2> second; Fifo<Byte> link; };
void top(Stream<Byte>& in, Stream<Byte>& out) {
  static Chain chain;
  run(chain.first, in, chain.link);
  run(chain.second, chain.link, out);
}
"""
# Two tasks, which multiply by 3 and add ten times the addend. Their names are the host's.
GUEST = """
using Byte = UInt<8>;
struct Tripler {
  void step(Stream<Byte>& in, Stream<Byte>& out) { out.write(3 * in.read()); }
};
struct Adder {
  void step(Stream<Byte>& in, Stream<Byte>& out) { out.write(in.read() + 10 * KEMFORGE_ADDEND); }
};
struct Chain { Tripler first; Adder second; Fifo<Byte> link; };
void top(Stream<Byte>& x, Stream<Byte>& y) {
  static Chain chain;
  run(chain.first, x, chain.link);
  run(chain.second, chain.link, y);
}
"""
IN_A_CORE = ("ml-kem-512", "--profile", "compact", "--replace")


@pytest.fixture
def replaced(tmp_path):
    def build(*targets, guest=GUEST, profile=""):
        texts = {"host.cpp": PRELUDE + HOST, "guest.cpp": PRELUDE + guest, "host.tcl": profile}
        for name, text in texts.items():
            (tmp_path / name).write_text(text)
        guests = [
            Replacement("guest", x, tmp_path / "guest.cpp", "top", Directives()) for x in targets
        ]
        host = tmp_path / "host.cpp", "top", read_directives(tmp_path / "host.tcl"), {}
        design = synthesize(*host, tmp_path / "rtl", replacements=guests)
        return design, [tmp_path / "rtl" / name for name in design.files]

    return build


@pytest.mark.parametrize(
    ("target", "answer"),
    [("first", 3 * 5 + 10 + 2), ("second", 3 * (5 + 1) + 20), ("Adder", 3 * (3 * 5 + 10) + 20)],
)
def test_a_network_replaces_one_instance_or_all(replaced, target, answer):
    run = run_streams(*replaced(target), {"in": [5] * 20}, stall=0.3, lint=True)
    assert run.outputs == {"out": [answer] * 20}


def test_a_profile_reaches_the_new_tasks_and_may_still_name_the_old(replaced):
    profile = "set_directive_latency -min 3 Tripler\nset_directive_pipeline -II 2 first"
    design, _ = replaced("first", profile=profile)
    assert {task.path: task.stages for task in design.tasks}["first.first"] == 4


@pytest.mark.parametrize(
    ("targets", "old", "new", "message"),
    [
        (["Addr"], "", "", "cannot replace Addr: there is no such task. Did you mean Adder"),
        (["first", "Adder"], "", "", "first is replaced by guest and guest"),
        (["first"], "UInt<8>", "UInt<9>", r"in \(input, 8 bits\), out \(output.*\n.*x \(9 bits\)"),
        (["first"], "x, Stream<Byte>& y", "y, Stream<Byte>& x", "No task of top reads y"),
    ],
)
def test_what_does_not_fit_is_refused(replaced, targets, old, new, message):
    with pytest.raises(InputError, match=message):
        replaced(*targets, guest=GUEST.replace(old, new))


def test_the_example_serves_in_a_core(example, command):
    """The build checks every operation on the RTL against kyber-py."""
    result = json.loads(command("build", *IN_A_CORE, example.toml, "--json"))
    assert result["replace"] == {"Compressor": "divider"}
    assert "kemforge_engine_divider_task.v" in result["files"]
    assert not any("compressor" in name for name in result["files"])


def test_a_core_with_wrong_answers_is_not_written(example, command):
    example.edit("divider.cpp", "fraction + half", "fraction + 0")
    with pytest.raises(WrongAnswerError, match="divider for compressor compact is wrong in encaps"):
        command("build", *IN_A_CORE, f"compressor={example.toml}")
    assert not Path("build").exists()


def test_vitis_does_not_silently_leave_the_kernel_out(example, command):
    with pytest.raises(InputError, match="only the open flow"):
        command("build", *IN_A_CORE, example.toml, "--backend", "vitis")
