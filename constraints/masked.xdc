# Keeps the shares of a masked core apart, on any part. The Verilog's attributes keep its hierarchy
# and its gadgets' registers. See docs/probing.md.
set_property BLOCK_SYNTH.RETIMING 0 [get_cells -hierarchical engine]
set_property BLOCK_SYNTH.LUT_COMBINING 0 [get_cells -hierarchical engine]
set_property BLOCK_SYNTH.KEEP_EQUIVALENT_REGISTER 1 [get_cells -hierarchical engine]

# Vivado ignores those in an IP that it synthesises out of context. It may then pair a LUT of each
# share for one site, and this parts them again before placement.
set_property -quiet SOFT_HLUTNM "" [get_cells -quiet -hierarchical -filter {NAME =~ *engine/* && SOFT_HLUTNM != ""}]
