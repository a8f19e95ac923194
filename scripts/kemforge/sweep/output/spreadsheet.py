"""The records of results.json as rows of CSV, and back.

Figures have columns of their own. The last two columns hold the rest as JSON, so that any row,
whatever was sorted or deleted around it, still says how to build its point.
"""

import csv
import json
import re
from collections.abc import Callable, Mapping, Sequence
from io import StringIO
from typing import Any

type Record = dict[str, Any]

_AREA = ("luts", "memory_luts", "flip_flops", "carries", "dsps")
_TIMING = {"median": "cycles", "maximum": "max_cycles", "interval": "interval"}
_TIMING |= {"first_result": "first_result"}
_LEADING = ("format", "point", "group")
_FIXED = (
    *("status", "latency_us", "latency_cycles", "mhz", "delay_ns", *_AREA, "brams"),
    *("cycles_basis", "area_basis", "clock_basis", "synthesis", "main_operations"),
)
_TRAILING = (
    *("set", "protect", "kernel", "part", "backend", "tools", "checked_against", "samples"),
    *("seconds", "reason", "command", "sweep", "design"),
)
# A spreadsheet would run these as formulas. The apostrophe that stops it is escaped as well.
_FORMULA = re.compile(r"[=+@'\s]|-(?![\d.]+\Z)")
_HEADER = re.compile(
    r'^(?:.*([,;\t]))?[ "]*format[ "]*(?:([,;\t]).*)?$', re.IGNORECASE | re.MULTILINE
)


def write_rows(version: int, sweep: Record, records: Sequence[Record]) -> str:
    rows = [{"format": version, "sweep": json.dumps(sweep)} | _cells(each) for each in records]
    fixed = {*_LEADING, *_FIXED, *_TRAILING}
    timings = [
        name for name in dict.fromkeys(key for row in rows for key in row) if name not in fixed
    ]
    labels = dict.fromkeys(name for each in records for name in each["point"]["labels"])
    file = StringIO()
    writer = csv.writer(file, lineterminator="\n")
    headings = [name if _is_free(name, fixed) else f"label:{name}" for name in labels]
    writer.writerow(map(_inert, [*_LEADING, *headings, *_FIXED, *timings, *_TRAILING]))
    for record, row in zip(records, rows, strict=True):
        values = map(record["point"]["labels"].get, labels)
        cells = *map(row.get, _LEADING), *values, *map(row.get, (*_FIXED, *timings, *_TRAILING))
        writer.writerow(map(_inert, cells))
    return file.getvalue()


def _is_free(label: str, taken: set[str]) -> bool:
    name = label.strip().lower()
    return name not in taken and not name.endswith(tuple(f"_{each}" for each in _TIMING.values()))


def _inert(cell: object) -> object:
    if not isinstance(cell, str):
        return cell
    return "'" * bool(_FORMULA.match(cell)) + re.sub("\r\n?", "\n", cell)


def _cells(record: Record) -> Record:
    point, figures = record["point"], record["figures"]
    cells = {name: point[name] for name in ("group", "set", "protect", "kernel", "part", "backend")}
    cells |= {name: record.get(name) for name in ("latency_us", "latency_cycles")}
    cells |= {name: record[name] for name in ("status", "seconds", "reason", "command")}
    design = {"point": point}
    if figures:
        cells |= figures["area"] | {f"{name}_basis": how for name, how in record["basis"].items()}
        cells |= {name: figures[name] for name in ("mhz", "delay_ns", "checked_against", "samples")}
        cells["synthesis"] = "flat" if figures["flat"] else "by task"
        cells["main_operations"] = "+".join(figures["main_operations"])
        cells["tools"] = json.dumps(figures["tools"])
        for operation, timing in figures["cycles"].items():
            for key, suffix in _TIMING.items():
                if timing[key] is not None:
                    cells[f"{operation}_{suffix}"] = timing[key]
        design |= {name: figures[name] for name in ("research", "warnings")}
        design["operations"] = list(figures["cycles"])
    return cells | {"point": record["name"], "design": json.dumps(design)}


def read_rows(text: str, version: int) -> Record:
    """What results.json would hold. Lines above the header are passed over."""
    if not (header := _HEADER.search(text)):
        raise ValueError("it has no column 'format'")
    delimiter = header[1] or header[2] or ","
    above = text.count("\n", 0, header.start())
    csv.field_size_limit(max(len(text), csv.field_size_limit()))
    reader = csv.reader(
        StringIO(text[header.start() :]), delimiter=delimiter, skipinitialspace=True
    )
    names = [name.strip().lower() for name in next(reader)]
    records, sweep = [], None
    for cells in reader:
        if any(map(str.strip, cells)):
            row = _Row(dict(zip(names, cells, strict=False)), above + reader.line_num, delimiter)
            if (found := row.parsed("format", int)) != version:
                return {"format": found}
            sweep = row.parsed("sweep", json.loads)
            records.append(row.record())
    if not records:
        raise ValueError("it has no rows")
    return {"format": version, "sweep": sweep, "results": records}


class _Row:
    def __init__(self, cells: Mapping[str, str], line: int, delimiter: str) -> None:
        self._cells, self._line = cells, line
        # Where a spreadsheet separates by semicolons, it writes decimal commas.
        self._decimal_sign = "," if delimiter == ";" else "."

    def text(self, name: str) -> str:
        if name not in self._cells:
            raise ValueError(f"line {self._line} has no column {name!r}")
        return self._cells[name].removeprefix("'")

    def parsed(self, name: str, parse: Callable[[str], Any]) -> Any:
        text = self.text(name).strip()
        try:
            if parse in (int, float):
                # pandas writes 900.0 in a column that has gaps.
                text = text.replace(self._decimal_sign, ".").removesuffix(".0")
            return parse(text)
        except ValueError:
            raise ValueError(f"line {self._line}: {name} cannot be {text[:40]!r}") from None

    def optional(self, name: str, parse: Callable[[str], Any]) -> Any:
        return self.parsed(name, parse) if self._cells.get(name, "").strip() else None

    def word(self, name: str, *choices: str) -> str:
        place: int = self.parsed(name, lambda text: choices.index(text.lower()))
        return choices[place]

    def record(self) -> Record:
        design, status = self.parsed("design", json.loads), self.parsed("status", str.lower)
        return {
            "point": design["point"],
            "status": status,
            "figures": self._figures(design) if "operations" in design else None,
            "reason": self.text("reason"),
            "seconds": self.parsed("seconds", float),
        }

    def _figures(self, design: Record) -> Record:
        area = {name: self.optional(name, int) for name in _AREA}
        area |= {name: self.parsed(name, int) for name in ("luts", "flip_flops", "dsps")}
        return {
            "cycles": {name: self._timing(name.lower()) for name in design["operations"]},
            "main_operations": self.parsed("main_operations", str.lower).split("+"),
            "area": area | {"brams": self.parsed("brams", float)},
            **{name: self.parsed(name, float) for name in ("delay_ns", "mhz")},
            "routed": self.word("clock_basis", "estimated", "routed") == "routed",
            "flat": self.word("synthesis", "flat", "by task") == "flat",
            "tools": self.parsed("tools", json.loads),
            "checked_against": self.text("checked_against"),
            "samples": self.parsed("samples", int),
            **{name: design[name] for name in ("research", "warnings")},
        }

    def _timing(self, operation: str) -> Record:
        return {
            "median": self.parsed(f"{operation}_cycles", int),
            "maximum": self.parsed(f"{operation}_max_cycles", int),
            "interval": self.optional(f"{operation}_interval", float),
            "first_result": self.optional(f"{operation}_first_result", int),
        }
