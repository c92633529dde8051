"""Local alignment of one sequence of vectors against many.

A position is WIDTH numbers: coordinates, then a bias, then a gap cost. Matching two positions scores the dot product of
their coordinates plus both biases. A gap costs the gap costs of the match before it, and GAP_EXTENSION for each
position after its first. The numbers are the 16-bit integers of `quantised`, so scores end at 655, above that of
the longest item with itself.

The candidates are aligned side by side, each in two SIMD lanes. The second has the second half of the query, and
follows one target position behind.
"""

import numpy as np

from ncclust.support.compiled import compiled
from ncclust.support.ragged import Ragged
from ncclust.support.simd import (
    SHORT_LANES,
    aligned,
    evens_in_turn,
    high_product,
    larger,
    load,
    load_column,
    spread,
    spread_two,
    store,
)

WIDTH = 8
BIAS, GAP_COST = WIDTH - 2, WIDTH - 1
GAP_EXTENSION = 0.15
UNMATCHED = -1

TARGETS = SHORT_LANES // 2  # at once
STEPS = 100  # in a score of 1
SCALES = np.array([(STEPS * 2**16) ** 0.5] * BIAS + [STEPS] * 2, np.float32)
# Each product is rounded down, which the two biases make up for. Along real alignments it loses 0.47 steps on average.
ALLOWANCE = np.array([0] * BIAS + [0.47 * BIAS / 2, 0], np.float32)
EXTENSION = round(GAP_EXTENSION * STEPS)
ZERO = -(2**15)  # scores count from here, so that saturation keeps them from being negative
PADDING = np.array([0] * BIAS + [ZERO, 0], np.int16)  # a position that matches nothing
PADDING_WORDS = PADDING.view(np.uint64)


def quantised(vectors: np.ndarray) -> np.ndarray:
    return np.rint(vectors * SCALES + ALLOWANCE).clip(ZERO + 1, -ZERO - 1).astype(np.int16)


def dequantised(vectors: np.ndarray) -> np.ndarray:
    return (vectors - ALLOWANCE) / SCALES


def local_scores(queries: Ragged, targets: Ragged, candidates: np.ndarray) -> np.ndarray:
    """The score of query i against each target of row i; 0 where that is ABSENT."""
    # Lanes run as long as their longest candidate, so like lengths go together.
    lengths = np.where(candidates < 0, -1, targets.offsets[candidates + 1] - targets.offsets[candidates])
    order = np.argsort(-lengths, axis=1)
    by_length = np.ascontiguousarray(np.take_along_axis(candidates, order, axis=1), np.int32)
    found = _scores(queries.offsets, queries.values, targets.offsets, targets.values, by_length)
    scores = np.empty_like(found)
    np.put_along_axis(scores, order, found, axis=1)
    return scores


def local_alignments(query: np.ndarray, targets: Ragged) -> tuple[np.ndarray, np.ndarray]:
    """For each target its score, and a row with each query position's partner in it, or UNMATCHED."""
    scores, partners = np.zeros(len(targets), np.float32), np.full((len(targets), len(query)), UNMATCHED, np.int32)
    _alignments(query, targets.offsets, targets.values, np.argsort(-targets.sizes).astype(np.int32), scores, partners)
    return scores, partners


@compiled
def _alignments(
    query: np.ndarray,
    offsets: np.ndarray,
    targets: np.ndarray,
    order: np.ndarray,
    scores: np.ndarray,
    partners: np.ndarray,
) -> None:
    halves = _halves(query)
    for first in range(0, len(order), TARGETS):
        group = order[first : first + TARGETS]
        rows = offsets[group[0] + 1] - offsets[group[0]] + 1
        matches = aligned(rows * len(halves) * SHORT_LANES, np.int16).reshape(rows, len(halves), TARGETS, 2)
        best = _align(halves, offsets, targets, group, matches.ravel())
        for member, item in enumerate(group):
            highest, end = best[-1, member].max(), 0
            scores[item] = (highest - ZERO) / STEPS
            if highest > ZERO:
                while max(best[end, member, 0], best[end + 1, member, 1]) < highest:
                    end += 1
                _trace(query, targets[offsets[item] : offsets[item + 1]], matches[:, :, member], end, partners[item])


@compiled
def _scores(
    query_offsets: np.ndarray, queries: np.ndarray, offsets: np.ndarray, targets: np.ndarray, candidates: np.ndarray
) -> np.ndarray:
    scores, no_matches = np.zeros(candidates.shape, np.float32), np.empty(0, np.int16)
    for row in range(len(candidates)):
        halves = _halves(queries[query_offsets[row] : query_offsets[row + 1]])
        for first in range(0, candidates.shape[1], TARGETS):
            group = candidates[row, first : first + TARGETS]
            if group[0] >= 0:
                best = _align(halves, offsets, targets, group, no_matches)[-1]
                for member in range(len(group)):
                    scores[row, first + member] = (max(best[member, 0], best[member, 1]) - ZERO) / STEPS
    return scores


@compiled
def _halves(query: np.ndarray) -> np.ndarray:
    """By position, dimension and half."""
    halves = np.empty(((len(query) + 1) // 2, WIDTH, 2), np.int16)
    for position in range(len(halves)):
        later = position + len(halves)
        for dimension in range(WIDTH):
            halves[position, dimension, 0] = query[position, dimension]
            halves[position, dimension, 1] = query[later, dimension] if later < len(query) else PADDING[dimension]
    return halves


@compiled
def _align(
    query: np.ndarray, offsets: np.ndarray, targets: np.ndarray, group: np.ndarray, matches: np.ndarray
) -> np.ndarray:
    """Smith-Waterman with affine gaps, for a group of targets with the longest first. The result has the best scores so
    far, by step, target and half of the query.

    Unless it is empty, `matches` gets the best score that ends in each match, by step, position, target and half.
    """
    zero, extension = spread(np.int16(ZERO)), spread(np.int16(EXTENSION))
    state, steps = aligned(2 * len(query) * SHORT_LANES, np.int16), offsets[group[0] + 1] - offsets[group[0]] + 1
    state[:] = ZERO
    result, target = aligned(steps * SHORT_LANES, np.int16), aligned(TARGETS * WIDTH, np.int16)
    # A position is copied as two words.
    words, staged = targets.ravel().view(np.uint64), target.view(np.uint64)
    starts, lengths = np.zeros(TARGETS, np.uint64), np.zeros(TARGETS, np.int64)
    for member, item in enumerate(group):
        if item >= 0:
            starts[member], lengths[member] = 2 * offsets[item], offsets[item + 1] - offsets[item]
    for cell in range(len(staged)):
        staged[cell] = PADDING_WORDS[cell % 2]
    unfinished = TARGETS
    best = diagonal = down = bias = zero
    a = b = c = d = e = f = gap_cost = spread(np.int16(0))
    for step in range(-1, steps):
        a, b = evens_in_turn(load_column(target, 0, WIDTH), a), evens_in_turn(load_column(target, 1, WIDTH), b)
        c, d = evens_in_turn(load_column(target, 2, WIDTH), c), evens_in_turn(load_column(target, 3, WIDTH), d)
        e, f = evens_in_turn(load_column(target, 4, WIDTH), e), evens_in_turn(load_column(target, 5, WIDTH), f)
        bias = evens_in_turn(load_column(target, BIAS, WIDTH), bias)
        gap_cost = evens_in_turn(load_column(target, GAP_COST, WIDTH), gap_cost)
        # Positions are copied a step ahead, since a wide load right after narrow stores would wait for them.
        while unfinished and lengths[unfinished - 1] <= step + 1:
            unfinished -= 1
            staged[2 * unfinished], staged[2 * unfinished + 1] = PADDING_WORDS[0], PADDING_WORDS[1]
        for member in range(unfinished):
            source = starts[member] + np.uint64(2 * step + 2)
            staged[2 * member], staged[2 * member + 1] = words[source], words[source + np.uint64(1)]
        if step < 0:
            continue
        diagonal, down = evens_in_turn(zero, diagonal), evens_in_turn(zero, down)
        for position in range(len(query)):
            at, here = 2 * WIDTH * position, 2 * SHORT_LANES * position
            match = high_product(a, spread_two(query, at)) + high_product(b, spread_two(query, at + 2))
            match = match + (high_product(c, spread_two(query, at + 4)) + high_product(d, spread_two(query, at + 6)))
            match = match + (high_product(e, spread_two(query, at + 8)) + high_product(f, spread_two(query, at + 10)))
            match = match + (bias + spread_two(query, at + 2 * BIAS)) + diagonal
            if len(matches):
                store(matches, (step * len(query) + position) * SHORT_LANES, match)
            diagonal, across = load(state, here), load(state, here + SHORT_LANES)
            opened = match - (gap_cost + spread_two(query, at + 2 * GAP_COST))
            store(state, here, larger(larger(match, across), down))
            store(state, here + SHORT_LANES, larger(opened, across - extension))
            down, best = larger(opened, down - extension), larger(best, match)
        store(result, step * SHORT_LANES, best)
    return result.reshape(steps, TARGETS, 2)


@compiled(inline="always")
def _ending_in(matches: np.ndarray, k: int, i: int) -> np.int64:
    """The best score that ends by matching target position k to query position i."""
    half = np.int64(i >= matches.shape[1])
    return np.int64(matches[k + half, i - half * matches.shape[1], half])


@compiled(_nrt=False)
def _trace(query: np.ndarray, target: np.ndarray, matches: np.ndarray, k: int, partners: np.ndarray) -> None:
    """Follow the best path back from target position k."""
    i = 0
    for column in range(len(query)):
        if _ending_in(matches, k, column) > _ending_in(matches, k, i):
            i = column
    while True:
        partners[i] = k
        before = _ending_in(matches, k, i) - query[i, BIAS] - target[k, BIAS]
        for dimension in range(BIAS):
            before -= np.int64(query[i, dimension]) * target[k, dimension] >> 16
        if before <= ZERO or i == 0 or k == 0:
            return
        i, k = i - 1, k - 1
        best, last_i, last_k = _ending_in(matches, k, i), i, k
        for gap in range(1, max(i, k) + 1):
            if best >= before:
                break
            for column, row in ((i - gap, k), (i, k - gap)):
                if min(column, row) >= 0:
                    cost = query[column, GAP_COST] + target[row, GAP_COST] + (gap - 1) * EXTENSION
                    if _ending_in(matches, row, column) - cost > best:
                        best, last_i, last_k = _ending_in(matches, row, column) - cost, column, row
        i, k = last_i, last_k
