"""Messages on standard error."""

import os
import sys
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TypeVar

T = TypeVar("T")

SECONDS_BETWEEN_UPDATES = 10
WARNINGS: list[str] = []  # of the running command, for its record and its report
_last_said = time.monotonic()
_under_way: list["Progress"] = []  # the innermost last
# A worker that was forked while another thread prints would inherit standard error locked.
_printing = threading.RLock()
os.register_at_fork(before=_printing.acquire, after_in_parent=_printing.release, after_in_child=_printing.release)


@contextmanager
def reporting_on(command: str) -> Iterator[None]:
    """A thread breaks each long silence, since one sort or one kernel cannot say how far it is."""
    global _last_said
    _last_said = began = time.monotonic()
    ended = threading.Event()
    WARNINGS.clear()

    def watch() -> None:
        while not ended.wait(SECONDS_BETWEEN_UPDATES / 10):
            if time.monotonic() - _last_said > 1.1 * SECONDS_BETWEEN_UPDATES:
                named = [work for work in _under_way if work.doing]
                say(f"{named[-1].so_far()}, {time.monotonic() - began:.0f} s into the run")

    with working_on(f"running {command}"):
        watcher = threading.Thread(target=watch, daemon=True)
        watcher.start()
        try:
            yield
        finally:
            ended.set()
            watcher.join()


def one_line(text: str) -> str:
    """With a space for each character that could start another line or steer a display."""
    return text if text.isprintable() else "".join(symbol if symbol.isprintable() else " " for symbol in text)


def say(message: str) -> None:
    global _last_said
    _last_said = time.monotonic()
    with _printing:
        print(f"ncclust: {one_line(message)}", file=sys.stderr, flush=True)


def warn(message: str) -> None:
    WARNINGS.append(message)
    say(f"warning: {message}")


class Progress:
    """Work that has a name says how far it is, when it takes long."""

    def __init__(self, doing: str) -> None:
        self.doing, self._share = doing, ""
        self._last = time.monotonic()

    def update(self, done: int, total: int) -> None:
        if done < total and self.doing:
            self._share = f"{done / total:.0%}"
            if time.monotonic() - self._last > SECONDS_BETWEEN_UPDATES:
                say(f"{self.doing}: {self._share}")
                self._last = time.monotonic()

    def so_far(self) -> str:
        return f"{self.doing}: {self._share or 'still at it'}"


@contextmanager
def working_on(doing: str) -> Iterator[Progress]:
    """Also a decorator. It names the work in long silences."""
    _under_way.append(progress := Progress(doing))
    try:
        yield progress
    finally:
        _under_way.remove(progress)


def with_progress(items: Iterable[T], doing: str, total: int) -> Iterator[T]:
    with working_on(doing) as progress:
        for done, item in enumerate(items, 1):
            yield item
            progress.update(done, total)
