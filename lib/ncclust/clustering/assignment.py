"""An assignment of items to clusters."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from ncclust.support.intervals import Interval
from ncclust.support.ragged import Ragged

UNCLUSTERED = 0


@dataclass(frozen=True)
class Clusters:
    ids: list[str]
    labels: np.ndarray  # each item's cluster, numbered from 1, or UNCLUSTERED
    confidence: np.ndarray | None = None  # from 0 to 1; NaN where unclustered
    subclusters: np.ndarray | None = None  # the tight groups within the clusters, numbered like them
    # For each window of an item a row: its cluster, and the start and end of its short hairpin, or zeros.
    motifs: Ragged | None = field(default=None, kw_only=True)
    intervals: Sequence[Interval | None] | None = field(default=None, kw_only=True)  # tell one run's ids from another's

    def take(self, items: np.ndarray) -> "Clusters":
        columns = {name: value[items] for name, value in vars(self).items() if isinstance(value, np.ndarray)}
        intervals = self.intervals and [self.intervals[item] for item in items]
        motifs = self.motifs and self.motifs.take(items)
        return replace(self, ids=[self.ids[item] for item in items], intervals=intervals, motifs=motifs, **columns)

    def located(self, intervals: Sequence[Interval | None] | None) -> "Clusters":
        return replace(self, intervals=intervals)

    def checksums(self) -> dict[int, str]:
        """Of each cluster's members, so that a table about the clusters cannot pass for one about others."""
        texts = {number: "\n".join(sorted(self.ids[i] for i in items)) for number, items in self.members().items()}
        # The letter keeps a spreadsheet from taking it for a number.
        return {number: f"c{hashlib.sha256(text.encode()).hexdigest()[:8]}" for number, text in texts.items()}

    def members(self) -> dict[int, np.ndarray]:
        """The items of each cluster, in input order."""
        order = np.argsort(self.labels, kind="stable")
        numbers, starts = np.unique(self.labels[order], return_index=True)
        groups = zip(numbers.tolist(), np.split(order, starts[1:]), strict=False)
        return {number: items for number, items in groups if number != UNCLUSTERED}


def numbered_by_size(groups: np.ndarray, min_size: int, ids: list[str] | None = None) -> np.ndarray:
    """Turn any group codes (negative for none) into cluster numbers: largest first, then by least id or first item."""
    codes, inverse, sizes = np.unique(groups, return_inverse=True, return_counts=True)
    _, first = np.unique(groups[np.argsort(ids)] if ids else groups, return_index=True)
    kept = np.flatnonzero((codes >= 0) & (sizes >= min_size))
    numbers = np.full(len(codes), UNCLUSTERED, np.int32)
    numbers[kept[np.lexsort((first[kept], -sizes[kept]))]] = np.arange(1, len(kept) + 1)
    return numbers[inverse]


def without_small(labels: np.ndarray, min_size: int) -> np.ndarray:
    """The other clusters keep their numbers."""
    _, cluster, sizes = np.unique(labels, return_inverse=True, return_counts=True)
    return labels * (sizes[cluster] >= min_size)
