"""Places for all items on a plane, at a cost linear in their number.

Linked items attract each other and items drawn at random repel, as in LargeVis (Tang et al., 2016) and UMAP.
"""

import numpy as np

from ncclust.clustering.clusters import UNCLUSTERED
from ncclust.clustering.representatives import relative_links
from ncclust.kernel.graph import NeighbourGraph
from ncclust.support.compiled import compiled

NEAREST = 8
SWEEPS = 60
REPULSIONS = 3  # for each attraction
ELBOW_ROOM = 0.5  # attraction fades within this squared distance, so that a tight cluster still shows its size
PULL_ACROSS_CLUSTERS = 0.15
GOLDEN_ANGLE = np.pi * (3 - np.sqrt(5))


def item_places(graph: NeighbourGraph, labels: np.ndarray, order: list[int]) -> np.ndarray:
    """Rows of x and y, from 0 to 1. `order` lists the clusters with similar ones side by side."""
    random = np.random.default_rng(0)
    places = _starting_places(labels, order) + random.normal(0, 0.3, (len(labels), 2))
    items, others, strength = relative_links(graph, NEAREST)
    pulls = strength * np.where(labels[items] == labels[others], 1, PULL_ACROSS_CLUSTERS)
    _settle(places, items, others.astype(np.int64), pulls, random.permutation(len(labels)), SWEEPS)
    places -= places.min(axis=0)
    return places / np.maximum(places.max(axis=0), 1e-9)


def _starting_places(labels: np.ndarray, order: list[int]) -> np.ndarray:
    """Clusters lie on a disc in sectors that follow `order`; the other items are strewn over it."""
    angle, depth = np.arange(len(labels)) * GOLDEN_ANGLE, (np.arange(len(labels)) + 0.5) / len(labels)
    clustered = labels != UNCLUSTERED
    if order:
        rank = np.argsort(order)[np.searchsorted(np.sort(order), labels[clustered])]
        angle[clustered] = 2 * np.pi * rank / len(order)
        depth[clustered] = 1 - rank * GOLDEN_ANGLE / (2 * np.pi) % 1
    return 10 * np.sqrt(depth)[:, None] * np.stack([np.cos(angle), np.sin(angle)], axis=1)


@compiled
def _settle(
    places: np.ndarray, items: np.ndarray, others: np.ndarray, pulls: np.ndarray, strangers: np.ndarray, sweeps: int
) -> None:
    turn = 0
    for sweep in range(sweeps):
        rate = 1 - sweep / sweeps
        for link in range(len(items)):
            item, other = items[link], others[link]
            across, down = places[other, 0] - places[item, 0], places[other, 1] - places[item, 1]
            squared = across * across + down * down
            step = 0.5 * rate * pulls[link] * squared / ((ELBOW_ROOM + squared) * (1 + squared))
            x, y = places[item, 0] + step * across, places[item, 1] + step * down
            places[other, 0] -= step * across
            places[other, 1] -= step * down
            for _ in range(REPULSIONS):
                turn = turn + 1 if turn + 1 < len(strangers) else 0
                across, down = x - places[strangers[turn], 0], y - places[strangers[turn], 1]
                squared = across * across + down * down
                step = 0.5 * rate / ((0.1 + squared) * (1 + squared))
                x, y = x + step * across, y + step * down
            places[item, 0], places[item, 1] = x, y
        turn = (turn + 7919 * sweep) % len(strangers)
