"""Block groups: the loci of a library, each with its tags in blocks."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

import numpy as np
from scipy.sparse import csr_array

from ncclust.reads.counting.tag_table import Tags
from ncclust.support.intervals import Interval
from ncclust.support.parallel import spans, thread_map
from ncclust.support.ragged import offsets_of, ranges, run_starts

T = TypeVar("T")

LOCI_A_TASK = 500


@dataclass(frozen=True)
class BlockGroups:
    """Group g has the tags offsets[g]:offsets[g + 1], block by block. No group is empty."""

    ids: list[str]
    intervals: list[Interval]
    offsets: np.ndarray  # int64
    tags: Tags
    block: np.ndarray  # int64, for each tag; from 1 in each group, in blockbuster's order: the highest peak first

    def __len__(self) -> int:
        return len(self.ids)

    def group_of_tags(self) -> np.ndarray:
        return np.repeat(np.arange(len(self)), np.diff(self.offsets))

    def heights(self) -> np.ndarray:
        """The reads of each group."""
        return self._heights.copy()

    @cached_property
    def _heights(self) -> np.ndarray:
        block_group = np.repeat(np.arange(len(self)), self.block_counts())
        return np.bincount(block_group, self.block_heights(), len(self)).astype(np.float64)

    def block_heights(self) -> np.ndarray:
        """Summed tag by tag, as blockbuster does, so that halves round the same way."""
        sizes = np.diff(self.block_offsets())
        return np.bincount(np.repeat(np.arange(len(sizes)), sizes), self.tags.height)

    def totals(self, heights: csr_array) -> np.ndarray:
        """From a tag-by-sample table to a group-by-sample one."""
        size = len(self.tags)
        return (csr_array((np.ones(size), np.arange(size), self.offsets), shape=(len(self), size)) @ heights).toarray()

    def block_counts(self) -> np.ndarray:
        return self.block[self.offsets[1:] - 1]

    def block_offsets(self) -> np.ndarray:
        """Where each block's tags start, through all groups, and where the last one's end."""
        return self._block_offsets.copy()

    @cached_property
    def _block_offsets(self) -> np.ndarray:
        opens = np.append(run_starts(self.block), True)
        opens[self.offsets] = True
        return np.flatnonzero(opens)

    def rows(self, groups: np.ndarray) -> np.ndarray:
        """The tags of these groups."""
        return ranges(self.offsets[groups], self.offsets[groups + 1])

    def take(self, groups: np.ndarray) -> "BlockGroups":
        """`groups` are indices."""
        rows, sizes = self.rows(groups), np.diff(self.offsets)[groups]
        ids, intervals = [self.ids[group] for group in groups], [self.intervals[group] for group in groups]
        return BlockGroups(ids, intervals, offsets_of(sizes), self.tags.take(rows), self.block[rows])

    def span(self, start: int, stop: int) -> "BlockGroups":
        """Consecutive groups, without a copy of their tags."""
        offsets = self.offsets[start : stop + 1]
        rows, loci = slice(offsets[0], offsets[-1]), slice(start, stop)
        return BlockGroups(
            self.ids[loci], self.intervals[loci], offsets - offsets[0], self.tags.take(rows), self.block[rows]
        )

    def in_parts(self, function: Callable[["BlockGroups"], T]) -> list[T]:
        """For work that treats each group alone. A part's arrays stay in the cache, and parts run side by side."""
        return thread_map(lambda span: function(self.span(*span)), spans(len(self), LOCI_A_TASK) or [(0, 0)])
