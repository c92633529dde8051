"""A group of items, and the profile of what they share."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ncclust.similarity.smith_waterman import BIAS, TARGETS, UNMATCHED, dequantised, local_alignments
from ncclust.structures.motifs.stacking import stacked
from ncclust.structures.msa.aligned_cluster import Part
from ncclust.structures.msa.pair_hmm import best_path
from ncclust.structures.msa.profile_alignment import ColumnProfile, embeddings, matches, mean_profile
from ncclust.structures.msa.progressive import align_along_tree, local_similarities, spread
from ncclust.support.parallel import spans
from ncclust.support.progress import with_progress
from ncclust.support.ragged import Ragged

MOST_SAMPLED = 20  # members that a profile is built from
MARGIN = 8  # columns kept on each side of the conserved core, so that a motif can grow
CLOSE_PAIR = 8.0  # nats above the median pair at which a pair starts to count less
FITTING_GAIN = 0.3  # nats a column that aligning finds in unrelated flanks, times the number of members
BORDER = 5  # columns by which the core reaches past its best segment
SHORT_FLANK, SHORT_FLANK_SHARE = 26, 0.26  # residues, or a share of the core
EVEN_FLANK, EVEN_FLANK_SHARE = 8, 0.6  # a standard deviation, for flanks up to this share of the core
WIDENED_ROWS = 10
REACH = 35  # how far past its known borders a motif is sought
PLAIN_SCORE = 30.0  # from here up, the quick local alignment is good enough to build a profile on
SLACK = 15  # how far beyond its local alignment's projection a match may reach

ItemProfiles = Callable[[int], ColumnProfile]


@dataclass(frozen=True, eq=False)
class Motif:
    sample: list[int]  # the members that the profile is of
    positions: np.ndarray  # for each of those, its residue in each column of the profile, or UNMATCHED
    profile: ColumnProfile
    flanks: np.ndarray  # the mean number of their residues before the profile, and after it
    core: tuple[int | None, int | None] = None, None  # its first column and end; None where it takes in the flank

    @classmethod
    def of(cls, item: int, profile: ColumnProfile) -> "Motif":
        return cls([item], np.arange(len(profile), dtype=np.int32)[None], profile, np.zeros(2))


def projected_span(partners: np.ndarray, length: int) -> tuple[int, int]:
    """The stretch of a target that would face the whole query, by their local alignment, with some slack."""
    matched = np.flatnonzero(partners != UNMATCHED)
    if not len(matched):
        return 0, length
    first, last = matched[[0, -1]].tolist()
    before, after = (SLACK + unmatched * 5 // 4 for unmatched in (first, len(partners) - last))
    return max(int(partners[first]) - before, 0), min(int(partners[last]) + after, length)


def aligned_to(host: ColumnProfile, guests: Sequence[ColumnProfile]) -> list[np.ndarray]:
    """For each guest, its column at each of the host's, or UNMATCHED."""
    scores, paths = local_alignments(host.embedding, embeddings(guests))
    for index in np.flatnonzero(scores < PLAIN_SCORE).tolist():
        start, stop = projected_span(paths[index], len(guests[index]))
        path = best_path(matches(host, guests[index].span(start, stop), passes=1))
        paths[index] = np.where(path == UNMATCHED, UNMATCHED, path + start)
    return list(paths)


def narrowed(single: Motif, others: Sequence[Motif]) -> Motif:
    """A single item, less the ends that its local alignments to the others leave out. It spares aligning its flanks."""
    if not others or len(single.profile) <= 4 * REACH:
        return single
    vectors = embeddings([motif.profile for motif in (single, *others)])
    coverage = (local_alignments(vectors[0], vectors.span(1, len(vectors)))[1] != UNMATCHED).mean(axis=0)
    first, last = np.flatnonzero(coverage >= coverage.max() / 2)[[0, -1]].tolist()
    start, stop = max(first - REACH, 0), last + REACH
    return replace(single, positions=single.positions[:, start:stop], profile=single.profile.span(start, stop))


def joined(host: Motif, guests: Sequence[Motif], profiles: ItemProfiles) -> Motif:
    """The new sample is spread over the old ones, and only the guests that get into it are aligned."""
    motifs = [host, *guests]
    pool = [(index, row) for index, motif in enumerate(motifs) for row in range(len(motif.sample))]
    chosen = [pool[rank] for rank in spread(len(pool), MOST_SAMPLED)]
    aligned = sorted({index for index, _ in chosen} - {0})
    paths = {0: np.arange(len(host.profile))}
    if aligned:
        paths.update(zip(aligned, aligned_to(host.profile, [motifs[index].profile for index in aligned]), strict=True))
    partners = [np.append(motifs[index].positions[row], UNMATCHED)[paths[index]] for index, row in chosen]
    sample = [motifs[index].sample[row] for index, row in chosen]
    return _trimmed(sample, np.array(partners, np.int32), [profiles(item) for item in sample])


def _trimmed(sample: list[int], partners: np.ndarray, profiles: list[ColumnProfile]) -> Motif:
    vectors = embeddings(profiles)
    positions = stacked(partners, vectors.sizes)
    mean, _ = mean_profile(profiles, positions)
    occupancy = (positions != UNMATCHED).mean(axis=0)
    scores = conservation(positions, vectors) + _shared_pairs(positions, profiles, mean)
    first, last = best_segment(scores - FITTING_GAIN / len(sample) * occupancy)
    first, last = max(first - BORDER, 0), min(last + BORDER, len(mean))
    starts, ends = _residue_spans(positions[:, first:last], vectors.sizes)
    is_whole = [_belongs(flanks, float(np.median(ends - starts))) for flanks in (starts, vectors.sizes - ends)]
    margin = MARGIN + 2 * MARGIN // len(sample)
    start, stop = 0 if is_whole[0] else max(first - margin, 0), len(mean) if is_whole[1] else last + margin
    present = positions != UNMATCHED
    flanks = np.array([present[:, :start].sum(), present[:, stop:].sum()]) / len(sample)
    core = None if is_whole[0] else first - start, None if is_whole[1] else last - start
    return Motif(sample, positions[:, start:stop].copy(), mean.span(start, stop), flanks, core)


def _belongs(flanks: np.ndarray, core: float) -> bool:
    """Whether flanks of these lengths are a variable end of the RNA: they are short, or much alike."""
    typical, deviation = np.median(flanks), flanks.std()
    is_short = typical + deviation <= max(SHORT_FLANK, SHORT_FLANK_SHARE * core)
    return bool(is_short or (deviation <= EVEN_FLANK and typical <= EVEN_FLANK_SHARE * core))


def _shared_pairs(positions: np.ndarray, profiles: list[ColumnProfile], mean: ColumnProfile) -> np.ndarray:
    """For each column, the probability that two different members pair it with the same partner."""

    def squares(profile: ColumnProfile) -> np.ndarray:
        return np.bincount(profile.pairs.ravel(), np.repeat(profile.probabilities, 2) ** 2, len(profile) + 1)

    count, own = len(profiles), np.mean([squares(one)[row] for one, row in zip(profiles, positions, strict=True)], 0)
    return np.maximum(count * squares(mean)[:-1] - own, 0) / max(count - 1, 1)


def _residue_spans(positions: np.ndarray, lengths: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each row's first residue and end. A row without any is taken whole."""
    ends = positions.max(axis=1) + 1
    starts = np.where(positions == UNMATCHED, ends[:, None], positions).min(axis=1)
    return starts, np.where(ends > 0, ends, lengths)


def _widened(motif: Motif, profiles: ItemProfiles) -> Motif:
    """Align a few members afresh, with long flanks: a conserved end beyond a variable stretch shows only then."""
    rows = spread(len(motif.sample), WIDENED_ROWS)
    sample = [motif.sample[row] for row in rows]
    whole = list(map(profiles, sample))
    starts, ends = _residue_spans(motif.positions[rows, slice(*motif.core)], np.array(list(map(len, whole))))
    starts, ends = np.maximum(starts - REACH, 0), ends + REACH
    flanked = list(map(ColumnProfile.span, whole, starts.tolist(), ends.tolist()))
    positions, _ = align_along_tree(flanked, local_similarities(flanked))
    return _trimmed(
        sample, np.where(positions == UNMATCHED, UNMATCHED, positions + starts[:, None]).astype(np.int32), whole
    )


def parts_in(motif: Motif, members: list[int], profiles: ItemProfiles, lengths: np.ndarray) -> list[Part]:
    """Each member's part in the motif's core."""
    starts, ends = np.zeros_like(lengths), lengths
    if motif.core != (None, None):
        motif = _widened(motif, profiles)
        rows = dict(zip(motif.sample, motif.positions, strict=True))
        others = [item for item in members if item not in rows]
        for start, stop in with_progress(spans(len(others), TARGETS), "finding borders", len(others) // TARGETS):
            batch = others[start:stop]
            rows.update(zip(batch, aligned_to(motif.profile, list(map(profiles, batch))), strict=True))
        first, last = _residue_spans(np.array([rows[item][slice(*motif.core)] for item in members]), lengths)
        starts, ends = starts if motif.core[0] is None else first, ends if motif.core[1] is None else last
    return list(zip(starts.tolist(), ends.tolist(), strict=True))


def conservation(positions: np.ndarray, members: Ragged) -> np.ndarray:
    """The mean score, in each column, of matching two different members there.

    Close paralogs also share their flanks, so a pair counts the less the further it outscores the median pair.
    """
    present = positions != UNMATCHED
    vectors = dequantised(members.values[positions + members.offsets[:-1, None]]) * present[..., None]
    biases, ones = vectors[..., BIAS, None], present[..., None].astype(np.float32)
    left, right = (np.concatenate([vectors[..., :BIAS], *last], axis=2) for last in ((biases, ones), (ones, biases)))
    scores = np.matmul(left.transpose(1, 0, 2), right.transpose(1, 2, 0))[:, *np.triu_indices(len(members), 1)]
    if not scores.size:
        return np.zeros(len(scores))
    totals = np.maximum(scores[slice(*best_segment(scores.mean(axis=1)))].sum(axis=0), 0) + CLOSE_PAIR
    weights = np.minimum((np.median(totals) + CLOSE_PAIR) / totals, 1) ** 4
    return scores @ weights / weights.sum()


def best_segment(scores: np.ndarray) -> tuple[int, int]:
    """The half-open range with the highest sum. It is never empty."""
    sums = np.concatenate([[0], np.cumsum(scores)])
    stop = int((sums[1:] - np.minimum.accumulate(sums[:-1])).argmax()) + 1
    return int(sums[:stop].argmin()), stop
