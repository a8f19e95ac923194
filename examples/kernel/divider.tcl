# Alone, it is the compressor of ML-KEM-768: widths 1, 4, 10 and 12. In a core, LANES and WIDTHS
# are the template arguments of the task that it replaces.
set_parameter LANES 2
set_parameter WIDTHS [expr {1 << 1 | 1 << 4 | 1 << 10 | 1 << 12}]
set_parameter Q [expr {[info exists parameters(q)] ? $parameters(q) : 3329}]
