"""The kink-turn of C/D box RNAs. Its pairs are non-canonical, so no fold sees it, but its sequence gives it away."""

import numpy as np

from ncclust.structures.alignment import AMBIGUOUS, GAP
from ncclust.structures.folding.consensus import CAN_PAIR
from ncclust.support.compiled import compiled

CONSERVED = 0.6  # the share of rows at which a base counts
# Bits against random sequence, for a position that keeps its base 93 times in 100.
KEPT, CHANGED, PURINE, PYRIMIDINE = 1.895, -3.421, 0.895, -2.837
BOXES = np.where(np.equal.outer(list("NUGAUGAUCUGA"), list("ACGUN")), KEPT, CHANGED)  # box C, then box D
BOXES[0] = PURINE, PYRIMIDINE, PURINE, PYRIMIDINE, PYRIMIDINE
C_LENGTH, D_LENGTH = 7, 5
NEAREST, FARTHEST = 40, 130  # from the start of box C to that of box D
STEM_PAIRS = 4
STEM_BITS = np.where(CAN_PAIR[: AMBIGUOUS + 1, : AMBIGUOUS + 1], 1.8, -3.5)
STEM_BITS[[2, 3], [3, 2]] = -0.3


def kink_turn_bits(codes: np.ndarray) -> float:
    """Of the best two boxes in an alignment's consensus, with the short stem that closes them; at least 0."""
    consensus = np.empty(codes.shape[1], np.int64)
    return round(_best_boxes(consensus[: _fill_consensus(codes, np.empty(GAP + 1, np.int64), consensus)]), 1)


@compiled(_nrt=False)
def _fill_consensus(codes: np.ndarray, counts: np.ndarray, consensus: np.ndarray) -> int:
    """The conserved base, or AMBIGUOUS, of each column that is at least half full. Counts those columns."""
    length = 0
    for column in range(codes.shape[1]):
        for code in range(GAP + 1):
            counts[code] = 0
        for row in range(len(codes)):
            counts[codes[row, column]] += 1
        consensus[length] = AMBIGUOUS
        for base in range(AMBIGUOUS):  # at most one is conserved, and a branch on it could not be foreseen
            consensus[length] -= (AMBIGUOUS - base) * (counts[base] > CONSERVED * len(codes))
        length += 2 * counts[GAP] <= len(codes)
    return length


@compiled(_nrt=False)
def _best_boxes(codes: np.ndarray) -> float:
    best = 0.0
    for c_box in range(len(codes) - C_LENGTH):
        c_bits = 0.0
        for step in range(C_LENGTH):
            c_bits += BOXES[step, codes[c_box + step]]
        if c_bits > -5:
            for d_box in range(c_box + NEAREST, min(c_box + FARTHEST, len(codes) - D_LENGTH + 1)):
                d_bits = stem = 0.0
                for step in range(D_LENGTH):
                    d_bits += BOXES[C_LENGTH + step, codes[d_box + step]]
                for step in range(STEM_PAIRS):
                    if c_box - 2 - step >= 0 and d_box + D_LENGTH + step < len(codes):
                        stem += STEM_BITS[codes[c_box - 2 - step], codes[d_box + D_LENGTH + step]]
                best = max(best, c_bits + d_bits + max(stem, 0.0))
    return best
