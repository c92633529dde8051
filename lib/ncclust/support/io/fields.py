"""Fast parsing of tags, block groups and their counts. benchmarks/text_parsing.py compares it with np.loadtxt."""

import codecs
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from ncclust.support.compiled import compiled
from ncclust.support.errors import InputError
from ncclust.support.hashing import Numbering, hash_spans, int64_at
from ncclust.support.io.text import open_bytes
from ncclust.support.ragged import Ragged, offsets_of

BATCH_BYTES = 2**21
PADDING = b"\n" * 9  # ends the last line, and lets 8 bytes be read from anywhere in it
EVERY_BYTE = np.uint64(0x0101010101010101)
TAB, NEWLINE, RETURN, SPACE, HASH, QUOTE, COMMA, SEMICOLON, POINT, ZERO, NINE = b'\t\n\r #",;.09'


@dataclass(frozen=True)
class Fields:
    """A batch of lines. Field c of row r is data[starts[c, r]:ends[c, r]]; it is empty if the line lacks it."""

    path: Path
    data: np.ndarray
    lines: np.ndarray
    widths: np.ndarray  # how many fields each line has
    starts: np.ndarray
    ends: np.ndarray

    def __len__(self) -> int:
        return len(self.lines)

    def take(self, rows: np.ndarray) -> "Fields":
        """`rows` is a mask."""
        if rows.all():
            return self
        kept = np.flatnonzero(rows)
        columns = (column.take(kept, axis=-1) for column in (self.lines, self.widths, self.starts, self.ends))
        return Fields(self.path, self.data, *columns)

    def text(self, column: int, row: int) -> str:
        return self.data[self.starts[column, row] : self.ends[column, row]].tobytes().decode(errors="replace")

    def distinct(self, column: int) -> tuple[list[str], np.ndarray]:
        """The column's different texts, and which of them each row has."""
        numbers, firsts = Numbering().add(hash_spans(self.data, self.starts[column], self.ends[column]))
        return [self.text(column, row) for row in firsts], numbers

    def begins_with(self, column: int, symbol: str) -> np.ndarray:
        return (self.data[self.starts[column]] == ord(symbol)) & (self.ends[column] > self.starts[column])

    def require(self, holds: np.ndarray, problem: str, column: int | None = None) -> None:
        """Refuse the first row where it does not hold. `problem` may have {} for the text of the column."""
        if not holds.all():
            row = int(holds.argmin())
            found = "" if column is None else repr(self.text(column, row)[:40])
            raise InputError(self.path, problem.replace("{}", found), int(self.lines[row]))

    def numbers(self, column: int) -> np.ndarray:
        """NaN where the text is not a number."""
        values = plain_numbers(self.data, self.starts[column], self.ends[column])
        for row in np.flatnonzero(np.isnan(values) & (self.ends[column] - self.starts[column] > 1)).tolist():
            try:
                values[row] = float(self.text(column, row))
            except ValueError:
                break
        return values

    def whole_numbers(self, column: int, what: str, largest: int) -> np.ndarray:
        values = self.numbers(column)
        is_valid = (values >= 0) & (values <= largest) & (values == np.floor(values))
        self.require(is_valid, f"{what} must be a whole number from 0 to {largest:,}, not {{}}", column)
        return values.astype(np.int64)


def read_fields(path: Path, width: int) -> Iterator[Fields]:
    """The first `width` fields of each line that is not blank or a comment, without quotes.

    Tabs divide a line, or else spaces, semicolons or commas.
    """
    with open_bytes(path) as stream:
        first_line = 1
        while batch := stream.read(BATCH_BYTES):
            rest = stream.readline(BATCH_BYTES)
            text = bytearray().join((batch.removeprefix(codecs.BOM_UTF8 * (first_line == 1)), rest, PADDING))
            if b"\0" in text:
                raise InputError(path, "this is binary data or UTF-16; plain UTF-8 text is needed here")
            if len(rest) == BATCH_BYTES:
                raise InputError(path, f"a line is over the limit of {BATCH_BYTES:,} characters")
            data = np.frombuffer(text, np.uint8)
            capacity = sum(np.count_nonzero(data == end) for end in (NEWLINE, RETURN) if end in text)
            lines, widths = np.empty((2, capacity), np.int64)
            starts, ends = np.zeros((2, width, capacity), np.int64)
            rows, first_line = _split(data, first_line, lines, widths, starts, ends)
            yield Fields(path, data, lines[:rows], widths[:rows], starts[:, :rows], ends[:, :rows])


def gathered(data: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> Ragged:
    """These spans of a text, end to end."""
    offsets = offsets_of(ends - starts)
    text = np.empty(offsets[-1], np.uint8)
    _gather(data, np.ascontiguousarray(starts), offsets, text)
    return Ragged(offsets, text)


@compiled
def _gather(data: np.ndarray, starts: np.ndarray, offsets: np.ndarray, text: np.ndarray) -> None:
    for row in range(len(starts)):
        for step in range(offsets[row + 1] - offsets[row]):
            text[np.uint64(offsets[row] + step)] = data[np.uint64(starts[row] + step)]


def plain_numbers(data: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
    """The value of each span of up to 15 digits, with at most a point among them; NaN for any other."""
    values = np.empty(len(starts))
    _parse(data, np.ascontiguousarray(starts), np.ascontiguousarray(ends), values)
    return values


@compiled(_nrt=False, forceinline=True)
def _next_of(data: np.ndarray, position: int, one: int, other: int) -> int:
    """Where either byte next stands. Eight are tested at once: subtracting 1 from a byte of 0 sets its top bit."""
    while True:
        word = np.uint64(int64_at(data, position))
        first, second = word ^ np.uint64(one) * EVERY_BYTE, word ^ np.uint64(other) * EVERY_BYTE
        found = ((first - EVERY_BYTE) & ~first | (second - EVERY_BYTE) & ~second) & EVERY_BYTE << np.uint64(7)
        if found:
            return position + trailing_zeros(np.int64(found)) // 8
        position += 8


@compiled(_nrt=False)
def _split(
    data: np.ndarray, line: int, lines: np.ndarray, widths: np.ndarray, starts: np.ndarray, ends: np.ndarray
) -> tuple[int, int]:
    rows = position = 0
    while position < len(data) - len(PADDING):
        stop, divider = _next_of(data, position, NEWLINE, RETURN), COMMA
        line_end = data[stop]
        following = stop + (2 if line_end == RETURN and data[stop + 1] == NEWLINE else 1)
        while stop > position and data[stop - 1] <= SPACE:
            stop -= 1
        while position < stop and data[position] <= SPACE:
            position += 1
        for ahead in range(position, stop):
            if data[ahead] == TAB:
                divider = TAB
                break
            if data[ahead] == SPACE or (data[ahead] == SEMICOLON and divider == COMMA):
                divider = data[ahead]
        if position < stop and data[position] != HASH:
            column = 0
            while position < stop:
                while data[position] == SPACE:
                    position += 1
                start = position
                end = position = min(_next_of(data, position, divider, line_end), stop)
                while end > start and data[end - 1] == SPACE:
                    end -= 1
                if end - start > 1 and data[start] == data[end - 1] == QUOTE:
                    start, end = start + 1, end - 1
                if column < len(starts):
                    starts[column, rows], ends[column, rows] = start, end
                column += 1
                position += 1
            lines[rows], widths[rows] = line, column
            rows += 1
        position, line = following, line + 1
    return rows, line


@compiled
def _parse(data: np.ndarray, starts: np.ndarray, ends: np.ndarray, values: np.ndarray) -> None:
    for row in range(len(values)):
        number, digits, divisor = 0, 0, 0
        for position in range(starts[row], ends[row]):
            letter = data[np.uint64(position)]
            if ZERO <= letter <= NINE and digits < 15:
                number, digits, divisor = 10 * number + (letter - ZERO), digits + 1, 10 * divisor
            elif letter == POINT and not divisor:
                divisor = 1
            else:
                digits = 0
                break
        # Both are exact, so the quotient is the nearest double, as float() would give.
        values[row] = number / max(divisor, 1) if digits else np.nan
