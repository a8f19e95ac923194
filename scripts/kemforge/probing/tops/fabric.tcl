# The probing checker has no model of a DSP block. The same products, and their registers, in LUTs.
set_directive_bind_op -op mul -impl fabric MaskedCompressor *
