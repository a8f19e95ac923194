"""report.html in headless Chromium. `-m campaign -s` times a page of 5,000 points."""

import re
import shlex
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from kemforge.sweep.output.charts import chart_of
from kemforge.sweep.output.fit import Objective, best
from kemforge.sweep.output.groups import groups_of
from kemforge.sweep.output.report import report_page
from kemforge.sweep.points import Status
from kemforge.synth.parts import find_part
from sweep.output.made_up import HOSTILE, cloud, failure, hostile, result, sweep_of, unbeaten

pytestmark = pytest.mark.xdist_group("browser")
CLOUD = cloud(60)
FAILED = failure({"lanes": 3, "period": 5}, "a wrong ciphertext\nat beat 7", Status.WRONG)
SMALL_PART = {"luts": 20_800, "flip_flops": 41_600, "dsps": 90, "brams": 50}


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("Chromium is not on PATH; on Debian, `apt-get install chromium`")
    with sync_playwright() as playwright:
        quiet = ["--disable-gpu", "--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND"]
        yield playwright.chromium.launch(executable_path=chromium, args=quiet)


@pytest.fixture
def open_report(browser, tmp_path):
    """Any error in the page, and any request but that for the page, fails the test."""
    page = browser.new_page(viewport={"width": 1400, "height": 1000}, offline=True)
    file, troubles = tmp_path / "report.html", []
    page.on("pageerror", troubles.append)
    page.on("console", lambda message: troubles.append(message.text))
    page.on("request", lambda request: request.url == file.as_uri() or troubles.append(request))

    def load(results, sweep=None):
        charts = [chart_of(group) for group in groups_of(results)]
        file.write_text(report_page(sweep or sweep_of(results), results, charts), "utf-8")
        page.goto(file.as_uri())
        page.wait_for_selector("body[data-ready]")
        return page

    yield load
    page.close()
    assert not troubles


def panel(page, resource="luts"):
    return page.locator(f"svg[data-resource={resource}]")


def drawn(page, resource="luts"):
    """How many points are on the front, and how many are not."""
    paths = panel(page, resource).locator(".dots").all()
    beaten = sum(path.get_attribute("d").count("M") for path in paths)
    return panel(page, resource).locator(".front").count(), beaten


def wanted(results, resource="luts"):
    costs = [(getattr(x.figures.area, resource), x.figures.latency_cycles) for x in results]
    front = unbeaten(costs)
    on_front = sum(each in front for each in costs)
    return on_front, len(costs) - on_front


def test_the_fronts_follow_the_filters(open_report):
    page = open_report([*CLOUD, FAILED])
    for resource in "luts", "dsps", "brams":
        assert drawn(page, resource) == wanted(CLOUD, resource)
    page.get_by_label("lanes", exact=True).select_option("4")
    narrow = [each for each in CLOUD if each.point.labels["lanes"] == "4"]
    assert drawn(page) == wanted(narrow)
    expect(page.locator("#failed")).to_be_hidden()
    page.get_by_label("Fits").select_option("xc7a35t")
    fitting = [
        each
        for each in narrow
        if all(getattr(each.figures.area, name) <= most for name, most in SMALL_PART.items())
    ]
    assert 0 < len(fitting) < len(narrow)
    assert drawn(page) == wanted(fitting)
    (group,) = groups_of(narrow)
    for card, objective in zip(page.locator(".winner").all(), Objective, strict=True):
        winner = best(group, objective, find_part("xc7a35t")).point.name
        expect(card.locator("span").nth(1)).to_have_text(winner)
    page.get_by_label("Colour by").select_option("period")
    expect(page.locator("#legend")).to_contain_text("period=7")
    page.get_by_label("lanes", exact=True).select_option("3")
    expect(page.locator("#hint")).to_have_text("No measured point to show.")


def test_peers_are_marked_where_their_figures_are_known(open_report):
    page = open_report(CLOUD)

    def names(resource):
        return set(panel(page, resource).locator("text.peer").all_text_contents())

    assert names("luts") == {"HPKA", "Fan et al.", "Xing and Li", "HOPE-MLKEM"}
    assert names("brams") == {"Xing and Li"}
    page.get_by_label("Time of").select_option("encaps")
    assert names("luts") == {"HPKA", "Xing and Li", "HOPE-MLKEM"}


def test_a_point_shows_its_commands_and_a_failure_its_reason(open_report):
    page = open_report([*CLOUD, FAILED])
    smallest = min(CLOUD, key=lambda each: each.figures.area.luts).point
    boxes = (each.bounding_box() for each in panel(page).locator(".front").all())
    box = min(boxes, key=lambda each: each["x"])
    centre = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    page.mouse.move(*centre)
    expect(page.locator("#tooltip b")).to_have_text(smallest.name)
    page.mouse.click(*centre)
    measure, build = page.locator("#details .command pre").all_text_contents()
    only = [word for label in smallest.name.split() for word in ("--only", label)]
    assert shlex.split(measure) == ["kemforge", "sweep", "made-up.tcl", *only, "--out", "point"]
    assert build == "kemforge build ml-kem-768 --profile point.tcl"
    with page.expect_download() as download:
        page.get_by_role("link", name="download").click()
    assert Path(download.value.path()).read_text() == smallest.directives

    page.locator("#failed tbody tr").click()
    expect(page.locator("#details pre").first).to_have_text(FAILED.reason)


def test_zooming_sorting_and_groups(open_report):
    page = open_report([*CLOUD, result({}, group="routed", routed=True)])
    box = panel(page).bounding_box()
    page.mouse.move(box["x"] + 200, box["y"] + 100)
    page.mouse.down()
    page.mouse.move(box["x"] + 380, box["y"] + 250)
    page.mouse.up()
    assert 0 < sum(drawn(page)) < len(CLOUD)
    panel(page).dblclick()
    assert sum(drawn(page)) == len(CLOUD)

    page.locator("#points").get_by_role("button", name="LUTs", exact=True).click()
    page.get_by_role("button", name="Show more").click()
    column = page.locator("#points tbody td:nth-child(7)").all_text_contents()
    assert column == [f"{luts:,}" for luts in sorted(each.figures.area.luts for each in CLOUD)]
    expect(page.locator(".winner strong").first).to_have_text(re.compile("^~"))
    page.get_by_label("Group").select_option("routed")
    expect(page.locator(".winner strong").first).to_have_text("1.50 µs")


def test_hostile_names_stay_text(open_report):
    sweep, results = hostile()
    page = open_report(results, sweep)
    for row in page.locator("#points tbody tr, #failed tbody tr").all():
        row.dispatch_event("click")
        assert page.locator("img, script").count() == 2
    assert page.locator("h1").text_content() == sweep.title
    assert page.title().endswith("kemforge sweep")
    for section in "#points th", "#points td", "#failed td":
        assert set(HOSTILE) <= set(page.locator(section).all_text_contents())


def test_a_sweep_without_figures_still_opens(open_report):
    expect(open_report([FAILED]).locator("#failed")).to_contain_text("a wrong ciphertext")


@pytest.mark.campaign
def test_five_thousand_points(open_report):
    page = open_report(cloud(5000))
    assert sum(drawn(page)) == 5000
    session = page.context.new_cdp_session(page)
    session.send("Performance.enable", {"timeDomain": "threadTicks"})
    page.reload()
    page.screenshot()
    metrics = {x["name"]: x["value"] for x in session.send("Performance.getMetrics")["metrics"]}
    loaded = page.evaluate("performance.getEntriesByType('navigation')[0].loadEventEnd") / 1000
    print(f"5,000 points: {metrics['TaskDuration']:.2f} s of CPU, {loaded:.2f} s on the clock")
