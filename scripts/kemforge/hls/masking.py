"""What the bridge knows of masking: which tasks are gadgets, and which barriers declassify."""

from collections.abc import Sequence

from kemforge.hls.errors import UntranslatableError
from kemforge.hls.execute.interpreter import Frame
from kemforge.hls.execute.memory import as_node
from kemforge.hls.graph.node import is_fixed
from kemforge.hls.llvm.debug_info import DebugInfo

# The barriers inside declassify() are named by this and their reason.
DECLASSIFIED = "declassified"
# For Vivado. Yosys reads neither in this spelling, so it still optimises the design flat.
KEPT_INSTANCE = '(* KEEP_HIERARCHY = "TRUE", DONT_TOUCH = "TRUE", SHREG_EXTRACT = "NO" *)'
KEPT_REGISTER = '(* DONT_TOUCH = "TRUE" *)'


def is_gadget(debug: DebugInfo, class_reference: str) -> bool:
    """Whether the class derives from gadget::Gadget."""
    record = debug[debug.underlying(class_reference)]
    if record.get("name") == "Gadget" and debug[record["scope"]].get("name") == "gadget":
        return True
    members = (debug[item] for item in debug.items(record.get("elements")))
    bases = (x["baseType"] for x in members if x.get("tag") == "DW_TAG_inheritance")
    return any(is_gadget(debug, base) for base in bases)


def declassification_name(debug: DebugInfo, stack: Sequence[Frame]) -> str | None:
    """A name with the reason of the call of declassify() that is being executed, if one is."""
    for frame in stack:
        function = frame.function
        if not function.debug or not debug.plain_name(function.debug).endswith("declassify"):
            continue
        types = (debug[debug.underlying(x)] for x in debug.parameter_types(function.debug))
        for kind, parameter in zip([*types][::-1], function.parameters[::-1], strict=False):
            if kind.get("name") == "Because":
                reason = as_node(frame.registers[parameter])
                if not is_fixed(reason):
                    raise UntranslatableError("the reason for declassify() must be a constant")
                reasons = (debug[item] for item in debug.items(kind["elements"]))
                name = next(x["name"] for x in reasons if int(x["value"]) == reason.param)
                return f"{DECLASSIFIED}_{name.lower()}"
    return None
