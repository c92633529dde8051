"""The candidate base pairs of an alignment, and their features for the fold's neural network."""

import functools
import itertools
from dataclasses import dataclass

import numpy as np

from ncclust.structures.alignment import AMBIGUOUS, GAP
from ncclust.structures.folding.consensus import CAN_PAIR, CANONICAL_PAIRS
from ncclust.structures.folding.inside_outside import LEAST_SPAN
from ncclust.support.compiled import compiled
from ncclust.support.simd import load, spread, store

LEAST_PAIRING_SHARE = np.float32(0.51)
LETTERS = GAP + 1
PADDING = 2  # empty columns on each side, which give every pair its neighbours
SPAN_CLASSES = 5  # the last is of all that are not short
TETRALOOP_SPAN = 5

# The features, by index. The first six are the weighted frequencies of CANONICAL_PAIRS.
SHEARED, MISMATCHED, ONE_GAP, TWO_GAPS = range(6, 10)
INNER_ENERGIES, OUTER_ENERGIES = 10, 14  # four each: as a stack, and as the end of a hairpin, interior and multi-loop
NEIGHBOURS_PAIRING = 18  # four: one and two steps in and out
CONSERVATION = 22  # four: of the pair, its inner and its outer neighbours, and the difference between its columns
COVARIATION, EXCESS_PAIRING, DEPTH, MEAN_CONSERVATION, LOG_SPAN, TETRALOOP, CONSTANT = range(26, 33)
SHORT_SPANS = 33  # four: hairpins of three to six columns
EVIDENCE_WIDTH = 37

KIND_OF_PAIR = np.full((LETTERS, LETTERS), MISMATCHED, np.uint8)
KIND_OF_PAIR[tuple(np.transpose(CANONICAL_PAIRS))] = range(6)
KIND_OF_PAIR[0, 2] = KIND_OF_PAIR[2, 0] = SHEARED
KIND_OF_PAIR[GAP], KIND_OF_PAIR[:, GAP], KIND_OF_PAIR[GAP, GAP] = ONE_GAP, ONE_GAP, TWO_GAPS
CHANGES = np.array([[(a != c) + (b != d) for c, d in CANONICAL_PAIRS] for a, b in CANONICAL_PAIRS], np.float32)
PAIRING = CAN_PAIR.astype(np.float32)


@dataclass(frozen=True)
class CandidatePairs:
    columns: np.ndarray  # the consensus columns
    pairs: np.ndarray  # sorted, as positions in `columns`
    weights: np.ndarray  # of the rows
    # These have PADDING.
    letters: np.ndarray  # a row a column
    frequencies: np.ndarray
    conservation: np.ndarray
    pairing: np.ndarray  # the share of rows in which two columns can pair, above the diagonal

    @classmethod
    def of(cls, codes: np.ndarray, weights: np.ndarray) -> "CandidatePairs":
        weights = weights.astype(np.float32)
        columns = consensus_columns(codes, weights)
        letters = np.full((len(columns) + 2 * PADDING, len(codes)), GAP, np.uint8)
        letters[PADDING:-PADDING] = codes.T[columns]
        present, able, frequencies, conservation = _by_base(letters, weights)
        pairing = present @ able
        pairs = _list_pairs(pairing)
        return cls(columns, pairs, weights, letters, frequencies, conservation, pairing)

    @property
    def mean_conservation(self) -> float:
        return float(self.conservation.sum()) / len(self.columns)

    def evidence(self, chosen: np.ndarray | slice = slice(None)) -> np.ndarray:
        """float32, a row a pair."""
        sides = self.letters, self.weights, self.frequencies, self.conservation, self.pairing
        return _describe(
            self.pairs[chosen], *sides, _row_features(), span_feature(len(self.columns)), self.mean_conservation
        )


def consensus_columns(codes: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """The columns in which most rows, or the first, have a residue."""
    return np.flatnonzero((codes[0] != GAP) | (weights @ (codes == GAP) < 0.5))


@functools.cache
def span_feature(length: int) -> np.ndarray:
    """For each span below this length."""
    return np.log(np.arange(length, dtype=np.float32).clip(1)) - 3


@functools.cache
def _row_features() -> np.ndarray:
    """What a row adds to a pair, by the indices of `turner_energies`: 16 features from the first, by the bases inside
    the pair, and 8 from OUTER_ENERGIES, by those outside."""
    table = np.zeros((LETTERS,) * 4 + (24,))
    table[..., :INNER_ENERGIES] = np.eye(INNER_ENERGIES)[KIND_OF_PAIR][:, None, :, None]
    table[..., INNER_ENERGIES:OUTER_ENERGIES] = table[..., 16:20] = turner_energies()
    return table


@functools.cache
def turner_energies() -> np.ndarray:
    """Turner's energies in kcal/mol, by a pair's 5' base, the next base, its 3' base and the one before that."""
    import RNA

    turner = RNA.param()
    stacks = turner.stack
    kinds = dict(zip(CANONICAL_PAIRS, (5, 6, 1, 2, 3, 4), strict=True))  # ViennaRNA's numbers
    table = np.zeros((LETTERS,) * 4 + (4,), np.float32)
    for (left, right), after, before in itertools.product(CANONICAL_PAIRS, range(LETTERS), range(LETTERS)):
        kind, next_base, last_base = kinds[left, right], *(base + 1 if base < 4 else 0 for base in (after, before))
        table[left, after, right, before] = (
            stacks[kind][kinds[before, after]] if (before, after) in kinds else 0,
            RNA.E_Hairpin(9, kind, next_base, last_base, "", turner) - RNA.E_Hairpin(9, 1, 0, 0, "", turner),
            RNA.E_IntLoop(4, 4, kind, 1, next_base, last_base, 0, 0, turner)
            - RNA.E_IntLoop(4, 4, 1, 1, 0, 0, 0, 0, turner),
            RNA.E_ExtLoop(kinds[right, left], last_base, next_base, turner),
        )
    return table / 100


@compiled
def _by_base(letters: np.ndarray, weights: np.ndarray) -> tuple[np.ndarray, ...]:
    """For each row and base, its weight where a column has it, and 1 where a column can pair with it. Then each
    column's frequencies and conservation."""
    size, kinds = len(letters), len(weights) * AMBIGUOUS
    present, able = np.empty((size, kinds), np.float32), np.empty((kinds, size), np.float32)
    frequencies, conservation = np.zeros((size, LETTERS), np.float32), np.zeros(size, np.float32)
    for column in range(size):
        for row in range(len(weights)):
            letter = letters[column, row]
            frequencies[column, letter] += weights[row]
            for base in range(AMBIGUOUS):
                present[column, row * AMBIGUOUS + base] = weights[row] * (letter == base)
                able[row * AMBIGUOUS + base, column] = PAIRING[base, letter]
        for base in range(AMBIGUOUS):
            conservation[column] += frequencies[column, base] ** 2
    return present, able, frequencies, conservation


@compiled
def _list_pairs(pairing: np.ndarray) -> np.ndarray:
    """The pairs that most rows can form and that stack on another such pair. Too short spans are cleared first."""
    size, count, one = len(pairing), np.uint64(0), np.uint64(1)
    for left in range(size):
        for right in range(left, min(left + LEAST_SPAN, size)):
            pairing[left, right] = 0
    pairs = np.empty((size * size // 2, 2), np.int32)
    for left in range(np.uint64(PADDING), np.uint64(size - PADDING)):
        for right in range(left + np.uint64(LEAST_SPAN), np.uint64(size - PADDING)):
            neighbour = max(pairing[left + one, right - one], pairing[left - one, right + one])
            pairs[count, 0], pairs[count, 1] = np.int32(left) - PADDING, np.int32(right) - PADDING
            count += np.uint64(min(pairing[left, right], neighbour) > LEAST_PAIRING_SHARE)
    return pairs[:count]


@compiled(fastmath=True)
def _describe(
    pairs: np.ndarray,
    letters: np.ndarray,
    weights: np.ndarray,
    frequencies: np.ndarray,
    conservation: np.ndarray,
    pairing: np.ndarray,
    row_features: np.ndarray,
    spans: np.ndarray,
    mean_conservation: float,
) -> np.ndarray:
    one = np.uint64(1)  # unsigned indices spare numba's test for negative ones
    values, depth = np.zeros((len(pairs), EVIDENCE_WIDTH), np.float32), 0.0
    # A base with the next one, and with the one before, as offsets in `row_features`.
    onwards, backwards = np.zeros(letters.shape, np.int32), np.zeros(letters.shape, np.int32)
    for row, weight in enumerate(weights):
        depth += weight**2
        for column in range(1, len(letters) - 1):
            onwards[column, row] = (letters[column, row] * LETTERS + letters[column + 1, row]) * LETTERS**2 * 24
            backwards[column, row] = (letters[column, row] * LETTERS + letters[column - 1, row]) * 24
    depth = -np.log(depth)
    for pair in range(len(pairs)):
        left, right = np.uint64(pairs[pair, 0] + PADDING), np.uint64(pairs[pair, 1] + PADDING)
        first_eight = second_eight = outside = spread(0.0)
        for row in range(len(weights)):
            share, inner = spread(np.float64(weights[row])), onwards[left, row] + backwards[right, row]
            first_eight = first_eight + share * load(row_features, inner)
            second_eight = second_eight + share * load(row_features, inner + 8)
            outside = outside + share * load(row_features, onwards[right, row] + backwards[left, row] + 16)
        store(values, pair * EVIDENCE_WIDTH, first_eight)
        store(values, pair * EVIDENCE_WIDTH + 8, second_eight)
        store(values, pair * EVIDENCE_WIDTH + OUTER_ENERGIES, outside)
        span = pairs[pair, 1] - pairs[pair, 0]
        for row in range(len(weights) if span == TETRALOOP_SPAN else 0):
            after, third, before = letters[left + one, row], letters[right - one - one, row], letters[right - one, row]
            gnra, uncg = after == 2 and third in (0, 2) and before == 0, after == 3 and third == 1 and before == 2
            values[pair, TETRALOOP] += weights[row] * (gnra or uncg)
        covariation = by_chance = np.float32(0)
        for first in range(6):
            for second in range(first):
                covariation += values[pair, first] * values[pair, second] * CHANGES[first, second]
        for five in range(4):
            for three in range(4):
                by_chance += frequencies[left, five] * frequencies[right, three] * PAIRING[five, three]
        values[pair, COVARIATION], values[pair, EXCESS_PAIRING] = (
            4 * covariation,
            4 * (pairing[left, right] - by_chance),
        )
        values[pair, NEIGHBOURS_PAIRING] = pairing[left + one, right - one]
        values[pair, NEIGHBOURS_PAIRING + 1] = pairing[left - one, right + one]
        values[pair, NEIGHBOURS_PAIRING + 2] = pairing[left + one + one, right - one - one]
        values[pair, NEIGHBOURS_PAIRING + 3] = pairing[left - one - one, right + one + one]
        values[pair, CONSERVATION] = conservation[left] + conservation[right] - 1
        values[pair, CONSERVATION + 1] = conservation[left + one] + conservation[right - one] - 1
        values[pair, CONSERVATION + 2] = conservation[left - one] + conservation[right + one] - 1
        values[pair, CONSERVATION + 3] = abs(conservation[left] - conservation[right])
        values[pair, DEPTH], values[pair, MEAN_CONSERVATION] = depth, mean_conservation
        values[pair, LOG_SPAN], values[pair, CONSTANT] = spans[np.uint64(span)], 1
        if span < LEAST_SPAN + SPAN_CLASSES - 1:
            values[pair, SHORT_SPANS + span - LEAST_SPAN] = 1
    return values
