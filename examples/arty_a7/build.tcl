# The Arty A7 example, from Verilog to kemforge.bit. `kemforge vendor bitstream` runs it.
#   vivado -mode batch -source run.tcl
# Settings: part, buffer_bytes.
source job.tcl
source vivado_steps.tcl

read_verilog [verilog_files]
read_xdc arty_a7.xdc
synthesise -top kemforge_arty_a7 -part $part -generic BUFFER_BYTES=$buffer_bytes
place_and_route
write_reports
require_timing_met
write_bitstream -force kemforge.bit
