# Two coefficients a cycle, and an iterative transform in each domain. One Keccak unit does it all.
set_parameter LANES 2
set_parameter MATRIX_SPONGES 0
set_parameter BUTTERFLIES [expr {min($parameters(n) / 32, 4)}]
create_clock -period 5
