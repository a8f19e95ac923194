# Synthesis, placement and routing of a core out of context, with no I/O buffers or pins.
#   vivado -mode batch -source run.tcl
# Settings: top, part.
source job.tcl
source vivado_steps.tcl

read_verilog [verilog_files]
read_xdc -mode out_of_context core.xdc
synthesise -top $top -part $part -mode out_of_context
place_and_route
write_reports
