"""What the structure score knows of a fold: its stability, conservation and covariation, and what chance would give."""

import functools

import numpy as np

from ncclust.structures.alignment import AMBIGUOUS, GAP, letter_frequencies, row_weights
from ncclust.structures.evidence.kink_turn import kink_turn_bits
from ncclust.structures.folding.probing import LOG_WEIGHT
from ncclust.structures.sensitive.network_fold import WindowFold
from ncclust.structures.sensitive.pair_evidence import CONSTANT, EVIDENCE_WIDTH, turner_energies
from ncclust.support.compiled import compiled

VARYING = np.delete(np.arange(EVIDENCE_WIDTH), CONSTANT)


def fold_statistics(window: WindowFold) -> np.ndarray:
    """The last is the kink-turn's score."""
    codes, probabilities = window.codes, window.probabilities
    own = _statistics(codes, row_weights(codes), probabilities, window.log_partition, _stacks())
    pair_means = window.expected_features[VARYING] / (probabilities.sum() + 1)
    return np.concatenate([own, pair_means, [kink_turn_bits(codes)]], dtype=np.float32)


@functools.cache
def _stacks() -> np.ndarray:
    """The energy, and the weight in a fold, of each two dinucleotides that stack."""
    energies = turner_energies()[:4, :4, :4, :4, 0].transpose(0, 1, 3, 2).reshape(16, 16).astype(float)
    return np.array([energies, np.exp(LOG_WEIGHT * energies) * (energies < 0)])


@compiled
def _statistics(
    codes: np.ndarray, weights: np.ndarray, probabilities: np.ndarray, energy: float, stacks: np.ndarray
) -> tuple[float, ...]:
    width, frequencies = codes.shape[1], letter_frequencies(codes, weights)
    totals, conservation = np.full(AMBIGUOUS, 0.01), np.zeros(width)
    for column in range(width):
        for base in range(AMBIGUOUS):
            totals[base] += frequencies[column, base]
            conservation[column] += frequencies[column, base] ** 2
    a, c, g, u = totals[0], totals[1], totals[2], totals[3]
    residues, dinucleotides = a + c + g + u, _dinucleotides(codes, weights)
    stacking = stack_weight = depth = pairs = likely = certain = 0.0
    for first in range(len(dinucleotides)):
        for second in range(len(dinucleotides)):
            stacking += stacks[0, first, second] * dinucleotides[first] * dinucleotides[second]
            stack_weight += stacks[1, first, second] * dinucleotides[first] * dinucleotides[second]
    for weight in weights:
        depth += weight**2
    for probability in probabilities:
        pairs, likely, certain = pairs + probability, likely + probability**2, certain + probability**4
    pairs, root, pairing = pairs + 1, np.sqrt(width), 2 * (a * u + c * g + g * u) / residues**2
    size = np.log(width), -np.log(depth), conservation.mean(), conservation.std()
    composition = (
        (g + c) / residues,
        (a - u) / residues,
        (g - c) / residues,
        pairing,
        stacking,
        np.log(stack_weight + 1e-3),
    )
    stability = energy / width, energy / root, np.log(energy + 0.5), pairs / width
    return size + composition + stability + (likely / pairs, likely / width, certain / width, certain / root)


@compiled
def _dinucleotides(codes: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """The share of each of the 16, across gaps."""
    counts = np.full(AMBIGUOUS**2, 0.01)
    for row in range(len(codes)):
        previous = GAP
        for code in codes[row]:
            if max(previous, code) < AMBIGUOUS:
                counts[previous * AMBIGUOUS + code] += weights[row]
            previous = previous if code == GAP else code
    total = counts.sum()
    for kind in range(len(counts)):
        counts[kind] /= total
    return counts
