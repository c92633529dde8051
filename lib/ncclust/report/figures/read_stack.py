"""A locus's commonest reads, stacked over its sequence."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ncclust.reads.loci.block_groups import BlockGroups
from ncclust.report.content import amount
from ncclust.report.figures.colours import FAINT, MISMATCH, STEM
from ncclust.report.figures.guides import shortened
from ncclust.report.figures.marks import END, Boxes, Labels, Letters, Mark
from ncclust.support.ragged import ranks_in_runs
from ncclust.support.segments import TINY, Segments

LEFT, RIGHT, NUMBERS = 4, 676, (738, 798)  # the last are the right edges of the columns beside the reads
WINDOW = 112  # nt; a longer locus gets its reads spelled out in a window of their own
LINE = 15
MOST_READS, LEADING_BLOCKS = 8, 3
RAREST = 0.002  # of the commonest read, for another to be listed
PERCENTS = np.array(["<1%", *(f"{share}%" for share in range(1, 101)), "0%"], object)
Span = tuple[int, int]  # from the locus's 5' end
Read = tuple[int, int, str, str, str]  # its start, end and letters, and the two numbers beside it


@dataclass(frozen=True)
class LocusContext:
    """What is known of a locus besides its reads."""

    gene: str = ""
    gene_span: Span | None = None
    sequence: str = ""  # of the genome
    sequence_start: int = 0
    structure: str = ""  # of that sequence
    changed: Span | None = None
    change: str = ""  # in words


def commonest_reads(
    groups: BlockGroups, loci: Segments, start: np.ndarray, end: np.ndarray, weights: np.ndarray, has_sequences: bool
) -> list[list[Read]]:
    """Each with its reads and their share or, for two groups of samples, its share in each."""
    tags = groups.tags
    values = [tags.height] if weights.shape[1] == 1 else [loci.shares(column) for column in weights.T]
    if not has_sequences:
        # Tags of one extent would look alike, so the first stands for all.
        keys = (loci.owner << 42) + ((start - start.min()) << 10) + end - start
        _, first, extent = np.unique(keys, return_index=True, return_inverse=True)
        values = [np.bincount(first[extent], column, len(start)) for column in values]
    rows = _listed_rows(groups, loci, start, end, np.sum(values, axis=0))
    owner, numbers = loci.owner[rows], [column[rows] for column in values]
    if len(numbers) == 1:
        columns = list(map(amount, numbers[0].tolist())), _percents(numbers[0] / loci.sum(tags.height)[owner])
    else:
        columns = _percents(numbers[0]), _percents(numbers[1])
    text, labels = tags.text.data, zip(tags.label_start[rows].tolist(), tags.label_end[rows].tolist(), strict=True)
    letters = [str(text[a:b], "ascii").replace("T", "U") if has_sequences and b - a > 1 else "" for a, b in labels]
    reads = list(zip(start[rows].tolist(), end[rows].tolist(), letters, *columns, strict=True))
    return [reads[a:b] for a, b in pairwise(np.searchsorted(owner, np.arange(len(loci) + 1)).tolist())]


def _listed_rows(
    groups: BlockGroups, loci: Segments, start: np.ndarray, end: np.ndarray, merit: np.ndarray
) -> np.ndarray:
    """The best tags that fit in one window, block by block. Each main block's best is among them, as a star is rare."""
    best, leaders = loci.argmax(merit), Segments(groups.block_offsets()).argmax(merit)
    is_leader = np.zeros(len(merit), np.bool_)
    is_leader[leaders[(groups.block[leaders] <= LEADING_BLOCKS) & (merit[leaders] > 0)]] = is_leader[best] = True
    rows = np.flatnonzero(is_leader | (merit > loci.spread(RAREST * merit[best])))
    owner, centres = loci.owner[rows], (start[best] + end[best]) / 2
    is_near = np.maximum(centres[owner] - start[rows], end[rows] - centres[owner]) <= WINDOW / 2
    rows = rows[is_near | (loci.max(end) - loci.min(start) <= WINDOW)[owner] | (rows == best[owner])]
    owner = loci.owner[rows]
    priority = np.where(is_leader[rows], 2, merit[rows] / np.maximum(merit[best], TINY)[owner])
    rank = ranks_in_runs(owner)
    rows = rows[np.argsort(3 * owner - priority, kind="stable")][rank < MOST_READS]
    return rows[np.lexsort((-merit[rows], groups.block[rows], loci.owner[rows]))]


def _percents(shares: np.ndarray) -> list[str]:
    return PERCENTS[np.where(shares > 0, np.rint(100 * np.minimum(shares, 1)).astype(np.int64), -1)].tolist()


def stacked_reads(
    reads: Sequence[Read], context: LocusContext, names: Sequence[str], low: int, high: int, top: int
) -> tuple[list[Mark], int]:
    step = (RIGHT - LEFT) // (high - low)
    reference = _reference(reads, context, low, high)
    headings = [shortened(name, 58, 11) for name in names] if len(names) > 1 else ["reads", "share"]
    numbers = [(x, top, words) for x, words in zip(NUMBERS, headings, strict=True)]
    bars, rows, mismatches, y = [], [], [], top
    for start, end, letters, one, other in reads:
        y += LINE
        first, last = max(start, low) - low, min(end, high) - low
        bars.append((LEFT + step * first, y - 7, step * (last - first), 14))
        numbers += (NUMBERS[0], y, one), (NUMBERS[1], y, other)
        template = reference[first:last]
        if letters and letters != template:
            # Bases that the mapper clipped from the 5' end lie before the read's start.
            start -= max(letters.find(template[:10]), 0) if len(letters) > end - start else 0
            first, letters = max(start, low) - low, letters[max(low - start, 0) : high - start]
            compared = enumerate(zip(letters, reference[first:], strict=False), first)
            mismatches += [
                (LEFT + step * column, y - 7, step, 14)
                for column, (base, expected) in compared
                if base != expected and (expected != " " or column >= last)
            ]
        rows.append((LEFT + step * first, y, letters or template.strip() or f"{end - start} nt"))
    notes = []
    if bases := reference.strip():
        y += LINE + 6
        rows.append((LEFT + step * reference.index(bases), y, bases.replace(" ", "·")))
        notes.append((RIGHT + 8, y, "genome" if context.sequence else "from the reads"))
    if context.structure:
        y += LINE
        brackets = _within(context.structure, context.sequence_start, low, high).strip()
        rows.append((LEFT + step * max(context.sequence_start - low, 0), y, brackets))
        notes.append((RIGHT + 8, y, "hairpin"))
    if mismatches:
        mismatches.append((LEFT, top - 5, 10, 10))
        notes.append((LEFT + 14, top, "mismatch or tail"))
    marks: list[Mark] = [Boxes(bars, STEM), Boxes(mismatches, MISMATCH), Letters(rows, step)]
    return [*marks, Labels(numbers, FAINT, 11, END), Labels(notes, FAINT, 11)], y + 12


def _reference(reads: Sequence[Read], context: LocusContext, low: int, high: int) -> str:
    """The genome's bases from low to high or, without a genome, those of the reads. Spaces stand for unknown ones."""
    if context.sequence:
        return _within(context.sequence, context.sequence_start, low, high)
    bases = [" "] * (high - low)
    for start, end, letters, _, _ in reversed(reads):
        if len(letters) == end - start and low <= start and end <= high:
            bases[start - low : end - low] = letters
    return "".join(bases)


def _within(letters: str, start: int, low: int, high: int) -> str:
    return (" " * (start - low) + letters[max(low - start, 0) :])[: high - low].ljust(high - low)
