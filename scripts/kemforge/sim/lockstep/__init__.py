"""Many copies of a design that take the same time, simulated at once: one for each bit of a vector.

Yosys reads the Verilog into word-level cells, and a cell is evaluated only if an input has changed.
"""

from kemforge.sim.lockstep.circuit import Circuit, circuit_of_core, circuit_of_design
from kemforge.sim.lockstep.machine import LANES, Lockstep, TimingError

__all__ = ["LANES", "Circuit", "Lockstep", "TimingError", "circuit_of_core", "circuit_of_design"]
