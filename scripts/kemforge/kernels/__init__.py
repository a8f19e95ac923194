"""A researcher's own kernel, alone or in the place of a core's task. See docs/own-kernel.md."""

from kemforge.kernels.packing import pack, unpack

__all__ = ["pack", "unpack"]
