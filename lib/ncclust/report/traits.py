"""What sets a cluster's read profiles apart, in plain words."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ncclust.kernel.features import offsets_of
from ncclust.profiles.groups import BlockGroups
from ncclust.profiles.piles import oriented
from ncclust.profiles.segments import Segments
from ncclust.report.content import listed

LEAST_SEPARATION = 0.2  # of the chance that a member outranks another locus, from one half
MOST_TRAITS = 3


@dataclass(frozen=True)
class Trait:
    values: np.ndarray  # a locus
    low: str  # how a cluster is described if its values are low
    high: str
    amount: Callable[[float], str]


class Traits:
    def __init__(self, groups: BlockGroups) -> None:
        loci, (start, end) = Segments(groups.offsets), oriented(groups)
        share, length, percent_of_reads = loci.shares(groups.tags.height), end - start, "{:.0%} of reads".format
        main = groups.block == 1
        in_main = loci.shares(groups.tags.height * main)
        lead, trail = loci.sum(in_main * start), loci.max(end) - loci.sum(in_main * end)
        self._traits = [
            Trait(loci.sum(share * length), "short reads", "long reads", "{:.0f} nt".format),
            Trait(_commonest(loci, start, in_main), "ragged 5' ends", "exact 5' ends", "{:.0%} at one base".format),
            Trait(_commonest(loci, end, in_main), "ragged 3' ends", "exact 3' ends", "{:.0%} at one base".format),
            Trait(loci.max(end), "short loci", "long loci", "{:.0f} nt".format),
            Trait(groups.block_counts(), "few blocks of reads", "many blocks of reads", "{:.0f}".format),
            Trait(loci.sum(share * main), "a weak main block", "a dominant main block", percent_of_reads),
            Trait(
                (lead + 5) / (lead + trail + 10),
                "its main block near the 5' end",
                "its main block near the 3' end",
                "{:.0%} of the way along".format,
            ),
            Trait(
                loci.sum(share * (groups.tags.mappings > 1)),
                "little multi-mapping",
                "much multi-mapping",
                percent_of_reads,
            ),
        ]
        self._ranks = [_ranks(trait.values.round(6)) for trait in self._traits]
        self._size = len(groups)

    def sentence(self, members: np.ndarray) -> str:
        """The traits by which the members rank furthest from the other loci, with the medians of both."""
        others = np.ones(self._size, np.bool_)
        others[members] = False
        if not others.any():
            return ""
        found = []
        for trait, ranks in zip(self._traits, self._ranks, strict=True):
            separation = (ranks[members].mean() - ranks[others].mean()) / self._size
            own, usual = (trait.amount(np.median(trait.values[loci])) for loci in (members, others))
            if abs(separation) >= LEAST_SEPARATION and own != usual:
                words = trait.high if separation > 0 else trait.low
                found.append((-abs(separation), f"{words} ({own}, against {usual.split()[0]})"))
        if not found:
            return "No single trait sets it apart."
        return f"Compared with the other loci, it has {listed([words for _, words in sorted(found)[:MOST_TRAITS]])}."


def _commonest(loci: Segments, positions: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """The weight on each locus's heaviest position."""
    offsets = offsets_of(loci.max(positions) + 1)
    return Segments(offsets).max(np.bincount(offsets[loci.owner] + positions, weights, offsets[-1]))


def _ranks(values: np.ndarray) -> np.ndarray:
    """Ties share the mean of their ranks."""
    _, group, sizes = np.unique(values, return_inverse=True, return_counts=True)
    return (sizes.cumsum() - (sizes - 1) / 2)[group]
