"""Long items are compared and clustered in overlapping windows, so that each can hold several motifs."""

from dataclasses import replace

import numpy as np

from ncclust.clustering.assignment import UNCLUSTERED, numbered_by_size
from ncclust.clustering.neighbour_graph import ABSENT, NeighbourGraph, Windows
from ncclust.support.intervals import Interval, window_spans, within
from ncclust.support.ragged import ranks_in_runs, run_starts

LONGEST_WHOLE = 600
WINDOW, STEP = 400, 240


def spans_of_windows(lengths: np.ndarray) -> np.ndarray:
    """Rows of item, start and end."""
    spans = [
        (item, *span)
        for item, length in enumerate(lengths.tolist())
        for span in window_spans(length, WINDOW if length > LONGEST_WHOLE else length, STEP)
    ]
    return np.array(spans, np.int32).reshape(-1, 3)


def locus_of_part(name: str, origin: Interval | None, start: int, end: int) -> Interval:
    """On the genome if the item has a locus there, or else on the item itself."""
    part = Interval(name, start, end, "+")
    return within(origin, part) if origin else part


def window_graph(graph: NeighbourGraph) -> NeighbourGraph:
    """The graph whose items are the windows. A window of a long item has its start added to the id."""
    if graph.windows is None:
        return graph
    counts, ids, origins = np.bincount(graph.windows.spans[:, 0]), [], []
    for item, start, end in graph.windows.spans.tolist():
        name, origin = graph.ids[item], graph.origins[item] if graph.origins else None
        ids.append(f"{name}\t{start}" if counts[item] > 1 else name)
        origins.append(locus_of_part(name, origin, start, end) if counts[item] > 1 else origin)
    found = graph.windows.neighbours, graph.windows.similarities
    return NeighbourGraph(graph.evidence, graph.method, ids, [None] * len(ids), *found, origins=origins)


def window_owners(graph: NeighbourGraph) -> np.ndarray:
    return np.arange(len(graph.ids)) if graph.windows is None else graph.windows.spans[:, 0].astype(np.int64)


def with_item_neighbours(graph: NeighbourGraph, windows: Windows, count: int) -> NeighbourGraph:
    """Two items are as similar as their best windows, less an allowance for the number of windows."""
    owners, present = windows.spans[:, 0], windows.neighbours != ABSENT
    items, others = owners[np.nonzero(present)[0]], owners[windows.neighbours[present]]
    allowance = np.log(np.bincount(owners)).astype(np.float32)
    similarities = windows.similarities[present] - allowance[items] - allowance[others]
    order = np.lexsort((-similarities, others, items))
    best = order[run_starts(items[order], others[order]) & (items != others)[order]]
    best = best[np.lexsort((-similarities[best], items[best]))]
    rank = ranks_in_runs(items[best])
    best, rank = best[rank < count], rank[rank < count]
    neighbours = np.full((len(graph.ids), min(count, len(graph.ids) - 1)), ABSENT, np.int32)
    closeness = np.full(neighbours.shape, -np.inf, np.float32)
    neighbours[items[best], rank], closeness[items[best], rank] = others[best], similarities[best]
    return replace(graph, neighbours=neighbours, similarities=closeness, windows=windows)


def best_windows(owners: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """For each item, its window in the cluster with the lowest number. Items that share motifs then choose alike."""
    order = np.lexsort((labels, labels == UNCLUSTERED, owners))
    return order[run_starts(owners[order])]


def numbered_windows(owners: np.ndarray, groups: np.ndarray, min_size: int, ids: list[str]) -> np.ndarray:
    """Cluster numbers for windows. Clusters that are some item's best come first, by their number of such items."""
    labels = numbered_by_size(groups, min_size, ids)
    if len(owners) == owners.max(initial=-1) + 1:
        return labels
    items = np.bincount(labels[best_windows(owners, labels)], minlength=labels.max() + 1)[1:]
    return np.append(UNCLUSTERED, np.argsort(np.argsort(-items, kind="stable")) + 1).astype(np.int32)[labels]
