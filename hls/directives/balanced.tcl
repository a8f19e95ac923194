# Two Keccak units and feed-forward transforms, four coefficients a cycle.
source [file dirname [info script]]/fast.tcl

set_parameter LANES 4
set_parameter MATRIX_SPONGES 1
