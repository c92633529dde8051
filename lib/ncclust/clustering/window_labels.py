"""Between a cluster for each item, as tables have it, and one for each window, as refinement needs it."""

import numpy as np

from ncclust.clustering.assignment import UNCLUSTERED, Clusters
from ncclust.clustering.long_items import best_windows, window_graph, window_owners
from ncclust.clustering.neighbour_graph import NeighbourGraph
from ncclust.support.ragged import Ragged, offsets_of, ranges, run_starts


def motifs_by_item(graph: NeighbourGraph, labels: np.ndarray, hairpins: np.ndarray | None = None) -> Ragged | None:
    """`Clusters.motifs`, from rows for the graph's windows. None where the items' own clusters say it all."""
    rows = np.column_stack([labels, np.zeros((len(labels), 2), np.int64) if hairpins is None else hairpins])
    if graph.windows is None and not rows[:, 1:].any():
        return None
    return Ragged(offsets_of(np.bincount(window_owners(graph))), rows[_along_items(graph)])


def motifs_by_window(clusters: Clusters, graph: NeighbourGraph) -> tuple[np.ndarray, np.ndarray]:
    """Each window's cluster, and its short hairpin. The table may be a user's own, or edited: its `cluster` holds."""
    owners = window_owners(graph)
    rows, wanted = np.zeros((len(owners), 3), np.int64), clusters.labels[owners]
    if (motifs := clusters.motifs) is not None:
        fits = motifs.sizes == np.bincount(owners)
        order = _along_items(graph)
        rows[order[fits[owners[order]]]] = motifs.values[ranges(motifs.offsets[:-1][fits], motifs.offsets[1:][fits])]
    labels = rows[:, 0]
    listed = labels[best_windows(owners, labels)][owners]
    is_own = np.where(listed == UNCLUSTERED, _is_best_linked(graph, wanted), labels == listed)
    is_further = (wanted != UNCLUSTERED) & (labels > wanted)
    return np.where(is_own, wanted, labels * is_further).astype(np.int32), rows[:, 1:]


def _along_items(graph: NeighbourGraph) -> np.ndarray:
    """The windows by item, and from 5' to 3'."""
    return np.arange(len(graph.ids)) if graph.windows is None else np.lexsort(graph.windows.spans.T[1::-1])


def _is_best_linked(graph: NeighbourGraph, wanted: np.ndarray) -> np.ndarray:
    """True for each item's window that is most like the other members of the item's cluster."""
    if graph.windows is None:
        return np.ones(len(wanted), bool)
    owners, (windows, others, similarities) = window_owners(graph), window_graph(graph).links()
    counts = (wanted[windows] == wanted[others]) & (owners[windows] != owners[others])
    # Squares let one true link outweigh the many that chance gives.
    strength = np.bincount(windows[counts], np.maximum(similarities[counts], 0) ** 2, len(owners))
    order, is_best = np.lexsort((graph.windows.spans[:, 1], -strength, owners)), np.zeros(len(owners), bool)
    is_best[order] = run_starts(owners[order])
    return is_best
