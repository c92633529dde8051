"""Repeats cluster well and can fold well, but they are seldom the families that a screen is for."""

import numpy as np

from ncclust.structures.alignment import AMBIGUOUS, CODE_OF_LETTER, Alignment
from ncclust.support.compiled import compiled
from ncclust.support.simd import SHORT_LANES, larger, load, spread, store

REPEAT_KINDS = ("tandem", "low complexity", "soft-masked")
DUST_WINDOW = 62  # triplets
DUST_LEVEL = 0.075  # the chance that two triplets of a window are equal; it is 0.016 in random sequence
FEWEST_COPIES = 4
LONGEST_PERIOD = 100
MISMATCH_COST = 2  # a match gains 1
LEAST_TANDEM_SCORE = 14


def repeat_shares(alignment: Alignment, start: int = 0, end: int | None = None) -> np.ndarray:
    """For each of REPEAT_KINDS, the share that it covers of the sequence of interest, or of this part of it."""
    codes = CODE_OF_LETTER[alignment.rows[0, alignment.residue_columns[start:end]]]
    covered = np.zeros((len(REPEAT_KINDS), len(codes)), bool)
    _mark_tandem(codes, covered[0])
    _mark_low_complexity(codes, np.zeros(len(codes), np.int64), np.zeros(65, np.int64), covered[1])
    if alignment.masked is not None:
        covered[2] = alignment.masked[start:end]
    return covered.sum(axis=1) / len(codes)


def repeat_kind(shares: np.ndarray) -> str:
    """The first kind that covers more than half, or nothing."""
    return next((kind for kind, share in zip(REPEAT_KINDS, shares, strict=True) if share > 0.5), "")


@compiled
def _mark_tandem(codes: np.ndarray, covered: np.ndarray) -> None:
    """Stretches that match themselves one period further on, for about two copies or more."""
    peaks = _tandem_peaks(codes)
    for period in range(1, min(LONGEST_PERIOD, len(codes) // 2) + 1):
        least, shifted = max(LEAST_TANDEM_SCORE, period // 2), codes[period:]
        score = best = start = 0
        for position in range(len(shifted) if peaks[period] >= least else 0):
            matches = (codes[position] == shifted[position]) & (codes[position] != AMBIGUOUS)
            score += (1 + MISMATCH_COST) * matches - MISMATCH_COST
            if score >= least:
                if score > best:
                    for marked in range(start, position + period + 1):
                        covered[marked] = True
                    best, start = score, position + period + 1
                elif score < best - least:
                    score = 0
            if score <= 0:
                score, best, start = 0, 0, position + 1


@compiled
def _tandem_peaks(codes: np.ndarray) -> np.ndarray:
    """The best score of any stretch, by period. Side by side, they show at little cost which periods need a scan."""
    later, peaks = (
        np.full(len(codes) + LONGEST_PERIOD + SHORT_LANES, 8, np.int16),
        np.empty(LONGEST_PERIOD + SHORT_LANES, np.int16),
    )
    for position, code in enumerate(codes):
        later[position] = code if code != AMBIGUOUS else 8  # which equals no code
    zero, one, cost = spread(np.int16(0)), spread(np.int16(1)), spread(np.int16(MISMATCH_COST))
    for first in range(0, LONGEST_PERIOD + 1, SHORT_LANES):
        score = peak = zero
        for position, code in enumerate(codes):
            is_equal = larger(one - (load(later, position + first) ^ spread(np.int16(code))), zero)
            score = larger(score + (is_equal * (one + cost) - cost), zero)
            peak = larger(peak, score)
        store(peaks, first, peak)
    return peaks


@compiled
def _mark_low_complexity(codes: np.ndarray, triplets: np.ndarray, counts: np.ndarray, covered: np.ndarray) -> None:
    """The repeated triplets of windows that have many, by the statistic of DUST (Morgulis et al., 2006)."""
    size = min(DUST_WINDOW, len(codes) - 2)
    equal = 0
    for position in range(len(codes) - 2):
        first, second, third = codes[position], codes[position + 1], codes[position + 2]
        triplets[position] = 16 * first + 4 * second + third if max(first, second, third) < AMBIGUOUS else 64
        equal += counts[triplets[position]] * (triplets[position] < 64)
        counts[triplets[position]] += 1
        if position >= size:
            leaving = triplets[position - size]
            counts[leaving] -= 1
            equal -= counts[leaving] * (leaving < 64)
        if position >= size - 1 and equal > DUST_LEVEL * size * (size - 1) / 2 + 5:
            for column in range(position - size + 1, position + 1):
                covered[column + 1] |= counts[triplets[column]] >= FEWEST_COPIES and triplets[column] < 64
