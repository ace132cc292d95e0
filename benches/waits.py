"""Times what a reader waits for, beside the usual alternative, and prints a Markdown table.

Started by `cargo bench --bench waits [-- PART...]`. Unix only.
"""

import json
import os
import random
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from statistics import median

import psutil
from jupyter_client.kernelspec import KernelSpec, KernelSpecManager
from jupyter_client.manager import KernelManager

LOGITBOOK, HOME = sys.argv[1], Path(sys.argv[2])
NOTEBOOKS = sorted(Path("notebooks").resolve().glob("*.ipynb"))
SCRATCH = Path(tempfile.mkdtemp())
EVCXR = str(next(HOME.glob("evcxr-*/bin/evcxr_jupyter"), None) or shutil.which("evcxr_jupyter"))
OURS = [LOGITBOOK, "kernel", "{connection_file}"]
STOCK = [EVCXR, "--control_file", "{connection_file}"]
# Neither side may read or rewrite the user's own Jupyter and evcxr settings.
for variable in ("EVCXR_CONFIG_DIR", "JUPYTER_PATH", "JUPYTER_DATA_DIR", "JUPYTER_CONFIG_DIR"):
    os.environ[variable] = str(SCRATCH)


@dataclass
class Timings:
    """One notebook in one kernel, in seconds."""

    ready: float = 0.0
    cells: list[float] = field(default_factory=list)
    answers: list[float] = field(default_factory=list)
    megabytes: float = 0.0


def row(what: str, ours: float, peer: float | None = None) -> None:
    other = f"{peer:.3f} s | {peer / ours:.1f}" if peer else " | "
    print(f"| {what} | {ours:.3f} s | {other} |", flush=True)


@contextmanager
def kernel(argv: list[str]) -> Iterator[KernelManager]:
    """A kernel that is killed outright at the end."""

    class Given(KernelSpecManager):
        def get_kernel_spec(self, kernel_name: str) -> KernelSpec:
            return KernelSpec(argv=argv)

    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as temporary:
        manager = KernelManager(kernel_name="rust", kernel_spec_manager=Given())
        env = {**os.environ, "TMPDIR": temporary} if argv == STOCK else os.environ
        quiet = subprocess.DEVNULL
        manager.start_kernel(cwd="notebooks", env=env, stdout=quiet, stderr=quiet)
        try:
            yield manager
        finally:
            manager.shutdown_kernel(now=True)


def run_notebook(argv: list[str], path: Path, limit: int | None = None) -> Timings:
    """Runs the first `limit` code cells. On our kernel, a whole run adds the printed answers."""
    cells = json.loads(path.read_text(encoding="utf-8"))["cells"]
    sources = ["".join(cell["source"]) for cell in cells]
    # A derivation is a comment to a stock kernel, and ours answers it without compiling.
    is_rust = [
        c["cell_type"] == "code" and "derivation" not in c["metadata"].get("tags", [])
        for c in cells
    ]
    code = [i for i in range(len(cells)) if is_rust[i]][:limit]
    start, timings = time.perf_counter(), Timings()
    with kernel(argv) as manager:
        client = manager.blocking_client()
        client.start_channels()
        client.kernel_info(reply=True, timeout=600)
        timings.ready = time.perf_counter() - start

        def timed(source: str) -> float:
            start = time.perf_counter()
            reply = client.execute(source, reply=True)
            assert reply["content"]["status"] == "ok", f"{path.name}: {source}"
            return time.perf_counter() - start

        timings.cells = [timed(sources[i]) for i in code]
        top = psutil.Process(manager.provisioner.pid)  # type: ignore[union-attr]
        timings.megabytes = sum(p.memory_info().rss for p in [top, *top.children(True)]) / 1e6
        for i in code if argv == OURS else []:
            if "exercise" in cells[i]["metadata"].get("tags", []):
                answer = sources[i + 1].split("```rust\n")[-1].split("```")[0]
                timings.answers.append(timed(answer + sources[i].splitlines()[-1]))
        client.stop_channels()
    return timings


def seconds(*command: str | Path, repeat: int = 1) -> float:
    """The median time of a command."""
    times = []
    for _ in range(repeat):
        start = time.perf_counter()
        subprocess.run(command, check=True, capture_output=True)
        times.append(time.perf_counter() - start)
    return median(times)


def book() -> None:
    """Every notebook on both kernels, one at a time."""
    pairs = [(run_notebook(OURS, path), run_notebook(STOCK, path)) for path in NOTEBOOKS]
    ours, stock = ([pair[side] for pair in pairs] for side in (0, 1))
    measures: dict[str, Callable[[list[Timings]], float]] = {
        "First cell, once the kernel is ready": lambda runs: median(t.cells[0] for t in runs),
        "Kernel start to first output": lambda runs: median(
            t.ready + sum(t.cells[:2]) for t in runs
        ),
        "Median cell": lambda runs: median(s for t in runs for s in t.cells[1:]),
    }
    for what, measure in measures.items():
        row(what, measure(ours), measure(stock))
    slowest, name = max(
        (max(t.cells[1:] + t.answers), p.stem) for t, p in zip(ours, NOTEBOOKS, strict=True)
    )
    row(f"Slowest cell or answer but for `:dep` (in {name})", slowest)
    whole = sum(t.ready + sum(t.cells) for t in stock)
    row("Whole book, one kernel at a time", seconds(LOGITBOOK, "run", "--jobs", "1"), whole)
    ours_mb, stock_mb = (median(t.megabytes for t in runs) for runs in (ours, stock))
    print(f"| Memory of a kernel | {ours_mb:.0f} MB | {stock_mb:.0f} MB | |", flush=True)


def three() -> None:
    """Three notebooks opened in the same instant, until the last has shown an output."""

    def last_output(argv: list[str]) -> float:
        with ThreadPoolExecutor(3) as pool:
            runs = pool.map(lambda path: run_notebook(argv, path, limit=2), NOTEBOOKS[1:4])
            return max(t.ready + sum(t.cells) for t in runs)

    row("Start to first output, last of three at once", last_output(OURS), last_output(STOCK))


def lab() -> None:
    """From the command to the server's first answer."""

    def listening(command: list[str]) -> float:
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            port = probe.getsockname()[1]
        start, quiet = time.perf_counter(), subprocess.DEVNULL
        command = [*command, "--no-browser", "--port", str(port)]
        with subprocess.Popen(command, stdout=quiet, stderr=quiet) as server:
            while server.poll() is None:
                with suppress(OSError), socket.create_connection(("127.0.0.1", port)) as connection:
                    connection.sendall(b"GET /api HTTP/1.0\r\nHost: localhost\r\n\r\n")
                    connection.recv(1)
                    server.send_signal(signal.SIGTERM)
                    return time.perf_counter() - start
                time.sleep(0.01)
        raise RuntimeError(f"{command} did not start")

    sides = ([LOGITBOOK, "lab"], [sys.executable, "-m", "jupyterlab", "--allow-root"])
    ours, alone = (median(listening(side) for _ in range(5)) for side in sides)
    row("JupyterLab start, beside `jupyter lab`", ours, alone)
    row("`setup` with nothing to do", seconds(LOGITBOOK, "setup", repeat=5))


def pages() -> None:
    """The commands that need no kernel, on one chapter and on the book."""
    nbconvert = [sys.executable, "-m", "nbconvert", "--to", "html", "--output-dir", str(SCRATCH)]
    for what, paths in (("one chapter", NOTEBOOKS[6:7]), ("the book", NOTEBOOKS)):
        ours = seconds(LOGITBOOK, "site", "--out", SCRATCH / what, *paths, repeat=5)
        row(f"`site`, {what}, beside nbconvert", ours, seconds(*nbconvert, *paths, repeat=3))
        row(f"`check`, {what}", seconds(LOGITBOOK, "check", *paths, repeat=5))


def disk() -> None:
    """The cache's size over 100 kernels, each killed at a random moment of its start."""
    moments, sizes = random.Random(0), []
    for _ in range(100):
        with kernel(OURS):
            time.sleep(moments.uniform(0.02, 1.0))
        usage = subprocess.run(["du", "-sm", HOME / "builds"], capture_output=True, check=False)
        sizes.append(int(usage.stdout.split()[0]))
    print(f"| Build cache over 100 killed starts | {min(sizes)} to {max(sizes)} MB | | |")


if __name__ == "__main__":
    print("| Wait | logitbook | Alternative | Times faster |\n|---|---|---|---|")
    for part in (pages, lab, disk, three, book):
        if part.__name__ in sys.argv[3:] or not sys.argv[3:]:
            part()
    shutil.rmtree(SCRATCH)
