"""tables.tex: for `\\input`, with the packages booktabs and longtable."""

import re
import unicodedata
from collections.abc import Sequence

from kemforge.sweep.output.charts import Chart
from kemforge.sweep.output.tables import failure_table, group_table
from kemforge.sweep.points import Sweep
from kemforge.tables import Table

_HEADER = "% Written by kemforge sweep. It needs \\usepackage{booktabs,longtable}.\n"
_LONGEST_TEXT = 300
_COMMANDS = {
    **{sign: f"\\{sign}" for sign in "&%$#_{}"},
    **{sign: f"{{{sign}}}" for sign in "[]*"},  # After \\, these would be its arguments.
    **{"\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"$\sim$"},
    **{"<": "$<$", ">": "$>$", "|": "$|$", '"': r'\texttt{"}', "`": r"\`{}"},
    **{"µ": r"$\mu$", "×": r"$\times$", "†": r"\dag{}", "ß": r"\ss{}"},
}
_ACCENTS = dict(zip("\u0300\u0301\u0302\u0303\u0308\u030a\u030c\u0327", "`'^~\"rvc", strict=True))


def escape(text: str) -> str:
    """ASCII that any engine sets as this text. A character that plain fonts lack becomes U+XXXX."""
    text = " ".join(unicodedata.normalize("NFC", text).split())
    if len(text) > _LONGEST_TEXT:
        text = text[:_LONGEST_TEXT] + "..."
    return re.sub(r"([-'])(?=\1)", r"\1{}", "".join(map(_character, text)))


def _character(character: str) -> str:
    if character in _COMMANDS:
        return _COMMANDS[character]
    if character.isascii() and character.isprintable():
        return character
    parts = unicodedata.normalize("NFD", character)
    letter, marks = parts[0], parts[1:]
    if letter.isascii() and letter.isalpha() and marks in _ACCENTS:
        return f"\\{_ACCENTS[marks]}{{{letter}}}"
    return f"U+{ord(character):04X}"


def _longtable(table: Table, label: str, columns: str = "") -> str:
    def line(cells: Sequence[str]) -> str:
        return " & ".join(map(escape, cells)) + r" \\"

    columns = columns or "".join("r" if name.startswith(">") else "l" for name in table.columns)
    head = [r"\toprule", line([name.removeprefix(">") for name in table.columns]), r"\midrule"]
    caption = " ".join(map(escape, [f"{table.title}.", *table.notes]))
    lines = [
        r"{\small\setlength{\tabcolsep}{4pt}",
        rf"\begin{{longtable}}{{{columns}}}",
        rf"\caption{{{caption}}}\label{{{label}}} \\",
        *(*head, r"\endfirsthead", *head, r"\endhead", r"\bottomrule", r"\endfoot"),
        *map(line, table.rows),
        r"\end{longtable}}",
    ]
    return "\n".join(lines) + "\n"


def latex_tables(sweep: Sweep, charts: Sequence[Chart]) -> str:
    prefix = f"tab:{re.sub(r'[^a-zA-Z0-9]+', '-', sweep.name)}"
    tables = [
        _longtable(
            group_table(chart, ": ".join(filter(None, [sweep.title, chart.group.name]))),
            f"{prefix}:{chart.group.stem}",
        )
        for chart in charts
        if chart.ours
    ]
    failures = failure_table([each.group for each in charts], f"{sweep.title}: without figures")
    if failures.rows:
        tables.append(_longtable(failures, f"{prefix}-failed", r"p{.3\linewidth}lp{.45\linewidth}"))
    return "\n".join([_HEADER, *tables])
