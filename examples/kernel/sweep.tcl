# The divider alone, by its lanes and its clock.
describe_sweep -format 1 -title "Compression by long division"
set_kernel kernel.toml

sweep lanes {2 4} period {5 7} {
    set_parameter LANES $lanes
    create_clock -period $period
}
