"""From pair probabilities to one structure, and from columns to the sequence of interest."""

import numpy as np

from ncclust.structures.alignment import CODE_OF_LETTER, GAP, GAP_LETTER
from ncclust.structures.folding.folded import LEAST_RELIABILITY, RELIABILITY_STEPS, reliabilities_of
from ncclust.structures.folding.inside_outside import LEAST_SPAN
from ncclust.support.compiled import compiled

CANONICAL_PAIRS = ((0, 3), (3, 0), (1, 2), (2, 1), (2, 3), (3, 2))  # AU UA CG GC GU UG
CAN_PAIR = np.array([[(left, right) in CANONICAL_PAIRS for right in range(GAP + 1)] for left in range(GAP + 1)])


def reliable(pairs: np.ndarray, probabilities: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The pairs of LEAST_RELIABILITY or more, with their probabilities rounded as in the folded file."""
    kept = np.flatnonzero(probabilities >= LEAST_RELIABILITY)
    return pairs[kept], reliabilities_of(np.rint(probabilities[kept] * RELIABILITY_STEPS))


def best_nested(pairs: np.ndarray, gains: np.ndarray, length: int) -> np.ndarray:
    """The nested subset of the sorted pairs with the highest total gain."""
    useful = np.flatnonzero(gains > 0)
    pairs, chosen = pairs[useful], np.zeros(len(useful), bool)
    starts = np.searchsorted(pairs[:, 0], np.arange(length + 1))
    best, choices = np.empty(length + 1, np.float32), np.empty(length + 1, np.int64)
    _nest(starts, pairs.astype(np.int64), gains[useful].astype(np.float32), best, choices, chosen)
    return pairs[chosen]


def project(row: np.ndarray, pairs: np.ndarray) -> np.ndarray:
    """The column pairs that a row can form, as positions in its ungapped sequence."""
    positions, bases = np.cumsum(row != GAP_LETTER)[pairs] - 1, CODE_OF_LETTER[row[pairs]]
    return positions[CAN_PAIR[bases[:, 0], bases[:, 1]] & (positions[:, 1] - positions[:, 0] >= LEAST_SPAN)]


@compiled(_nrt=False)
def _nest(
    starts: np.ndarray, pairs: np.ndarray, gains: np.ndarray, best: np.ndarray, choices: np.ndarray, chosen: np.ndarray
) -> None:
    """Each gain grows by the best that its pair can enclose. The cost is the sum of the pairs' spans."""
    for pair in range(len(pairs) - 1, -1, -1):
        _fill_loop(pairs[pair, 0] + 1, pairs[pair, 1], starts, pairs, gains, best, choices)
        gains[pair] += best[pairs[pair, 0] + 1]
    for pair in range(-1, len(pairs)):  # -1 is the exterior loop
        if pair < 0 or chosen[pair]:
            left, stop = (0, len(starts) - 1) if pair < 0 else (pairs[pair, 0] + 1, pairs[pair, 1])
            _fill_loop(left, stop, starts, pairs, gains, best, choices)
            while left < stop:
                if choices[left] >= 0:
                    chosen[choices[left]] = True
                    left = pairs[choices[left], 1]
                left += 1


@compiled(_nrt=False)
def _fill_loop(
    start: int,
    stop: int,
    starts: np.ndarray,
    pairs: np.ndarray,
    gains: np.ndarray,
    best: np.ndarray,  # [i]: the highest gain from column i up to `stop`
    choices: np.ndarray,  # [i]: the pair that column i opens for that gain, or -1
) -> None:
    best[stop] = 0
    for left in range(stop - 1, start - 1, -1):
        best[left], choices[left] = best[left + 1], -1
        for pair in range(starts[left + 1] - 1, starts[left] - 1, -1):
            if pairs[pair, 1] < stop and gains[pair] + best[pairs[pair, 1] + 1] > best[left]:
                best[left], choices[left] = gains[pair] + best[pairs[pair, 1] + 1], pair
