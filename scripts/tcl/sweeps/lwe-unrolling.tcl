# LWE-640's CPA encryption with Trivium, as its matrix product is unrolled (Zijlstra's thesis,
# Figure 5.5).
describe_sweep -format 1 -title "Unrolling LWE"
source [file dirname [info script]]/thesis.inc

sweep unroll {1 2 4 8 16} {
    lwe_core lwe-640-cpa $unroll
}
