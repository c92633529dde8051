"""Tags: distinct reads at their places, held as columns."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.sparse import csr_array

from ncclust.kernel.features import offsets_of
from ncclust.support.compiled import compiled

LONGEST_TAG = 500
LAST_POSITION = 2**32 - 1
HEIGHT_DECIMALS = 6  # as the files keep them
COLUMNS = ("contig", "minus", "start", "end", "height", "reads", "mappings", "label_start", "label_end")


@dataclass(frozen=True)
class Tags:
    """A row for each tag and place. A label is the read's sequence as sequenced, or any name that a BED file gave."""

    contigs: list[str]
    text: np.ndarray  # uint8; holds the labels
    contig: np.ndarray  # int32, an index of `contigs`
    minus: np.ndarray  # bool
    start: np.ndarray  # int64
    end: np.ndarray  # int64
    height: np.ndarray  # float64: the reads that this place is credited with, usually reads / mappings
    reads: np.ndarray  # int64
    mappings: np.ndarray  # int64
    label_start: np.ndarray  # int64
    label_end: np.ndarray  # int64

    def __len__(self) -> int:
        return len(self.start)

    def take(self, rows: np.ndarray | slice) -> "Tags":
        return replace(self, **{name: getattr(self, name)[rows] for name in COLUMNS})

    def label(self, row: int) -> str:
        return self.text[self.label_start[row] : self.label_end[row]].tobytes().decode(errors="replace")

    def sequence(self, row: int) -> str:
        """The read in upper-case DNA letters, or nothing if its label is a mere name."""
        letters = self.label(row).upper().replace("U", "T")
        return "" if letters.strip("ACGTN") else letters

    def identities(self) -> np.ndarray:
        """A 64-bit hash of each label: equal for the places of one tag."""
        hashes = np.empty(len(self), np.uint64)
        _hash_labels(self.text, self.label_start, self.label_end, hashes)
        return hashes

    def track(self) -> np.ndarray:
        """One number for each strand of each contig."""
        return 2 * self.contig.astype(np.int64) + self.minus


def joined(parts: Sequence[Tags]) -> Tags:
    """All rows, on the union of the contigs in text order."""
    contigs = sorted({name for part in parts for name in part.contigs})
    number = {name: index for index, name in enumerate(contigs)}
    moved = [
        replace(
            part,
            contig=np.array([number[name] for name in part.contigs], np.int32)[part.contig],
            label_start=part.label_start + shift,
            label_end=part.label_end + shift,
        )
        for part, shift in zip(parts, offsets_of([len(part.text) for part in parts]), strict=False)
    ]
    if len(moved) == 1:
        return replace(moved[0], contigs=contigs)
    columns = {name: np.concatenate([getattr(part, name) for part in moved]) for name in ("text", *COLUMNS)}
    return Tags(contigs, **columns)


def pooled(samples: Sequence[Tags]) -> tuple[Tags, csr_array]:
    """A row for each label and place, sorted by contig, strand, start, end and label; and its height in each sample."""
    tags = joined(samples)
    order, is_first = sorted_rows(tags)
    firsts = np.flatnonzero(is_first)
    heights, bounds = tags.height[order], np.append(firsts, len(order))
    sample = np.repeat(np.arange(len(samples), dtype=np.int32), [len(part) for part in samples])[order]
    merged = replace(
        tags.take(order[firsts]),
        height=np.add.reduceat(heights, firsts).round(HEIGHT_DECIMALS),
        reads=np.add.reduceat(tags.reads[order], firsts),
        mappings=np.maximum.reduceat(tags.mappings[order], firsts),
    )
    by_sample = csr_array((heights, sample, bounds), shape=(len(merged), len(samples)))
    by_sample.sum_duplicates()
    by_sample.data = by_sample.data.round(HEIGHT_DECIMALS)
    return merged, by_sample


def sorted_rows(tags: Tags) -> tuple[np.ndarray, np.ndarray]:
    """The rows in order of place and label, and for each whether it differs from the one before."""
    track, extent = tags.track(), tags.start * (LONGEST_TAG + 1) + (tags.end - tags.start)
    stride = int(extent.max(initial=0)) + 1
    if (int(track.max(initial=0)) + 1) * stride >= 2**63:
        distinct, extent = np.unique(extent, return_inverse=True)
        stride = len(distinct)
    place = track * stride + extent
    order, is_first = np.argsort(place), np.ones(len(tags), np.bool_)
    _sort_ties(order, place[order], tags.text, tags.label_start, tags.label_end, is_first)
    return order, is_first


@compiled
def _compare(text: np.ndarray, left: int, left_end: int, right: int, right_end: int) -> int:
    """Orders labels as `sort` orders the lines, where a bar follows each label: a prefix comes last."""
    while left < left_end and right < right_end:
        if text[left] != text[right]:
            return np.int64(text[left]) - np.int64(text[right])
        left += 1
        right += 1
    return (right_end - right) - (left_end - left)


@compiled
def _sort_ties(
    order: np.ndarray, place: np.ndarray, text: np.ndarray, starts: np.ndarray, ends: np.ndarray, is_first: np.ndarray
) -> None:
    """Shell's sort within each run of one place."""
    first = 0
    while first < len(order):
        stop = first + 1
        while stop < len(order) and place[stop] == place[first]:
            stop += 1
        gap = stop - first
        while gap > 1:
            gap = gap // 3 + 1 if gap > 2 else 1
            for i in range(first + gap, stop):
                row, j = order[i], i
                while j - gap >= first:
                    other = order[j - gap]
                    if _compare(text, starts[other], ends[other], starts[row], ends[row]) <= 0:
                        break
                    order[j] = other
                    j -= gap
                order[j] = row
        for i in range(first + 1, stop):
            row, other = order[i], order[i - 1]
            is_first[i] = _compare(text, starts[other], ends[other], starts[row], ends[row]) != 0
        first = stop


@compiled
def hash_bytes(text: np.ndarray, start: int, end: int) -> np.uint64:
    """FNV-1a, with a last shift that lets the low bits depend on the high ones."""
    value = np.uint64(0xCBF29CE484222325)
    for position in range(start, end):
        value = (value ^ np.uint64(text[position])) * np.uint64(0x100000001B3)
    return value ^ (value >> np.uint64(32))


@compiled
def _hash_labels(text: np.ndarray, starts: np.ndarray, ends: np.ndarray, hashes: np.ndarray) -> None:
    for row in range(len(hashes)):
        hashes[row] = hash_bytes(text, starts[row], ends[row])
