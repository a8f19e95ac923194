# What the CCA transform costs: CPA encryption against the KEM, on the same arithmetic (Zijlstra's
# thesis, Figures 5.16 and 5.17).
describe_sweep -format 1 -title "CPA against CCA"
source [file dirname [info script]]/thesis.inc

sweep name {lwe-640 rlwe-1024 mlwe-1024} {operations prng} {cpa trivium cpa hybrid kem hybrid} {
    set_group $name
    middle_core $name $operations $prng
}
