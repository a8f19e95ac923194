# C simulation, synthesis and export of an engine with Vitis HLS 2022.2 or later.
#   vitis-run --mode hls --tcl run.tcl
#   vitis_hls -f run.tcl
# Settings: top, part, period, uncertainty, defines, directives, steps.
source job.tcl

# The pragmas of engine.cpp name private members of the tasks.
set flags [list -std=c++14 -fno-access-control -I[file normalize src] -DKEMFORGE_AMD_TYPES]
foreach define $defines {
    lappend flags -D$define
}

open_project -reset project
add_files engine.cpp -cflags [join $flags]
# A kernel that stands alone has no C bench: its model checks the RTL.
if {[file exists bench.cpp]} {
    add_files -tb bench.cpp -cflags [join $flags]
    add_files -tb requests.txt
    add_files -tb responses.txt
}
set_top $top

open_solution -reset solution -flow_target vivado
set_part $part
create_clock -period $period
set_clock_uncertainty $uncertainty

# By default only control registers are reset, and a kept key would stay valid. The deadlock
# monitor would add files that only AMD's simulator reads.
config_rtl -reset all -deadlock_detection none
# Local arrays are the lanes of a beat or of Keccak. engine.cpp partitions the static ones.
config_array_partition -complete_threshold 65
foreach directive $directives {
    {*}$directive
}

if {"csim" in $steps} {
    csim_design -clean
}
if {"synth" in $steps} {
    csynth_design
}
if {"export" in $steps} {
    export_design -format ip_catalog -rtl verilog -vendor kemforge -library hls -ipname $top
}
exit
