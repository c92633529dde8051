"""Fast formatting of columns as lines of text."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from ncclust.support.compiled import compiled
from ncclust.support.io.fields import POINT, ZERO
from ncclust.support.parallel import spans, thread_stream
from ncclust.support.ragged import Ragged, offsets_of

BATCH_CELLS = 2**18
LONGEST_NUMBER = 22


@dataclass(frozen=True)
class Texts:
    data: np.ndarray
    starts: np.ndarray
    ends: np.ndarray
    after: str = "\t"

    @classmethod
    def chosen(cls, texts: Sequence[str], choices: np.ndarray, after: str = "\t") -> "Texts":
        encoded = [text.encode() for text in texts]
        offsets = offsets_of([len(text) for text in encoded])
        return cls(np.frombuffer(bytearray(b"".join(encoded)), np.uint8), offsets[choices], offsets[choices + 1], after)


@dataclass(frozen=True)
class Numbers:
    values: np.ndarray  # not negative
    after: str = "\t"
    decimals: int = 0
    padded: bool = True  # whether a whole number shows its decimals too


def format_lines(columns: Sequence[Texts | Numbers], rows: int, write: Callable[[Ragged], object]) -> None:
    """Format the rows, and call `write` with each batch of lines in order."""

    def formatted(span: tuple[int, int]) -> Ragged:
        cells = [_cells(column, slice(*span)) for column in columns]
        offsets = offsets_of(sum(ends - starts for _, starts, ends in cells) + len(columns))
        text, cursors = np.empty(offsets[-1], np.uint8), offsets[:-1].copy()
        for column, (data, starts, ends) in zip(columns, cells, strict=True):
            _append(data, starts, ends, ord(column.after), text, cursors)
        return Ragged(offsets, text)

    thread_stream(spans(rows, max(BATCH_CELLS // len(columns), 1)), formatted, write)


def joined_integers(table: np.ndarray, after: str) -> str:
    """A small table of numbers that are not negative. `after` has the separator that follows each column."""
    return _joined(table.astype(np.uint64).ravel(), np.frombuffer(after.encode(), np.uint8))[:-1].tobytes().decode()


@compiled
def _joined(values: np.ndarray, after: np.ndarray) -> np.ndarray:
    data, starts, size = np.empty(len(values) * LONGEST_NUMBER, np.uint8), np.empty(len(values), np.int64), 0
    _write_digits(values, np.int64(0), np.bool_(True), data, starts)
    for cell, start in enumerate(starts):
        for position in range(start, (cell + 1) * LONGEST_NUMBER):
            data[size], size = data[position], size + 1
        data[size], size = after[cell % len(after)], size + 1
    return data[:size]


def _cells(column: Texts | Numbers, batch: slice) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    if isinstance(column, Texts):
        return column.data, column.starts[batch], column.ends[batch]
    scaled = np.rint(column.values[batch] * 10.0**column.decimals).astype(np.uint64)
    data, starts = np.empty(len(scaled) * LONGEST_NUMBER, np.uint8), np.empty(len(scaled), np.int64)
    _write_digits(scaled, column.decimals, column.padded, data, starts)
    return data, starts, np.arange(1, len(scaled) + 1) * LONGEST_NUMBER


@compiled
def _write_digits(scaled: np.ndarray, decimals: int, padded: bool, data: np.ndarray, starts: np.ndarray) -> None:
    """Each number is right-aligned in a slot of LONGEST_NUMBER bytes."""
    ten = np.uint64(10)
    for row in range(len(scaled)):
        value, digits, position = scaled[row], decimals, (row + 1) * LONGEST_NUMBER
        while not padded and digits and not value % ten:
            value, digits = value // ten, digits - 1
        while value or digits >= 0:
            position -= 1
            data[position] = ZERO + np.int64(value % ten)
            value, digits = value // ten, digits - 1
            if digits == 0:
                position -= 1
                data[position] = POINT
        starts[row] = position


@compiled
def _append(
    data: np.ndarray, starts: np.ndarray, ends: np.ndarray, after: int, text: np.ndarray, cursors: np.ndarray
) -> None:
    for row in range(len(cursors)):
        source, target, size = np.uint64(starts[row]), np.uint64(cursors[row]), np.uint64(ends[row] - starts[row])
        for step in range(size):
            text[target + step] = data[source + step]
        text[target + size] = after
        cursors[row] += np.int64(size) + 1
