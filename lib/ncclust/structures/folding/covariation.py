"""R-scape's test of covariation (Rivas, Clements and Eddy): a corrected G-test against a phylogenetic null."""

import math
import zlib

import numpy as np

from ncclust.structures.alignment import AMBIGUOUS, GAP, Alignment, distinct_rows, row_weights
from ncclust.structures.folding.consensus import CAN_PAIR
from ncclust.structures.folding.folded import Covariation, pairs_of
from ncclust.structures.folding.local_folding import LONGEST_GLOBAL
from ncclust.structures.folding.phylogeny import Tree, jukes_cantor_distances, neighbour_joining

SIGNIFICANCE = 0.05
MOST_GAPS = 0.75
FEW_ROWS, FEW_COLUMNS = 8, 50  # at or under either, the 16 base combinations are pooled as canonical or not
TAIL_SCORES = 40  # null scores to sample past the significance threshold; the tail above the top 40 is extrapolated
MOST_NULLS = 200
PART_PAIRS, PART_FLANK = 120, 4
TINY = np.float32(1e-9)
PAIRING = CAN_PAIR[:4, :4].astype(np.float32)


def covarying_pairs(alignment: Alignment, consensus: str, seed: int) -> Covariation:
    """Tests the structure's pairs as a set of their own, as `R-scape -s` does."""
    codes, pairs = alignment.codes, pairs_of(consensus)
    if alignment.width <= LONGEST_GLOBAL or not len(pairs):
        return significant_pairs(codes, pairs, seed)
    # The test is quadratic in the columns, so long alignments are tested in parts, each on its pairs and their flanks.
    parts = []
    for own in np.array_split(pairs, -(-len(pairs) // PART_PAIRS)):
        columns = np.unique((own[..., None] + np.arange(-PART_FLANK, PART_FLANK + 1)).clip(0, alignment.width - 1))
        found = significant_pairs(codes.take(columns, axis=1), np.searchsorted(columns, own), seed, len(pairs))
        parts.append((columns[found.pairs].astype(np.int32), found.evalues))
    return Covariation(*map(np.concatenate, zip(*parts, strict=True)))


def significant_pairs(codes: np.ndarray, pairs: np.ndarray, seed: int, tests: int = 0) -> Covariation:
    """Those of the sorted column pairs whose E-value, among these pairs or that many `tests`, is under SIGNIFICANCE."""
    codes = distinct_rows(np.where(codes < AMBIGUOUS, codes, GAP))
    is_kept = (codes == GAP).mean(axis=0) < MOST_GAPS
    codes, pairs = codes.compress(is_kept, axis=1), pairs[is_kept[pairs].all(axis=1)]
    if len(codes) < 3 or not len(pairs):
        return Covariation()
    width, weights = codes.shape[1], (row_weights(codes) * len(codes)).astype(np.float32)
    observed = corrected_g(codes, weights)[tuple((np.cumsum(is_kept) - 1)[pairs].T)]
    above_diagonal = ~np.tri(width, dtype=bool)
    count = min(MOST_NULLS, math.ceil(TAIL_SCORES * len(pairs) / SIGNIFICANCE / above_diagonal.sum()))
    random = np.random.default_rng([seed, zlib.crc32(codes.tobytes())])
    null = np.concatenate(
        [corrected_g(rows, weights)[above_diagonal] for rows in null_alignments(codes, count, random)]
    )
    evalues = np.array([float(f"{value:.3g}") for value in _tail_probabilities(observed, null) * (tests or len(pairs))])
    return Covariation(pairs[evalues < SIGNIFICANCE], evalues[evalues < SIGNIFICANCE])


def corrected_g(codes: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """The G statistic of every two columns, over the rows with a base in both, with average product correction."""
    rows, width = codes.shape
    bases = (codes == np.arange(4, dtype=np.uint8)[:, None, None]).astype(np.float32)  # [base, row, column]
    weighted = (bases * weights[:, None]).transpose(0, 2, 1)
    margins = weighted @ bases.sum(axis=0)  # [base, column, other column]
    totals = margins.sum(axis=0) + TINY
    frequencies = np.einsum("bij,ij->bi", margins, 1 / totals) + TINY
    frequencies /= frequencies.sum(axis=0)
    if rows <= FEW_ROWS or width <= FEW_COLUMNS:
        paired = np.hstack(list(weighted)) @ (PAIRING @ bases.reshape(4, -1)).reshape(-1, width)
        half_g = _g_term(paired, totals * (frequencies.T @ PAIRING @ frequencies))
        half_g += _g_term(np.maximum(totals - paired, 0), totals * (frequencies.T @ (1 - PAIRING) @ frequencies))
    else:
        expected = np.einsum("bij,bi->ij", margins, np.log(frequencies))
        half_g = -(expected + expected.T + totals * np.log(totals))
        # The counts of two bases, taken the other way round, are the transpose.
        terms = np.zeros_like(half_g)
        for base in range(4):
            counts = weighted[base] @ bases[base:]
            logs = np.log(counts + TINY)
            logs[0] /= 2
            terms += np.einsum("bij,bij->ij", counts, logs)
        half_g += terms + terms.T
    np.fill_diagonal(half_g, 0)
    means = half_g.sum(axis=0) / (width - 1)
    return 2 * (half_g - np.outer(means, means / max(means.mean(), TINY)))


def _g_term(observed: np.ndarray, expected: np.ndarray) -> np.ndarray:
    return observed * np.log((observed + TINY) / (expected + TINY))


def null_alignments(codes: np.ndarray, count: int, random: np.random.Generator) -> np.ndarray:
    """Alignments without covariation: the substitutions on each branch of the tree are moved to random columns."""
    tree = neighbour_joining(jukes_cantor_distances(codes))
    real = parsimony_ancestors(codes, tree, random)
    null = np.empty((len(real), count, codes.shape[1]), np.uint8)
    null[-1] = real[-1]
    for node, *children in reversed(tree.upwards()):
        # Both parents hold the same letters, so sorting each by letter matches their columns up.
        by_letter = np.argsort(real[node], kind="stable")
        for child in children:
            shuffled_by_letter = np.argsort(null[node] + random.random(null[node].shape), axis=1)
            null[child, np.arange(count)[:, None], shuffled_by_letter] = real[child, by_letter]
    return null[: len(codes)].transpose(1, 0, 2)


def parsimony_ancestors(codes: np.ndarray, tree: Tree, random: np.random.Generator) -> np.ndarray:
    """The rows of all nodes by Fitch's parsimony, with ties broken at random. A gap counts as a fifth base."""
    options = list(codes[:, :, None] == np.arange(GAP + 1))
    for _, first, second in tree.upwards():
        shared = options[first] & options[second]
        options.append(np.where(shared.any(axis=1, keepdims=True), shared, options[first] | options[second]))
    rows = (np.array(options) * (1 + random.random((len(options), *options[0].shape)))).argmax(axis=2)
    columns = np.arange(codes.shape[1])
    for node, *children in reversed(tree.upwards()):
        for child in children:
            rows[child] = np.where(options[child][columns, rows[node]], rows[node], rows[child])
    return rows.astype(np.uint8)


def _tail_probabilities(observed: np.ndarray, null: np.ndarray) -> np.ndarray:
    """Empirical p-values, and an exponential fit to the top null scores where too few are as high."""
    null = np.sort(null).astype(float)
    # Equal scores must count as equal, though float32 sums differ in their last digits.
    as_high = len(null) - np.searchsorted(null, observed - 1e-3)
    tail = null[-TAIL_SCORES - 1 :]
    decay = max((tail[1:] - tail[0]).mean(), 0.1) if len(tail) > 1 else np.inf
    extrapolated = len(tail) * np.exp(-np.maximum(observed - tail[0], 0) / decay)
    return np.where(as_high >= len(tail), as_high, extrapolated) / len(null)
