"""Column profiles: the base frequencies and pairing probabilities of each column of an alignment."""

import numpy as np

from ncclust.clustering.long_items import LONGEST_WHOLE
from ncclust.structures.alignment import Alignment, letter_frequencies, row_weights
from ncclust.structures.folding.folded import Folded
from ncclust.support.compiled import compiled

# Channels of a profile. Pairs are split by their span: short, medium or long.
FIRST_OPENING, FIRST_CLOSING, CHANNELS = 4, 7, 10
BASES, OPENS, CLOSES = slice(0, FIRST_OPENING), slice(FIRST_OPENING, FIRST_CLOSING), slice(FIRST_CLOSING, CHANNELS)
FULL = 255
LEAST_OCCUPANCY = 0.34
LOG_SPANS = np.log([8, 28, 100])
_SHARE_OF_BASE = np.vstack([np.eye(4), np.full(4, 0.25), np.zeros(4)])


def base_frequencies(alignment: Alignment) -> np.ndarray:
    """A row a column, from weighted rows. It sums to the column's share of residues."""
    codes = alignment.codes
    return letter_frequencies(codes, row_weights(codes)) @ _SHARE_OF_BASE


def column_profile(folded: Folded) -> np.ndarray:
    """CHANNELS bytes for each column that enough rows share. A long item has one for each residue of interest instead,
    so that its windows can be placed on the genome."""
    bases = base_frequencies(folded.alignment)
    profile, shared = channels(bases, folded.pairs, folded.reliabilities), bases.sum(axis=1) >= LEAST_OCCUPANCY
    if len(folded.structure) > LONGEST_WHOLE:
        return profile[folded.alignment.residue_columns]
    return profile[shared] if shared.any() else profile


@compiled
def channels(bases: np.ndarray, pairs: np.ndarray, probabilities: np.ndarray) -> np.ndarray:
    shares, profile = np.zeros((len(bases), CHANNELS)), np.empty((len(bases), CHANNELS), np.uint8)
    for pair in range(len(pairs)):
        left, right = pairs[pair, 0], pairs[pair, 1]
        # A span between those of two classes is shared between them.
        span = min(max(np.log(right - left), LOG_SPANS[0]), LOG_SPANS[2])
        lower = int(span > LOG_SPANS[1])
        longer = probabilities[pair] * (span - LOG_SPANS[lower]) / (LOG_SPANS[lower + 1] - LOG_SPANS[lower])
        for column, channel in ((left, FIRST_OPENING + lower), (right, FIRST_CLOSING + lower)):
            shares[column, channel] += probabilities[pair] - longer
            shares[column, channel + 1] += longer
    for column in range(len(bases)):
        for channel in range(CHANNELS):
            share = bases[column, channel] if channel < FIRST_OPENING else shares[column, channel]
            profile[column, channel] = np.rint(min(share, 1.0) * FULL)
    return profile
