"""Runs the kernel's RTL, and records what passes through each of its FIFOs."""

from collections import defaultdict

from kemforge.sim.streams import run_streams


def run_tapped(kernel, inputs, folder, stall=0.0):
    """The values on each output port and in each FIFO, and the cycles of each port's transfers."""
    design = kernel.design
    taps = "".join(
        f"    if (!rst && {fifo.instance}_in_valid && {fifo.instance}_in_ready)\n"
        f'      $fdisplay(taps, "{fifo.path} %h", {fifo.instance}_in_data);\n'
        for fifo in design.fifos
    )
    probe = (
        f'  integer taps = $fopen("taps.txt", "w");\n  always @(posedge clk) begin\n{taps}  end\n'
    )
    (top,) = (file for file in kernel.verilog if file.stem == design.top)
    (folder / top.name).write_text(top.read_text().replace("endmodule", f"{probe}endmodule"))
    verilog = [folder / file.name if file == top else file for file in kernel.verilog]

    run = run_streams(design, verilog, inputs, stall, lint=True, folder=folder)
    passed = defaultdict(list, run.outputs)
    for path, value in map(str.split, (folder / "taps.txt").read_text().splitlines()):
        passed[path.removeprefix("decryptor.")].append(int(value, 16))
    return dict(passed), run.times
