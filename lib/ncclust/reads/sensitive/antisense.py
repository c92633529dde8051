"""What the loci of the other strand say of a locus: their share of the reads, ping-pong, and Dicer's duplexes."""

import numpy as np

from ncclust.reads.loci.block_groups import BlockGroups
from ncclust.support.compiled import compiled
from ncclust.support.parallel import thread_map
from ncclust.support.segments import Segments

OVERLAPS = 30  # of the 5' ends of two reads on opposite strands, in nt
PING_PONG = 10
DICED = (19, 20, 22)  # duplexes of 21, 22 and 24 nt with 2-nt overhangs
PSEUDOCOUNT = 10


def antisense_descriptors(groups: BlockGroups) -> np.ndarray:
    """For each locus: the antisense share of the reads in it, and the shares of ping-pong and of diced overlaps."""
    tags, loci = groups.tags, Segments(groups.offsets)
    five_prime = (tags.contig.astype(np.int64) << 34) + np.where(tags.minus, tags.end - 1, tags.start)
    first, last = loci.min(five_prime), loci.max(five_prime)
    overlaps = np.zeros((len(groups), OVERLAPS + 1))

    def of_strand(minus: bool) -> np.ndarray:
        """The antisense reads of its loci. Also fills their overlaps."""
        step = -1 if minus else 1
        theirs, own = np.flatnonzero(tags.minus != minus), np.flatnonzero(tags.minus == minus)
        ends, end_of_tag = np.unique(step * five_prime[theirs], return_inverse=True)
        reads = np.bincount(end_of_tag, tags.height[theirs]).astype(np.float64)
        positions = step * five_prime[own]
        nearest = np.searchsorted(ends, positions)
        _add_overlaps(positions, tags.height[own], loci.owner[own], nearest, ends, np.sqrt(reads), overlaps)
        low, high = (-last, -first) if minus else (first, last)
        total = np.append(0, np.cumsum(reads))
        inside = total[np.searchsorted(ends, high + OVERLAPS)] - total[np.searchsorted(ends, low)]
        return inside * (tags.minus[groups.offsets[:-1]] == minus)

    antisense = np.add(*thread_map(of_strand, (False, True)))
    shares = overlaps / (overlaps.sum(axis=1, keepdims=True) + PSEUDOCOUNT)
    columns = [antisense / (antisense + groups.heights() + 1e-9), shares[:, PING_PONG], shares[:, DICED].max(axis=1)]
    return np.column_stack(columns).round(3)


@compiled
def _add_overlaps(
    positions: np.ndarray,
    reads: np.ndarray,
    locus: np.ndarray,
    nearest: np.ndarray,
    ends: np.ndarray,
    weights: np.ndarray,
    overlaps: np.ndarray,
) -> None:
    for tag in range(len(positions)):
        end = nearest[tag]
        while end < len(ends) and ends[end] - positions[tag] < OVERLAPS:
            overlaps[locus[tag], ends[end] - positions[tag] + 1] += np.sqrt(reads[tag]) * weights[end]
            end += 1
