"""Likely partners for local alignment, from an inverted index of spaced seeds.

Beside each occurrence the index keeps a sketch of its surroundings: the signs of the four leading coordinates of 32
positions. A shared seed counts by how far the sketches agree beyond chance, and the less the commoner the seed is.
"""

from typing import Any

import numpy as np
from numba import types
from numba.extending import intrinsic

from ncclust.clustering.neighbour_graph import ABSENT
from ncclust.similarity.smith_waterman import SCALES
from ncclust.similarity.top_k import offer
from ncclust.support.compiled import compiled
from ncclust.support.ragged import Ragged, offsets_of
from ncclust.support.simd import LANES, below, bits_set, load, spread

SKETCHED = 4  # coordinates; 16 positions fill a 64-bit half of a sketch
BEFORE = 13  # positions of a sketch that lie before its seed
DECIDED = 0.25 * float(SCALES[0])  # a query's coordinates nearer to 0 than this are ignored
CHANCE_AGREEMENT = 2.0  # standard deviations
LEAST_AGREEMENT = 3.0  # below it lie most hits, which cost much to add up and find no more relatives
MOST_OCCURRENCES = 600_000  # read for a query, rarest seeds first; this keeps the cost linear
SIGN_AGREEMENT = 0.2  # more for each of FURTHER_SIGNS, which all hits share
SURE_AGREEMENT = 5.5
MOST_SURE_HITS = 8_000  # in a large family most occurrences are sure hits, and the rarest seeds find the closest
# A large index lengthens its seeds, which loses fewer relatives than reading fewer seeds does. Each further bit is the
# sign of a coordinate, so many positions on.
FURTHER_SIGNS = np.array([(3, 6), (0, 4), (0, 7), (3, 3), (1, 6), (3, 9), (0, 8)])
BLOCK = 64  # occurrences that are compared at once


class KmerIndex:
    def __init__(self, vectors: Ragged, seeds: np.ndarray) -> None:
        self.kinds, columns = int(seeds.max(initial=0)) + 1, len(seeds)
        read = columns / self.kinds * columns / max(len(vectors), 1)  # by a query, if all seeds were as common
        self.signs = int(np.clip(np.ceil(np.log2(max(2 * read / MOST_OCCURRENCES, 1))), 0, len(FURTHER_SIGNS)))
        seeds = _lengthened(vectors.offsets, vectors.values, seeds, self.kinds, self.signs)
        counts = np.zeros((self.kinds << self.signs) + 1, np.int64)  # the spare slot takes -1
        np.add.at(counts, seeds, 1)  # np.bincount would copy the seeds twice
        self.starts = offsets_of(counts[:-1])
        self.owners, self.sketches = _occurrences(vectors.offsets, vectors.values, seeds, self.starts)
        self.discounts = (np.maximum(vectors.sizes, 1) ** -0.4).astype(np.float32)  # long items share more by chance

    def search(self, vectors: Ragged, seeds: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
        """The best `count` indexed items for each query, and their scores."""
        seeds = _lengthened(vectors.offsets, vectors.values, seeds, self.kinds, self.signs)
        frequency = np.where(seeds < 0, 0, self.starts[seeds + 1] - self.starts[seeds])
        rarest_first = np.lexsort((frequency, np.repeat(np.arange(len(vectors)), vectors.sizes)))
        weights = np.log1p(len(self.owners) / np.maximum(frequency, 1)) ** 2
        found = np.full((len(vectors), count), ABSENT, np.int32), np.zeros((len(vectors), count), np.float32)
        index = self.starts, self.owners, self.sketches, self.discounts, LEAST_AGREEMENT + SIGN_AGREEMENT * self.signs
        _search(vectors.offsets, vectors.values, seeds, weights, rarest_first, *index, *found)
        return found


@intrinsic
def _popcount(typing: Any, bits: Any) -> Any:
    return types.int64(types.uint64), lambda _, builder, __, arguments: builder.ctpop(arguments[0])


@compiled
def _lengthened(offsets: np.ndarray, vectors: np.ndarray, seeds: np.ndarray, kinds: int, signs: int) -> np.ndarray:
    """-1 stays, and is also for a seed that the index cannot have."""
    longer = np.empty_like(seeds)
    for item in range(len(offsets) - 1):
        for position in range(offsets[item], offsets[item + 1]):
            seed = seeds[position]
            for sign in range(signs):
                there = min(position + FURTHER_SIGNS[sign, 1], offsets[item + 1] - 1)
                seed = 2 * seed + (vectors[there, FURTHER_SIGNS[sign, 0]] > 0)
            longer[position] = seed if 0 <= seeds[position] < kinds else -1
    return longer


@compiled
def _sign_windows(vectors: np.ndarray) -> np.ndarray:
    """Signs and their masks, for the 16 positions from each of -BEFORE onwards. Beyond the ends the signs are noise."""
    runs = np.empty((len(vectors) + 16, 2), np.uint64)
    signs = decided = np.uint64(0)
    for run in range(-15, len(runs)):
        position = run + 15 - BEFORE
        for coordinate in range(SKETCHED):
            inside = 0 <= position < len(vectors)
            value = vectors[position, coordinate] if inside else 0
            positive = value > 0 if inside else ((position * 7 + len(vectors)) >> coordinate & 1) == 1
            signs = signs << np.uint64(1) | np.uint64(positive)
            decided = decided << np.uint64(1) | np.uint64(abs(value) > DECIDED)
        if run >= 0:
            runs[run, 0], runs[run, 1] = signs, decided
    return runs


@compiled
def _occurrences(
    offsets: np.ndarray, vectors: np.ndarray, seeds: np.ndarray, starts: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    owners, sketches = np.empty(starts[-1], np.uint32), np.empty((2, starts[-1] + BLOCK), np.uint64)
    filled = np.zeros(len(starts), np.int64)
    for item in range(len(offsets) - 1):
        runs = _sign_windows(vectors[offsets[item] : offsets[item + 1]])
        for position in range(offsets[item + 1] - offsets[item]):
            seed = seeds[offsets[item] + position]
            if seed >= 0:
                slot = starts[seed] + filled[seed]
                owners[slot], sketches[0, slot], sketches[1, slot] = item, runs[position, 0], runs[position + 16, 0]
                filled[seed] += 1
    return owners, sketches


@compiled
def _search(
    offsets: np.ndarray,
    vectors: np.ndarray,
    seeds: np.ndarray,
    weights: np.ndarray,
    rarest_first: np.ndarray,
    starts: np.ndarray,
    owners: np.ndarray,
    sketches: np.ndarray,
    discounts: np.ndarray,
    least_agreement: float,
    items: np.ndarray,
    scores: np.ndarray,
) -> None:
    totals, touched = np.zeros(len(discounts), np.float32), np.empty(len(discounts) + 1, np.uint32)
    lefts, rights = sketches[0], sketches[1]
    passed = np.empty(MOST_OCCURRENCES // BLOCK + 1, np.uint64)
    for query in range(len(offsets) - 1):
        runs = _sign_windows(vectors[offsets[query] : offsets[query + 1]])
        reached, allowance, hits = 0, MOST_OCCURRENCES, 0
        for position in rarest_first[offsets[query] : offsets[query + 1]]:
            if seeds[position] < 0 or hits >= MOST_SURE_HITS or not allowance:
                continue
            first = starts[seeds[position]]
            last = min(starts[seeds[position] + 1], first + allowance)
            allowance -= last - first
            here = position - offsets[query]
            left, left_mask, right, right_mask = runs[here, 0], runs[here, 1], runs[here + 16, 0], runs[here + 16, 1]
            compared = _popcount(left_mask) + _popcount(right_mask)
            deviation = (compared + 1) ** 0.5
            chance, weight = (compared - CHANCE_AGREEMENT * deviation) / 2, weights[position] / deviation**2
            sure = int((compared - SURE_AGREEMENT * deviation) / 2)
            limit = spread(np.uint64(np.int64(np.ceil((compared - least_agreement * deviation) / 2))))
            # Few occurrences pass, and unforeseeably, so they are first marked without a branch.
            for block, start in enumerate(range(first, last, BLOCK)):
                marks = np.uint64(0)
                for lane in range(0, BLOCK, LANES):
                    differences = bits_set((load(lefts, start + lane) ^ spread(left)) & spread(left_mask))
                    differences = differences + bits_set(
                        (load(rights, start + lane) ^ spread(right)) & spread(right_mask)
                    )
                    marks |= np.uint64(below(differences, limit)) << np.uint64(lane)
                passed[block] = marks & ~np.uint64(0) >> np.uint64(max(start + BLOCK - last, 0))
            for block, start in enumerate(range(first, last, BLOCK)):
                marks = passed[block]
                while marks and hits < MOST_SURE_HITS:
                    rest = marks - np.uint64(1)
                    slot, marks = np.uint64(start + _popcount(rest & ~marks)), marks & rest
                    differing = _popcount((lefts[slot] ^ left) & left_mask) + _popcount(
                        (rights[slot] ^ right) & right_mask
                    )
                    owner, hits = owners[slot], hits + (differing <= sure)
                    touched[reached] = owner
                    reached += totals[owner] == 0
                    totals[owner] += weight * (chance - differing) ** 2 + 1e-6
        for owner in touched[:reached]:
            score = totals[owner] * discounts[owner]
            if score > scores[query, -1]:
                offer(items[query], scores[query], np.int32(owner), score)
            totals[owner] = 0
