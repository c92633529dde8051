"""Opening users' text files."""

import io
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from isal import igzip, isal_zlib

from ncclust.support.errors import InputError
from ncclust.support.progress import Progress

GZIP_MAGIC = b"\x1f\x8b"
BUFFER_BYTES = 2**16
LONGEST_LINE = 300_000_000  # above the largest human chromosome on one line


class NotText(InputError):
    """The file is binary."""


class _ReportingFile(io.FileIO):
    """Says how far a long reading has come, whatever the format and its reader."""

    def __init__(self, path: Path) -> None:
        super().__init__(os.fspath(path))
        self._progress, self._size = Progress(f"reading {path.name}"), os.fstat(self.fileno()).st_size

    def readinto(self, buffer: Any) -> int | None:
        if self._size:
            self._progress.update(self.tell(), self._size)
        return super().readinto(buffer)


def open_file(path: Path) -> io.BufferedReader:
    # Readers look at a file's start to tell its format, and a pipe would not give those bytes again.
    if path.is_fifo():
        raise InputError(path, "this is a pipe; save its content to a file, which may be gzipped, and give that")
    return io.BufferedReader(_ReportingFile(path), BUFFER_BYTES)


@contextmanager
def open_bytes(path: Path) -> Iterator[Any]:
    """The file's content, unpacked if it is gzip. Content decides, since Galaxy's paths have no extension."""
    with open_file(path) as file:
        try:
            yield igzip.IGzipFile(fileobj=file) if file.peek(2).startswith(GZIP_MAGIC) else file
        except (EOFError, isal_zlib.error, igzip.BadGzipFile) as error:
            raise InputError(path, "the gzip data is cut short or damaged; copy or upload the file again") from error


@contextmanager
def open_text(path: Path) -> Iterator[IO[str]]:
    with open_bytes(path) as stream:
        yield io.TextIOWrapper(stream, encoding="utf-8-sig", errors="replace")


def numbered_lines(path: Path) -> Iterator[tuple[int, str]]:
    """Each line that is not blank, without trailing space, and its number from 1."""
    with open_text(path) as file:
        for number, line in enumerate(iter(lambda: file.readline(LONGEST_LINE), ""), 1):
            if "\0" in line:
                raise NotText(path, "this is binary data or UTF-16; plain UTF-8 text is needed here", number)
            if len(line) == LONGEST_LINE:
                raise InputError(path, f"the line is over the limit of {LONGEST_LINE:,} characters", number)
            if line := line.rstrip():
                yield number, line
