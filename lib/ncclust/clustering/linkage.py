"""Clusters from calibrated links: average linkage that stops by itself.

Two groups join if their links are, on average, both beyond chance for an input of this size and not much weaker than
their members' best links. The first test keeps items without relatives out; the second parts related families.
"""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from ncclust.kernel.graph import NeighbourGraph
from ncclust.support.settings import option


@dataclass(frozen=True)
class LinkageSettings:
    link_evalue: float = option(0.02, "linkage: the E-value that joins two single items", minimum=1e-100, maximum=10)
    tightness: float = option(0.25, "linkage: mean link over best links; higher splits more", minimum=0, maximum=1)
    no_link: float = 4.0  # the significance that an unlisted pair is taken to have; strength is counted from here
    least_best: float = 12.0  # an item's best link counts as at least this strong
    small_pooling: float = 2.0  # many links say more than one: the mean they need falls by this times log(size)
    large_pooling: float = 0.5  # the same for the larger of the two groups
    most_pooling: float = 4.0

    def needed(self, size: int) -> float:
        """The strength of a link that joins two single items, among `size`."""
        return max(np.log(max(size - 1, 1) / self.link_evalue) - self.no_link, 1)


def linkage_groups(graph: NeighbourGraph, settings: LinkageSettings) -> np.ndarray:
    """A group code for each item. Each round joins all groups that are each other's best choice."""
    size, needed = len(graph.ids), settings.needed(len(graph.ids))
    items, neighbours, weights = _weighted_links(graph, settings)
    groups, live = np.arange(size), np.ones(size, bool)
    # Ties are between copies. A fixed shuffle of the ids settles them, and pairs many off in each round.
    rank = np.random.default_rng(0).permutation(size)[np.argsort(np.argsort(graph.ids))]
    while live.any():
        sizes, source, target = np.bincount(groups, minlength=size), groups[items], groups[neighbours]
        open_links = (source != target) & (live[source] | live[target])
        sums = csr_array((weights[open_links], (source[open_links], target[open_links])), shape=(size, size))
        links = (sums + sums.T).tocoo()
        one, other = sizes[links.row], sizes[links.col]
        # In a family larger than the lists most pairs are unlisted for want of room, so only free places count.
        free = sizes * graph.neighbours.shape[1] - np.bincount(source[source == target], minlength=size)
        mean = links.data / np.maximum(
            np.minimum(one * other, free[links.row]) + np.minimum(one * other, free[links.col]), 2
        )
        pooling = settings.small_pooling * np.log(np.minimum(one, other)) + settings.large_pooling * np.log(
            np.maximum(one, other)
        )
        able = (mean.real + np.minimum(pooling, settings.most_pooling) >= needed) & (mean.imag >= settings.tightness)
        live = np.bincount(links.row[able], minlength=size) > 0
        groups = _mutual_choices(links.row[able], links.col[able], mean.imag[able], rank)[groups]
    return groups


def margins(graph: NeighbourGraph, labels: np.ndarray, settings: LinkageSettings) -> np.ndarray:
    """How far each item's best link into its cluster exceeds both chance and its best link out: 0 to 1."""
    items, neighbours, significance = graph.links()
    strength, inside = significance - settings.no_link, labels[items] == labels[neighbours]
    own, rival = np.zeros(len(labels)), np.full(len(labels), max(np.log(max(len(labels), 1)) - settings.no_link, 1))
    for ends in (items, neighbours):
        np.maximum.at(own, ends[inside], strength[inside].astype(float))
        np.maximum.at(rival, ends[~inside], strength[~inside].astype(float))
    return 1 - rival / np.maximum(own, rival)


def _weighted_links(graph: NeighbourGraph, settings: LinkageSettings) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """A complex weight carries two sums through scipy's merging: the strength, and the strength over the best."""
    items, neighbours, significance = graph.links()
    strength = significance.astype(float) - settings.no_link
    best = np.zeros(len(graph.ids))
    np.maximum.at(best, items, strength)
    np.maximum.at(best, neighbours, strength)
    hopeful = best >= settings.needed(len(graph.ids)) - settings.most_pooling
    kept = (strength > 0) & hopeful[items] & hopeful[neighbours]
    items, neighbours, best = items[kept], neighbours[kept], np.maximum(best, settings.least_best)
    return items, neighbours, strength[kept] * (1 + 1j / np.sqrt(best[items] * best[neighbours]))


def _mutual_choices(groups: np.ndarray, partners: np.ndarray, scores: np.ndarray, rank: np.ndarray) -> np.ndarray:
    """For each group, the group it becomes part of."""
    order = np.lexsort((rank[groups] ^ rank[partners], -scores.astype(np.float32), groups))
    choosers, first = np.unique(groups[order], return_index=True)
    everyone = np.arange(len(rank))
    choice = everyone.copy()
    choice[choosers] = partners[order][first]
    return np.where((choice[choice] == everyone) & (rank[choice] < rank), choice, everyone)
