"""Arrays of different lengths, stored end to end."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Ragged:
    """Arrays of different lengths, end to end: item i is values[offsets[i]:offsets[i + 1]]."""

    offsets: np.ndarray
    values: np.ndarray

    @classmethod
    def of(cls, items: Sequence[np.ndarray], empty: np.ndarray) -> "Ragged":
        """`empty` has no rows, and gives the type and width."""
        return cls(offsets_of([len(item) for item in items]), np.concatenate([empty, *items], dtype=empty.dtype))

    @classmethod
    def joined(cls, parts: Sequence["Ragged"]) -> "Ragged":
        sizes = np.concatenate([part.sizes for part in parts])
        return cls(offsets_of(sizes), np.concatenate([part.values for part in parts]))

    @property
    def sizes(self) -> np.ndarray:
        return np.diff(self.offsets)

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __getitem__(self, item: int) -> np.ndarray:
        return self.values[self.offsets[item] : self.offsets[item + 1]]

    def span(self, start: int, stop: int) -> "Ragged":
        offsets = self.offsets[start : stop + 1]
        return Ragged(offsets - offsets[0], self.values[offsets[0] : offsets[-1]])

    def take(self, items: np.ndarray) -> "Ragged":
        return Ragged.of([self[item] for item in items], self.values[:0])


class Growing:
    """An array that grows by remapping, so that nothing is held twice. No view of it may be alive while it grows."""

    def __init__(self, kind: type | np.dtype) -> None:
        self.size, self.array = 0, np.empty(0, kind)

    def extend(self, values: np.ndarray) -> None:
        start, self.size = self.size, self.size + len(values)
        if self.size > len(self.array):
            # numpy fills a writeable array's new cells with zeros, and holds the GIL for it.
            self.array.flags.writeable = False
            self.array.resize(self.size + self.size // 8, refcheck=False)
            self.array.flags.writeable = True
        self.array[start : self.size].view(np.uint8)[:] = values.view(np.uint8)  # faster than field by field

    def finished(self) -> np.ndarray:
        self.array.resize(self.size, refcheck=False)
        return self.array


def offsets_of(sizes: Sequence[int] | np.ndarray) -> np.ndarray:
    offsets = np.zeros(len(sizes) + 1, np.int64)
    offsets[1:] = sizes
    return np.cumsum(offsets, out=offsets)


def ranges(starts: np.ndarray, stops: np.ndarray) -> np.ndarray:
    """The numbers of each half-open range, end to end."""
    offsets = offsets_of(stops - starts)
    return np.arange(offsets[-1]) + np.repeat(starts - offsets[:-1], stops - starts)


def run_starts(*columns: np.ndarray) -> np.ndarray:
    """True for each row that differs from the one before in some column."""
    starts = np.ones(len(columns[0]), np.bool_)
    starts[1:] = np.any([column[1:] != column[:-1] for column in columns], axis=0)
    return starts


def ranks_in_runs(ascending: np.ndarray) -> np.ndarray:
    """For each value, how many equal ones come before it."""
    return np.arange(len(ascending)) - np.searchsorted(ascending, ascending)
