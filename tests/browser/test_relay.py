"""The kernel, driven by Jupyter's own client as Run All and Stop drive it."""

import os
import time

import psutil
import pytest
from jupyter_client.kernelspec import KernelSpec, KernelSpecManager
from jupyter_client.manager import KernelManager

ROUNDS = int(os.environ.get("LOGITBOOK_ROUNDS", "15"))
FOREVER = 'let mut i = 0; while i < 10 { println!("{i}"); }'
posix_only = pytest.mark.skipif(os.name != "posix", reason="sends signals")


class Kernel:
    def __init__(self, logitbook, folder):
        class Ours(KernelSpecManager):
            def get_kernel_spec(self, kernel_name):
                argv = [logitbook, "kernel", "{connection_file}"]
                return KernelSpec(argv=argv, interrupt_mode="message")

        self.manager = KernelManager(kernel_name="rust", kernel_spec_manager=Ours())
        self.manager.start_kernel(cwd=folder)
        self.client = self.manager.blocking_client()
        self.client.start_channels()
        self.client.wait_for_ready(timeout=600)
        self.process = psutil.Process(self.manager.provisioner.pid)

    def finish(self, sent):
        """The cell's status, and its text up to "idle". Nothing may come for any other cell."""
        text = ""
        while True:
            message = self.client.get_iopub_msg(timeout=120)
            kind, content = message["msg_type"], message["content"]
            is_own = message["parent_header"].get("msg_id") == sent
            if kind in ("stream", "error", "execute_result"):
                assert is_own, content
                text += content.get("text") or "\n".join(content.get("traceback", []))
                text += content.get("data", {}).get("text/plain", "")
            elif is_own and content.get("execution_state") == "idle":
                break
        while (reply := self.client.get_shell_msg(timeout=120))["parent_header"]["msg_id"] != sent:
            pass
        return reply["content"]["status"], text

    def run(self, code):
        return self.finish(self.client.execute(code))

    def start(self, code):
        """Returns once the cell has printed something."""
        sent = self.client.execute(code)
        while self.client.get_iopub_msg(timeout=120)["msg_type"] != "stream":
            pass
        return sent

    def evcxr(self):
        return next(p for p in self.process.children() if "--control_file" in p.cmdline())

    def memory(self):
        return sum(p.memory_info().rss for p in [self.process, *self.process.children(True)])


@pytest.fixture
def kernel(logitbook, root):
    kernel = Kernel(logitbook, root / "notebooks")
    yield kernel
    kernel.client.stop_channels()
    kernel.manager.shutdown_kernel(now=True)


def test_under_run_all_everything_shows_under_its_own_cell_and_a_failure_stops_the_run(kernel):
    failures = [("vec![1][2];", "下标越界"), ('"x".parse::<f64>()?;', "invalid float")]
    for turn in range(ROUNDS):
        failure, cause = failures[turn % 2]
        printing = f'for i in 0..300 {{ println!("{turn}"); }} eprint!("e"); print!("o");'
        cells = [printing, f'println!("before"); {failure}', 'println!("after");']
        first, second, third = map(kernel.finish, [kernel.client.execute(c) for c in cells])
        assert first in [("ok", f"{turn}\n" * 300 + end) for end in ("oe", "eo")]
        assert second[0] == "error" and second[1].startswith("before\n") and cause in second[1]
        assert third == ("aborted", "")


def test_a_printing_loop_is_cut_and_stop_ends_it(kernel):
    kernel.run("let kept = 1;")
    for _ in range(2):
        kernel.manager.interrupt_kernel()
    assert kernel.run('print!("{kept}");') == ("ok", "1")

    sent, queued = kernel.start(FOREVER), kernel.client.execute("1")
    before = kernel.memory()
    time.sleep(3)
    assert kernel.memory() - before < 20e6
    for _ in range(2):
        kernel.manager.interrupt_kernel()
    status, text = kernel.finish(sent)
    assert status == "error" and "变量都丢失了" in text and len(text) < 10_000
    assert kernel.finish(queued) == ("aborted", "")
    assert "被停止或崩溃时" in kernel.run("kept")[1]
    assert kernel.run('print!("{}", sigmoid(0.0));') == ("ok", "0.5")


def test_stop_during_a_compile_costs_no_variable(kernel):
    kernel.run("let kept = 1;")
    sent = kernel.client.execute("loop {}")
    while kernel.client.get_iopub_msg(timeout=120)["msg_type"] != "execute_input":
        pass
    # Frozen, evcxr cannot finish the compile before the Stop arrives.
    kernel.evcxr().suspend()
    kernel.manager.interrupt_kernel()
    time.sleep(0.2)
    kernel.evcxr().resume()
    status, text = kernel.finish(sent)
    assert status == "error" and "变量都还在" in text
    assert kernel.run('print!("{kept}");') == ("ok", "1")


@pytest.mark.parametrize("fate", ["kill", pytest.param("suspend", marks=posix_only)])
def test_a_dead_or_frozen_evcxr_ends_the_cell_and_the_kernel(kernel, fate):
    sent = kernel.start(FOREVER)
    family = [kernel.process, *kernel.process.children(True)]
    getattr(kernel.evcxr(), fate)()
    if fate == "suspend":
        kernel.manager.interrupt_kernel()
    status, text = kernel.finish(sent)
    assert status == "error" and "内核不能继续了" in text
    _, alive = psutil.wait_procs(family, timeout=20)
    assert [p for p in alive if p.status() != psutil.STATUS_ZOMBIE] == []


def test_help_and_completion(kernel):
    def about(code, cursor):
        reply = kernel.client.inspect(code, cursor, reply=True, timeout=120)["content"]
        return reply["data"].get("text/plain", "")

    assert "fn sigmoid(z: f64) -> f64" in about("sigmoid(0.0)", 3)
    assert "第 5 章" in about("gradient(&data, ", 16)
    assert "第 4 章" in about("check::dl_dh", 12)
    assert "章" not in about("1.0_f64.exp()", 10)
    assert any(
        "sigmoid" in m for m in kernel.client.complete("sigm", reply=True)["content"]["matches"]
    )


def test_a_prompt_reaches_the_reader(kernel):
    code = """println!("EVCXR_INPUT_REQUEST:name");
    let mut name = String::new(); std::io::stdin().read_line(&mut name)?; print!("{name}");"""
    sent = kernel.client.execute(code, allow_stdin=True)
    assert kernel.client.get_stdin_msg(timeout=120)["content"]["prompt"] == "name"
    kernel.client.input("你好")
    assert kernel.finish(sent) == ("ok", "你好\n")
