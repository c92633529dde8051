"""From features to neighbours."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ncclust.clustering.long_items import LONGEST_WHOLE, spans_of_windows, window_graph, with_item_neighbours
from ncclust.clustering.neighbour_graph import NeighbourGraph, Windows
from ncclust.clustering.overlapping_windows import most_overlaps, without_overlaps
from ncclust.pipelines.joint_evidence import joint_space
from ncclust.similarity.aligned_space import AlignedSpace, evalues
from ncclust.similarity.features import Features
from ncclust.similarity.nearest_neighbours import nearest
from ncclust.similarity.shards import by_evidence
from ncclust.similarity.spaces import DenseSpace, Space, SparseSpace
from ncclust.structures.sensitive.column_profiles import CHANNELS
from ncclust.structures.sensitive.embedding import embed, shipped_model
from ncclust.support.errors import NcclustError, UsageError
from ncclust.support.progress import working_on
from ncclust.support.ragged import Ragged
from ncclust.support.settings import PROFILES, STRUCTURES

KEPT = 100  # neighbours of an item that later stages see
KEPT_ALIGNED = 64  # the same, where each costs an alignment
MOST_SPARE = 500  # extra neighbours, since overlapping windows are removed
MOST_LISTED = 400_000_000
NO_LINKS = np.empty((0, 0), np.int32), np.empty((0, 0), np.float32)


class Neighbours(NamedTuple):
    graph: NeighbourGraph  # for the later stages
    listing: NeighbourGraph  # for neighbours.tsv


@working_on("finding neighbours")
def find_neighbours(features: Sequence[Features], listed: int | None, seed: int) -> Neighbours:
    """`listed` neighbours an item go in the listing; None lists all. The graph does not depend on it."""
    main, *further = by_evidence(features)
    if sum(part.evidence == PROFILES for part in features) > 1:
        from ncclust.reads.sensitive.network_model import with_shared_priors  # structures need none of its kernels

        main = with_shared_priors(main)
    size = len(main.ids)
    listed = min(size if listed is None else listed, max(size - 1, 0))
    if size * listed > MOST_LISTED:
        raise UsageError(
            f"--neighbours would list {size * listed:,} pairs, over the limit of {MOST_LISTED:,}; list fewer"
        )
    # Counts may be most of the memory, so they are not copied into that order.
    order, counts = main.content_order(), None if further else main.counts
    main = (main if counts is None else replace(main, counts=None)).take(order)
    items = NeighbourGraph(main.evidence, main.method, main.ids, main.intervals, *NO_LINKS, origins=main.origins)
    compared = items
    if main.columns is not None and not further and main.columns.sizes.max(initial=0) > LONGEST_WHOLE:
        spans = spans_of_windows(main.columns.sizes)
        parts = [main.columns[item][start:end] for item, start, end in spans.tolist()]
        main = replace(main, columns=Ragged.of(parts, parts[0][:0]))
        compared = window_graph(replace(items, windows=Windows(spans, *NO_LINKS)))
    space = _space(main, further) if counts is None else SparseSpace(counts, order)
    main = replace(main, columns=None)  # a copy that the space no longer needs
    spare = min(most_overlaps(compared.origins), MOST_SPARE) if main.evidence == STRUCTURES else 0

    def search(count: int) -> NeighbourGraph:
        neighbours, similarities = nearest(space, count + spare, seed)
        graph = replace(compared, neighbours=neighbours, similarities=similarities)
        if main.evidence == STRUCTURES:
            graph = without_overlaps(graph).closest(count)
        if compared is not items:
            graph = with_item_neighbours(items, Windows(spans, graph.neighbours, graph.similarities), count)
        if isinstance(space, DenseSpace):
            graph = replace(graph, vectors=space.vectors)
        elif isinstance(space, AlignedSpace):
            graph = replace(graph, evalues=evalues(graph.similarities, size - 1))
        return graph.reordered(np.argsort(order))

    kept = KEPT_ALIGNED if isinstance(space, AlignedSpace) else KEPT
    graph = search(kept)
    return Neighbours(
        graph, graph.closest(listed) if listed <= kept else search(listed if listed < size - 1 else space.size)
    )


def _space(main: Features, further: list[Features]) -> Space:
    if further:
        return joint_space([main, *further])
    if main.vectors is not None:
        return DenseSpace(main.vectors)
    if main.columns is None or main.columns.values.shape[1] != CHANNELS:
        raise NcclustError("the features hold no column profiles; run encode-structures again")
    return AlignedSpace(embed(main.columns, shipped_model()))
