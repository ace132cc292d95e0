"""What every published page must satisfy, whatever its format."""

import os
import re
import subprocess
from contextlib import contextmanager
from functools import cache, partial
from html.parser import HTMLParser
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread
from urllib.parse import unquote, urldefrag
from urllib.request import ProxyHandler, build_opener

from playwright.sync_api import expect

ROOT = Path(__file__).resolve().parents[2]
CHAPTERS = sorted(path.stem for path in (ROOT / "notebooks").glob("*.ipynb"))
LOCAL = re.compile(r"file:|data:|blob:|http://127\.0\.0\.1:")

PROSE = """() => [...document.querySelectorAll(".lb-text")].map((cell) => {
    const copy = cell.cloneNode(true);
    for (const exempt of copy.querySelectorAll("code, .katex")) exempt.remove();
    return copy.textContent;
}).join("\\n")"""

BROKEN_PICTURES = """() => [...document.images]
    .filter((image) => !image.naturalWidth || !image.alt)
    .map((image) => image.outerHTML.slice(-200))"""

MISSING_FONTS = """() => {
    const present = new Set([...document.fonts].map((font) => font.family));
    const wanted = [...document.querySelectorAll(".katex-html [class]:not(:has(*), :empty)")]
        .map((glyph) => getComputedStyle(glyph).fontFamily.split(",")[0]);
    return [...new Set(wanted)].filter((name) => name.startsWith("KaTeX") && !present.has(name));
}"""

# The insides of formulas are KaTeX's, take the colour of the text, and are most of a page's elements.
AXE = """async () => {
    const options = { preload: false, resultTypes: ["violations"] };
    const { violations } = await axe.run({ exclude: [".katex"] }, options);
    return violations
        .filter(({ impact }) => impact === "serious" || impact === "critical")
        .map(({ id, nodes }) => [id, nodes[0].html.slice(0, 200), nodes[0].failureSummary]);
}"""


def node_modules():
    return Path(os.environ.get("LOGITBOOK_NODE_MODULES", ROOT / "tests/browser/node_modules"))


def route(exercise):
    """The lines of a route to an exercise's end that is not the printed one."""
    routes = (ROOT / "cli/derivation/tests/routes.txt").read_text(encoding="utf-8").split("\n\n")
    return next(lines[1:] for lines in map(str.splitlines, routes) if lines[0] == exercise)


def run(*command, cwd=ROOT):
    done = subprocess.run(command, cwd=cwd, capture_output=True, encoding="utf-8", check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout + done.stderr


@contextmanager
def serve(folder):
    """Serves a folder on loopback, and gives its address."""

    class Quiet(SimpleHTTPRequestHandler):
        def log_message(self, *_):
            pass

    handler = partial(Quiet, directory=str(folder))
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@contextmanager
def visit(page, url):
    """Opens a page. On leaving, fails if it asked for anything outside or logged an error."""
    faults = []

    def refuse(route):
        faults.append(f"external request: {route.request.url}")
        route.abort()

    page.route(lambda address: not LOCAL.match(address), refuse)
    page.on("console", lambda line: line.type == "error" and faults.append(line.text))
    page.on("pageerror", lambda error: faults.append(str(error)))
    page.goto(url)
    yield page
    assert faults == []


def unfold(page):
    page.evaluate("document.querySelectorAll('details').forEach((d) => { d.open = true; })")


def reads_well(page):
    """No raw TeX, no broken picture, and no sideways scroll, with every fold open."""
    unfold(page)
    raw = re.findall(r".{0,20}(?:\$|\\[a-zA-Z]{2,}|[\ufdd0-\ufdd2]).{0,20}", page.evaluate(PROSE))
    assert raw == []
    assert page.evaluate(BROKEN_PICTURES) == []
    width = page.evaluate("document.documentElement.scrollWidth")
    assert width <= page.viewport_size["width"]


def has_formula_fonts(page):
    fonts = page.evaluate(
        "document.fonts.ready.then((all) => [...all].map((f) => [f.family, f.status]))"
    )
    assert ["KaTeX_Main", "loaded"] in fonts
    assert ["KaTeX_Math", "loaded"] in fonts


def is_accessible(page):
    page.evaluate((node_modules() / "axe-core/axe.min.js").read_text(encoding="utf-8"))
    assert page.evaluate(AXE) == []


@cache
def ids_at(url):
    ids = set()

    class Collector(HTMLParser):
        def handle_starttag(self, _tag, attributes):
            ids.add(dict(attributes).get("id"))

    with build_opener(ProxyHandler({})).open(url) as response:
        Collector().feed(response.read().decode())
    return ids


def has_no_dead_link(page):
    assert page.locator("a[href='']").count() == 0
    for link in set(page.evaluate("[...document.links].map((link) => link.href)")):
        if LOCAL.match(link):
            url, fragment = urldefrag(link)
            ids = ids_at(url)
            assert not fragment or unquote(fragment) in ids, link


def pictures(slider):
    return slider.evaluate("(root) => [...root.querySelectorAll('img')].map((i) => i.src).join()")


def sliders_move(page):
    """Moves each slider on the page by the keyboard, and returns how many there are."""
    sliders = page.locator(".logitbook-slider").all()
    for slider in sliders:
        control = slider.get_by_role("slider").first
        expect(control).to_be_visible()
        control.press("Home")
        first = pictures(slider)
        control.press("End")
        assert pictures(slider) != first
    return len(sliders)
