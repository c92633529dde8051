"""The Markov cluster process (van Dongen, 2000) on a sparse graph."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array, diags_array

from ncclust.clustering.neighbour_graph import NeighbourGraph
from ncclust.support.compiled import compiled
from ncclust.support.parallel import spans, thread_map
from ncclust.support.ragged import offsets_of
from ncclust.support.settings import option

NEGLIGIBLE = 1e-5  # of a node's largest flow
WIDEST = 1400  # flows kept for a node
SETTLED = 1e-4
MOST_STEPS = 200


@dataclass(frozen=True)
class MclSettings:
    inflation: float = option(20.0, "MCL: higher gives smaller clusters", minimum=1.1, maximum=100)
    pre_inflation: float = option(
        20.0, "MCL: the power that similarities are raised to first", minimum=0.1, maximum=100
    )


def symmetric_weights(graph: NeighbourGraph) -> csr_array:
    """Two items are linked if either lists the other with a positive similarity."""
    items, neighbours, similarities = graph.links()
    size = len(graph.ids)
    weights = csr_array((np.maximum(similarities, 0).astype(np.float64), (items, neighbours)), shape=(size, size))
    return weights.maximum(weights.T).tocsr()


def markov_clusters(weights: csr_array, settings: MclSettings) -> np.ndarray:
    """A group code for each node of a symmetric graph. As in `mcl`, a node's loop weighs as much as its best edge."""
    size = weights.shape[0]
    if not size:
        return np.empty(0, np.int64)
    loops = weights.max(axis=1).toarray().ravel()
    flow = (weights + diags_array(np.where(loops > 0, loops, 1))).tocsr()
    flow, _ = _step(diags_array(np.ones(size)).tocsr(), flow, settings.pre_inflation)
    for _ in range(MOST_STEPS):
        previous, (flow, chaos) = flow, _step(flow, flow, settings.inflation)
        # Even flows can still be on their way to an attractor.
        if chaos < SETTLED and abs(flow - previous).max() < SETTLED:
            break
    return _attractor_systems(flow)


def _attractor_systems(flow: csr_array) -> np.ndarray:
    """Attractors that share their flow form a cluster. Any other node joins the one that draws most of its flow."""
    from scipy.sparse.csgraph import connected_components  # slow to import, and most stages do without

    attractors = diags_array((flow.diagonal() > 0).astype(float))
    _, systems = connected_components(attractors @ flow @ attractors, directed=False)
    return systems[flow.argmax(axis=1)]


def _step(left: csr_array, right: csr_array, power: float) -> tuple[csr_array, float]:
    """The inflated product, and how far it is from settled."""

    def multiply(span: tuple[int, int]) -> tuple[np.ndarray, np.ndarray, np.ndarray, float]:
        return _inflated_product(*span, *factors, power)

    factors = [(side.indptr.astype(np.int64), side.indices.astype(np.int32), side.data) for side in (left, right)]
    sizes, targets, flows, chaos = zip(*thread_map(multiply, spans(left.shape[0], 2048), "clustering"), strict=True)
    parts = np.concatenate(flows), np.concatenate(targets), offsets_of(np.concatenate(sizes))
    return csr_array(parts, shape=left.shape), max(chaos)


@compiled
def _inflated_product(
    start: int, stop: int, left: tuple[np.ndarray, ...], right: tuple[np.ndarray, ...], power: float
) -> tuple[np.ndarray, np.ndarray, np.ndarray, float]:
    size = len(right[0]) - 1
    sums, touched = np.zeros(size), np.empty(size + 1, np.int32)
    sizes = np.zeros(stop - start, np.int64)
    targets, flows = (
        np.empty((stop - start) * min(WIDEST, size), np.int32),
        np.empty((stop - start) * min(WIDEST, size)),
    )
    written, chaos = 0, 0.0
    for node in range(start, stop):
        reached = 0
        for first in range(left[0][node], left[0][node + 1]):
            via, share = left[1][first], left[2][first]
            for second in range(np.uint64(right[0][via]), np.uint64(right[0][via + 1])):
                target = np.uint64(right[1][second])
                touched[reached] = target
                reached += sums[target] == 0
                sums[target] += max(share * right[2][second], 1e-300)
        largest = 0.0
        for target in touched[:reached]:
            largest = max(largest, sums[target])
        least = _least_kept(sums, touched[:reached], largest * NEGLIGIBLE ** (1 / power), largest)
        begin, total, squares = written, 0.0, 0.0
        for target in touched[:reached]:
            if sums[target] >= least and written - begin < WIDEST:
                targets[written], flows[written] = target, (sums[target] / largest) ** power
                total += flows[written]
                written += 1
            sums[target] = 0
        for entry in range(begin, written):
            flows[entry] /= total
            squares += flows[entry] ** 2
        sizes[node - start] = written - begin
        chaos = max(chaos, (1 / total - squares) * (written - begin))
    return sizes, targets[:written].copy(), flows[:written].copy(), chaos


@compiled
def _least_kept(sums: np.ndarray, touched: np.ndarray, least: float, largest: float) -> float:
    """Raise the cut until few enough flows pass it."""
    while len(touched) > WIDEST and least < largest * (1 - 1e-9):
        passing = 0
        for target in touched:
            passing += sums[target] >= least
        if passing <= WIDEST:
            break
        least *= (largest / least) ** 0.125
    return least
