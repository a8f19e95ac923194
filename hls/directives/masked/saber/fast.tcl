# In each domain, 108 DSP blocks that take 256 cycles for a product of polynomials.
set_parameter LANES 8
set_parameter TAPS 4
create_clock -period 5
source [file dirname [info script]]/common.inc
