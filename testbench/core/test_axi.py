"""Runs the cocotb tests of axi_bench.py."""

from pathlib import Path

from cocotb_tools import config
from cocotb_tools.check_results import get_results
from cocotb_tools.runner import get_runner

from core.matrix import chosen, on
from kemforge.core.build import TOP
from kemforge.sim.verilator import compile_model

# cocotb's own build makes every signal visible, which slows a core's model many times over.
VISIBLE_PORTS = f'`verilator_config\npublic_flat_rw -module "{TOP}" -var "*"\n'
IN_THE_CAMPAIGN = [(name, "fast") for name in ("ml-kem-512", "mlwe-512", "lightsaber", "small-lwe")]
IN_THE_CAMPAIGN += [("ml-kem-512", "balanced")]


# The ports are one wrapper's in every family, and each core has to be compiled again.
@on(chosen([("ml-kem-512", "compact")], IN_THE_CAMPAIGN))
def test_through_cocotbext_axi(rtl, tmp_path, monkeypatch):
    visible = tmp_path / "ports.vlt"
    visible.write_text(VISIBLE_PORTS)
    libraries = config.libs_dir
    compile_model(
        [visible, *rtl.core.verilog],
        TOP,
        config.share_dir / "lib" / "verilator" / "verilator.cpp",
        tmp_path / TOP,
        vpi=True,
        link_flags=[f"-L{libraries}", f"-Wl,-rpath,{libraries}", "-lcocotbvpi_verilator"],
    )
    monkeypatch.syspath_prepend(Path(__file__).parents[1])
    results = get_runner("verilator").test(
        test_module="core.axi_bench",
        hdl_toplevel=TOP,
        hdl_toplevel_lang="verilog",
        build_dir=tmp_path,
        extra_env={"CORE_SET": rtl.core.set.name},
    )
    assert get_results(results) == (6, 0)
