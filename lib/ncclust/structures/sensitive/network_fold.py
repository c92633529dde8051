"""The default consensus fold: one inside-outside over the columns, with pair weights fitted to Rfam's structures."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ncclust.structures.alignment import GAP, Alignment, content_order, row_weights
from ncclust.structures.folding.consensus import best_nested, project, reliable
from ncclust.structures.folding.folded import LEAST_RELIABILITY, Folded, dot_bracket
from ncclust.structures.folding.inside_outside import IN_INTERIOR, inside_outside
from ncclust.structures.folding.local_folding import averaged_pairs, folding_spans
from ncclust.structures.folding.probing import pairing_bonus
from ncclust.structures.sensitive.pair_evidence import CandidatePairs, consensus_columns
from ncclust.structures.sensitive.pair_network import PairNetwork
from ncclust.support.network import Network, read_weights
from ncclust.support.progress import with_progress
from ncclust.support.settings import SENSITIVE

MODEL_FILE = Path(__file__).parents[2] / "models" / "fold.json"
LEAST_CONSENSUS_RELIABILITY = 0.3
LARGEST_SCORE = 20


@dataclass(frozen=True)
class FoldModel:
    network: Network  # from a candidate pair's features to the log weights of its roles
    interiors: np.ndarray  # log weights of small interior loops, by their two sides

    def weights(self, candidates: CandidatePairs) -> np.ndarray:
        scores = self._pair_network(candidates)
        if scores.max(initial=0) > LARGEST_SCORE:
            scores = np.minimum(scores, LARGEST_SCORE)
        return np.exp(scores, out=scores)

    @functools.cached_property
    def _pair_network(self) -> PairNetwork:
        return PairNetwork(self.network)

    @functools.cached_property
    def interior_weights(self) -> np.ndarray:
        weights = np.exp(self.interiors, dtype=np.float64)
        weights[0, 0] = 0  # that is a stack
        return weights


@functools.cache
def shipped_model() -> FoldModel:
    parts = read_weights(MODEL_FILE)
    return FoldModel(interiors=parts.pop("interiors"), network=Network(**parts))


class WindowFold(NamedTuple):
    """The ensemble of structures on a stretch of an alignment, which is all of it unless it is long."""

    span: tuple[int, int]  # of the alignment's columns
    codes: np.ndarray  # the rows that reach into it, on their consensus columns
    pairs: np.ndarray  # of the alignment's columns; those of LEAST_RELIABILITY or more
    probabilities: np.ndarray
    expected_features: np.ndarray  # of a structure's pairs, summed
    log_partition: float


def fold_sensitive(alignment: Alignment, model: FoldModel | None = None, bonus: np.ndarray | None = None) -> Folded:
    """`bonus` is a log weight for each column's pairing. By default it comes from the alignment's reactivities."""
    return merged_fold(alignment, fold_windows(alignment, model, pairing_bonus(alignment) if bonus is None else bonus))


def fold_windows(
    alignment: Alignment, model: FoldModel | None = None, bonus: np.ndarray | None = None
) -> list[WindowFold]:
    model, codes = model or shipped_model(), alignment.codes
    codes, spans = codes[content_order(codes)], folding_spans(alignment.width)
    if len(spans) > 1:
        # Insertions do not count towards a window's length.
        edges = np.r_[0, consensus_columns(codes, row_weights(codes))[1:], alignment.width].tolist()
        spans = [(edges[start], edges[stop]) for start, stop in folding_spans(len(edges) - 1)]
    return [
        _fold_window(model, codes, bonus, *span) for span in with_progress(spans, f"folding {alignment.id}", len(spans))
    ]


def merged_fold(alignment: Alignment, windows: Sequence[WindowFold]) -> Folded:
    spans, _, pairs, probabilities, *_ = zip(*windows, strict=True)
    merged, reliabilities = reliable(*averaged_pairs(spans, pairs, probabilities))
    merged = merged.astype(np.int32)
    consensus = best_nested(merged, reliabilities - LEAST_CONSENSUS_RELIABILITY, alignment.width)
    structure = dot_bracket(project(alignment.rows[0], consensus), len(alignment.residue_columns))
    return Folded(alignment, SENSITIVE, merged, reliabilities, dot_bracket(consensus, alignment.width), structure)


def _fold_window(model: FoldModel, codes: np.ndarray, bonus: np.ndarray | None, start: int, stop: int) -> WindowFold:
    codes = codes[:, start:stop]
    is_present = (codes != GAP).any(axis=1)
    is_present[0] = True
    codes = codes[is_present]
    candidates = CandidatePairs.of(codes, row_weights(codes))
    columns, pairs, weights = candidates.columns, candidates.pairs, model.weights(candidates)
    if bonus is not None:
        weights[:, :IN_INTERIOR] *= np.exp(bonus[start + columns][pairs].sum(axis=1, keepdims=True))
    ensemble = inside_outside(len(columns), pairs, weights, model.interior_weights)
    kept = np.flatnonzero(ensemble.probabilities >= LEAST_RELIABILITY)
    probabilities = ensemble.probabilities[kept]
    return WindowFold(
        (start, stop),
        codes.take(columns, axis=1),
        start + columns[pairs[kept]],
        probabilities,
        probabilities @ candidates.evidence(kept),
        ensemble.log_partition,
    )
