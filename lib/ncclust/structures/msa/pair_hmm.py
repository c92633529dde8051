"""Pairwise alignment over a matrix of match odds: the probability of each match, and the best path through them.

An alignment is a chain of matches. Its weight is the product of their odds, of the gaps between them and of the
flanks on both sides. Between two matches, only one side skips positions.
"""

from typing import NamedTuple

import numpy as np

from ncclust.similarity.smith_waterman import UNMATCHED
from ncclust.support.compiled import compiled
from ncclust.support.simd import LANES, aligned, larger, load, mirrored, shifted, spread, spread_last, store, total

LARGEST_EXPONENT = 600
LARGEST_MASS = 1e30  # of a row, before it is scaled down; the inverse is the smallest
NEGLIGIBLE = 1e-12  # a probability; subnormal floats would slow every later step
GAIN_STEPS = 10_000
LEAST_MATCH_PROBABILITY = 0.01
LEAST_SUPPORTING = 5e-4  # less probable matches support no others
EDGE, STEP, BEFORE, AFTER = range(4)
# Further rows of a table of columns: the weight of opening a gap, and of going on over the last 2, 4 and all lanes.
OPENING, TWO_STEPS, FOUR_STEPS, ALL_STEPS = range(4, 8)


class Partners(NamedTuple):
    """The weighted base pairs of one side. Those of position i are at offsets[2 * i + s], s being 0 for its partners
    further on and 1 for those before it."""

    offsets: np.ndarray
    positions: np.ndarray  # uint32
    weights: np.ndarray  # float32

    @classmethod
    def of(cls, pairs: np.ndarray, weights: np.ndarray, length: int) -> "Partners":
        return cls(*_partners(np.ascontiguousarray(pairs, np.int32), weights, length))


def match_probabilities(scores: np.ndarray, first: np.ndarray, second: np.ndarray) -> tuple[np.ndarray, float]:
    """For each two positions, the share of the total weight in alignments that match them; and that total's logarithm.

    `scores` are float32 log odds, first by second. Each side has four rows of weights, one for each position: that a
    gap starts or ends here (EDGE) or covers it (STEP), and that the first match is here (BEFORE) or the last (AFTER).
    """
    return _forward_backward(_odds(scores), first, second)


def log_total(scores: np.ndarray, first: np.ndarray, second: np.ndarray) -> float:
    """Only the second result of `match_probabilities`."""
    return _forward(_odds(scores), first, second)[0]


def _odds(scores: np.ndarray) -> np.ndarray:
    odds = np.empty(scores.size + LANES, np.float32)
    np.exp(scores.ravel(), out=odds[:-LANES])
    odds[-LANES:] = 0  # the last vector may reach past the last row
    return odds


def pair_bonus(
    probabilities: np.ndarray, first: Partners, second: Partners, gain: float, saturation: float
) -> np.ndarray:
    """gain * s / (1 + saturation * s), s being the weighted probability that the partners of a match match too."""
    return _bonus(probabilities, *first, *second, np.float32(gain), np.float32(saturation))


@compiled
def best_path(probabilities: np.ndarray) -> np.ndarray:
    """The chain of matches with the most expected true ones: each first position's partner, or UNMATCHED.

    Stretches with no probable match are laid side by side, against the nearest match, and not scattered.
    """
    height, width = probabilities.shape
    best, partners = np.zeros((height + 1, width + 1), np.int32), np.full(height, UNMATCHED)
    for row in range(height):
        above, here, running = best[row], best[row + 1], np.int32(0)
        for column in range(width):
            here[column + 1] = max(above[column] + _gain(probabilities[row, column]), above[column + 1])
        for column in range(width + 1):
            here[column] = running = max(running, here[column])
    i, k = height, width
    while best[i - 1, k] == best[i, k]:
        i -= 1
    while best[i, k - 1] == best[i, k]:
        k -= 1
    while i and k:
        if best[i, k] == best[i - 1, k - 1] + _gain(probabilities[i - 1, k - 1]):
            i, k = i - 1, k - 1
            partners[i] = k
        elif best[i, k] == best[i - 1, k]:
            i -= 1
        else:
            k -= 1
    return partners


@compiled
def _gain(probability: float) -> np.int32:
    return np.int32(
        probability * np.float32(GAIN_STEPS) + np.float32(1)
        if probability >= LEAST_MATCH_PROBABILITY
        else np.float32(1)
    )


@compiled
def _forward(odds: np.ndarray, first: np.ndarray, second: np.ndarray) -> tuple[float, np.ndarray, np.ndarray]:
    height, width = first.shape[1], second.shape[1]
    padded = -(-width // LANES) * LANES
    weights, scales = aligned(height * padded, np.float64), np.empty((2, height))
    return (
        _sweep(odds, width, first, _column_table(second, padded, np.bool_(False)), np.bool_(False), weights, scales[0]),
        weights,
        scales,
    )


@compiled
def _forward_backward(odds: np.ndarray, first: np.ndarray, second: np.ndarray) -> tuple[np.ndarray, float]:
    """One kernel, since for short RNAs the calls between its steps would cost as much as they do."""
    log_total, weights, scales = _forward(odds, first, second)
    height, width = first.shape[1], second.shape[1]
    padded = len(weights) // height
    _sweep(odds, width, first, _column_table(second, padded, np.bool_(True)), np.bool_(True), weights, scales[1])
    probabilities, negligible = np.empty(len(odds), np.float32), spread(NEGLIGIBLE)
    for i in range(height):
        # Only long exact repeats, whose rival alignments no float can hold side by side, reach the limit.
        factor = spread(np.exp(min(scales[0, i] + scales[1, i] - log_total, LARGEST_EXPONENT)))
        for k in range(0, width, LANES):
            store(probabilities, i * width + k, larger(load(weights, i * padded + k) * factor, negligible) - negligible)
    return probabilities[: height * width].reshape(height, width), log_total


@compiled
def _column_table(gaps: np.ndarray, padded: int, is_mirrored: bool) -> np.ndarray:
    """By vector, row and lane. Nothing starts or ends in the padding."""
    table = aligned(8 * padded, np.float64).reshape(padded // LANES, 8, LANES)
    for k in range(padded):
        vector, lane, column = k // LANES, k % LANES, padded - 1 - k if is_mirrored else k
        for row in range(OPENING):
            source = BEFORE + AFTER - row if is_mirrored and row >= BEFORE else row
            table[vector, row, lane] = gaps[source, column] if column < gaps.shape[1] else 0.0
        step = table[vector, STEP, lane]
        table[vector, OPENING, lane] = table[vector, EDGE, lane] * step
        table[vector, TWO_STEPS, lane] = two = step * table[vector, STEP, lane - 1] if lane else 0.0
        table[vector, FOUR_STEPS, lane] = two * table[vector, TWO_STEPS, lane - 2] if lane > 2 else 0.0
        table[vector, ALL_STEPS, lane] = step * table[vector, ALL_STEPS, lane - 1] if lane else step
    return table


@compiled
def _sweep(
    odds: np.ndarray,
    width: int,
    rows: np.ndarray,
    columns: np.ndarray,
    is_mirrored: bool,
    weights: np.ndarray,
    log_scales: np.ndarray,
) -> float:
    """The forward pass, and the logarithm of the total weight. The model reads the same from both ends, so the backward
    pass is the forward pass of the mirror image.

    Forwards, weights[i, k] * exp(log_scales[i]) becomes the weight of all ways to arrive at the match of i and k, with
    its own odds. Backwards, it is multiplied by that of all ways to leave it.
    """
    height, padded, zero = len(log_scales), len(columns) * LANES, spread(0.0)
    # For the next row: the weight that is ready to match at each column, and that which may skip the row.
    state = aligned(2 * padded, np.float64)
    state[:] = 0
    log_scale, scale, log_total, endings = 0.0, 1.0, -np.inf, zero
    before, after = (AFTER, BEFORE) if is_mirrored else (BEFORE, AFTER)
    for count in range(height):
        i, following = (height - 1 - count, height - 2 - count) if is_mirrored else (count, count + 1)
        log_scales[i], next_edge = log_scale, spread(rows[EDGE, following % height])
        start, own_edge, own_step = spread(rows[before, i] * scale), spread(rows[EDGE, i]), spread(rows[STEP, i])
        ending = mass = earlier_match = earlier_ready = carried = zero
        for k in range(0, padded, LANES):
            at, column = 8 * k, padded - LANES - k if is_mirrored else k
            reaching = load(state, 2 * k) + start * load(columns, at + BEFORE * LANES)
            if is_mirrored:
                matched = reaching * mirrored(load(odds, i * width + column))
                store(weights, i * padded + column, load(weights, i * padded + column) * mirrored(reaching))
            else:
                matched = reaching * load(odds, i * width + column)
                store(weights, i * padded + column, matched)
            skipping = load(state, 2 * k + LANES) * own_step
            ending, mass = ending + matched * load(columns, at + AFTER * LANES), mass + (matched + skipping)
            # Gaps along the row are a running sum, which doubling steps take across the lanes.
            sideways = shifted(earlier_match, matched, 1) * load(columns, at + OPENING * LANES)
            sideways = sideways + shifted(zero, sideways, 1) * load(columns, at + STEP * LANES)
            sideways = sideways + shifted(zero, sideways, 2) * load(columns, at + TWO_STEPS * LANES)
            sideways = sideways + shifted(zero, sideways, 4) * load(columns, at + FOUR_STEPS * LANES)
            steps = load(columns, at + ALL_STEPS * LANES)
            ready = matched + skipping * own_edge + (sideways + carried * steps) * load(columns, at + EDGE * LANES)
            store(state, 2 * k, shifted(earlier_ready, ready, 1))
            store(state, 2 * k + LANES, skipping + matched * next_edge)
            earlier_match, earlier_ready = matched, ready
            carried = spread_last(sideways) + carried * spread_last(steps)
        endings, row_mass = endings + ending * spread(rows[after, i]), total(mass)
        if not 1 / LARGEST_MASS < row_mass < LARGEST_MASS:
            log_total, endings = np.logaddexp(log_total, np.log(total(endings)) + log_scale), zero
            log_scale += np.log(row_mass)
            scale = np.exp(-log_scale)
            for cell in range(len(state)):
                state[cell] /= row_mass
    return np.logaddexp(log_total, np.log(total(endings)) + log_scale)


@compiled
def _partners(pairs: np.ndarray, weights: np.ndarray, length: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    offsets = np.zeros(2 * length + 1, np.uint32)
    positions, own_weights = np.empty(pairs.size, np.uint32), np.empty(pairs.size, np.float32)
    for pair in range(len(pairs)):
        for side in range(2):
            offsets[2 * pairs[pair, side] + side] += 1
    for slot in range(2 * length):
        offsets[slot + 1] += offsets[slot]
    for pair in range(len(pairs)):
        for side in range(2):
            slot = 2 * pairs[pair, side] + side
            offsets[slot] -= 1
            positions[offsets[slot]], own_weights[offsets[slot]] = pairs[pair, 1 - side], weights[pair]
    return offsets, positions, own_weights


@compiled
def _bonus(
    probabilities: np.ndarray,
    row_offsets: np.ndarray,
    row_positions: np.ndarray,
    row_weights: np.ndarray,
    offsets: np.ndarray,
    positions: np.ndarray,
    weights: np.ndarray,
    gain: np.float32,
    saturation: np.float32,
) -> np.ndarray:
    height, width = probabilities.shape
    support, likely = np.zeros((height, width), np.float32), np.empty(width + 1, np.uint32)
    passed_on = np.zeros(width, np.float32)
    for i in range(height):
        count = np.uint64(0)
        for k in range(width if row_offsets[2 * i] < row_offsets[2 * i + 2] else 0):
            likely[count] = k
            count += np.uint64(probabilities[i, k] >= np.float32(LEAST_SUPPORTING))
        for side in range(2):
            first, last = row_offsets[2 * i + side], row_offsets[2 * i + side + 1]
            if first < last:
                for index in range(count):
                    k = likely[index]
                    for pair in range(offsets[2 * k + side], offsets[2 * k + side + 1]):
                        passed_on[positions[pair]] += weights[pair] * probabilities[i, k]
                for pair in range(first, last):
                    j, weight = row_positions[pair], row_weights[pair]
                    for k in range(width):
                        support[j, k] += weight * passed_on[k]
                passed_on[:] = 0
    cells = support.ravel()
    for cell in range(len(cells)):
        cells[cell] = gain * cells[cell] / (np.float32(1) + saturation * cells[cell])
    return support
