# MLWE-1024's KEM with the hybrid generator, on two families of FPGA (Zijlstra's thesis, Table 5.8).
describe_sweep -format 1 -title "Artix-7 against UltraScale+"
source [file dirname [info script]]/thesis.inc

sweep device {xc7a100t xczu9eg} {
    middle_core mlwe-1024 kem hybrid
    set_part $device
}
