# The steps that the Vivado scripts share.

# kemforge puts masked.xdc and its options beside a masked core.
set masked [file exists masked.xdc]
if {$masked} {
    source vivado_masked.tcl
}

proc verilog_files {} {
    return [lsort [glob rtl/*.v]]
}

proc synthesise {args} {
    if {$::masked} {
        read_xdc masked.xdc
        lappend args {*}$::masked_synthesis
    }
    synth_design {*}$args
}

proc place_and_route {} {
    opt_design
    place_design {*}[expr {$::masked ? $::masked_placement : ""}]
    phys_opt_design
    route_design
    write_checkpoint -force routed.dcp
}

proc write_reports {} {
    report_utilization -file utilization.rpt
    report_utilization -hierarchical -file hierarchy.rpt
    report_timing_summary -max_paths 10 -file timing.rpt
}

# Vivado would write the bitstream all the same, and a core that misses timing may leak its key.
proc require_timing_met {} {
    foreach check {setup hold} {
        set slack [get_property SLACK [get_timing_paths -$check -max_paths 1]]
        if {$slack eq "" || $slack < 0} {
            error "Timing is not met: the worst $check slack is '$slack' ns. See timing.rpt."
        }
    }
}
