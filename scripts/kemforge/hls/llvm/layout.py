"""What lies where in a C++ object: its integers, and the streams and memories among them."""

from collections.abc import Iterator
from dataclasses import dataclass

from kemforge.hls.errors import UntranslatableError
from kemforge.hls.graph.node import bits_needed
from kemforge.hls.llvm.debug_info import DebugInfo, Record

_RESOURCES = {"Stream", "Fifo", "Mailbox", "Ram", "DelayLine"}
_CLASSES = {"DW_TAG_structure_type", "DW_TAG_class_type"}


@dataclass(frozen=True)
class Field:
    """An integer. Its path is C++ to write after the object's name, such as `.lanes[3]`."""

    path: str
    offset: int
    size: int
    bits: int
    signed: bool = False
    is_enum: bool = False


@dataclass(frozen=True)
class Resource:
    path: str
    offset: int
    kind: str
    payload: Layout
    # The template's numbers, such as DEPTH.
    numbers: dict[str, int]
    declaration: str


@dataclass(frozen=True)
class Layout:
    size: int
    fields: list[Field]
    resources: list[Resource]
    # The path of each struct, by offset and type.
    structs: dict[tuple[int, str], str]
    # Only a network may hold pointers, to remember streams while it is being connected.
    allows_pointers: bool = False

    @property
    def width(self) -> int:
        """Packed; a type without fields still takes one wire."""
        return sum(field.bits for field in self.fields) or 1


def layout_of(debug: DebugInfo, type_reference: str) -> Layout:
    layout = Layout(_size(debug, type_reference), [], [], {})
    _walk(debug, layout, type_reference, "", 0, "")
    return layout


def network_layout(debug: DebugInfo, type_reference: str, declaration: str) -> Layout:
    layout = Layout(_size(debug, type_reference), [], [], {}, allows_pointers=True)
    _walk(debug, layout, type_reference, "", 0, declaration)
    return layout


def _size(debug: DebugInfo, reference: str) -> int:
    return int(debug[debug.underlying(reference)].get("size", 0)) // 8


def _library_name(debug: DebugInfo, reference: str) -> str:
    """The name of a class template of ours, or nothing."""
    scope = debug[debug[reference]["scope"]].get("name") if "scope" in debug[reference] else ""
    return debug.plain_name(reference) if scope == "kemforge" else ""


def template_numbers(debug: DebugInfo, reference: str) -> dict[str, int]:
    """The arguments of a class template that are integers."""
    words = {"true": "1", "false": "0"}
    arguments = debug.template_arguments(reference).items()
    values = {name: item["value"].split()[-1] for name, item in arguments if "value" in item}
    numbers = {name: words.get(value, value) for name, value in values.items()}
    return {name: int(number) for name, number in numbers.items() if number.lstrip("-").isdigit()}


def _members(debug: DebugInfo, record: Record) -> Iterator[tuple[str, Record]]:
    for item in debug.items(record.get("elements")):
        member = debug[item]
        flags = member.get("flags", "")
        if "DIFlagBitField" in flags:
            raise UntranslatableError(f"the bit-field {member['name']} has no hardware: use UInt")
        if member.get("tag") in ("DW_TAG_member", "DW_TAG_inheritance") and "Static" not in flags:
            yield item, member


def _walk(
    debug: DebugInfo, layout: Layout, reference: str, path: str, offset: int, declaration: str
) -> None:
    reference = debug.underlying(reference)
    record = debug[reference]
    tag, size = record.get("tag"), _size(debug, reference)
    name = _library_name(debug, reference) if tag in _CLASSES else ""
    if name == "Bits":
        numbers = template_numbers(debug, reference)
        layout.fields.append(Field(path, offset, size, numbers["N"], bool(numbers["SIGNED"])))
    elif name in _RESOURCES:
        if "templateParams" not in record:
            raise UntranslatableError(f"a {record['name']} is never used")
        payload = layout_of(debug, debug.template_arguments(reference)["T"]["type"])
        numbers = template_numbers(debug, reference)
        layout.resources.append(Resource(path, offset, name, payload, numbers, declaration))
    elif tag in _CLASSES:
        layout.structs[offset, reference] = path
        for item, member in _members(debug, record):
            named = "name" in member and name != "Vec"
            inner = f"{path}.{member['name']}" if named else path
            start = offset + int(member.get("offset", 0)) // 8
            _walk(debug, layout, member["baseType"], inner, start, item if named else declaration)
    elif tag == "DW_TAG_array_type":
        paths = [path]
        for dimension in debug.items(record["elements"]):
            paths = [f"{p}[{i}]" for p in paths for i in range(int(debug[dimension]["count"]))]
        stride = _size(debug, record["baseType"])
        for index, inner in enumerate(paths):
            _walk(debug, layout, record["baseType"], inner, offset + index * stride, declaration)
    elif tag == "DW_TAG_enumeration_type":
        values = [int(debug[item]["value"]) for item in debug.items(record.get("elements"))]
        bits = bits_needed(min(values), max(values)) if values else 8 * size
        layout.fields.append(Field(path, offset, size, bits, min(values, default=0) < 0, True))
    elif tag == "DW_TAG_pointer_type" and layout.allows_pointers:
        pass
    elif (encoding := record.get("encoding", "DW_ATE_float")) != "DW_ATE_float":
        bits = 1 if encoding == "DW_ATE_boolean" else 8 * size
        layout.fields.append(Field(path, offset, size, bits, "_signed" in encoding))
    else:
        raise UntranslatableError(
            f"`{path.lstrip('.')}` is a pointer, reference, union or floating-point number, "
            "which hardware cannot hold"
        )
