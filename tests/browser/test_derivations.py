"""The derivation exercises in the static book, done as a reader does them."""

import checks
import pytest
from playwright.sync_api import expect

CHAPTERS = [
    name
    for name in checks.CHAPTERS
    if b'"derivation"\n' in (checks.ROOT / "notebooks" / f"{name}.ipynb").read_bytes()
]


@pytest.fixture(scope="module")
def address(logitbook, tmp_path_factory):
    folder = tmp_path_factory.mktemp("book")
    checks.run(logitbook, "site", "--out", folder)
    return lambda name: (folder / f"{name}.html").as_uri()


@pytest.fixture
def phone(new_page):
    return new_page(390, has_touch=True, is_mobile=True)


def box_of(page, exercise):
    return page.locator(f"[data-exercise={exercise}]")


@pytest.mark.parametrize("name", CHAPTERS)
def test_every_exercise_is_finished_on_a_phone_by_another_route(phone, address, name):
    with checks.visit(phone, address(name)):
        boxes = phone.locator("[data-exercise]").all()
        assert boxes
        for box in boxes:
            box.get_by_role("textbox").tap()
            for line in checks.route(box.get_attribute("data-exercise")):
                phone.keyboard.insert_text(line)
                phone.keyboard.press("Enter")
            expect(box.get_by_role("status")).to_contain_text("完成")
        checks.reads_well(phone)
        checks.is_accessible(phone)


def test_a_slip_is_mended_by_keyboard_and_survives_a_reload(page, address):
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    with checks.visit(page, address("04-chain-rule")):
        box = box_of(page, "three-factors")
        expect(box.locator(".lb-question .katex")).to_be_visible()
        assert not any("checker" in url for url in requests)
        box.get_by_role("textbox").focus()
        page.keyboard.type("dl/dh dh/dz x_j\n(y-h)h(1-h)xj\n<img src=x>\n")
        verdicts = box.locator(".lb-verdict")
        expect(verdicts).to_contain_text(["对", "多出一个 h(1 − h)", "<img src=x>"])
        expect(box.locator("img")).to_have_count(0)
        expect(verdicts.get_by_role("link")).to_have_count(1)
        checks.has_no_dead_link(page)

        for key in ["ArrowUp", "ControlOrMeta+a", "Backspace", "Backspace", "ControlOrMeta+a"]:
            page.keyboard.press(key)
        page.keyboard.type("(y-h)xj")
        expect(box.get_by_role("status")).to_contain_text("完成")
        page.reload()
        expect(box.get_by_role("status")).to_contain_text("完成")
        expect(box.get_by_role("textbox").nth(1)).to_have_value("(y-h)xj")

        page.emulate_media(media="print")
        expect(box).to_be_hidden()


def test_a_finger_finds_the_symbols(phone, address):
    with checks.visit(phone, address("04-chain-rule")):
        box = box_of(phone, "sigmoid-slope")
        box.get_by_role("textbox").tap()
        for key in "h(1-h)":
            if key.isalnum():
                phone.keyboard.type(key)
            else:
                box.get_by_role("button", name=key).tap()
        expect(box.get_by_role("status")).to_contain_text("完成")


def test_a_failed_load_loses_nothing_and_is_tried_again(page, address):
    page.route("**/checker.js", lambda route: route.abort())
    page.goto(address("01-sigmoid"))
    box = box_of(page, "log-odds")
    box.get_by_role("textbox").first.press_sequentially("z\n")
    expect(box.get_by_role("status")).to_contain_text("没能载入")
    page.unroute("**/checker.js")
    page.keyboard.press("Enter")
    expect(box.get_by_role("status")).to_contain_text("完成")


def test_without_scripts_the_question_and_its_answer_remain(new_page, address):
    page = new_page(java_script_enabled=False)
    page.goto(address("04-chain-rule"))
    expect(page.get_by_role("heading", name="练习 4.5")).to_be_visible()
    expect(box_of(page, "sigmoid-slope")).to_be_hidden()
    answer = page.locator("[data-exercise=sigmoid-slope] + * details").last
    answer.locator("summary").click()
    expect(answer.locator(".katex-display")).to_be_visible()
