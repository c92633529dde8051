"""Does a record stand for one read, or for as many as its name says? The rules hold for SAM, BAM and BED."""

from enum import IntEnum

import numpy as np

from ncclust.reads.counting.tag_table import Tags
from ncclust.support.compiled import compiled
from ncclust.support.hashing import scrambled
from ncclust.support.vectors import distinct_count

AUTO, NAME, SCORE, ONE = "auto", "name", "score", "one"
FEWEST_ISOFORMS = 30
# `name` is a hash; for RANKED and COLLAPSED, that of the stem XOR the scrambled count. The other two are of SAM only.
RECORD = np.dtype([("name", "u8"), ("count", "i4"), ("style", "u1"), ("role", "u1"), ("site", "i4")])


class Style(IntEnum):
    """The naming conventions, by what the number at the end of a name means."""

    PLAIN = 0  # there is none
    SEQUENCER = 1  # SRR1.456, M01:7:1101:15589: never a count
    UMI = 2  # NAME_GGAATCAACGCT from umi_tools: never a count
    SERIAL = 3  # seq_4395331, t000001: a count only if the user says so
    RANKED = 4  # 493_92 from smallrnaseq: as COLLAPSED, if no sequence has two names
    COLLAPSED = 5  # tag_7|405 from BlockClust, 2-4 from FASTX, 12#500 from sRNAbench: a count, if the stem is an id
    STATED = 6  # seq_2_x3 from miRDeep2, otu;size=3 from USEARCH, ShortStack's XW tag: always a count


class UnclearCounts(Exception):
    """The file does not say how many reads its records stand for."""


class NameStyles:
    """How a file's records are named. One pass over them answers most questions."""

    def __init__(self, records: np.ndarray) -> None:
        self._records, self._totals = records, np.zeros(len(Style), np.int64)
        _tally_styles(records, self._totals)

    def count(self, *styles: Style) -> int:
        return int(self._totals[list(set(styles))].sum())

    def share(self, *styles: Style) -> float:
        return self.count(*styles) / len(self._records)

    def counted(self, copies: np.ndarray, choice: str) -> list[Style]:
        """The styles whose names end in their count. `copies` has the number of reads of each distinct sequence."""
        if choice == NAME and self.count(Style.PLAIN, Style.UMI):
            raise UnclearCounts("some read names do not end in a number, so --read-counts name cannot be used")
        if choice in (NAME, ONE):
            return list(Style) if choice == NAME else []
        counted, has_repeats = [Style.STATED], copies.mean() > 1.1
        doubtful = len(self._records) - self.count(Style.STATED, Style.SEQUENCER, Style.UMI)
        for style in (Style.COLLAPSED, Style.RANKED):
            if 2 * self.count(style) > doubtful:
                rows = self._records["style"] == style
                count = self._records["count"][rows]
                stems = distinct_count(self._records["name"][rows] ^ scrambled(count))
                # In `lane|456` the number is the id; in `456-2`, beside repeated sequences, it is the mate.
                if stems >= distinct_count(count) and count.max() > 1 + has_repeats:
                    if style == Style.RANKED and has_repeats:
                        raise UnclearCounts(
                            "the count in a name such as 493_92 is unclear, as sequences repeat; give --read-counts "
                            "name if it is the last number, or --read-counts one to count each name once"
                        )
                    counted.append(style)
        return counted

    def lack_counts(self, counted: list[Style]) -> bool:
        """Hardly a name has a count, or is a raw read's. Random adapter bases can make raw reads all differ."""
        return self.share(*counted, Style.SEQUENCER, Style.UMI) < 1 / 20


def style_mask(styles: list[Style]) -> np.ndarray:
    """To be indexed by records' styles."""
    return np.isin(np.arange(len(Style)), styles)


@compiled
def _tally_styles(records: np.ndarray, totals: np.ndarray) -> None:
    for row in range(len(records)):
        totals[records[row].style] += 1


def require_uncollapsed(tags: Tags, repeats: int, has_sequences: bool) -> None:
    """Reads that share a 5' end are often identical, unless they were collapsed. `tags` are the distinct reads."""
    isoforms = len(tags) - distinct_count(tags.five_prime_keys())
    # Without sequences, two variants of one interval look like a repeated read.
    if isoforms >= FEWEST_ISOFORMS and repeats <= (isoforms / 200 if has_sequences else isoforms):
        raise UnclearCounts(
            f"the reads look collapsed ({isoforms:,} share a 5' end with another read, yet only "
            f"{repeats:,} repeat one), but their names show no count; map the reads uncollapsed, or give --read-counts "
            "name if the number that ends each name is its count, or --read-counts one to count each name once"
        )
