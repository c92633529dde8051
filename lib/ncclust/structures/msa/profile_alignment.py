"""Aligning two column profiles by sequence and structure.

Sankoff's exact algorithm costs the fourth power of the length, even when sparse. Here a few quadratic passes take
its place. The first compares columns: their bases, and whether they open or close pairs. Each later one rewards a
match by how probably, in the pass before, the partners of its two columns matched as well.
"""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ncclust.similarity.smith_waterman import UNMATCHED, quantised
from ncclust.structures.alignment import GAP, row_weights
from ncclust.structures.folding.folded import LEAST_RELIABILITY, Folded
from ncclust.structures.msa.pair_hmm import (
    AFTER,
    BEFORE,
    EDGE,
    STEP,
    Partners,
    log_total,
    match_probabilities,
    pair_bonus,
)
from ncclust.structures.sensitive.column_profiles import base_frequencies, channels
from ncclust.structures.sensitive.embedding import column_inputs, shipped_model
from ncclust.support.compiled import compiled
from ncclust.support.ragged import Ragged, offsets_of

SCORING_FILE = Path(__file__).parents[2] / "models" / "aligner.json"
PAIR_PASSES = 2


@dataclass(frozen=True)
class Scoring:
    """Scores and costs are natural logarithms. `python -m fitting.aligner` fits them."""

    same_base: float
    same_ring: float  # both purines, or both pyrimidines
    stem_sequence: float  # the weight of a paired column's bases
    match_cost: float
    both_unpaired: float
    same_side: float  # both open a pair, or both close one: in the first pass
    matched_pair: float  # for each unit of support, until it saturates
    saturation: float
    pair_power: float  # under 1, so that weak pairs count
    gap_open: float
    stem_gap_open: float  # added in stems
    gap_extend: float
    flank_open: float
    flank_extend: float


FITTED = Scoring(**json.loads(SCORING_FILE.read_text(encoding="utf-8")))


class Columns(NamedTuple):
    occupancy: np.ndarray
    paired: np.ndarray
    vectors: np.ndarray  # what `column_scores` compares
    gaps: np.ndarray  # as `pair_hmm` takes them


@dataclass(frozen=True, eq=False)
class ColumnProfile:
    bases: np.ndarray  # a row a column: the share of each base; gaps take the rest
    pairs: np.ndarray  # int32 rows of left and right column
    probabilities: np.ndarray  # float32, one for each pair
    scoring: Scoring

    @classmethod
    def of(cls, folded: Folded, scoring: Scoring = FITTED) -> "ColumnProfile":
        """A column for each residue of the sequence of interest. Its orthologs add their bases and gaps."""
        bases, kept = base_frequencies(folded.alignment), folded.alignment.residue_columns
        pairs, probabilities = _pairs_within(folded.pairs, folded.reliabilities, kept, len(bases))
        return cls(bases[kept], pairs, probabilities, scoring)

    def __len__(self) -> int:
        return len(self.bases)

    def span(self, start: int, stop: int) -> "ColumnProfile":
        if start <= 0 and stop >= len(self):
            return self
        kept = np.arange(start, min(stop, len(self)))
        pairs, probabilities = _pairs_within(self.pairs, self.probabilities, kept, len(self))
        return ColumnProfile(self.bases[start:stop], pairs, probabilities, self.scoring)

    def with_bases(self, bases: np.ndarray) -> "ColumnProfile":
        """What follows from the pairs alone is shared, and not computed again."""
        profile = ColumnProfile(bases, self.pairs, self.probabilities, self.scoring)
        vars(profile).update(sides=self.sides, partners=self.partners)
        return profile

    @cached_property
    def embedding(self) -> np.ndarray:
        """The vectors of the neighbour search, whose local alignment is much quicker."""
        _embed_together([self])
        return vars(self)["embedding"]

    @cached_property
    def codes(self) -> np.ndarray:
        """The commonest base of each column."""
        return self.bases.argmax(axis=1).astype(np.uint8)

    @cached_property
    def sides(self) -> np.ndarray:
        """A row a column: the probability that it opens a pair, and that it closes one."""
        return _sides(self.pairs, self.probabilities, len(self.bases))

    @cached_property
    def columns(self) -> Columns:
        scoring = self.scoring
        costs = scoring.gap_open, scoring.stem_gap_open, scoring.gap_extend, scoring.flank_open, scoring.flank_extend
        occupancy, paired, vectors, gaps = _columns(self.bases, self.sides, scoring.stem_sequence, *costs)
        return Columns(occupancy, paired, vectors, np.exp(gaps, out=gaps))

    @cached_property
    def partners(self) -> Partners:
        return Partners.of(self.pairs, self.probabilities**self.scoring.pair_power, len(self))


def embeddings(profiles: Sequence[ColumnProfile]) -> Ragged:
    _embed_together(profiles)
    return Ragged.of([profile.embedding for profile in profiles], profiles[0].embedding[:0])


def _embed_together(profiles: Sequence[ColumnProfile]) -> None:
    """Fill `embedding` of many profiles in one pass, which costs little more than that of one."""
    if missing := [profile for profile in profiles if "embedding" not in vars(profile)]:
        offsets = offsets_of(list(map(len, missing)))
        pairs = [profile.pairs + offset for profile, offset in zip(missing, offsets, strict=False)]
        parts = [profile.bases for profile in missing], pairs, [profile.probabilities for profile in missing]
        vectors = shipped_model().vectors(column_inputs(Ragged(offsets, channels(*map(np.concatenate, parts)))))
        for profile, part in zip(missing, np.split(quantised(vectors), offsets[1:-1]), strict=True):
            vars(profile)["embedding"] = part


def column_scores(first: ColumnProfile, second: ColumnProfile, same_side: float) -> np.ndarray:
    return (first.columns.vectors * _term_weights(first.scoring, same_side)) @ second.columns.vectors.T


@lru_cache(4)
def _term_weights(scoring: Scoring, same_side: float) -> np.ndarray:
    others = scoring.same_ring, -scoring.match_cost, scoring.both_unpaired, same_side, same_side
    return np.array([*[scoring.same_base] * 4, *others], np.float32)


def similarity(first: ColumnProfile, second: ColumnProfile) -> float:
    """The score of the first pass, for each position of the two."""
    scores = column_scores(first, second, first.scoring.same_side)
    return log_total(scores, first.columns.gaps, second.columns.gaps) / (len(first) + len(second))


def matches(first: ColumnProfile, second: ColumnProfile, passes: int = PAIR_PASSES) -> np.ndarray:
    """The probability of each match of two columns."""
    scores = column_scores(first, second, first.scoring.same_side)
    probabilities, _ = match_probabilities(scores, first.columns.gaps, second.columns.gaps)
    scores = column_scores(first, second, same_side=0)
    for _ in range(passes):
        rewarded = matched_pair_bonus(first, second, probabilities)
        rewarded += scores
        probabilities, _ = match_probabilities(rewarded, first.columns.gaps, second.columns.gaps)
    return probabilities


def matched_pair_bonus(first: ColumnProfile, second: ColumnProfile, probabilities: np.ndarray) -> np.ndarray:
    scoring = first.scoring
    return pair_bonus(probabilities, first.partners, second.partners, scoring.matched_pair, scoring.saturation)


def averaged(
    profiles: list[ColumnProfile], columns: list[np.ndarray], weights: np.ndarray, width: int
) -> ColumnProfile:
    """One profile from several, given the common column of each of their own, or UNMATCHED. The weights sum to 1."""
    bases, sums = np.zeros((width, 4)), np.zeros((width, width), np.float32)
    for profile, placed, weight in zip(profiles, columns, weights.tolist(), strict=True):
        _add_profile(profile.bases, profile.pairs, profile.probabilities, placed, weight, bases, sums)
    cells = (sums.ravel() >= LEAST_RELIABILITY).nonzero()[0].astype(np.int32)
    return ColumnProfile(bases, np.column_stack(np.divmod(cells, width)), sums.take(cells), profiles[0].scoring)


def mean_profile(profiles: list[ColumnProfile], positions: np.ndarray) -> tuple[ColumnProfile, np.ndarray]:
    """The weighted mean, and the weights. `positions` has each profile's position in each column, or UNMATCHED."""
    width = positions.shape[1]
    columns = np.full((len(profiles), max(map(len, profiles)) + 1), UNMATCHED)
    np.put_along_axis(columns, positions, np.arange(width), axis=1)
    codes = np.array([profile.codes[row] for profile, row in zip(profiles, positions, strict=True)])
    weights = row_weights(np.where(positions == UNMATCHED, GAP, codes))
    placed = [row[: len(profile)] for row, profile in zip(columns, profiles, strict=True)]
    return averaged(profiles, placed, weights, width), weights


@compiled
def _pairs_within(pairs: np.ndarray, probabilities: np.ndarray, kept: np.ndarray, width: int) -> tuple:
    """The pairs of two kept columns, as positions among those."""
    positions, count = np.full(width, UNMATCHED, np.int32), 0
    for position, column in enumerate(kept):
        positions[column] = position
    moved, own = np.empty_like(pairs), np.empty_like(probabilities)
    for pair in range(len(pairs)):
        left, right = positions[pairs[pair, 0]], positions[pairs[pair, 1]]
        moved[count, 0], moved[count, 1], own[count] = left, right, probabilities[pair]
        count += min(left, right) != UNMATCHED
    return moved[:count], own[:count]


@compiled
def _sides(pairs: np.ndarray, probabilities: np.ndarray, width: int) -> np.ndarray:
    sides = np.zeros((width, 2))
    for pair in range(len(pairs)):
        for side in range(2):
            sides[pairs[pair, side], side] += probabilities[pair]
    return sides


@compiled
def _columns(
    bases: np.ndarray,
    sides: np.ndarray,
    stem_sequence: float,
    gap_open: float,
    stem_gap_open: float,
    gap_extend: float,
    flank_open: float,
    flank_extend: float,
) -> tuple[np.ndarray, ...]:
    """The fields of `Columns`, the gaps as logarithms."""
    width, before, residues = len(bases), 0.0, bases.sum()
    occupancy, paired = np.empty(width), np.empty(width)
    vectors, gaps = np.empty((width, 9), np.float32), np.empty((4, width))
    for column, vector in enumerate(vectors):
        occupancy[column] = filled = bases[column, 0] + bases[column, 1] + bases[column, 2] + bases[column, 3]
        paired[column] = in_stem = min(sides[column, 0] + sides[column, 1], 1.0)
        for base in range(4):  # they count less in stems, where they covary
            vector[base] = (bases[column, base] - filled / 4) * (1 + (stem_sequence - 1) * in_stem)
        vector[4], vector[5], vector[6] = vector[0] + vector[2], filled, max(filled - in_stem, 0.0)
        vector[7], vector[8] = np.sqrt(sides[column, 0]), np.sqrt(sides[column, 1])
        # Columns that already hold gaps are cheap to skip, and stems are costly to break.
        gaps[EDGE, column] = -(gap_open * filled + stem_gap_open * in_stem) / 2
        gaps[STEP, column] = -gap_extend * filled
        for row, flank in ((BEFORE, before), (AFTER, residues - before - filled)):
            gaps[row, column] = -flank_open * min(flank, 1.0) - flank_extend * flank
        before += filled
    return occupancy, paired, vectors, gaps


@compiled(_nrt=False)
def _add_profile(
    bases: np.ndarray,
    pairs: np.ndarray,
    probabilities: np.ndarray,
    placed: np.ndarray,
    weight: float,
    base_sums: np.ndarray,
    pair_sums: np.ndarray,
) -> None:
    for position, column in enumerate(placed):
        for base in range(4 if column != UNMATCHED else 0):
            base_sums[column, base] += weight * bases[position, base]
    for pair in range(len(pairs)):
        left, right = placed[pairs[pair, 0]], placed[pairs[pair, 1]]
        if min(left, right) != UNMATCHED:
            pair_sums[left, right] += weight * probabilities[pair]
