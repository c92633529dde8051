"""Is each sample a stranded, trimmed library of small RNAs?"""

import re
from collections.abc import Sequence

import numpy as np
from scipy.sparse import csc_array, csr_array

from ncclust.reads.counting.tag_table import Tags
from ncclust.support.hashing import Numbering, scrambled
from ncclust.support.parallel import thread_pair

WINDOW = 64
SHORTEST_ADAPTER = 10  # unaligned bases; tails and random adapter ends are shorter
# The 3' adapters of TruSeq, NEBNext, Illumina's first kits, QIAseq and the IDT linker. Bowtie does not clip them.
ADAPTER = re.compile("TGGAATTCTCG|AGATCGGAAGA|TCGTATGCCGT|AACTGTAGGCA|CTGTAGGCACC")
FEWEST_READS, LONG_READ, SHORTEST_RUN = 50, 48, 35
TRIM = "remove the adapter, as cutadapt does, and map them again"
OVERRIDE = "(--skip-library-checks goes on)"


def untrimmed_unmapped(sequences: Sequence[str]) -> str | None:
    """End to end, untrimmed reads do not map at all, and the few that do are of long RNAs."""
    adapters = sum(bool(ADAPTER.search(sequence)) for sequence in sequences)
    if len(sequences) < FEWEST_READS or adapters <= len(sequences) / 2:
        return None
    share = adapters / len(sequences)
    return f"the reads look untrimmed: most are unmapped, and {share:.0%} of those have an adapter; {TRIM}"


def unsuited_sample(tags: Tags, heights: csr_array, fewest_stacks: Sequence[int]) -> tuple[int, str] | None:
    """The first sample whose library cannot give true read profiles, and why."""
    high = np.flatnonzero(tags.height >= 2)
    (totals, clipped, long), mirrors = thread_pair(
        lambda: _telling_reads(tags, heights, high),
        lambda: _mirrors(tags.take(high), heights[high].tocsc(), fewest_stacks),
    )
    for sample, total in enumerate(totals):
        if total >= FEWEST_READS and clipped[sample] > total / 3:
            return sample, (
                f"the reads look untrimmed: {clipped[sample] / total:.0%} have an adapter, or {SHORTEST_ADAPTER} "
                f"bases that do not align; {TRIM}"
            )
        if total >= FEWEST_READS and long[sample] > 0.8 * total and _is_sheared(tags, heights[:, sample].toarray()):
            return sample, (
                "this looks like mRNA-seq: the reads are long and start anywhere; give a small RNA-seq library"
            )
        if mirror := mirrors[sample]:
            mirrored, count = mirror
            return sample, (
                f"the library looks unstranded: {mirrored:,} of {count:,} stacks of reads are as high on the other "
                "strand; if both reads of pairs were mapped as single reads, map them as pairs, or the first only"
            )
    return None


def _telling_reads(tags: Tags, heights: csr_array, high: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each sample's reads: all, those that seem to have an adapter, and the long ones."""
    lengths = (tags.end - tags.start).astype(np.int16)
    is_clipped = (tags.label_end - tags.label_start).astype(np.int16) - lengths >= SHORTEST_ADAPTER
    highest = high[np.argsort(-tags.height[high], kind="stable")[:2000]]
    is_clipped[highest] |= np.array([bool(ADAPTER.search(tags.label(row))) for row in highest], np.bool_)
    return heights.sum(axis=0), is_clipped @ heights * tags.has_sequences, (lengths >= SHORTEST_RUN) @ heights


def _mirrors(stacks: Tags, heights: csc_array, fewest_stacks: Sequence[int]) -> list[tuple[int, int] | None]:
    """For each sample that looks unstranded, its mirrored stacks and all of them."""
    found: list[tuple[int, int] | None] = []
    for sample, fewest in enumerate(fewest_stacks):
        column = heights[:, [sample]]
        own = stacks.take(column.indices)
        mirrored, count = _mirrored_stacks(own, column.data, 0)
        # Deep siRNA loci have reads everywhere on both strands, and so are as well mirrored at any shift.
        is_mirrored = mirrored >= max(count / 2, fewest) and mirrored > 2 * _mirrored_stacks(own, column.data, 5)[0]
        found.append((mirrored, count) if is_mirrored else None)
    return found


def _is_sheared(tags: Tags, reads: np.ndarray) -> bool:
    """Reads are long, or all as long as the sequencing run, and few stand in stacks with one 5' end."""
    by_length = np.bincount(tags.end - tags.start, reads)
    ends, end = np.unique(tags.five_prime_keys(), return_inverse=True)
    stack, window = np.bincount(end, reads), np.unique(ends // WINDOW, return_inverse=True)[1]
    stacked = stack[(stack >= 5) & (stack >= 0.2 * np.bincount(window, stack)[window])].sum()
    return bool(max(by_length[LONG_READ:].sum(), by_length.max()) > 0.8 * reads.sum() and stacked < 0.2 * reads.sum())


def _mirrored_stacks(tags: Tags, reads: np.ndarray, shift: int) -> tuple[int, int]:
    """Of the intervals with 10 reads, how many have a fifth on each strand, the minus one shifted; and their number."""
    start = tags.contig.astype(np.int64) << 33 | tags.start + shift * tags.minus
    interval, _ = Numbering().add(scrambled(start) + (tags.end - tags.start).astype(np.uint64))
    both, minus = np.bincount(interval, reads), np.bincount(interval, reads * tags.minus)
    return int(((both >= 10) & (abs(2 * minus - both) <= 0.6 * both)).sum()), int((both >= 10).sum())
