"""Tags: distinct reads at their positions, held as columns."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ncclust.support.compiled import compiled
from ncclust.support.hashing import Numbering, hash_spans, scrambled
from ncclust.support.io.fields import gathered
from ncclust.support.parallel import ROWS_A_TASK, thread_map
from ncclust.support.ragged import offsets_of

LONGEST_TAG = 500
HEIGHT_DECIMALS = 6  # as the files keep them
BASES = b"ACGTN"
COMPLEMENT = bytes.maketrans(BASES, b"TGCAN")
COLUMNS = ("contig", "minus", "start", "end", "height", "reads", "mappings", "label_start", "label_end")


def rounded_heights(heights: np.ndarray) -> np.ndarray:
    """As the files keep them. Only 0 becomes 0."""
    return np.maximum(heights.round(HEIGHT_DECIMALS), 10.0**-HEIGHT_DECIMALS * (heights > 0))


def position_sets(read: np.ndarray, position: np.ndarray) -> np.ndarray:
    """For each row, a hash of all its read's positions, which stands in for a sequence that is not known."""
    sums = np.zeros(read.max(initial=0) + 1, np.uint64)
    np.add.at(sums, read, position)
    return sums[read]


def numbered_labels(keys: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """A text of `tag_1`, `tag_2` and so on for the distinct keys, and where each key's label starts and ends."""
    distinct, number = np.unique(keys, return_inverse=True)
    labels = [b"tag_%d" % (n + 1) for n in range(len(distinct))]
    offsets = offsets_of(list(map(len, labels)))
    return np.frombuffer(bytearray().join(labels), np.uint8), offsets[number], offsets[number + 1]


@compiled
def _are_bases(text: np.ndarray) -> bool:
    others = 0
    for index in range(len(text)):
        letter = text[index]
        others += (letter != 65) & (letter != 67) & (letter != 71) & (letter != 84) & (letter != 78)  # BASES
    return others == 0


@dataclass(frozen=True)
class Tags:
    """A row for each tag and position. A label is the read's sequence as sequenced, or its name in a BED file."""

    contigs: list[str]
    text: np.ndarray  # uint8; holds the labels
    contig: np.ndarray  # int32, an index of `contigs`
    minus: np.ndarray  # bool
    start: np.ndarray  # int64
    end: np.ndarray  # int64
    height: np.ndarray  # float64: the reads that this position is credited with, usually reads / mappings
    reads: np.ndarray  # int64
    mappings: np.ndarray  # int64
    label_start: np.ndarray  # int64
    label_end: np.ndarray  # int64

    @classmethod
    def empty(cls) -> "Tags":
        kinds = np.uint8, np.int32, np.bool_, np.int64, np.int64, np.float64, np.int64, np.int64, np.int64, np.int64
        return cls([], *(np.empty(0, kind) for kind in kinds))

    def __len__(self) -> int:
        return len(self.start)

    def take(self, rows: np.ndarray | slice) -> "Tags":
        def column(name: str) -> np.ndarray:
            return getattr(self, name)[rows]

        is_large = isinstance(rows, np.ndarray) and len(rows) > ROWS_A_TASK
        columns = thread_map(column, COLUMNS) if is_large else map(column, COLUMNS)
        return Tags(self.contigs, self.text, *columns)

    def with_labels(self, text: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> "Tags":
        return replace(self, text=text, label_start=starts, label_end=ends)

    def without_labels(self, rows: np.ndarray) -> "Tags":
        """These rows are labelled N, and the text holds the labels only."""
        starts, ends = np.where(rows, [[len(self.text)], [len(self.text) + 1]], [self.label_start, self.label_end])
        labels = gathered(np.append(self.text, np.uint8(ord("N"))), starts, ends)
        return self.with_labels(labels.values, labels.offsets[:-1], labels.offsets[1:])

    def label(self, row: int) -> str:
        return self.text[self.label_start[row] : self.label_end[row]].tobytes().decode(errors="replace")

    def sequence(self, row: int) -> str:
        """The read, or nothing if its label is not a sequence."""
        label = self.label(row)
        return "" if label.strip(BASES.decode()) or not label.strip("N") else label

    @cached_property
    def has_sequences(self) -> bool:
        return _are_bases(self.text)

    def are_labelled(self) -> np.ndarray:
        """False where the label is N, or empty."""
        is_labelled = self.label_end - self.label_start > 1
        single = np.flatnonzero(self.label_end - self.label_start == 1)
        is_labelled[single] = self.text[self.label_start[single]] != ord("N")
        return is_labelled

    def identities(self) -> np.ndarray:
        """A 64-bit hash of each label: equal for the positions of one tag."""
        return hash_spans(self.text, self.label_start, self.label_end)

    def are_comparable(self) -> np.ndarray:
        """Whether the label would tell the same read at another position."""
        is_sequence = self.has_sequences & (self.label_end - self.label_start > 1)
        return is_sequence | (self.mappings > 1) & self.are_labelled()

    @cached_property
    def recurring(self) -> tuple[np.ndarray, np.ndarray]:
        """The rows whose read has another row too, and for each a number, below their count, that they share."""
        rows = np.flatnonzero(self.are_comparable())
        # Reads that were placed once have a sequence at other positions in each sample, and so with other mappings.
        keys = self.identities() if self.has_sequences else self.identities() ^ scrambled(self.mappings)
        read = Numbering().add(keys[rows])[0]
        is_recurring = np.bincount(read) > 1
        kept = is_recurring[read]
        return rows[kept], (np.cumsum(is_recurring) - 1)[read[kept]]

    def track(self, rows: np.ndarray | slice = slice(None)) -> np.ndarray:
        """One number for each strand of each contig."""
        return 2 * self.contig[rows].astype(np.int64) + self.minus[rows]

    def oriented_starts(self) -> np.ndarray:
        """Each 5' end, negated on the minus strand so that it rises from 5' to 3' on both."""
        return np.where(self.minus, -self.end, self.start)

    def five_prime_keys(self) -> np.ndarray:
        return self.track() << 33 | np.where(self.minus, self.end, self.start)

    def interval_keys(self, rows: np.ndarray | slice = slice(None)) -> np.ndarray:
        """Keys that sort by contig, strand, start and end."""
        track, extent = self.track(rows), self.start[rows] * LONGEST_TAG + self.end[rows]
        stride = int(extent.max(initial=0)) + 1
        if (int(track.max(initial=0)) + 1) * stride >= 2**63:
            distinct, extent = np.unique(extent, return_inverse=True)
            stride = len(distinct)
        return track * stride + extent

    def on_other_strand(self) -> "Tags":
        """What a library says of its RNAs if its reads are their reverse complements."""
        if not self.has_sequences:
            return replace(self, minus=~self.minus)
        text = np.frombuffer(bytearray(self.text[::-1].tobytes().translate(COMPLEMENT)), np.uint8)
        starts, ends = len(text) - self.label_end, len(text) - self.label_start
        return replace(self, minus=~self.minus, text=text, label_start=starts, label_end=ends)
