"""`logitbook lab`, used as a reader uses it."""

import json
import os
import re
import shutil
import signal
import socket
import subprocess
import tempfile
import time
import urllib.error
import urllib.request
from pathlib import Path

import checks
import psutil
import pytest
from playwright.sync_api import expect

expect.set_options(timeout=60_000)


@pytest.fixture
def terminal():
    """Standard input as a reader has it: Jupyter sets its Ctrl-C handler only on a terminal."""
    if os.name != "posix":
        yield None
        return
    keyboard, device = os.openpty()
    yield device
    os.close(device)
    os.close(keyboard)


@pytest.fixture
def lab(logitbook, root, terminal):
    """The running command, and the address that it printed."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    command = [logitbook, "lab", "--no-browser", "--port", str(port)]
    with subprocess.Popen(
        command, cwd=root, stdin=terminal, stderr=subprocess.PIPE, encoding="utf-8"
    ) as server:
        pattern = rf"http://127\.0\.0\.1:{port}/\S*token=\w+"
        url = next(found[0] for line in server.stderr if (found := re.search(pattern, line)))
        yield server, url
        server.terminate()


@pytest.fixture
def copies(root):
    """A folder inside the workbook with copies of the chapters, which JupyterLab may save."""
    (root / "target").mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(dir=root / "target", prefix="lab") as folder:
        shutil.copytree(root / "notebooks", folder, dirs_exist_ok=True)
        yield Path(folder)


def open_copy(page, url, copies, name):
    origin, token = url.split("/lab")[0], url.split("?")[1]
    page.goto(f"{origin}/lab/tree/target/{copies.name}/{name}?reset&{token}")
    return page.locator(".jp-Notebook:visible")


def choose(page, menu, command):
    page.get_by_role("menuitem", name=menu).click()
    page.locator(f".lm-Menu [data-command='{command}']").click()


def test_a_chapter_runs_and_ctrl_c_leaves_nothing(lab, page, copies):
    server, url = lab
    origin = url.split("/lab")[0]
    with pytest.raises(urllib.error.HTTPError, match="403"):
        urllib.request.urlopen(f"{origin}/api/contents")

    requests = []
    page.on("request", lambda request: requests.append(request.url))
    # Opening a chapter is no edit, so it must not be saved.
    saves = []
    page.route(
        "**/api/contents/notebooks/**",
        lambda route: saves.append(route) if route.request.method == "PUT" else route.continue_(),
    )
    page.route(
        "**/checkpoints*",
        lambda route: route.fulfill(json=[{"id": "none", "last_modified": "2000-01-01T00:00:00Z"}]),
    )
    page.goto(f"{url}&reset")
    expect(page.locator(".jp-Notebook h1")).to_contain_text("那一行代码")
    expect(page.locator(".jp-Notebook-ExecutionIndicator[data-status=idle]")).to_be_visible()
    page.wait_for_timeout(1500)
    assert saves == []

    notebook = open_copy(page, url, copies, "02-likelihood.ipynb")
    expect(notebook.locator("h1")).to_contain_text("似然")
    figure = notebook.locator(".jp-OutputArea img").first
    expect(figure).to_have_attribute("src", re.compile("^data:image/"))

    wait_for_kernel(page)
    choose(page, "编辑", "editmenu:clear-all")
    expect(notebook.locator(".jp-OutputArea-output")).to_have_count(0)
    choose(page, "运行", "runmenu:run-all")
    last = notebook.locator(".jp-CodeCell").last
    expect(last.locator(".jp-OutputArea-output")).to_be_attached(timeout=600_000)
    expect(notebook.locator("[data-mime-type='application/vnd.jupyter.stderr']")).to_have_count(0)

    formula = notebook.locator("mjx-container[display='true']").first
    formula.scroll_into_view_if_needed()
    expect(formula).to_be_visible()
    expect(notebook.locator("mjx-merror")).to_have_count(0)
    figure.scroll_into_view_if_needed()
    assert figure.evaluate("image => image.naturalWidth") > 0

    slider = notebook.locator("input[type=range]").first
    slider.scroll_into_view_if_needed()
    slider.focus()
    before = slider.get_attribute("aria-valuetext")
    page.keyboard.press("ArrowRight")
    expect(slider).not_to_have_attribute("aria-valuetext", before)
    page.keyboard.press("Shift+Enter")
    expect(notebook.locator(".jp-MarkdownCell.jp-mod-active")).to_be_attached()
    assert [r for r in requests if r.startswith("http") and not r.startswith(origin)] == []

    if os.name == "posix":
        family = psutil.Process(server.pid).children(recursive=True)
        assert any("evcxr" in process.name() for process in family)
        server.send_signal(signal.SIGINT)
        server.wait(timeout=60)
        _, alive = psutil.wait_procs(family, timeout=10)
        assert [p for p in alive if p.status() != psutil.STATUS_ZOMBIE] == []


def write_notebook(path, *sources):
    cell = {"cell_type": "code", "metadata": {}, "outputs": [], "execution_count": None}
    cells = [{**cell, "id": f"c{i}", "source": source} for i, source in enumerate(sources)]
    metadata = {"kernelspec": {"name": "rust", "display_name": "Rust", "language": "rust"}}
    notebook = {"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5}
    path.write_text(json.dumps(notebook), encoding="utf-8")


def wait_for_kernel(page):
    """Before this, JupyterLab may answer Run All by asking which kernel to use."""
    expect(page.get_by_role("button", name="Rust | 空闲")).to_be_visible(timeout=600_000)


def expect_heading_at_top(page, text):
    heading = page.locator(".jp-Notebook:visible h2", has_text=text)
    expect(heading).to_be_in_viewport()
    page.wait_for_timeout(5000)
    assert 0 < heading.bounding_box()["y"] < 250


def test_a_readers_mistakes_stop_saving_and_links(lab, page, copies):
    _, url = lab
    write_notebook(
        copies / "mine.ipynb",
        ':dep logitbook = { path = "..", default-features = false }\nuse logitbook::prelude::*;',
        "fn mine(z: f64) -> f64 { z * (1.0 - z) }\ncheck::sigmoid_derivative(mine);",
        'println!("before");\narray![1.0][2]',
        'loop { println!("again"); }',
        "sigmoid",
    )
    cells = open_copy(page, url, copies, "mine.ipynb").locator(".jp-CodeCell")
    expect(cells).to_have_count(5)
    output = [cells.nth(i).locator(".jp-OutputArea") for i in range(5)]
    wait_for_kernel(page)
    choose(page, "运行", "runmenu:run-all")
    expect(output[2]).to_contain_text(re.compile(r"before\s*第 2 行.*下标越界", re.DOTALL))
    expect(cells.nth(3).locator(".jp-InputPrompt")).to_have_text("[ ]:")
    expect(output[3]).to_have_text("")

    cells.nth(3).locator(".cm-content").click()
    page.keyboard.press("Control+Enter")
    expect(output[3]).to_contain_text("输出太多了")
    page.locator("[data-command='notebook:interrupt-kernel']:visible").click()
    expect(output[3]).to_contain_text("变量都丢失了")

    cells.nth(4).locator(".cm-content").click()
    page.keyboard.press("End")
    page.keyboard.press("Shift+Tab")
    expect(page.locator(".jp-Tooltip")).to_contain_text("把得分变成")
    page.keyboard.press("Escape")
    cells.nth(4).locator(".cm-content").click()
    page.keyboard.type("(0.0) * 7.0")
    page.keyboard.press("Control+Enter")
    expect(output[4]).to_contain_text("3.5")

    # No timer of JupyterLab's would save within the time allowed here.
    deadline = time.monotonic() + 20
    while '"3.5"' not in (copies / "mine.ipynb").read_text(encoding="utf-8"):
        assert time.monotonic() < deadline
        page.wait_for_timeout(50)

    output[1].get_by_role("link").click()
    expect_heading_at_top(page, "把得分变成概率")
    notebook = open_copy(page, url, copies, "00-start.ipynb")
    expect(notebook.locator("h1")).to_be_visible()
    link = notebook.locator("a[href*='b-reference.ipynb'][href$='#compile']")
    for _ in range(100):
        if link.is_visible():
            break
        notebook.hover()
        page.mouse.wheel(0, 700)
        page.wait_for_timeout(100)
    link.click()
    expect_heading_at_top(page, "单元格报错")


def derive(page, notebook, exercise):
    """Types a route into its cell, which it never runs."""
    cell = notebook.locator(".jp-CodeCell", has_text=f"推导 {exercise}：")
    while not cell.is_visible():
        notebook.hover()
        page.mouse.wheel(0, 600)
        page.wait_for_timeout(50)
    cell.locator(".cm-line").nth(1).click()
    page.keyboard.type("\n".join(checks.route(exercise)))
    expect(cell.locator(".jp-OutputArea")).to_contain_text("完成")
    return cell


def test_a_derivation_is_answered_as_it_is_typed_and_saved(lab, page, copies):
    notebook = open_copy(page, lab[1], copies, "04-chain-rule.ipynb")
    wait_for_kernel(page)
    cell = derive(page, notebook, "three-factors")
    expect(cell.locator("mjx-container")).to_have_count(1 + len(checks.route("three-factors")))
    expect(cell.locator("mjx-merror")).to_have_count(0)
    page.keyboard.type("\n(h-y) x_j")
    page.keyboard.press("Control+Enter")
    expect(cell.locator(".jp-OutputArea")).to_contain_text("差了一个负号")
    deadline = time.monotonic() + 20
    while "(h-y) x_j" not in (copies / "04-chain-rule.ipynb").read_text(encoding="utf-8"):
        assert time.monotonic() < deadline
        page.wait_for_timeout(50)
    cell.get_by_role("link").click()
    expect(notebook.locator("h2", has_text="三个因子")).to_be_in_viewport()
