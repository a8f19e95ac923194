# Sequential against parallel RLWE and MLWE: CPA encryption with Trivium, on more and more
# butterflies and lanes (Zijlstra's thesis, Tables 5.4 to 5.6).
describe_sweep -format 1 -title "Sequential against parallel RLWE and MLWE"
source [file dirname [info script]]/thesis.inc

sweep name {rlwe-1024 mlwe-512 mlwe-768 mlwe-1024} level {sequential middle parallel} {
    if {$level eq "middle" && ![string match *-1024 $name]} continue
    set_group $name
    module_core $name-cpa $level
}
