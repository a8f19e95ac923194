# Four coefficients a cycle through feed-forward transforms, and a Keccak unit for the matrix.
set_parameter LANES 4
set_parameter MATRIX_SPONGES 1
set_parameter BUTTERFLIES 0
create_clock -period 5
