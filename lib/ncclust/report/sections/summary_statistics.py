"""What sets a cluster's read profiles apart, in plain words."""

from dataclasses import dataclass

import numpy as np

from ncclust.reads.loci.block_groups import BlockGroups
from ncclust.reads.loci.read_profiles import oriented
from ncclust.report.content import counted, listed
from ncclust.support.ragged import offsets_of
from ncclust.support.segments import Segments

LEAST_SEPARATION = 0.2  # from one half, of the chance that a member outranks another locus
MOST_STATISTICS = 3


@dataclass(frozen=True)
class Statistic:
    low: str  # what a cluster has if its values are low
    high: str
    amount: str  # a format: the number, then any words
    notable: float  # a smaller difference is not reported, however consistent


READ_LENGTH = Statistic("short reads", "long reads", "{:.0f} nt", 2)
FIVE_PRIME = Statistic("ragged 5' ends", "exact 5' ends", "{:.0%} at one base", 0.1)
THREE_PRIME = Statistic("ragged 3' ends", "exact 3' ends", "{:.0%} at one base", 0.15)
EXTENT = Statistic("short loci", "long loci", "{:.0f} nt", 15)
BLOCKS = Statistic("few blocks", "many blocks", "{:.0f}", 2)
DOMINANCE = Statistic("reads spread over several blocks", "one dominant block", "{:.0%} in the main block", 0.12)
SIDE = Statistic("its main block near the 5' end", "its main block near the 3' end", "{:.0%} of the way along", 0.2)
SHARING = Statistic("reads that map only here", "reads that map to several loci", "{:.0%} multi-mapped", 0.7)


class SummaryStatistics:
    def __init__(self, groups: BlockGroups) -> None:
        from scipy.stats import rankdata

        parts = groups.in_parts(_statistics)
        self._values = {statistic: np.concatenate([part[statistic] for part in parts]) for statistic in parts[0]}
        self._ranks = {statistic: rankdata(values.round(6)) for statistic, values in self._values.items()}
        self._size = len(groups)

    def sentence(self, members: np.ndarray) -> str:
        """The statistics in which the members differ most, and most consistently: their median and the others'."""
        others = np.ones(self._size, np.bool_)
        others[members] = False
        if not others.any():
            return ""
        found = []
        for statistic, values in self._values.items():
            ranks = self._ranks[statistic]
            separation = abs(ranks[members].mean() - ranks.mean()) / others.sum()
            if separation < LEAST_SEPARATION:
                continue
            own, usual = np.median(values[members]), np.median(values[others])
            if (size := abs(own - usual) / statistic.notable) >= 1:
                amounts = f"{statistic.amount.format(own)}, against {statistic.amount.format(usual).split()[0]}"
                found.append(
                    (-separation * min(size, 3), f"{statistic.high if own > usual else statistic.low} ({amounts})")
                )
        if not found:
            length, blocks, extent = (round(np.median(self._values[t][members])) for t in (READ_LENGTH, BLOCKS, EXTENT))
            typical = f"reads of {length} nt in {counted(blocks, 'block')} over {extent} nt"
            return f"A typical member has {typical}; no single statistic sets the cluster apart."
        return (
            f"Compared with the other loci, it has {listed([words for _, words in sorted(found)[:MOST_STATISTICS]])}."
        )


def _statistics(groups: BlockGroups) -> dict[Statistic, np.ndarray]:
    loci, (start, end), main = Segments(groups.offsets), oriented(groups), groups.block == 1
    share, in_main = loci.shares(groups.tags.height), loci.shares(groups.tags.height * main)
    lead, trail = loci.sum(in_main * start), loci.max(end) - loci.sum(in_main * end)
    return {
        READ_LENGTH: loci.sum(share * (end - start)),
        FIVE_PRIME: _commonest(loci, start, in_main),
        THREE_PRIME: _commonest(loci, end, in_main),
        EXTENT: loci.max(end),
        BLOCKS: groups.block_counts(),
        DOMINANCE: loci.sum(share * main),
        SIDE: (lead + 5) / (lead + trail + 10),  # a half where the locus is one stack
        SHARING: loci.sum(share * (groups.tags.mappings > 1)),
    }


def _commonest(loci: Segments, positions: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """The weight on each locus's heaviest position."""
    offsets = offsets_of(loci.max(positions) + 1)
    return Segments(offsets).max(np.bincount(offsets[loci.owner] + positions, weights, offsets[-1]))
