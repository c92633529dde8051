"""The odds that two motifs are of one family.

An alignment score alone cannot tell: unrelated hairpins match each other far better than shuffled sequences do. So a
small neural network, fitted against real unrelated RNAs, weighs how the score came about: how much is owed to sequence,
whether paired columns have the same partners, and how much of each profile takes part.
"""

import functools
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from ncclust.similarity.smith_waterman import local_alignments, local_scores
from ncclust.structures.motifs.motif import Motif, projected_span
from ncclust.structures.msa.pair_hmm import BEFORE, match_probabilities
from ncclust.structures.msa.profile_alignment import ColumnProfile, column_scores, embeddings, matched_pair_bonus
from ncclust.structures.sensitive.embedding import shipped_model
from ncclust.support.network import Network, read_weights
from ncclust.support.ragged import Ragged

MODEL_FILE = Path(__file__).parents[2] / "models" / "homology.json"
MATCH_COST = 0.2  # beyond the aligner's own, which expects relatives


@functools.cache
def shipped_network() -> Network:
    return Network(**read_weights(MODEL_FILE))


def measures(host: Motif, guests: Sequence[Motif], links: np.ndarray, least: np.ndarray) -> list[list[float] | None]:
    """The network's inputs for each guest, or None where a quick local alignment and the links stay under `least`.

    `links` has a row for each guest: the mean strength of its members' links to the host's, and their tightness.
    """
    query, targets = host.profile.embedding, embeddings([guest.profile for guest in guests])
    scores, partners = local_alignments(query, targets)
    offsets = float(shipped_model().chance) - np.log(len(query) * targets.sizes)
    promising = np.flatnonzero(scores + offsets + 2 * links[:, 0] >= least)
    backwards = local_scores(Ragged(np.array([0, len(query)]), query[::-1].copy()), targets, promising[None])[0]
    found: list[list[float] | None] = [None] * len(guests)
    for index, reversed_score in zip(promising.tolist(), backwards + offsets[promising], strict=True):
        found[index] = [
            _amount(scores[index] + offsets[index]),
            _amount(max(reversed_score - 2, 0) * 2),
            _amount(links[index, 0] * 3),
            min(links[index, 1], 0.5) * 4,
            *_alignment_measures(host, guests[index], *projected_span(partners[index], targets.sizes[index])),
            *(np.log(min(len(motif.sample), 16)) for motif in (host, guests[index])),
        ]
    return found


def _amount(nats: float) -> float:
    """Linear while it matters, and logarithmic beyond."""
    return 2 * np.arcsinh(nats / 10)


def _alignment_measures(host: Motif, guest: Motif, start: int, stop: int) -> list[float]:
    """From two passes of the aligner over the guest's columns from start to stop."""
    first, second = host.profile, guest.profile.span(start, stop)
    gaps = first.columns.gaps, second.columns.gaps.copy()
    gaps[1][BEFORE:] = 1  # the guest's flanks are free
    costs = MATCH_COST * first.columns.occupancy[:, None].astype(np.float32)
    scores = column_scores(first, second, first.scoring.same_side) - costs
    probabilities, by_columns = match_probabilities(scores, *gaps)
    bonus = matched_pair_bonus(first, second, probabilities)
    probabilities, by_pairs = match_probabilities(column_scores(first, second, 0) - costs + bonus, *gaps)

    matched = probabilities.sum(axis=1), probabilities.sum(axis=0)
    count = max(matched[0].sum(), 1)
    sides = [_side(profile, shares) for profile, shares in zip((first, second), matched, strict=True)]
    (own, *own_measures), (other, *other_measures) = sides
    identity = ((probabilities @ other) * own).sum(axis=1)
    paired = (matched[0] @ first.columns.paired + matched[1] @ second.columns.paired) / 2
    shared = float(np.vdot(probabilities, bonus))
    ends = [
        _ends(motif, shares, offset) for motif, shares, offset in zip((host, guest), matched, (0, start), strict=True)
    ]
    coverage = sorted(count / len(motif.profile) for motif in (host, guest))
    return [
        _amount(by_columns),
        _amount(by_pairs),
        by_pairs / count * 3,
        by_pairs / len(first) * 3,
        _amount(matched[0] @ np.log(np.exp(scores).mean(axis=1))),
        _amount(2 * identity.sum()),
        _amount(2 * identity @ (1 - first.columns.paired)),
        identity.sum() / count * 6,
        _amount(shared / 2),
        shared / (paired + 2) * 3,
        paired / count * 3,
        float(np.vdot(probabilities, probabilities)) / count * 3,
        np.log(count / 60),
        *(2 * share for share in coverage),
        np.arcsinh(np.abs(ends[0] - ends[1]) / 4).mean(),
        np.arcsinh(np.minimum(*ends) / 4).mean(),
        *own_measures,
        *other_measures,
    ]


def _side(profile: ColumnProfile, matched: np.ndarray) -> tuple[np.ndarray, float, float, float]:
    """Of the matched columns: bases less their composition, conservation, share of pairs in one stem, and skew."""
    count = max(matched.sum(), 1)
    composition = matched @ profile.bases / max(matched @ profile.columns.occupancy, 1)
    excess = (profile.bases - profile.columns.occupancy[:, None] * composition).astype(np.float32)
    skew = composition @ np.log(4 * composition + 1e-6)
    opens, closes = profile.sides.T * matched
    height = np.cumsum(opens - closes)
    one_stem = (2 * height.max() - height[-1]) / (opens.sum() + closes.sum() + 2)
    return excess, 3 * matched @ np.square(excess).sum(axis=1) / count, 2 * one_stem, min(skew, 0.5) * 8


def _ends(motif: Motif, matched: np.ndarray, offset: int) -> np.ndarray:
    """How far the members reach beyond the alignment, on each side."""
    total = np.cumsum(matched)
    first, last = offset + np.searchsorted(total, [0.5, total[-1] - 0.5])
    occupancy = motif.profile.columns.occupancy
    return motif.flanks + np.array([occupancy[:first].sum(), occupancy[last + 1 :].sum()])
