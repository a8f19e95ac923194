"""Synthesis of each task alone, against a flat one."""

from pathlib import Path

import pytest

from kemforge.cache import NotCachedError, without_filling
from kemforge.core.build import build_core
from kemforge.core.sets import find_set
from kemforge.synth.by_task import synthesize_by_task
from kemforge.synth.cores import synthesize_core, synthesize_core_by_task, synthesize_design
from support.kernel import Kernel
from support.snippets import PRELUDE, one_task

pytestmark = pytest.mark.xdist_group("toy")

# The first task sends a constant and a copy. The second delays all, and the third drops a quarter.
NEIGHBOURS = """
using Beat = Vec<Word, 4>;
struct First {
  void step(Stream<Word>& in, Stream<Beat>& out) {
    const Word x = in.read();
    out.write({{x, 0, x, Word(x * x)}});
  }
};
struct Second {
  void step(Stream<Beat>& in, Stream<Beat>& out) { out.write(registered(in.read())); }
};
struct Third {
  void step(Stream<Beat>& in, Stream<Word>& out) {
    const Beat beat = in.read();
    out.write((beat[0] + beat[2]) ^ beat[1]);
  }
};
struct Net { First first; Second second; Third third; Fifo<Beat, 1> a, b; };
void top(Stream<Word>& in, Stream<Word>& out) {
  static Net net;
  run(net.first, in, net.a);
  run(net.second, net.a, net.b);
  run(net.third, net.b, out);
}
"""


def figures(synthesis):
    area = synthesis.area
    return [area.luts, area.flip_flops, area.dsps, area.brams, synthesis.delay_ns]


def test_a_task_alone_has_the_figures_of_its_kernel():
    kernel = one_task("sum += in.read(); out.write(sum * sum);", "Word sum;")
    design = kernel.design
    alone = synthesize_by_task(design.tasks, design.fifos, kernel.verilog, "xc7")
    flat = synthesize_design(design, kernel.verilog)
    assert (alone.method, flat.method) == ("by task", "flat")
    assert figures(alone) == pytest.approx(figures(flat), rel=0.05)


def test_what_a_neighbour_makes_needless_is_not_counted():
    kernel = Kernel(PRELUDE + NEIGHBOURS)
    tasks, fifos = kernel.design.tasks, kernel.design.fifos
    apart = [synthesize_by_task([task], fifos, kernel.verilog, "xc7").area for task in tasks]
    joined = synthesize_by_task(tasks, fifos, kernel.verilog, "xc7").area
    flat = synthesize_design(kernel.design, kernel.verilog).area
    assert sum(area.flip_flops for area in apart) > 2 * flat.flip_flops
    assert joined.flip_flops == pytest.approx(flat.flip_flops, abs=4)
    assert (sum(area.dsps for area in apart), joined.dsps, flat.dsps) == (1, 0, 0)


def test_every_task_and_fifo_and_the_wrapper_is_counted_once(toy):
    by_task, flat = synthesize_core_by_task(toy), synthesize_core(toy)
    assert sum(block.area.luts for block in by_task.blocks.values()) == by_task.area.luts
    for name in ("factors", "products", "(wrapper)"):
        assert by_task.blocks[name].area.memory_luts == flat.blocks[name].area.memory_luts > 0
    assert by_task.blocks["multiplier"].area.dsps == by_task.area.dsps == 1


def test_only_a_changed_task_is_synthesised_again(toy):
    """The changed one is never synthesised here, so no cache has it."""
    synthesize_core_by_task(toy)
    Path("toy.tcl").write_text("create_clock -period 8\nset_directive_latency -min 7 multiplier\n")
    core = build_core("toy", "toy.tcl")

    def recalled(task):
        try:
            with without_filling("yosys"):
                return bool(synthesize_by_task([task], core.fifos, core.verilog, "xc7"))
        except NotCachedError:
            return False

    assert [task.path for task in core.tasks if not recalled(task)] == ["multiplier"]


def test_a_small_design_falls_back_to_flat(toy):
    assert synthesize_core(toy, flat=False).method == "flat"


@pytest.mark.campaign
@pytest.mark.parametrize("name", ["ml-kem-768", "saber"])
def test_a_core_is_within_five_percent(name):
    core = build_core(find_set(name), "compact")
    by_task, flat = synthesize_core_by_task(core), synthesize_core(core)
    assert figures(by_task) == pytest.approx(figures(flat), rel=0.05)
