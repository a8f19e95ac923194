"""The debug metadata: C++ names, source lines and the members of types."""

import re
from pathlib import Path

from kemforge.hls.errors import Location

_FIELD = re.compile(r'(\w+): ("[^"]*"|[^,)]*)')
_ALIASES = {"DW_TAG_typedef", "DW_TAG_const_type", "DW_TAG_volatile_type"}

type Record = dict[str, str]


def _unescaped(text: str) -> str:
    raw = re.sub(rb"\\(\\|..)", _escaped_byte, text.strip('"').encode())
    return raw.decode(errors="replace")


def _escaped_byte(found: re.Match[bytes]) -> bytes:
    return b"\\" if found[1] == b"\\" else bytes([int(found[1], 16)])


class DebugInfo:
    """Records are named by references such as `!12`."""

    def __init__(self, text: str):
        self._lines = dict(line.split(" = ", 1) for line in text.splitlines() if line)
        self._records: dict[str, Record] = {}
        self._locations: dict[str, Location] = {}

    def __getitem__(self, reference: str) -> Record:
        if reference not in self._records:
            fields = _FIELD.findall(self._lines[reference])
            self._records[reference] = {
                key: _unescaped(value) if value[:1] == '"' else value for key, value in fields
            }
        return self._records[reference]

    def items(self, reference: str | None) -> list[str]:
        return re.findall(r"!\d+|null", self._lines[reference]) if reference else []

    def location(self, reference: str) -> Location:
        """Of an instruction or of a declaration."""
        if reference not in self._locations:
            scope = record = self[reference]
            while "file" not in scope:
                scope = self[scope["scope"]]
            file = self[scope["file"]]
            path = Path(file["directory"], file["filename"])
            self._locations[reference] = Location(str(path), int(record.get("line", 0)))
        return self._locations[reference]

    def underlying(self, reference: str) -> str:
        """The type behind any typedefs and qualifiers."""
        while self[reference].get("tag") in _ALIASES:
            reference = self[reference]["baseType"]
        return reference

    def referent(self, reference: str) -> str:
        return self.underlying(self[self.underlying(reference)]["baseType"])

    def parameter_types(self, function: str) -> list[str]:
        return self.items(self[self[function]["type"]]["types"])[1:]

    def template_arguments(self, reference: str) -> dict[str, Record]:
        records = [self[item] for item in self.items(self[reference].get("templateParams"))]
        return {record.get("name", ""): record for record in records}

    def plain_name(self, reference: str) -> str:
        """`Class::method` or `function`, without namespaces or template arguments, as in Vitis."""
        record = self[reference]
        name = record.get("name", "").partition("<")[0]
        scope = self[record["scope"]] if "scope" in record else {}
        if "spFlags" in record and "tag" in scope:
            return f"{self.plain_name(record['scope'])}::{name}"
        return name
