# Four coefficients a cycle through feed-forward transforms. A matrix of more than one entry gets a
# Keccak unit of its own.
set_parameter LANES 4
set_parameter MATRIX_SPONGES [expr {$parameters(k) > 1}]
set_parameter BUTTERFLIES 0
create_clock -period 5
