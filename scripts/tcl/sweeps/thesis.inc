# The cores that the studies of Zijlstra's thesis share, so that each is measured once.
set_synthesis flat

# Coefficients a beat, and butterflies.
set levels {sequential {2 1} middle {2 4} parallel {4 8}}

proc module_core {name level} {
    set_core $name -profile compact
    lassign [dict get $::levels $level] lanes butterflies
    set_parameter LANES $lanes
    set_parameter BUTTERFLIES $butterflies
}

# A lane makes 8 products a cycle, as the thesis's loop does before it is unrolled.
proc lwe_core {name unroll} {
    set_core $name -profile compact
    set_parameter LANES $unroll
    set_parameter STREAM_LANES [expr {min($unroll, 2)}]
    # Its cycles are the same for every input.
    set_samples 1
}

# A set of any family, with the same arithmetic whatever its operations and its generator.
proc middle_core {name operations prng} {
    if {[string match lwe-* $name]} {
        lwe_core $name 4
    } else {
        module_core $name middle
    }
    if {$operations ne "kem"} {
        set_key operations $operations
    }
    set_key prng $prng
}
