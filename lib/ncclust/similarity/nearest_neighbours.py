"""Nearest neighbours: exact for small inputs, from an index with exact re-ranking for large ones."""

from collections.abc import Callable
from functools import partial

import numpy as np

from ncclust.clustering.neighbour_graph import ABSENT
from ncclust.similarity.spaces import Index, Space
from ncclust.similarity.top_k import best_of, most_voted
from ncclust.support.parallel import spans, thread_map
from ncclust.support.ragged import ranks_in_runs

Ranked = tuple[np.ndarray, np.ndarray]  # each item's neighbours, best first, and their similarities

ITEMS_A_TASK = 128


def nearest(space: Space, count: int, seed: int) -> Ranked:
    if space.size <= space.exact_limit or count >= space.size - 1:
        return exact_nearest(space, count)
    return indexed_nearest(space, count, seed)


def exact_nearest(space: Space, count: int) -> Ranked:
    """A few rows of the similarity matrix at a time; the whole is never held."""
    count = max(min(count, space.size - 1), 0)

    def search(start: int, stop: int) -> Ranked:
        rows = space.rows(start, stop)
        np.fill_diagonal(rows[:, start:], -np.inf)
        if count < space.size - 1:
            return best_of(np.arange(space.size)[None], rows, count)
        order = np.argsort(-rows, axis=1, kind="stable")[:, :count]
        return order.astype(np.int32), np.take_along_axis(rows, order, axis=1)

    return ranked_in_parts(search, space.size, count, "comparing")


def indexed_nearest(space: Space, count: int, seed: int) -> Ranked:
    def search(index: Index, start: int, stop: int) -> Ranked:
        candidates = index(start, stop, count)
        return best_of(candidates, space.pairs(start, candidates), count)

    found = ranked_in_parts(partial(search, space.index(seed)), space.size, count, "comparing")  # and frees the index
    return with_neighbours_of_neighbours(found, space.pairs, space.further_tries)


def with_neighbours_of_neighbours(
    found: Ranked, pairs: Callable[[int, np.ndarray], np.ndarray], tried: int, close: int = 16
) -> Ranked:
    """Score `tried` more candidates an item, from its `close` nearest and reverse neighbours and theirs."""
    neighbours, similarities = found
    size, count = neighbours.shape
    reverse = _reverse_neighbours(found, close)
    around = np.vstack([np.hstack([reverse, neighbours[:, :close]]), np.full(close + min(close, count), ABSENT)])

    def search(start: int, stop: int) -> Ranked:
        # Reverse neighbours are the likeliest candidates, so they get the most votes.
        votes = np.hstack([np.tile(reverse[start:stop], close), around[around[start:stop]].reshape(stop - start, -1)])
        known = np.column_stack([neighbours[start:stop], np.arange(start, stop)])
        fresh = most_voted(votes, known, size, tried)
        scores = np.hstack([similarities[start:stop], pairs(start, fresh)])
        return best_of(np.hstack([neighbours[start:stop], fresh]), scores, count)

    return ranked_in_parts(search, size, count, "widening the search")


def _reverse_neighbours(found: Ranked, count: int) -> np.ndarray:
    """For each item, the `count` closest items that have it among their `count` best."""
    neighbours, similarities = (part[:, :count] for part in found)
    present = neighbours != ABSENT
    order = np.lexsort((-similarities[present], neighbours[present]))
    listed, lister = neighbours[present][order], np.nonzero(present)[0][order]
    rank = ranks_in_runs(listed)
    reverse = np.full((len(neighbours), count), ABSENT, np.int32)
    reverse[listed[rank < count], rank[rank < count]] = lister[rank < count]
    return reverse


def ranked_in_parts(search: Callable[[int, int], Ranked], size: int, count: int, doing: str) -> Ranked:
    neighbours, similarities = np.empty((size, count), np.int32), np.empty((size, count), np.float32)

    def fill(span: tuple[int, int]) -> None:
        neighbours[slice(*span)], similarities[slice(*span)] = search(*span)

    thread_map(fill, spans(size, ITEMS_A_TASK), doing)
    return neighbours, similarities
