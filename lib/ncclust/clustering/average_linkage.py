"""Clusters from calibrated links: average linkage that stops by itself.

Two groups join if their links are, on average, both beyond chance for an input of this size and not much weaker than
their members' best links. The first test keeps unrelated items out; the second separates related families.
"""

from collections import deque
from dataclasses import dataclass
from itertools import islice

import numpy as np

from ncclust.clustering.agglomeration import best_ends
from ncclust.clustering.neighbour_graph import NeighbourGraph
from ncclust.support.progress import with_progress
from ncclust.support.settings import option

LARGE, FAR_LARGER = 24, 2  # members, and a ratio of members


@dataclass(frozen=True)
class LinkageSettings:
    link_evalue: float = option(0.02, "linkage: the E-value that joins two single items", minimum=1e-100, maximum=10)
    tightness: float = option(
        0.27, "linkage: least ratio of the mean link to the best links; higher splits more", minimum=0, maximum=1
    )
    no_link: float = 3.5  # the significance that an unlisted pair is taken to have; strength is counted from here
    least_best: float = 12.0  # an item's best link counts as at least this strong
    pooling: float = 2.5  # the mean strength that groups need falls by this times log(pairs)
    most_pooling: float = 7.0

    def needed(self, size: int) -> float:
        """The strength of a link that joins two single items, among `size`."""
        return max(np.log(max(size - 1, 1) / self.link_evalue) - self.no_link, 1)


def linkage_groups(graph: NeighbourGraph, settings: LinkageSettings) -> np.ndarray:
    """A group code for each item. Each round joins all groups that are each other's best choice."""
    size, listed = graph.neighbours.shape
    needed = settings.needed(size)
    items, neighbours, strength, relative = _weighted_links(graph, settings)
    # If an item's last neighbour is still significant, its list is full, and unlisted pairs may be related too.
    last = graph.similarities.min(axis=1, initial=np.finfo(np.float32).max) - settings.no_link
    floors = np.where((last >= needed) & (0 < listed < size - 1), last, 0)
    groups = np.arange(size)
    # Ties are between copies. A fixed shuffle of the ids settles them, and pairs many off in each round.
    rank = np.random.default_rng(0).permutation(size)[np.argsort(np.argsort(graph.ids))]
    ends, sums = np.array([items, neighbours]), np.array([strength, relative, np.ones(len(items))])
    progress = with_progress(range(size), "clustering", size)  # a step for each merge
    while True:
        ends, sums = _contracted(ends, sums, size)
        (total, relative, links), sizes = sums, np.bincount(groups, minlength=size)
        pairs, smaller = sizes[ends].prod(axis=0), sizes[ends].min(axis=0)
        floor = (np.bincount(groups, floors, size)[ends] / sizes[ends]).min(axis=0)
        # One item that resembles two large families is no evidence on their unlisted pairs.
        is_broad = links >= smaller * np.minimum(smaller / max(listed, 1), 1)
        mean = (total + is_broad * (2 * pairs - links) * np.minimum(floor, total / links)) / (2 * pairs)
        tightness = relative * mean / total
        pooled = mean + np.minimum(settings.pooling * np.log(pairs), settings.most_pooling)
        able = (pooled >= needed) & (tightness >= settings.tightness)
        if not able.any():
            return groups
        target = _targets(ends[:, able], tightness[able].astype(np.float32), sizes, rank)
        groups, ends = target[groups], target[ends]
        deque(islice(progress, int(np.count_nonzero(target != np.arange(size)))), maxlen=0)


def _contracted(ends: np.ndarray, sums: np.ndarray, size: int) -> tuple[np.ndarray, np.ndarray]:
    """One link for each two groups, with the sums of those that it replaces."""
    between = ends[0] != ends[1]
    codes, link = np.unique((ends.min(axis=0) * size + ends.max(axis=0))[between], return_inverse=True)
    return np.array(np.divmod(codes, size)), np.array([np.bincount(link, row[between], len(codes)) for row in sums])


def _targets(ends: np.ndarray, tightness: np.ndarray, sizes: np.ndarray, rank: np.ndarray) -> np.ndarray:
    """The group that each becomes part of. A large group takes in at once all far smaller ones that like it best.

    It would otherwise grow by one a round, and the rounds would grow with the family.
    """
    size, ties = len(sizes), rank[ends[0]] ^ rank[ends[1]]
    target, best = np.arange(size), best_ends(ends, -tightness, ties, size)
    large, small = sizes[ends[::-1]], sizes[ends]
    joining = best & (large >= LARGE) & (large >= FAR_LARGER * small)
    target[ends[joining]] = ends[::-1][joining]
    merged = ends[:, best.all(axis=0) & ~joining.any(axis=0)]
    kept, absorbed = np.take_along_axis(merged, rank[merged].argsort(axis=0), axis=0)
    target[absorbed] = kept
    while (target != target[target]).any():
        target = target[target]
    return target


def margins(graph: NeighbourGraph, labels: np.ndarray, settings: LinkageSettings) -> np.ndarray:
    """How far each item's best link into its cluster exceeds both chance and its best link out: 0 to 1."""
    chance = max(np.log(max(len(labels), 1)) - settings.no_link, 1)
    items, neighbours, significance = graph.links(graph.similarities > chance + settings.no_link)
    strength, inside = significance - settings.no_link, labels[items] == labels[neighbours]
    own, rival = np.zeros(len(labels)), np.full(len(labels), chance)
    for ends in (items, neighbours):
        np.maximum.at(own, ends[inside], strength[inside].astype(float))
        np.maximum.at(rival, ends[~inside], strength[~inside].astype(float))
    return 1 - rival / np.maximum(own, rival)


def _weighted_links(graph: NeighbourGraph, settings: LinkageSettings) -> tuple[np.ndarray, ...]:
    """The links that can matter: both ends, the strength, and the strength over that of the ends' best links."""
    # Most links of a large input are chance, so they are left out before they take memory.
    least, best = settings.needed(len(graph.ids)) - settings.most_pooling, np.zeros(len(graph.ids))
    *ends, significance = graph.links(graph.similarities >= min(least, settings.least_best) + settings.no_link)
    for items in ends:
        np.maximum.at(best, items, significance.astype(float) - settings.no_link)
    hopeful, best = np.append(best >= least, False), np.maximum(best, settings.least_best)
    kept = (graph.similarities > settings.no_link) & hopeful[:-1, None] & hopeful[graph.neighbours]
    items, neighbours, significance = graph.links(kept)
    strength = significance.astype(float) - settings.no_link
    return items, neighbours, strength, strength / np.sqrt(best[items] * best[neighbours])
