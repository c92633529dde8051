"""Messages on standard error."""

import sys
import time
from collections.abc import Iterable, Iterator
from typing import TypeVar

T = TypeVar("T")

SECONDS_BETWEEN_UPDATES = 10
WARNINGS: list[str] = []  # of the running command, for its record and its report
_last_said = time.monotonic()


def begin_command() -> None:
    global _last_said
    _last_said = time.monotonic()
    WARNINGS.clear()


def one_line(text: str) -> str:
    """With a space for each character that could start another line or steer a display."""
    return text if text.isprintable() else "".join(symbol if symbol.isprintable() else " " for symbol in text)


def say(message: str) -> None:
    global _last_said
    _last_said = time.monotonic()
    print(f"ncclust: {one_line(message)}", file=sys.stderr, flush=True)


def warn(message: str) -> None:
    WARNINGS.append(message)
    say(f"warning: {message}")


class Progress:
    """Work that has a name says how far it is: when it takes long, or when many short steps made a long silence."""

    def __init__(self, doing: str) -> None:
        self._doing, self._last = doing, time.monotonic()

    def update(self, done: int, total: int) -> None:
        if time.monotonic() - min(self._last, _last_said) > SECONDS_BETWEEN_UPDATES and done < total and self._doing:
            say(f"{self._doing}: {done / total:.0%}")
            self._last = time.monotonic()


def with_progress(items: Iterable[T], doing: str, total: int) -> Iterator[T]:
    progress = Progress(doing)
    for done, item in enumerate(items, 1):
        yield item
        progress.update(done, total)
