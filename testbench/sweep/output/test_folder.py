"""The fronts, the tables and the plots, and the folder that they are written into."""

import shutil
import subprocess
from xml.etree import ElementTree

import pypdfium2
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kemforge.errors import InputError
from kemforge.sweep.output import check_folder, write_results
from kemforge.sweep.output.charts import TOTAL, chart_of, pareto_front
from kemforge.sweep.output.groups import groups_of
from kemforge.sweep.output.latex import escape
from sweep.output.made_up import HOSTILE, failure, hostile, result, sweep_of, unbeaten


@given(st.lists(st.tuples(st.integers(0, 6), st.integers(0, 6)), max_size=20))
def test_the_front_is_what_nothing_beats(costs):
    front = unbeaten(costs)
    assert sorted(pareto_front(costs)) == [i for i, each in enumerate(costs) if each in front]


def test_peers_stand_only_beside_their_own_set_in_vivados_luts():
    def chart(**point):
        return chart_of(*groups_of([result({}, luts=1200, **point)]))

    ours = chart()
    hpka = next(each for each in ours.peers if each.name == "HPKA")
    assert (hpka.luts, hpka.times[TOTAL], hpka.times["encaps"]) == (16_147, 34.1, 2400 / 208)
    assert ours.ours[0].luts == 1000
    assert chart(backend="vitis").ours[0].luts == 1200
    assert [each.times for each in chart(set="mlwe-512-cpa").peers] == [
        {"encrypt": 25, "decrypt": 14}
    ]
    for other in {"set_keys": {"n": 512}}, {"part": "lfe5u-85f"}, {"set": "", "kernel": "k.toml"}:
        assert (chart(**other).peers, chart(**other).ours[0].luts) == ([], 1200)


def test_groups_of_like_names_get_files_of_their_own():
    names = ["a b", "A/B", "../a-b", "", "漢", "a-b_2"]
    stems = [each.stem for each in groups_of([result({}, group=name) for name in names])]
    assert stems == ["a-b", "a-b_2", "a-b_3", "all", "all_5", "a-b-2"]


@pytest.fixture(scope="module")
def hostile_folder(tmp_path_factory):
    return write_results(*hostile(), tmp_path_factory.mktemp("hostile") / "a b").parent


def test_the_plots_are_vectors_with_the_peers_named(hostile_folder):
    (svg,), (pdf,) = (hostile_folder.glob(f"plots/*.{kind}") for kind in ("svg", "pdf"))
    tree = ElementTree.parse(svg)
    assert not {each.tag.partition("}")[2] for each in tree.iter()} & {"script", "image", "img"}
    drawn = "".join(tree.getroot().itertext())
    assert HOSTILE[0] in drawn
    for text in drawn, pypdfium2.PdfDocument(pdf)[0].get_textpage().get_text_range():
        assert "Xing and Li" in text
        assert "BRAMs" in text


def test_latex_gets_no_command_from_a_name():
    assert escape("a_b & 5% {x}") == r"a\_b \& 5\% \{x\}"
    assert escape("\\input é 漢 --") == r"\textbackslash{}input \'{e} U+6F22 -{}-"


def test_latex_sets_the_tables(hostile_folder):
    if not shutil.which("pdflatex"):
        pytest.skip("pdflatex is not installed")
    (hostile_folder / "paper.tex").write_text(
        r"\documentclass{article}\usepackage{booktabs,longtable}\pdfpagewidth=200cm"
        r"\begin{document}\input{tables}\end{document}"
    )
    command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "paper.tex"]
    run = subprocess.run(command, cwd=hostile_folder, capture_output=True, text=True, timeout=120)
    assert run.returncode == 0, run.stdout
    pages = pypdfium2.PdfDocument(hostile_folder / "paper.pdf")
    text = "".join(page.get_textpage().get_text_range() for page in pages)
    assert r"\input{missing}" in text
    assert "1,000" in text


def test_only_our_own_files_are_replaced_or_removed(tmp_path):
    (tmp_path / "results.csv").write_text("mine")
    failed = [failure({}, "no")]
    for attempt in check_folder, lambda out: write_results(sweep_of(failed), failed, out):
        with pytest.raises(InputError, match=r"will not overwrite .*results\.csv"):
            attempt(tmp_path)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["mine"]

    (tmp_path / "results.csv").unlink()
    write_results(*hostile(), tmp_path)
    (tmp_path / "plots" / "mine.svg").write_text("mine")
    write_results(sweep_of(failed), failed, tmp_path)
    assert [file.name for file in (tmp_path / "plots").iterdir()] == ["mine.svg"]
    assert "refused" in (tmp_path / "results.csv").read_text()


def test_a_block_that_no_point_uses_has_no_front():
    results = [result({"n": 1}, brams=0), result({"n": 2}, luts=2000, dsps=0, brams=0)]
    assert chart_of(*groups_of(results)).fronts() == [["luts"], ["dsps"]]
