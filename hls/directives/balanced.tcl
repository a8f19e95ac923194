# Two Keccak units and feed-forward transforms, four coefficients a cycle.
source [file dirname [info script]]/fast.tcl

set_parameter LANES 4
set_parameter MATRIX_SPONGES 1

# Two widths of noise need a shifter that the delay model underrates.
set_logic_delay -max 2.6 noise_sampler
