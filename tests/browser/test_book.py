"""The real book, as `logitbook site` renders it."""

import gzip

import checks
import pytest
from checks import CHAPTERS
from playwright.sync_api import expect

PAGES = ["index", *CHAPTERS]


@pytest.fixture(scope="module")
def site(logitbook, tmp_path_factory):
    folder = tmp_path_factory.mktemp("book") / "某个 子目录"
    checks.run(logitbook, "site", "--out", folder)
    return folder


@pytest.fixture(scope="module")
def from_file(site):
    return lambda name: (site / f"{name}.html").as_uri()


@pytest.fixture(scope="module")
def from_server(site):
    with checks.serve(site.parent) as address:
        yield lambda name: f"{address}/{site.name}/{name}.html"


@pytest.mark.parametrize("name", PAGES)
def test_wide_and_light_from_a_file(page, from_file, name):
    with checks.visit(page, from_file(name)):
        checks.reads_well(page)
        checks.has_no_dead_link(page)
        checks.is_accessible(page)
        expect(page.get_by_role("searchbox")).to_be_visible()
        expect(page.get_by_role("navigation", name="全书目录")).to_be_visible()


@pytest.mark.parametrize("name", PAGES)
def test_narrow_and_dark_under_a_sub_path(new_page, from_server, name):
    with checks.visit(new_page(375, color_scheme="dark"), from_server(name)) as page:
        checks.reads_well(page)
        checks.is_accessible(page)
        expect(page.get_by_role("searchbox")).to_be_in_viewport(ratio=1)


@pytest.mark.parametrize("name", CHAPTERS)
def test_a_chapter_is_light(site, name):
    page = (site / f"{name}.html").read_bytes()
    shared = [
        path.read_bytes()
        for path in site.glob("assets/*.*")
        if path.name not in ("search-index.js", "checker.js")  # These load on first use.
    ]
    assert sum(len(gzip.compress(part)) for part in [page, *shared]) <= 300_000
    assert (site / "notebooks" / f"{name}.ipynb").stat().st_size <= 1_500_000


def test_search_finds_a_word_inside_a_sentence(page, from_file):
    with checks.visit(page, from_file("index")):
        page.keyboard.press("/")
        page.keyboard.type("似然")
        results = page.get_by_role("search").get_by_role("link")
        expect(results.first.locator("mark").first).to_have_text("似然")
        assert any("似然" not in title for title in results.locator("strong").all_inner_texts())
        checks.has_no_dead_link(page)
        checks.is_accessible(page)

        page.keyboard.type("(.*<img")
        expect(page.get_by_role("status")).to_contain_text("没有找到")
        page.keyboard.press("Escape")
        page.keyboard.type("链式 法则")
        target = results.nth(1).evaluate("(link) => link.href")
        for key in ["ArrowDown", "ArrowDown", "Enter"]:
            page.keyboard.press(key)
        page.wait_for_url(target)


def test_every_slider_follows_the_keyboard(page, site, from_file):
    count = 0
    for name in CHAPTERS:
        if "logitbook-slider" in (site / f"{name}.html").read_text(encoding="utf-8"):
            with checks.visit(page, from_file(name)):
                count += checks.sliders_move(page)
    assert count >= 5


def test_a_slider_follows_a_finger(new_page, from_file):
    with checks.visit(new_page(375, has_touch=True), from_file("06-testset")) as page:
        slider = page.locator(".logitbook-slider").first
        control = slider.get_by_role("slider").first
        control.tap(position={"x": 4, "y": 8})
        first = checks.pictures(slider)
        control.tap()
        assert checks.pictures(slider) != first


def test_a_phone_without_scripts_can_read_and_move_on(new_page, from_file):
    page = new_page(375, java_script_enabled=False)
    with checks.visit(page, from_file("06-testset")):
        expect(page.locator(".katex-display").first).to_be_visible()
        expect(page.locator(".logitbook-slider img").first).to_be_visible()
        checks.reads_well(page)
        page.get_by_role("button", name="目录").click()
        page.get_by_role("navigation", name="全书目录").get_by_text("链式法则").click()
        expect(page.locator("h1")).to_contain_text("链式法则")


def test_the_theme_is_chosen_and_remembered(page, from_server):
    with checks.visit(page, from_server("index")):
        expect(page.locator("body")).to_have_css("background-color", "rgb(255, 255, 255)")
        page.get_by_role("button", name="深色模式").click()
        page.get_by_role("link", name="开始阅读").click()
        expect(page.locator("body")).to_have_css("background-color", "rgb(22, 24, 29)")
        page.emulate_media(media="print")
        expect(page.locator("body")).to_have_css("background-color", "rgb(255, 255, 255)")
        expect(page.get_by_role("banner")).to_be_hidden()


def test_code_copies_answers_unfold_and_pages_turn(new_page, from_server):
    page = new_page(permissions=["clipboard-read", "clipboard-write"])
    with checks.visit(page, from_server("04-chain-rule")):
        checks.has_formula_fonts(page)
        page.get_by_role("button", name="复制").first.click()
        expect(page.get_by_role("button", name="已复制")).to_be_visible()
        assert page.evaluate("navigator.clipboard.readText()").startswith(":dep logitbook")

        answer = page.locator("details", has_text="fn my_").last
        expect(answer.locator("pre")).to_be_hidden()
        answer.locator("summary").click()
        expect(answer.locator("pre")).to_be_visible()

        section = page.get_by_role("navigation", name="本章内容").locator("[href='#three-factors']")
        section.click()
        expect(page.locator("h2#three-factors")).to_be_in_viewport()
        expect(section).to_have_attribute("aria-current", "location")
        page.get_by_role("link", name="下一章").click()
        page.wait_for_url("**/05-update-rule.html")
        page.get_by_role("link", name="上一章").click()
        page.wait_for_url("**/04-chain-rule.html")
