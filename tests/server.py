"""A real dashboard on a free loopback port, for browser tests and benchmarks."""

import os
import re
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from probing.folders import APP_ROOT
from probing.server.health import PATH_VARIABLE, is_healthy

_START_SECONDS = 120
_STREAMLIT = (sys.executable, "-m", "streamlit", "run", str(APP_ROOT / "app.py"))
SHARED_ON_LOOPBACK = (
    sys.executable, "-m", "probing", "app", "--shared", "--server.address", "127.0.0.1"
)  # fmt: skip


class Server(NamedTuple):
    url: str  # with no closing slash
    pid: int
    log: Path

    @property
    def link(self) -> str:
        """The link that it printed: the class's if it is shared, and else the host's."""
        return re.findall(r"link.*: (http\S+)", self.log.read_text(errors="replace"))[0]


def find_chromium() -> str | None:
    # The headless shell has no window of its own to draw, and so opens a page much sooner.
    names = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome", "chrome")
    return next(filter(None, map(shutil.which, names)), None)


@contextmanager
def running_server(start: Sequence[str] = _STREAMLIT, **variables: str) -> Iterator[Server]:
    """It inherits this process's environment, with `variables` on top."""
    port = free_port()
    command = [*start, "--server.port", str(port), "--server.headless", "true"]
    with tempfile.TemporaryDirectory() as folder:
        log = Path(folder, "log.txt")
        with log.open("w") as file:
            env = os.environ | variables
            process = subprocess.Popen(command, env=env, stdout=file, stderr=file)
        try:
            path = variables.get(PATH_VARIABLE, "")
            # The port is open a little before the server has printed its link and answers.
            if not wait_until_listening(process, port) or not is_healthy(
                port, path, _START_SECONDS
            ):
                raise RuntimeError(f"The server did not start:\n{log.read_text(errors='replace')}")
            yield Server(f"http://127.0.0.1:{port}", process.pid, log)
        finally:
            process.kill()
            process.wait()
            print(log.read_text(errors="replace"), file=sys.stderr)


def free_port() -> int:
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        return unused.getsockname()[1]


def wait_until_listening(process: subprocess.Popen, port: int) -> bool:
    deadline = time.monotonic() + _START_SECONDS
    while not _listens(port):
        if process.poll() is not None or time.monotonic() > deadline:
            return False
        time.sleep(0.05)
    return True


def _listens(port: int) -> bool:
    with socket.socket() as client:
        return client.connect_ex(("127.0.0.1", port)) == 0
