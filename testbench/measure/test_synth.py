"""Area and delay, against Yosys's own counts and a design whose contents are known."""

import json
import re
from collections import Counter
from pathlib import Path

import pytest
from typer.testing import CliRunner

from kemforge.cli.main import app
from kemforge.errors import InputError, ToolError
from kemforge.synth import ecp5
from kemforge.synth.area import area_of
from kemforge.synth.attribution import Blocks
from kemforge.synth.cores import synthesize_core
from kemforge.synth.parts import find_part
from kemforge.synth.timing import logic_delay_ns
from kemforge.synth.xilinx import synthesize
from kemforge.tools import run_tool
from support.kernel import Kernel

pytestmark = pytest.mark.xdist_group("toy")


def synth(*options):
    result = CliRunner().invoke(app, ["synth", "toy", "--profile", "toy.tcl", *options])
    assert result.exit_code == 0, result.exception
    return result.stdout


def test_the_totals_are_those_of_the_documented_commands(toy):
    names = " ".join(sorted(file.name for file in toy.verilog))
    script = (
        f"read_verilog -sv {names}; synth_xilinx -family xc7 -flatten -abc9 -top kemforge_core; "
        "stat; delete =A:blackbox =A:whitebox; read_verilog -lib -specify +/xilinx/cells_sim.v; sta"
    )
    log = run_tool("yosys", "-p", script, cwd=toy.verilog[0].parent).stdout
    counts = re.findall(r"^ +(\d+) +([A-Z]\w+)$", log.rpartition("Printing statistics")[2], re.M)

    def cells(pattern):
        return sum(int(count) for count, name in counts if re.fullmatch(pattern, name))

    synthesis = synthesize_core(toy)
    assert synthesis.area.memory_luts == 4 * cells("RAM(32|64)M") + cells("SRL.*") > 0
    assert synthesis.area.luts == cells("LUT[1-6]|INV") + synthesis.area.memory_luts
    assert synthesis.area.flip_flops == cells("FD[RS]E")
    assert f"is {round(synthesis.delay_ns * 1000)}:" in log


def test_cells_and_paths_are_traced_to_their_tasks(toy):
    synthesis = synthesize_core(toy)
    areas = {name: block.area for name, block in synthesis.blocks.items()}
    assert sum(area.luts for area in areas.values()) == synthesis.area.luts
    assert {name: area.dsps for name, area in areas.items() if area.dsps} == {"multiplier": 1}
    with_memories = {name for name, area in areas.items() if area.memory_luts}
    assert with_memories == {"factors", "products", "(wrapper)"}
    assert areas["(wrapper)"].flip_flops >= 73
    assert areas["products"].luts - areas["products"].memory_luts < 40
    assert synthesis.critical_path[-1].arrival_ns == synthesis.delay_ns
    assert "multiplier" in {step.block for step in synthesis.critical_path}
    assert re.search(r"multiplier +\S*toy_engine\.cpp:\d+", synth())


def test_ultrascale_has_its_own_area_and_says_whose_delay_it_shows(toy):
    report = json.loads(synth("--part", "xczu3eg", "--json"))
    assert (report["family"], report["area"]["dsps"]) == ("xcup", 1)
    assert report["area"]["memory_luts"] % 8 == 0
    assert "no timing for UltraScale+" in synth("--part", "xcup")


def test_ecp5_is_placed_and_routed(toy):
    report = json.loads(synth("--part", "ecp5", "--json"))
    assert report["dsps"] == 1
    assert report["mhz"] == pytest.approx(1000 / report["critical_path"][-1]["arrival_ns"], 0.02)


def test_routing_that_does_not_converge_is_given_up(tmp_path, monkeypatch):
    verilog = tmp_path / "ring.v"
    verilog.write_text(
        "module ring(input clk, input in, output reg [1099:0] bits);"
        "always @(posedge clk) bits <= {bits[1098:0], in}; endmodule"
    )
    monkeypatch.setattr(ecp5, "MOST_TRIES_A_CONNECTION", 0)
    with pytest.raises(ToolError, match=r"too congested.* \d+ of \d+ conn.* was \d+\.\d+ MHz"):
        ecp5.place_and_route([verilog], "ring", blocks=None)


def test_keccak_is_mapped_for_ecp5_with_one_wire_a_bit_across_rho():
    sponge = Kernel(Path(__file__).parents[1] / "hash" / "sponge.cpp")
    design = json.loads(ecp5.map_to_cells(sponge.verilog, sponge.design.top).read_text())
    module = design["modules"][sponge.design.top]
    readers = Counter(
        cell["connections"][port][0]
        for cell in module["cells"].values()
        if cell["type"] == "LUT4"
        for port in "ABCD"
    )
    lanes = [wire for name, wire in module["netnames"].items() if re.search(r"state_\d+_q$", name)]
    state = {bit for lane in lanes for bit in lane["bits"]}
    # Merged into chi, every bit would have three readers there and one in its column's parity.
    assert len(state) == 1600
    assert max(readers[bit] for bit in state) <= 3


def test_a_single_port_ram_is_timed_and_keeps_its_own_area(tmp_path):
    verilog = tmp_path / "rams.v"
    verilog.write_text(
        "module rams(input clk, input d, output reg q, output reg r);"
        "reg [6:0] at; reg shallow[0:63], deep[0:127];"
        "always @(posedge clk) begin at <= at ^ {at, d}; shallow[at[5:0]] <= d; deep[at] <= d;"
        "q <= shallow[at[5:0]]; r <= deep[at]; end endmodule"
    )
    synthesis = synthesize([verilog], "rams", "xc7", Blocks("", (), {}))
    assert synthesis.area.memory_luts == 1 + 2
    assert "RAM128X1S" in [step.cell for step in synthesis.critical_path]


def test_a_cell_of_unknown_size_or_timing_is_an_error():
    with pytest.raises(ToolError, match="URAM288"):
        area_of(["LUT6", "URAM288"])
    latest = "Latest arrival time in 'top' is 1234:"
    assert logic_delay_ns(f"Cell type '$scopeinfo' not recognised!\n{latest}") == 1.234
    for warning in "Module 'CARRY4' has no timing arcs!", "Cell type 'CARRY4' not recognised!":
        with pytest.raises(ToolError, match="no timing for CARRY4"):
            logic_delay_ns(f"{warning}\n{latest}")


def test_parts_by_their_full_number():
    assert find_part("XC7A35TCPG236-1").name == "xc7a35t"
    with pytest.raises(InputError, match="xc7a100t"):
        find_part("xc6slx9")
