# A schoolbook product of polynomials of 256 coefficients: unrolling against the clock's target, and
# the cost of reduction (Zijlstra's thesis, Tables 4.2 and 4.3).
describe_sweep -format 1 -title "Schoolbook unrolling against the clock"
source $directives/schoolbook.inc
set_kernel kernels/schoolbook.toml
set_synthesis flat

proc multiplier {q method unroll} {
    set_parameter MODULUS $q
    set_parameter REDUCTION [string map {MASK TABLES} [string toupper $method]]
    set_parameter UNROLL $unroll
    shape_schoolbook $unroll
}

# 5 ns is the target of the cores, and of the second group.
set_group clocks
sweep unroll {1 2 4} period {2 4 5 6 8} {
    multiplier 7681 barrett $unroll
    create_clock -period $period
    # A DSP block takes 3.25 ns, and logic gets two thirds of the period.
    if {$period < 5} {
        set_directive_bind_op -op mul -impl fabric Schoolbook *
    }
    # A handshake alone takes 1.5 ns, and a block RAM's output 2.55.
    if {$period < 4} {
        set_clock_uncertainty 0
        set_directive_bind_storage -impl lutram Schoolbook *_
    }
}

# Modulo a power of two every method is a mask.
set_group moduli
sweep {q method} {4096 mask 7681 solinas 7681 barrett} unroll {1 2} {
    multiplier $q $method $unroll
}
