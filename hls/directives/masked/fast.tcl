# Four coefficients a cycle through feed-forward transforms. A matrix of more than one entry gets a
# Keccak unit of its own.
set_parameter LANES 4
set_parameter MATRIX_SPONGES [expr {$parameters(k) > 1}]
set_parameter BUTTERFLIES 0
create_clock -period 5
# A long ring has delay lines in block RAM, whose setup the delay model underrates. A DSP needs 3.25.
if {$parameters(n) >= 1024} {
    set_logic_delay -max 3.25 transforms.inverse.pipeline_
}
