# CPA encryption with Trivium, with SHAKE, and with Trivium for the matrix alone (Zijlstra's thesis,
# Figures 5.13 to 5.15).
describe_sweep -format 1 -title "The choice of PRNG"
source [file dirname [info script]]/thesis.inc

sweep name {lwe-640 rlwe-1024 mlwe-1024} prng {trivium hybrid shake} {
    set_group $name
    middle_core $name cpa $prng
}
