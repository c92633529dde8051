"""One locus for one hairpin. The arms of a plant miRNA often lie further apart than the widest gap within a locus."""

import numpy as np

from ncclust.reads.counting.tag_table import Tags
from ncclust.reads.io.genome import Genome
from ncclust.reads.mirnas.duplex import ENERGY, LONGEST_MATURE, PAIRS, best_hairpin, codes_of, perfect_energy, star_of
from ncclust.support.intervals import Interval
from ncclust.support.segments import Segments

SHORTEST_ARM_READ, LONGEST_ARM_READ = 19, 26
SLACK = 3  # of a 5' end, in nt
LEAST_SHARE = 0.5  # of the joined reads, for mature and star; it keeps siRNAs of inverted repeats apart
FEWEST_PAIRS, LEAST_STABILITY = 15, 0.5  # the latter against a perfect duplex


def join_hairpins(tags: Tags, opens: np.ndarray, is_high: np.ndarray, genome: Genome, longest: int) -> int:
    """`opens` marks the sorted tags that open a group. Clears it between a high group's mature read and its star.

    The star must be sequenced, but may have too few reads for a locus. Returns how many hairpins were joined.
    """
    groups, five_prime = Segments(np.append(np.flatnonzero(opens), len(tags))), tags.oriented_starts()
    firsts, ends, top = groups.offsets[:-1], groups.max(tags.end), groups.argmax(tags.height)
    genome.keep(
        [_interval(tags, row, ends[group]) for group, row in zip(np.flatnonzero(is_high), firsts[is_high], strict=True)]
    )
    on_top = groups.sum(tags.height * (np.abs(five_prime - groups.spread(five_prime[top])) <= SLACK))
    matures = top[is_high & _has_mature_length(tags, top) & (on_top >= LEAST_SHARE / 2 * groups.sum(tags.height))]
    stretches = genome.stretches([_interval(tags, row, tags.end[row]) for row in matures], longest)
    keys, joined = tags.track() << 34 | tags.start, 0
    for row, stretch in zip(matures, stretches, strict=True):
        near = np.arange(*np.searchsorted(keys, keys[row] + [-longest, longest]))
        if stretch is None or not opens[near[1:]].any():
            continue
        codes, start = codes_of(stretch.sequence), stretch.lead
        end = min(start + int(tags.end[row] - tags.start[row]), start + LONGEST_MATURE, len(codes))
        duplex = best_hairpin(codes, start, end, longest - 2 * LONGEST_MATURE) if start >= 0 else (0, 0, 0, 0)
        if duplex[PAIRS] < FEWEST_PAIRS or duplex[ENERGY] > LEAST_STABILITY * perfect_energy(codes, start, end):
            continue
        offsets = five_prime[near] - five_prime[row] + start - star_of(duplex, start, end)[0]
        stars = near[(np.abs(offsets) <= SLACK) & _has_mature_length(tags, near)]
        if len(stars):
            first, last = groups.owner[min(row, stars[0])], groups.owner[max(row, stars[-1])]
            reads = tags.height[groups.offsets[first] : groups.offsets[last + 1]].sum()
            borders = groups.offsets[first + 1 : last + 1]
            if opens[borders].any() and on_top[groups.owner[row]] + tags.height[stars].sum() >= LEAST_SHARE * reads:
                opens[borders], joined = False, joined + 1
    return joined


def _has_mature_length(tags: Tags, rows: np.ndarray) -> np.ndarray:
    lengths = tags.end[rows] - tags.start[rows]
    return (lengths >= SHORTEST_ARM_READ) & (lengths <= LONGEST_ARM_READ)


def _interval(tags: Tags, row: int, end: int) -> Interval:
    return Interval(tags.contigs[tags.contig[row]], int(tags.start[row]), int(end), "-" if tags.minus[row] else "+")
