"""What the tools must know of rtl_wrappers/kemforge_dual.v, which holds the second engine."""

INSTANCE = "dual"
ENGINE_PATH = f"{INSTANCE}.engine"
# What the second engine's tasks and FIFOs have before their paths.
LAGGING = "lagging"
BUFFER_BEATS = 8
