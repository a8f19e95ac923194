"""reports/protections.md, from real measurements of two kernels."""

import pytest

from kemforge.paths import cache_dir
from kemforge.protect.report import __main__ as report
from kemforge.protect.report.measurements import Part, measurements

pytestmark = pytest.mark.xdist_group("fault-kernel")


def test_the_page_grows_with_the_cache_and_names_what_is_missing(tmp_path, monkeypatch):
    cache = tmp_path / "cache"
    cache.mkdir()
    for kind in "tools", "tops", "kernels", "instrumented", "runtime":
        (cache_dir() / kind).mkdir(exist_ok=True)
        (cache / kind).symlink_to(cache_dir() / kind)
    monkeypatch.setenv("KEMFORGE_CACHE", str(cache))
    names = "none", "crt", "kernel, plain", "codes", "likelihood_by_twiddle"
    jobs = [job for job in measurements() if job.title in names]
    monkeypatch.setattr(report, "measurements", lambda: jobs)
    page = tmp_path / "reports" / "protections.md"

    def row(start):
        line = next(x for x in page.read_text().splitlines() if x.startswith(f"| {start} |"))
        return line.replace(",", "").strip("| ").split(" | ")

    report.write_report(tmp_path, [Part.CYCLES])
    cycles = next(job for job in jobs if job.kind == Part.CYCLES).run()
    assert row("None")[2:] == ["2357", "1163", str(cycles), f"{cycles / 1178.5:.2f} met", *"???"]
    assert row("`crt`")[2].endswith(" met")
    assert row("faults")[1] == "`kernel plain`"

    report.write_report(tmp_path, [Part.FAULTS, Part.FIGURES])
    text = page.read_text()
    assert row("kernel, plain")[1] == "2000"
    assert "ζ^71 is a multiple of q′" in text
    assert (page.parent / "protections" / "likelihood_by_twiddle.png").stat().st_size > 1000
    assert "| faults |" not in text
    assert row("area")[1] == "`none`; `crt`"

    page.unlink()
    report.write_report(tmp_path, minutes=0)
    assert page.read_text() == text
