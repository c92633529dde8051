"""Keeping the best few of many, with ties going to the earlier one."""

import numpy as np

from ncclust.clustering.neighbour_graph import ABSENT
from ncclust.support.compiled import compiled


@compiled(_nrt=False)
def offer(items: np.ndarray, scores: np.ndarray, item: int, score: float) -> None:
    """Insert into a list that is sorted best first, and whose last entry falls out."""
    rank = len(items) - 1
    while rank > 0 and scores[np.uint64(rank - 1)] < score:
        here, before = np.uint64(rank), np.uint64(rank - 1)
        items[here], scores[here] = items[before], scores[before]
        rank -= 1
    items[rank], scores[rank] = item, score


def best_of(candidates: np.ndarray, scores: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    """Each row's `count` best candidates and their scores, padded with ABSENT and -inf. One row may serve all."""
    items = np.full((len(scores), count), ABSENT, np.int32)
    best = np.full(items.shape, -np.inf, np.float32)
    if count:
        _select(np.ascontiguousarray(candidates, np.int32), np.ascontiguousarray(scores, np.float32), items, best)
    return items, best


def most_voted(votes: np.ndarray, known: np.ndarray, size: int, count: int) -> np.ndarray:
    """For each row, the `count` items that occur most often in it, leaving out those in that row of `known`."""
    items = np.full((len(votes), count), ABSENT, np.int32)
    _elect(np.ascontiguousarray(votes, np.int32), np.ascontiguousarray(known, np.int32), size, items)
    return items


@compiled(_nrt=False)
def _select(candidates: np.ndarray, scores: np.ndarray, items: np.ndarray, best: np.ndarray) -> None:
    for row in range(len(scores)):
        named, scored, least = candidates[row % len(candidates)], scores[row], best[row, -1]
        for column in range(len(scored)):
            if scored[column] > least and named[column] != ABSENT:
                offer(items[row], best[row], named[column], scored[column])
                least = best[row, -1]


@compiled
def _elect(votes: np.ndarray, known: np.ndarray, size: int, items: np.ndarray) -> None:
    """A counting sort of each row's distinct items by their votes."""
    width = votes.shape[1]
    counts = np.zeros(size + 1, np.int32)  # the spare slot takes ABSENT
    tallies, ranks = np.empty(width, np.int32), np.empty(width + 1, np.int32)
    for row in range(len(votes)):
        for item in votes[row]:
            counts[item] += 1
        for item in known[row]:
            counts[item] = 0
        counts[ABSENT], ranks[:] = 0, 0
        for column in range(width):  # an item's votes stand at its first occurrence
            tallies[column], counts[votes[row, column]] = counts[votes[row, column]], 0
            ranks[tallies[column]] += 1
        ahead = 0
        for tally in range(width, 0, -1):
            ranks[tally], ahead = ahead, ahead + ranks[tally]
        ranks[0] = items.shape[1]
        for column in range(width):
            if ranks[tallies[column]] < items.shape[1]:
                items[row, ranks[tallies[column]]] = votes[row, column]
                ranks[tallies[column]] += 1
