"""Registers are named after their lines of C++, and reports show those names. So a design whose
lines have moved must not be given what the cache holds for the design before."""

import re

from kemforge.synth.yosys import run_yosys
from support.kernel import Kernel
from support.snippets import PRELUDE

TASK = """\
struct Task {
  void step(Stream<Word>& in, Stream<Word>& out) { out.write(barrier(Word(in.read() ^ 5))); }
};
void top(Stream<Word>& in, Stream<Word>& out) { static Task task; run(task, in, out); }
"""


def on_line(number):
    """The task, with its barrier on that line of the file."""
    return "\n" * (number - 2) + TASK


def lines_in(files):
    text = "".join(file.read_text() for file in files)
    return {int(number) for number in re.findall(r"barrier_line(\d+)", text)}


def test_what_is_made_from_verilog_names_the_lines_of_its_own_design():
    for line in 30, 40:
        kernel = Kernel(PRELUDE + on_line(line - PRELUDE.count("\n")))
        folder = run_yosys(kernel.verilog, ["write_rtlil design.il"], "")
        assert lines_in([folder / "design.il"]) == {line}


def test_the_verilog_follows_the_lines_of_an_included_file(tmp_path):
    top = tmp_path / "top.cpp"
    top.write_text(f'{PRELUDE}#include "task.hpp"\n')
    for line in 30, 40:
        (tmp_path / "task.hpp").write_text(on_line(line))
        assert lines_in(Kernel(top).verilog) == {line}
