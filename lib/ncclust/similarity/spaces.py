"""Sets of items with a similarity between any two."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Protocol

import numpy as np
from scipy.sparse import csr_array

from ncclust.similarity.neighbour_index import minhash_index, projection_index
from ncclust.similarity.nspdk import FEATURE_SPACE, block_scales, unit_vectors
from ncclust.similarity.top_k import most_voted
from ncclust.support.compiled import compiled
from ncclust.support.ragged import Ragged
from ncclust.support.vectors import unit_rows

# From a range of items and the number of neighbours wanted, to a row of distinct other items for each.
Index = Callable[[int, int, int], np.ndarray]


class Space(Protocol):
    size: int
    exact_limit: int  # up to this size, comparing all pairs is cheaper than an index
    further_tries: int  # neighbours of neighbours that are scored after the index's candidates

    def rows(self, start: int, stop: int) -> np.ndarray:
        """The similarities of these items to all items."""

    def pairs(self, start: int, candidates: np.ndarray) -> np.ndarray:
        """The similarities of item start + i to the items of row i; anything where that is ABSENT."""

    def index(self, seed: int) -> Index:
        """A quick way to likely neighbours."""


class DenseSpace:
    """The cosine of vectors."""

    exact_limit, further_tries = 20_000, 40

    def __init__(self, vectors: np.ndarray) -> None:
        self.vectors = unit_rows(vectors).astype(np.float32)
        self.size = len(vectors)

    def rows(self, start: int, stop: int) -> np.ndarray:
        return self.vectors[start:stop] @ self.vectors.T

    def pairs(self, start: int, candidates: np.ndarray) -> np.ndarray:
        return (self.vectors[candidates] @ self.vectors[start : start + len(candidates), :, None])[..., 0]

    def index(self, seed: int) -> Index:
        return projection_index(self.vectors, seed).candidates


class SparseSpace:
    """The dot product of normalised NSPDK features."""

    exact_limit, further_tries = 5_000, 40
    common_share = 1 / 16  # features that more of the items have go through BLAS

    def __init__(self, counts: Ragged, order: np.ndarray | None = None) -> None:
        """Item i is counts[order[i]]. A large input is never copied, as it may be most of the memory."""
        self.counts, self.size = counts, len(counts)
        self.order = np.arange(self.size) if order is None else order
        self.scales = block_scales(counts)

    @cached_property
    def _by_frequency(self) -> tuple[np.ndarray, csr_array, csr_array]:
        hashed = unit_vectors(self.counts.take(self.order))
        keys, frequencies = np.unique(hashed.indices, return_counts=True)
        # A feature of one item adds nothing to a similarity, and most features are of that kind.
        shared, common = keys[frequencies > 1], frequencies[frequencies > 1] > max(self.common_share * self.size, 16)
        first_of_prefix = np.searchsorted(shared, np.arange(2**22 + 1, dtype=np.int32) << 8)
        parts = _renumbered(hashed.indptr, hashed.indices, hashed.data, shared, first_of_prefix)
        del hashed
        vectors = csr_array(parts, shape=(self.size, len(shared)))
        rare = vectors[:, ~common]
        return vectors[:, common].toarray(), rare, rare.T.tocsr()

    def rows(self, start: int, stop: int) -> np.ndarray:
        common, rare, rare_transposed = self._by_frequency
        return common[start:stop] @ common.T + (rare[start:stop] @ rare_transposed).toarray()

    def pairs(self, start: int, candidates: np.ndarray) -> np.ndarray:
        others = np.where(candidates >= 0, self.order[candidates], -1)
        items = self.order[start : start + len(candidates)]
        return _sparse_products(self.counts.offsets, self.counts.values, self.scales, items, others)

    def index(self, seed: int) -> Index:
        return minhash_index(self.counts, self.order, seed).candidates


class JointSpace:
    """A weighted sum of similarities of the same items."""

    def __init__(self, spaces: Sequence[Space], weights: Sequence[float]) -> None:
        self.parts = list(zip(spaces, map(np.float32, weights), strict=True))
        self.size = spaces[0].size
        self.exact_limit = min(space.exact_limit for space in spaces)
        self.further_tries = max(space.further_tries for space in spaces)

    def rows(self, start: int, stop: int) -> np.ndarray:
        return np.sum([weight * space.rows(start, stop) for space, weight in self.parts], axis=0)

    def pairs(self, start: int, candidates: np.ndarray) -> np.ndarray:
        return np.sum([weight * space.pairs(start, candidates) for space, weight in self.parts], axis=0)

    def index(self, seed: int) -> Index:
        indexes = [space.index(seed) for space, _ in self.parts]

        def candidates(start: int, stop: int, wanted: int) -> np.ndarray:
            votes = np.hstack([index(start, stop, wanted) for index in indexes])
            return most_voted(votes, np.arange(start, stop)[:, None], self.size, votes.shape[1])

        return candidates


@compiled
def _renumbered(
    offsets: np.ndarray, keys: np.ndarray, values: np.ndarray, kept: np.ndarray, first_of_prefix: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The entries whose keys are in `kept`, numbered by their index there."""
    new_offsets, columns, new_values = np.zeros_like(offsets), np.empty_like(keys), np.empty_like(values)
    written = 0
    for item in range(len(offsets) - 1):
        for entry in range(offsets[item], offsets[item + 1]):
            prefix = keys[entry] >> 8
            for column in range(first_of_prefix[prefix], first_of_prefix[prefix + 1]):
                if kept[column] == keys[entry]:
                    columns[written], new_values[written] = column, values[entry]
                    written += 1
        new_offsets[item + 1] = written
    return new_values[:written], columns[:written], new_offsets


@compiled
def _sparse_products(
    offsets: np.ndarray, records: np.ndarray, scales: np.ndarray, items: np.ndarray, others: np.ndarray
) -> np.ndarray:
    """Keys are sorted hashes, so their top bits tell where to look among an item's own, mostly to within one step."""
    products = np.zeros(others.shape, np.float32)
    for row in range(len(items)):
        own, scale = records[offsets[items[row]] : offsets[items[row] + 1]], scales[items[row]]
        keys, values = np.full(len(own) + 1, FEATURE_SPACE, np.uint32), np.zeros(len(own) + 1, np.float32)
        for entry in range(len(own)):
            keys[entry], values[entry] = own[entry].key, own[entry]["count"] * scale[own[entry].block]
        shift = 23
        while shift and FEATURE_SPACE >> shift < 8 * len(own):
            shift -= 1
        firsts = np.zeros((FEATURE_SPACE >> shift) + 1, np.uint32)
        for key in keys[:-1]:
            firsts[(key >> shift) + 1] += 1
        for prefix in range(1, len(firsts)):
            firsts[prefix] += firsts[prefix - 1]
        for column in range(others.shape[1]):
            other = others[row, column]
            if other < 0:
                continue
            theirs, scale, total = records[offsets[other] : offsets[other + 1]], scales[other], 0.0
            for entry in range(len(theirs)):
                record = theirs[entry]
                key = np.uint32(record.key)
                at = np.uint64(firsts[np.uint64(key >> shift)])
                at += np.uint64(keys[at] < key)  # without a branch, which would often be mispredicted
                while keys[at] < key:
                    at += np.uint64(1)
                total += values[at] * np.float32((keys[at] == key) * record["count"]) * scale[record.block]
            products[row, column] = total
    return products
