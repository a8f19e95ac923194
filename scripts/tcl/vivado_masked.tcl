# The options of Vivado that keep the shares of a masked core apart. See docs/probing.md.

# For synth_design and place_design. The placer's physical synthesis would combine LUTs.
set masked_synthesis {
    -flatten_hierarchy none -no_lc -resource_sharing off -no_srlextract -keep_equivalent_registers
}
set masked_placement -no_psip

# The same, for the runs of a project. They do not reach an IP or a block design that is
# synthesised out of context, so choose global synthesis for the core's.
proc keep_shares_apart {{synthesis synth_1} {implementation impl_1}} {
    set_property -dict {
        STEPS.SYNTH_DESIGN.ARGS.FLATTEN_HIERARCHY none
        STEPS.SYNTH_DESIGN.ARGS.NO_LC true
        STEPS.SYNTH_DESIGN.ARGS.RESOURCE_SHARING off
        STEPS.SYNTH_DESIGN.ARGS.NO_SRLEXTRACT true
        STEPS.SYNTH_DESIGN.ARGS.KEEP_EQUIVALENT_REGISTERS true
    } [get_runs $synthesis]
    set_property -name {STEPS.PLACE_DESIGN.ARGS.MORE OPTIONS} -value $::masked_placement \
        -objects [get_runs $implementation]
}
