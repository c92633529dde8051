"""From features to neighbours."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ncclust.kernel.features import Features
from ncclust.kernel.graph import NeighbourGraph
from ncclust.kernel.neighbours import nearest
from ncclust.kernel.spaces import DenseSpace, Space, SparseSpace
from ncclust.pipelines.shards import by_evidence
from ncclust.support.errors import UsageError

KEPT = 100  # neighbours of an item that later stages see
MOST_LISTED = 400_000_000


class Neighbours(NamedTuple):
    graph: NeighbourGraph  # for the later stages
    listing: NeighbourGraph  # for neighbours.tsv


def find_neighbours(features: Sequence[Features], listed: int | None, seed: int) -> Neighbours:
    """`listed` neighbours an item go in the listing; None lists all. The graph does not depend on it."""
    main, *further = by_evidence(features)
    size = len(main.ids)
    listed = min(size if listed is None else listed, max(size - 1, 0))
    if size * listed > MOST_LISTED:
        raise UsageError(
            f"--neighbours would list {size * listed:,} pairs, over the limit of {MOST_LISTED:,}; list fewer"
        )
    order = main.content_order()
    main = main.take(order)
    space = _space(main, further)

    def search(count: int) -> NeighbourGraph:
        graph = NeighbourGraph(main.evidence, main.method, main.ids, main.places, *nearest(space, count, seed))
        vectors = space.vectors if isinstance(space, DenseSpace) else None
        return replace(graph, vectors=vectors, origins=main.origins).reordered(np.argsort(order))

    graph = search(KEPT)
    return Neighbours(graph, graph.closest(listed) if listed <= KEPT else search(listed))


def _space(main: Features, further: list[Features]) -> Space:
    if further:
        from ncclust.pipelines.evidence import joint_space

        return joint_space([main, *further])
    return SparseSpace(main.counts) if main.counts is not None else DenseSpace(main.vectors)
