"""Starts a Jupyter kernel and runs code in it, for session.rs.

The one argument is a kernelspec. Each line of input is a request, and each line of output is its
reply; both are JSON. The kernel ends as soon as the input does.
"""

import _thread
import json
import os
import signal
import socket
import subprocess
import sys
import threading
import time
from queue import Empty, Queue
from typing import Any

from jupyter_client.blocking.client import BlockingKernelClient
from jupyter_client.connect import port_names
from jupyter_client.kernelspec import KernelSpec, KernelSpecManager
from jupyter_client.manager import KernelManager

START_SECONDS = 600


class GivenSpec(KernelSpecManager):
    """Answers every kernel name with the kernelspec on the command line."""

    def get_kernel_spec(self, kernel_name: str) -> KernelSpec:
        return KernelSpec(**json.loads(sys.argv[1]))


def hold_ports(manager: KernelManager) -> list[socket.socket]:
    """Chooses the kernel's ports, and keeps them from others for as long as the sockets are open.

    Jupyter lets each port go before the kernel binds it, and Linux draws free ports at random, so
    two kernels that start together can get the same one. Linux never draws a held port, yet lets
    the kernel listen on it, since both sockets allow reuse. That rule is Linux's own.
    """
    holders = []
    if sys.platform == "linux":
        manager.cache_ports = False  # Or the manager would choose again.
        for name in port_names:
            holder = socket.socket()
            holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
            holder.bind((manager.ip, 0))
            setattr(manager, name, holder.getsockname()[1])
            holders.append(holder)
    return holders


def execute(
    manager: KernelManager, client: BlockingKernelClient, request: dict[str, Any]
) -> dict[str, Any]:
    """Runs code until the kernel is idle."""
    sent = client.execute(request["code"], allow_stdin=False)
    deadline = time.monotonic() + request["seconds"]
    outputs: list[dict[str, Any]] = []
    while True:
        if time.monotonic() > deadline:
            return {"status": "timeout", "outputs": outputs}
        try:
            message = client.get_iopub_msg(timeout=0.2)
        except Empty:
            if not manager.is_alive():
                return {"status": "died", "outputs": outputs}
            continue
        kind, content = message["msg_type"], message["content"]
        if kind in ("stream", "execute_result", "error"):
            outputs.append({"output_type": kind, **content})
        elif (
            content.get("execution_state") == "idle" and message["parent_header"]["msg_id"] == sent
        ):
            return {"status": "finished", "outputs": outputs}


def read_requests(requests: Queue[str]) -> None:
    """Passes each line on, and stops the program at the end, even in the middle of a cell."""
    with os.fdopen(os.dup(0), encoding="utf-8") as lines:
        for line in lines:
            requests.put(line)
    _thread.interrupt_main()
    requests.put("")


def main() -> None:
    signal.signal(signal.SIGINT, signal.default_int_handler)
    requests: Queue[str] = Queue()
    manager = KernelManager(kernel_name="rust", kernel_spec_manager=GivenSpec())
    holders = hold_ports(manager)
    manager.start_kernel(stdout=subprocess.DEVNULL)
    client = manager.blocking_client()
    try:
        threading.Thread(target=read_requests, args=(requests,), daemon=True).start()
        client.start_channels(hb=False, stdin=False, control=False)
        client.parent = manager  # So that waiting ends if the kernel dies.
        client.wait_for_ready(timeout=START_SECONDS)
        while line := requests.get():
            print(json.dumps(execute(manager, client, json.loads(line))), flush=True)
    except (KeyboardInterrupt, BrokenPipeError):
        pass
    except RuntimeError as error:
        print(error, file=sys.stderr)
    finally:
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        client.stop_channels()
        if manager.is_alive():
            manager.signal_kernel(signal.SIGTERM)
        manager.finish_shutdown(pollinterval=0.01)
        manager.cleanup_resources()
        for holder in holders:
            holder.close()


if __name__ == "__main__":
    main()
