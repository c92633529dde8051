"""The fold's neural network, run quickly on all candidate pairs.

In a single sequence, a pair's features are those of its context of a few bases, but for its span and the share of
ambiguous bases. So there the first layer is computed once for each context that occurs.
"""

import threading

import numpy as np

from ncclust.structures.folding.inside_outside import LEAST_SPAN
from ncclust.structures.sensitive.pair_evidence import (
    LETTERS,
    LOG_SPAN,
    MEAN_CONSERVATION,
    PADDING,
    PAIRING,
    SPAN_CLASSES,
    TETRALOOP_SPAN,
    CandidatePairs,
    span_feature,
)
from ncclust.support.compiled import compiled
from ncclust.support.network import Network
from ncclust.support.simd import LANES, larger, load, spread, store

TRIPLETS = LETTERS**3
KINDS = SPAN_CLASSES * LETTERS * 2  # of a context, by its span and what lies two steps in and out
CONTEXTS = TRIPLETS**2 * KINDS


class PairNetwork:
    """For a network without biases, with up to LANES outputs and a multiple of LANES units."""

    def __init__(self, network: Network) -> None:
        self.outputs = network.direct.shape[1]
        direct, self.from_hidden = (
            np.pad(part.astype(float), ((0, 0), (0, LANES - self.outputs)))
            for part in (network.direct, network.from_hidden)
        )
        self.first_layer = np.hstack([direct, network.to_hidden], dtype=np.float32)
        # Pages that are never written take no memory. Row 0 stands for a context that is yet to come.
        self.rows, self.table = np.zeros(CONTEXTS, np.int32), np.empty((CONTEXTS // 6, self.first_layer.shape[1]), "f")
        self.filled, self.lock = 1, threading.Lock()

    def __call__(self, candidates: CandidatePairs) -> np.ndarray:
        if len(candidates.weights) > 1:
            evidence = _without_span_and_mean(candidates.evidence())
            rows, table = np.arange(len(evidence), dtype=np.int32), evidence @ self.first_layer
        else:
            rows, table = self._rows_of(candidates), self.table
        by_span, by_conservation = self.first_layer[LOG_SPAN], self.first_layer[MEAN_CONSERVATION]
        terms = span_feature(len(candidates.columns)), by_span, candidates.mean_conservation * by_conservation
        return _outputs(candidates.pairs, rows, table, *terms, self.from_hidden, self.outputs)

    def _rows_of(self, candidates: CandidatePairs) -> np.ndarray:
        with self.lock:
            contexts = _contexts(candidates.letters.ravel(), candidates.pairs)
            rows = self.rows.take(contexts)
            if not rows.all():
                missing = np.flatnonzero(rows == 0)
                new, first = np.unique(contexts[missing], return_index=True)
                evidence = _without_span_and_mean(candidates.evidence(missing[first]))
                added, self.filled = self.filled + np.arange(len(new)), self.filled + len(new)
                # Not by BLAS, whose rounding may depend on which contexts come together.
                self.table[added] = np.einsum("pf,fu->pu", evidence, self.first_layer, dtype=float)
                self.rows[new] = added
                rows[missing] = self.rows[contexts[missing]]
        return rows


def _without_span_and_mean(evidence: np.ndarray) -> np.ndarray:
    evidence[:, LOG_SPAN] = evidence[:, MEAN_CONSERVATION] = 0
    return evidence


@compiled
def _contexts(letters: np.ndarray, pairs: np.ndarray) -> np.ndarray:
    triplets, contexts, two = np.zeros(len(letters), np.uint32), np.empty(len(pairs), np.intp), np.uint64(2)
    for column in range(1, len(letters) - 1):
        triplets[column] = (letters[column - 1] * LETTERS + letters[column]) * LETTERS + letters[column + 1]
    for pair in range(len(pairs)):
        left, right = np.uint64(pairs[pair, 0] + PADDING), np.uint64(pairs[pair, 1] + PADDING)
        span = pairs[pair, 1] - pairs[pair, 0]
        further_in = np.int64(PAIRING[letters[left + two], letters[right - two]]) * (span >= LEAST_SPAN + 4)
        further_in = letters[right - two] if span == TETRALOOP_SPAN else further_in
        further_out = np.int64(PAIRING[letters[left - two], letters[right + two]])
        kind = (min(span - LEAST_SPAN, SPAN_CLASSES - 1) * LETTERS + further_in) * 2 + further_out
        contexts[pair] = (triplets[left] * TRIPLETS + triplets[right]) * KINDS + kind
    return contexts


@compiled
def _outputs(
    pairs: np.ndarray,
    rows: np.ndarray,
    table: np.ndarray,
    spans: np.ndarray,
    by_span: np.ndarray,
    shared: np.ndarray,
    from_hidden: np.ndarray,
    count: int,
) -> np.ndarray:
    width, zero = table.shape[1], spread(0.0)
    outputs, hidden = np.empty(len(pairs) * count + LANES, np.float32), np.empty(width)
    for pair in range(len(pairs)):
        span, row = spread(np.float64(spans[np.uint64(pairs[pair, 1] - pairs[pair, 0])])), rows[pair] * width
        even, odd = load(table, row) + load(shared, 0) + span * load(by_span, 0), zero
        for first in range(LANES, width, LANES):
            store(hidden, 0, larger(load(table, row + first) + load(shared, first) + span * load(by_span, first), zero))
            for lane in range(0, LANES, 2):
                even = even + spread(hidden[lane]) * load(from_hidden, (first - LANES + lane) * LANES)
                odd = odd + spread(hidden[lane + 1]) * load(from_hidden, (first - LANES + lane + 1) * LANES)
        store(outputs, pair * count, even + odd)  # the next pair overwrites the spare lanes
    return outputs[: len(pairs) * count].reshape(len(pairs), count)
