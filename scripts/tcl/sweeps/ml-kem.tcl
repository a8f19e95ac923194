# ML-KEM-768 from the smallest core to the fastest: lanes, Keccak units for the matrix, and
# butterflies of one iterative transform, where 0 is two feed-forward transforms.
describe_sweep -format 1 -title "The ML-KEM front"
set_synthesis flat

sweep {lanes sponges butterflies} {
    2 0 2
    2 0 4
    4 0 8
    4 0 0
    4 1 0
    8 1 0
    8 2 0
} {
    set_core ml-kem-768 -profile [expr {$butterflies ? "compact" : "fast"}]
    set_parameter LANES $lanes
    set_parameter MATRIX_SPONGES $sponges
    set_parameter BUTTERFLIES $butterflies
}
