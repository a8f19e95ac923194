"""The code that decides a check of a netlist, and so belongs in the key of one that is cached."""

from kemforge.paths import PACKAGE

_GATES = ("synth/xilinx", "synth/netlist", "synth/attribution", "probing/gates", "probing/stimulus")
_CHECKER = ("expressions", "unrolling", "reduction", "distribution", "checker", "subject")
PROBING_MAKERS = [PACKAGE / f"{name}.py" for name in (*_GATES, *(f"probing/{x}" for x in _CHECKER))]
STRUCTURE_MAKERS = [
    PACKAGE / f"{name}.py"
    for name in (*_GATES, "probing/flows", "probing/labels", "probing/structure")
]
