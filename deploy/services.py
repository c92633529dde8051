"""Programs of this Python environment, run once or kept in the background."""

import os
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

LOOPBACK = "127.0.0.1"
SECONDS_TO_START = 900
SECONDS_TO_STOP = 10
LOG_LINES_SHOWN = 30


def environment(**variables: str | Path) -> dict[str, str]:
    """Ours, with this interpreter first on the PATH, where Galaxy's jobs look for `python`."""
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    return os.environ | {"PATH": path} | {name: str(value) for name, value in variables.items()}


def free_port() -> int:
    with socket.create_server((LOOPBACK, 0)) as server:
        return server.getsockname()[1]


def is_listening(port: int) -> bool:
    with socket.socket() as client:
        return client.connect_ex((LOOPBACK, port)) == 0


@contextmanager
def service(
    command: Sequence[str | Path], log: Path, variables: Mapping[str, str], is_ready: Callable[[], bool] = lambda: True
) -> Iterator[None]:
    """Keep a program running, from the moment it is ready. Its children stop with it."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # unwind, so that the program does not outlive us
    with log.open("w") as output:
        process = subprocess.Popen(
            command,
            cwd=log.parent,
            env=variables,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=subprocess.STDOUT,
            process_group=0,
        )
    try:
        deadline = time.monotonic() + SECONDS_TO_START
        while not is_ready():
            if process.poll() is not None or time.monotonic() > deadline:
                ending = "\n".join(log.read_text(errors="replace").splitlines()[-LOG_LINES_SHOWN:])
                raise RuntimeError(f"{command[0]} did not start. {log} ends:\n{ending}")
            time.sleep(0.5)
        yield
    finally:
        process.terminate()
        with suppress(subprocess.TimeoutExpired):
            process.wait(SECONDS_TO_STOP)
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()
