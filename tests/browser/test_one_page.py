"""Appendix C: its derivation on paper, and its NumPy listing."""

import json
import re
import sys

import checks

NOTEBOOK = checks.ROOT / "notebooks" / "c-one-page.ipynb"


def test_the_numpy_listing_reaches_the_optimum_both_ways():
    cells = json.loads(NOTEBOOK.read_text(encoding="utf-8"))["cells"]
    prose = "\n".join("".join(cell["source"]) for cell in cells)
    (listing,) = re.findall(r"```python\n(.*?)```", prose, re.DOTALL)
    printed = checks.run(sys.executable, "-c", listing)
    assert (printed.count("-2.7166"), printed.count("0.8751")) == (2, 2)


def test_the_derivation_prints_on_one_sheet(page, logitbook, tmp_path):
    checks.run(logitbook, "site", "--out", tmp_path, NOTEBOOK)
    page.goto((tmp_path / "c-one-page.html").as_uri())
    page.evaluate("""() => {
        const section = document.getElementById("derivation").closest(".lb-text");
        while (section.nextElementSibling) section.nextElementSibling.remove();
        return document.fonts.ready;
    }""")
    margin = dict.fromkeys(["top", "right", "bottom", "left"], "1.5cm")
    assert len(re.findall(rb"/Type\s*/Page\b", page.pdf(format="A4", margin=margin))) == 1
