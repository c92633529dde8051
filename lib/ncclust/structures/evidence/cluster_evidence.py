"""The evidence of structure in each cluster's alignment, and the ranking of the clusters by it."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from ncclust.structures.alignment import GAP_LETTER, Alignment, distinct_rows
from ncclust.structures.evidence.covariation_power import covariation_power
from ncclust.structures.evidence.item_table import discovery_rates
from ncclust.structures.evidence.kink_turn import kink_turn_bits
from ncclust.structures.evidence.repeats import repeat_kind, repeat_shares
from ncclust.structures.evidence.structure_score import CLUSTER, score_model, structure_score
from ncclust.structures.folding.folded import Folded, pairs_of
from ncclust.structures.msa.aligned_cluster import AlignedCluster, ClusterEvidence
from ncclust.structures.msa.consensus_alignment import MOST_ROWS
from ncclust.structures.msa.progressive import spread
from ncclust.structures.sensitive.network_fold import WindowFold, fold_windows
from ncclust.support.parallel import process_map_in_batches

SCORED_ROWS = 30  # the most that the score was fitted to
MOTIF_COLUMNS = 48  # a stem-loop with its flanks
LEAST_POWER = 0.1  # R-scape's line between low and high power
CLUSTER_BATCH = 256


def with_evidence(
    clusters: Sequence[AlignedCluster], folded: Sequence[Folded], short_hairpins: Collection[int] = ()
) -> list[AlignedCluster]:
    """Ranked by the odds of structure times the members, and repeats last.

    The clusters numbered in `short_hairpins` are not tested: stems that were chosen for pairing score high and covary
    whether or not they are real.
    """
    measure = partial(_measured, {item.alignment.id: item.alignment for item in folded})
    found = process_map_in_batches(measure, clusters, CLUSTER_BATCH, "scoring clusters")
    merits = [one.score + np.log2(len(cluster.members)) for one, cluster in zip(found, clusters, strict=True)]
    order = sorted(range(len(found)), key=lambda n: (bool(found[n].repeat), -merits[n], clusters[n].number))
    tested = {
        cluster.number: one
        for cluster, one in zip(clusters, found, strict=True)
        if cluster.number not in short_hairpins
    }
    p_values = score_model().p_values(np.array([one.score for one in tested.values()]), np.full(len(tested), CLUSTER))
    rates = dict(zip(tested, discovery_rates(p_values, [one.repeat for one in tested.values()]), strict=True))

    def judged(cluster: AlignedCluster, evidence: ClusterEvidence, rank: int) -> AlignedCluster:
        if cluster.number in tested:
            return replace(cluster, evidence=replace(evidence, rank=rank, fdr=rates[cluster.number]))
        return replace(cluster, covarying=[], evidence=replace(evidence, rank=rank, covariation=evidence.UNTESTED))

    return list(map(judged, clusters, found, (np.argsort(order) + 1).tolist()))


def scored_alignment(letters: np.ndarray) -> Alignment:
    """A sample of a cluster's rows, on the columns that are at least half full."""
    letters = _sample(letters, SCORED_ROWS)
    occupancy = (letters != GAP_LETTER).mean(axis=0)
    return Alignment("", (), letters.compress(occupancy >= min(0.5, occupancy.max()), axis=1))


def _measured(items: dict[str, Alignment], cluster: AlignedCluster) -> ClusterEvidence:
    members = Alignment.of(cluster.name, cluster.members, cluster.rows)
    scored = scored_alignment((cluster.orthologs or members).rows)
    windows = fold_windows(scored)
    pairs, covarying = pairs_of(cluster.structure), len(cluster.covarying)
    power = covariation_power(replace(members, rows=_sample(members.rows, MOST_ROWS)).codes, pairs)
    if covarying:
        covariation = ClusterEvidence.SUPPORTED if covarying > 1 else "one pair"
    else:
        covariation = "none" if power >= LEAST_POWER and power * len(pairs) >= 2 else "no power"
    shares = [repeat_shares(items[name], *part) for name, part in zip(cluster.members, cluster.parts, strict=True)]
    repeat, kink_turn = repeat_kind(np.sort(shares, axis=0).mean(axis=0)), max(kink_turn_bits(w.codes) for w in windows)
    return ClusterEvidence(0, _cluster_score(scored, windows), None, round(power, 3), covariation, repeat, kink_turn)


def _cluster_score(scored: Alignment, windows: list[WindowFold]) -> float:
    """The mean of two odds: that the whole alignment is structured, and that one short motif somewhere in it is."""
    whole = structure_score(windows, is_cluster=True)
    if scored.width < 1.5 * MOTIF_COLUMNS:
        return whole
    _, start = max(map(_best_motif, windows))
    motif = replace(scored, rows=scored.rows[:, start : start + MOTIF_COLUMNS])
    positions = 2 * scored.width / MOTIF_COLUMNS  # that overlap by half
    local = structure_score(fold_windows(motif), is_cluster=True) - np.log2(positions)
    return round(float(np.logaddexp2(whole, local)) - 1, 2) + 0.0


def _best_motif(window: WindowFold) -> tuple[float, int]:
    """The highest sum of squared pair probabilities within MOTIF_COLUMNS, and where those columns start."""
    (left, right), starts = window.pairs.T, np.arange(window.span[0], window.span[1] - MOTIF_COLUMNS + 1)
    sums = ((left >= starts[:, None]) & (right < starts[:, None] + MOTIF_COLUMNS)) @ window.probabilities**2
    best = np.flatnonzero(sums >= 0.98 * sums.max())
    return sums.max(), starts[best[len(best) // 2]]  # the middle one centres the motif


def _sample(letters: np.ndarray, most: int) -> np.ndarray:
    letters = distinct_rows(letters)
    return letters[spread(len(letters), most)]
