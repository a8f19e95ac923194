# Each domain is the unmasked core's wiring, with its 18 DSP blocks.
source [file dirname [info script]]/../../saber/compact.tcl
source [file dirname [info script]]/common.inc
