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
    SPAN_CLASSES,
    TETRALOOP_SPAN,
    CandidatePairs,
    span_feature,
)
from ncclust.support.compiled import compiled
from ncclust.support.network import Network
from ncclust.support.simd import BYTES, larger, load, spread, store

LANES = BYTES // 8
TRIPLETS = LETTERS**3
CONTEXTS = SPAN_CLASSES * LETTERS * 2 * TRIPLETS**2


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
            contexts, missing = _contexts(candidates.letters.ravel(), candidates.pairing, candidates.pairs, self.rows)
            if len(missing):
                new, first = np.unique(contexts[missing], return_index=True)
                evidence = _without_span_and_mean(candidates.evidence(missing[first]))
                rows, self.filled = self.filled + np.arange(len(new)), self.filled + len(new)
                # Not by BLAS, whose rounding may depend on which contexts come together.
                self.table[rows], self.rows[new] = np.einsum("pf,fu->pu", evidence, self.first_layer, dtype=float), rows
        return self.rows.take(contexts)


def _without_span_and_mean(evidence: np.ndarray) -> np.ndarray:
    evidence[:, LOG_SPAN] = evidence[:, MEAN_CONSERVATION] = 0
    return evidence


@compiled
def _contexts(letters: np.ndarray, pairing: np.ndarray, pairs: np.ndarray, rows: np.ndarray) -> tuple:
    """Each pair's context, and the pairs whose context has no row."""
    triplets = np.zeros(len(letters), np.uint32)
    for column in range(1, len(letters) - 1):
        triplets[column] = (letters[column - 1] * LETTERS + letters[column]) * LETTERS + letters[column + 1]
    contexts, missing, count = np.empty(len(pairs), np.intp), np.empty(len(pairs) + 1, np.intp), np.uint64(0)
    for pair in range(len(pairs)):
        left, right = pairs[pair, 0] + PADDING, pairs[pair, 1] + PADDING
        further_in = np.int64(pairing[np.uint64(left + 2), np.uint64(right - 2)])
        further_in = letters[right - 2] if right - left == TETRALOOP_SPAN else further_in
        further_out = np.int64(pairing[np.uint64(left - 2), np.uint64(right + 2)])
        kind = (min(right - left - LEAST_SPAN, SPAN_CLASSES - 1) * LETTERS + further_in) * 2 + further_out
        contexts[pair] = (kind * TRIPLETS + triplets[np.uint64(left)]) * TRIPLETS + triplets[np.uint64(right)]
        missing[count] = pair
        count += np.uint64(rows[np.uint64(contexts[pair])] == 0)
    return contexts, missing[:count]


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
