"""results.json and results.csv, and their reader."""

import csv
import io
import json
import shlex
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kemforge.errors import InputError
from kemforge.sweep.output import read_results
from kemforge.sweep.output.records import csv_text, json_text
from kemforge.sweep.points import Status
from sweep.output.made_up import HOSTILE, failure, hostile, result, sweep_of

WRITERS = {"results.json": json_text, "results.csv": csv_text}
RESULTS = [
    result({"lanes": 2, "part": "small", "offset": -1}, cycles=400, luts=900, flat=False),
    result({"lanes": 4}, routed=True, part="lfe5u-85f", set_keys={"base": "rlwe-256"}),
    failure({"lanes": 3}, "LANES must be 2, 4 or 8\nat shape.hpp:31"),
    failure({"lanes": 8}, "it has not been measured yet", Status.UNMEASURED),
]
SWEEP = sweep_of(RESULTS)
CSV, JSON = csv_text(SWEEP, RESULTS), json_text(SWEEP, RESULTS)


def read(folder, name, text):
    (folder / name).write_bytes(text.encode())
    return read_results(folder / name)


def rows_of(text):
    return list(csv.DictReader(io.StringIO(text)))


def rewritten(change, **dialect):
    file = io.StringIO()
    csv.writer(file, **dialect).writerows(change(list(csv.reader(io.StringIO(CSV)))))
    return file.getvalue()


def test_the_csv_says_how_each_figure_came_about():
    estimated, routed, refused, _ = rows_of(CSV)
    wanted = {"format": "1", "lanes": "2", "offset": "-1", "latency_us": "6.0", "luts": "900"}
    wanted |= {"encaps_cycles": "400", "clock_basis": "estimated", "synthesis": "by task"}
    wanted |= {"label:part": "small", "part": "xc7a200t", "tools": '{"yosys": "0.69"}'}
    assert wanted.items() <= estimated.items()
    assert (routed["area_basis"], routed["clock_basis"]) == ("routed", "routed")
    assert (refused["status"], refused["luts"]) == ("refused", "")
    assert refused["reason"] == RESULTS[2].reason


def test_the_json_has_its_format_and_the_tools():
    stored = json.loads(JSON)
    assert stored["format"] == 1
    assert stored["tools"].keys() == {"kemforge", "yosys"}
    bases = [each.get("basis", {}).get("clock") for each in stored["results"]]
    assert bases == ["estimated", "routed", None, None]


@pytest.mark.parametrize("name", WRITERS)
def test_what_is_written_is_read_back(tmp_path, name):
    for sweep, results in (SWEEP, RESULTS), hostile():
        assert read(tmp_path, name, WRITERS[name](sweep, results)) == (sweep, results)


TEXTS = st.text(st.sampled_from("a=+-@'\" ,;\t\r\n\\1.é"), max_size=6) | st.sampled_from(
    ["format", "LUTS", "design", "keygen_cycles", "label:luts"]
)


@settings(max_examples=60)
@given(labels=st.dictionaries(TEXTS, TEXTS, max_size=3), group=TEXTS, reason=TEXTS)
def test_any_text_survives(tmp_path_factory, labels, group, reason):
    results = [result(labels, group=group), failure({"n": 1}, reason.replace("\r", ""))]
    sweep, folder = sweep_of(results, group), tmp_path_factory.getbasetemp()
    for name, write in WRITERS.items():
        assert read(folder, name, write(sweep, results)) == (sweep, results)


def test_no_cell_is_a_formula_and_no_command_runs_a_name():
    sweep, results = hostile()
    text = csv_text(sweep, results)
    cells = [cell for row in csv.reader(io.StringIO(text)) for cell in row]
    assert f"'{HOSTILE[3]}" in cells
    assert not [cell for cell in cells if cell.startswith(("=", "+", "-", "@"))]
    words = shlex.split(rows_of(text)[-2]["command"])
    assert words[2:7] == [HOSTILE[6], "--only", f"group={HOSTILE[0]}", "--only", f"n={HOSTILE[6]}"]


def with_decimal_commas(rows):
    return [
        [x.replace(".", ",") if x.replace(".", "").isdigit() else x for x in row] for row in rows
    ]


SAVED_AGAIN = {
    "BOM and CRLF": "\ufeff" + CSV.replace("\n", "\r\n"),
    "a title and empty rows": "My sweep\n\n" + CSV + ",,,\n\n",
    "capitals": rewritten(lambda rows: [[f" {name.upper()} " for name in rows[0]], *rows[1:]]),
    "semicolons": rewritten(with_decimal_commas, delimiter=";"),
    "tabs and quotes": rewritten(list, delimiter="\t", quoting=csv.QUOTE_ALL),
    "whole numbers with a point": CSV.replace(",900,", ",900.0,"),
    "columns moved": rewritten(lambda rows: [row[::-1] for row in rows]),
}


@pytest.mark.parametrize("text", SAVED_AGAIN.values(), ids=SAVED_AGAIN)
def test_a_spreadsheet_may_save_it_again(tmp_path, text):
    assert read(tmp_path, "My Results.CSV", text) == (SWEEP, RESULTS)


STOPPED = replace(RESULTS[0], figures=replace(RESULTS[0].figures, mhz=float("inf")))


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.json", JSON.replace('"format": 1', '"format": 2'), "its format is 2"),
        ("a.csv", CSV.replace("\n1,", "\n2,"), "its format is 2"),
        ("a.json", JSON[:500], "not a sweep's results"),
        ("a.json", "[]", "not a sweep's results"),
        ("a.json", '{"format": 1}', "no 'sweep'"),
        ("a.json", JSON.replace('"ok"', '"wrong"'), "is wrong, but has figures"),
        ("a.json", JSON.replace('"luts": 900', '"luts": "900"'), "luts cannot be '900'"),
        ("a.json", JSON.replace('"luts": 900', f'"luts": {10**400}'), "huge"),
        ("a.json", JSON.replace('"lanes": "2"', '"lanes": 2'), "labels cannot be"),
        ("a.json", JSON.replace('"xc7a200t"', '"xc2v40"'), "unknown part"),
        ("a.json", "[" * 100_000, "not a sweep's results"),
        ("a.json", json_text(SWEEP, [STOPPED]), "not finite"),
        ("a.csv", "x,y\n1,2\n", "column 'format'"),
        ("a.csv", CSV.replace(",900,", ",9OO,"), "line 2: luts cannot be '9OO'"),
        ("a.csv", CSV.replace(",dsps,", ",other,"), "no column 'dsps'"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_file_is_refused_with_its_cause(tmp_path, name, text, cause):
    with pytest.raises(InputError, match=cause):
        read(tmp_path, name, text)
