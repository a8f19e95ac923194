# What a DSP block buys in LWE, RLWE and MLWE: CPA encryptions a second, at three levels of
# parallelism (Zijlstra's thesis, Figure 5.11).
describe_sweep -format 1 -title "Throughput against DSPs"
source [file dirname [info script]]/thesis.inc

sweep name {lwe-640 rlwe-1024 mlwe-1024} level {sequential middle parallel} {
    set_group $name
    if {$name eq "lwe-640"} {
        lwe_core $name-cpa [dict get {sequential 1 middle 2 parallel 4} $level]
    } else {
        module_core $name-cpa $level
    }
}
