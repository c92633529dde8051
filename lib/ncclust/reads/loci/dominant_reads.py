"""Each locus's commonest read, and the bases at its 3' end that the genome does not have."""

from typing import NamedTuple

import numpy as np

from ncclust.reads.counting.tag_table import COMPLEMENT
from ncclust.reads.loci.block_groups import BlockGroups
from ncclust.support.segments import Segments

LONGEST_TAIL = 12  # so this much flank is enough
LONGEST_LEAD = 8  # bases that a mapper may have clipped from the 5' end
SEED = 12
KMER = 10  # a read with a mismatch still shares a k-mer with its locus; an unrelated sequence hardly ever does


class Stretch(NamedTuple):
    """A locus's sequence with its flanks, 5' to 3'."""

    sequence: str
    lead: int  # where the locus starts in it; negative if its 5' end lies beyond its contig's end


def dominant_tags(groups: BlockGroups) -> np.ndarray:
    """The row of each group's highest tag; of equals, the first."""
    return Segments(groups.offsets).argmax(groups.tags.height)


def dominant_reads(groups: BlockGroups, stretches: list[Stretch | None] | None = None) -> dict[str, list]:
    """Columns for the table of loci. Where tags have no sequences, the genome's bases stand in for the read."""
    tags, rows = groups.tags, dominant_tags(groups)
    reads, tails = [], []
    for row, interval, stretch in zip(rows, groups.intervals, stretches or [None] * len(groups), strict=True):
        read, tail = tags.sequence(row), ""
        if stretch:
            offset = stretch.lead + (
                interval.end - tags.end[row] if tags.minus[row] else tags.start[row] - interval.start
            )
            length = tags.end[row] - tags.start[row]
            template = stretch.sequence[offset : offset + length + LONGEST_TAIL] if offset >= 0 else ""
            read, tail = read or template[:length], untemplated_tail(read, template)
        reads.append(read)
        tails.append(tail)
    columns = {
        "dominant_read": reads,
        "dominant_start": tags.start[rows].tolist(),
        "dominant_end": tags.end[rows].tolist(),
        "dominant_share": (tags.height[rows] / np.maximum(groups.heights(), 1e-9)).round(3).tolist(),
    }
    return columns if stretches is None else columns | {"tail": tails}


def reads_in_genome(groups: BlockGroups, stretches: list[Stretch | None]) -> list[bool]:
    """For each locus that has a read to look for: whether the genome has it there, on either strand."""
    found = []
    for row, stretch in zip(dominant_tags(groups), stretches, strict=True):
        read = groups.tags.sequence(row)
        if stretch and len(read) > KMER:
            strands = read, read[::-1].encode().translate(COMPLEMENT).decode()
            found.append(any(s[i : i + KMER] in stretch.sequence for s in strands for i in range(len(s) - KMER + 1)))
    return found


def untemplated_tail(read: str, template: str) -> str:
    """What is left of the read after its best alignment, where `template` starts at its first mapped base."""

    def matches(lead: int) -> int:
        return sum(map(str.__eq__, read[lead : lead + SEED], template))

    lead = max(range(LONGEST_LEAD + 1), key=matches)
    read = read[lead:]
    # A mismatch outweighs three matches, so a tail that meets the genome by chance stays whole.
    scores = [1 if base == templated else -3 for base, templated in zip(read, template.ljust(len(read)), strict=False)]
    end = int(np.cumsum([0, *scores]).argmax())
    tail = read[end:]
    # A longer one is an indel or a wrong genome.
    return tail if len(tail) <= LONGEST_TAIL and end >= SEED else ""
