"""Statistics of many runs of rows at once: the tags of each locus, or of each block."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ncclust.support.compiled import compiled

TINY = 1e-12


@dataclass(frozen=True)
class Segments:
    """Segment s has the rows offsets[s]:offsets[s + 1], and none is empty. A statistic gives a value a segment."""

    offsets: np.ndarray

    def __len__(self) -> int:
        return len(self.offsets) - 1

    @cached_property
    def sizes(self) -> np.ndarray:
        return np.diff(self.offsets)

    @cached_property
    def owner(self) -> np.ndarray:
        """The segment of each row."""
        return self.spread(np.arange(len(self)))

    def spread(self, values: np.ndarray) -> np.ndarray:
        """Give each row its segment's value."""
        return np.repeat(values, self.sizes, axis=0)

    def sum(self, values: np.ndarray) -> np.ndarray:
        return np.add.reduceat(values, self.offsets[:-1], dtype=np.float64)

    def min(self, values: np.ndarray) -> np.ndarray:
        return np.minimum.reduceat(values, self.offsets[:-1])

    def max(self, values: np.ndarray) -> np.ndarray:
        return np.maximum.reduceat(values, self.offsets[:-1])

    def argmax(self, values: np.ndarray) -> np.ndarray:
        """The first row that has the segment's greatest value."""
        rows = np.empty(len(self), np.int64)
        _argmax(self.offsets, np.ascontiguousarray(values, np.float64), rows)
        return rows

    def shares(self, weights: np.ndarray) -> np.ndarray:
        """Weights that sum to 1 in each segment, unless they are all 0."""
        return weights / self.spread(np.maximum(self.sum(weights), TINY))

    def quantile(self, values: np.ndarray, fraction: float) -> np.ndarray:
        """Unweighted and interpolated, as numpy's."""
        ordered = values[np.lexsort((values, self.owner))]
        rank = fraction * (self.sizes - 1)
        low, high = (ordered[self.offsets[:-1] + whole(rank).astype(np.int64)] for whole in (np.floor, np.ceil))
        return low + (high - low) * (rank % 1)

    def pooled(self, values: np.ndarray, weights: np.ndarray) -> np.ndarray:
        """For each row, the summed weight of its segment's rows that have the same whole, non-negative value."""
        values, sums = np.ascontiguousarray(values, np.int64), np.empty(len(values))
        cells = np.zeros(values.max(initial=0) + 1)
        _pool(self.offsets, values, np.ascontiguousarray(weights, np.float64), cells, sums)
        return sums

    def entropy(self, values: np.ndarray, weights: np.ndarray) -> np.ndarray:
        """In bits, of whole, non-negative values."""
        shares = self.shares(weights)
        return -self.sum(shares * np.log2(np.maximum(self.pooled(values, shares), TINY)))

    def spectrum(self, values: np.ndarray, weights: np.ndarray, knots: tuple[float, ...]) -> np.ndarray:
        """A histogram a segment, without hard borders: each weight is shared between the two nearest knots."""
        counts = np.zeros((2, len(self), len(knots)))
        _spread_on_knots(
            self.offsets, *(np.ascontiguousarray(x, np.float64) for x in (values, weights, knots)), *counts
        )
        return counts[0] + counts[1]


@compiled
def _argmax(offsets: np.ndarray, values: np.ndarray, rows: np.ndarray) -> None:
    for segment in range(len(rows)):
        best = offsets[segment]
        greatest = values[best]
        for row in range(best, offsets[segment + 1]):
            if values[row] > greatest:
                best, greatest = row, values[row]
        rows[segment] = best


@compiled
def _pool(offsets: np.ndarray, values: np.ndarray, weights: np.ndarray, cells: np.ndarray, sums: np.ndarray) -> None:
    for segment in range(len(offsets) - 1):
        first, stop = offsets[segment], offsets[segment + 1]
        for row in range(first, stop):
            cells[values[row]] += weights[row]
        for row in range(first, stop):
            sums[row] = cells[values[row]]
        for row in range(first, stop):
            cells[values[row]] = 0


@compiled
def _spread_on_knots(
    offsets: np.ndarray, values: np.ndarray, weights: np.ndarray, knots: np.ndarray, down: np.ndarray, up: np.ndarray
) -> None:
    """The weights that go to the knot below, and to the one above."""
    for segment in range(len(down)):
        for row in range(offsets[segment], offsets[segment + 1]):
            value, below = max(values[row], knots[0]), 0
            for knot in range(1, len(knots) - 1):
                below += value >= knots[knot]
            slope = 1 / (knots[below + 1] - knots[below])
            position = slope * (value - knots[below]) + below if value < knots[-1] else below + 1
            upper = weights[row] * (position - below)
            down[segment, below] += weights[row] - upper
            up[segment, below + 1] += upper
