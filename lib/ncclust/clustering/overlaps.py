"""Windows that overlap are one locus, not a family."""

from collections import defaultdict
from dataclasses import replace

import numpy as np

from ncclust.kernel.graph import ABSENT, NeighbourGraph
from ncclust.support.place import Place

SAME_WINDOW = 0.8  # of the longer one


def without_overlaps(graph: NeighbourGraph) -> NeighbourGraph:
    """Remove the links between items that share bases, on either strand."""
    if not any(graph.origins or ()):
        return graph
    loci = [origin or Place("", 0, 0, "+") for origin in graph.origins or ()]
    chroms, starts, ends, _ = map(np.array, zip(*loci, strict=True))
    chroms, others = np.unique(chroms, return_inverse=True)[1], graph.neighbours
    overlapping = (
        (chroms[others] == chroms[:, None]) & (starts[others] < ends[:, None]) & (starts[:, None] < ends[others])
    )
    order = np.argsort(overlapping, axis=1, kind="stable")

    def closed_up(values: np.ndarray, padding: float) -> np.ndarray:
        return np.take_along_axis(np.where(overlapping, padding, values), order, axis=1)

    return replace(graph, neighbours=closed_up(others, ABSENT), similarities=closed_up(graph.similarities, -np.inf))


def one_window_a_locus(graph: NeighbourGraph, groups: np.ndarray) -> np.ndarray:
    """Of a group's overlapping windows, the best linked stays. So does the stronger of a window's two strands."""
    if not any(graph.origins or ()):
        return groups
    items, neighbours, similarities = graph.links()
    inside = (groups[items] == groups[neighbours]) & (groups[items] >= 0)
    of_item = np.bincount(items[inside], similarities[inside], len(groups))
    of_group = np.bincount(groups + 1, of_item)[groups + 1]
    groups, kept = groups.copy(), defaultdict(list)
    for item in np.lexsort((graph.ids, -of_item.astype(np.float32), groups, -of_group.astype(np.float32))):
        if of_group[item] > 0 and (locus := (graph.origins or [])[item]):
            bins = [(locus.chrom, bin) for bin in range(locus.start >> 10, (locus.end >> 10) + 1)]
            if any(_repeats(locus, other, group == groups[item]) for bin in bins for other, group in kept[bin]):
                groups[item] = -1
            else:
                for bin in bins:
                    kept[bin].append((locus, groups[item]))
    return groups


def _repeats(locus: Place, other: Place, in_same_group: bool) -> bool:
    shared = min(locus.end, other.end) - max(locus.start, other.start)
    return shared > (0 if in_same_group else SAME_WINDOW * max(locus.end - locus.start, other.end - other.start))
