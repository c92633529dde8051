"""A cluster's members aligned to each other, with the structure that they share."""

from dataclasses import dataclass, replace

import numpy as np

from ncclust.similarity.smith_waterman import UNMATCHED
from ncclust.structures.alignment import GAP_LETTER, Alignment, content_order, identities
from ncclust.structures.folding.covariation import covarying_pairs
from ncclust.structures.folding.folded import Folded, dot_bracket, pairs_of
from ncclust.structures.folding.probing import pairing_bonus
from ncclust.structures.msa.aligned_cluster import AlignedCluster, Part
from ncclust.structures.msa.borders import Borders
from ncclust.structures.msa.pair_hmm import best_path
from ncclust.structures.msa.profile_alignment import PAIR_PASSES, ColumnProfile, averaged, matches, mean_profile
from ncclust.structures.msa.progressive import LARGEST_CORE, align_along_tree, lay_out, similarities, spread
from ncclust.structures.sensitive.network_fold import fold_sensitive
from ncclust.support.progress import with_progress

# Folding, covariation and identity cost more than linear time in the rows, and gain little from more than these.
MOST_ROWS = 50
LEAST_OCCUPANCY = 0.3
DEEP = 4  # rows from which an item counts as a deep alignment
REALIGNMENTS = 3
CONSENSUS_SHARE = 0.85  # of the pair probabilities that members are realigned to; their own folds give the rest


@dataclass(frozen=True)
class AlignedMembers:
    """The matrices of letters and the structure share their columns."""

    members: np.ndarray  # the sequences of interest
    sample: np.ndarray  # up to MOST_ROWS of them
    with_orthologs: np.ndarray  # up to MOST_ROWS rows of the members' own alignments
    structure: str
    parts: list[Part]  # that the members' rows cover
    profile: ColumnProfile  # to compare further items with


def align_members(members: list[Folded], parts: list[Part] | None = None, realign: bool = True) -> AlignedMembers:
    """The rows come in the order given, and nothing else depends on that order. The cost is linear in the members.

    A core is aligned along a guide tree, and the other members to its profile. In between, `realign` aligns each of the
    core to the rest, whose base pairs are then mostly those of the consensus fold. Deep alignments do not need that.
    The borders of `parts` move to where the alignment puts them.
    """
    sources = [member.alignment for member in members]
    lengths = [len(source.residue_columns) for source in sources]
    borders = Borders.of(parts or [(0, length) for length in lengths], lengths, [source.id for source in sources])
    parts = borders.widened()
    residues = [source.residue_columns[slice(*part)] for source, part in zip(sources, parts, strict=True)]
    order = sorted(range(len(members)), key=lambda one: (sources[one].sequence, sources[one].id, parts[one]))

    def profile_of(member: int) -> ColumnProfile:
        return ColumnProfile.of(members[member]).span(*parts[member])

    def fold(chosen: list[int], positions: np.ndarray) -> tuple[np.ndarray, Folded]:
        return _pooled_fold([sources[one] for one in chosen], [residues[one] for one in chosen], positions)

    by_length = sorted(order, key=lambda member: len(residues[member]))
    in_core = {by_length[rank] for rank in spread(len(order), LARGEST_CORE)}
    core = {member: profile_of(member) for member in order if member in in_core}
    positions, profile = align_along_tree(list(core.values()), similarities(list(core.values())))
    anchors = {one: np.flatnonzero(row != UNMATCHED) for one, row in zip(core, positions, strict=True)}
    is_realigned = realign and len(members) > 2 and np.median([len(source.rows) for source in sources]) < DEEP
    passes = 1 if is_realigned else PAIR_PASSES  # the pairs of a consensus fold are sure enough for one
    # Wider parts gain more than a last realignment does, at the same cost.
    for _ in range(REALIGNMENTS - borders.can_move if is_realigned else 0):
        positions = _positions(list(anchors.values()), len(profile))
        positions = positions[:, _is_occupied(positions != UNMATCHED)]
        profile, others = _targets(list(core.values()), positions, fold(list(core), positions)[1])
        anchors = {one: best_path(matches(core[one], rest, passes)) for one, rest in zip(core, others, strict=True)}
    for member in with_progress([one for one in order if one not in core], "aligning a large cluster", len(order)):
        anchors[member] = best_path(matches(profile_of(member), profile, passes))
    positions = _positions([anchors[member] for member in range(len(members))], len(profile))
    positions, final_parts = borders.cut(positions)
    letters = np.vstack([_placed(*member)[:1] for member in zip(sources, residues, positions, strict=True)])
    sampled = [order[index] for index in spread(len(order), MOST_ROWS)]
    pooled, folded = fold(sampled, positions[sampled])
    pairs = np.flatnonzero(_is_occupied(positions[sampled] != UNMATCHED))[pairs_of(folded.consensus)]
    structure = dot_bracket(pairs, letters.shape[1])
    return AlignedMembers(letters, letters[sampled], pooled, structure, final_parts, profile)


def _positions(anchors: list[np.ndarray], width: int) -> np.ndarray:
    """From each member's alignment to one profile, its position in each common column, or UNMATCHED."""
    columns, width = lay_out(anchors, width)
    positions = np.full((len(anchors), width), UNMATCHED, np.int32)
    for row, placed in zip(positions, columns, strict=True):
        row[placed] = np.arange(len(placed))
    return positions[:, (positions != UNMATCHED).any(axis=0)]


def _targets(
    core: list[ColumnProfile], positions: np.ndarray, consensus: Folded
) -> tuple[ColumnProfile, list[ColumnProfile]]:
    """The core's profile, and the same without the bases of each member, which would hold it where it is."""
    mean, weights = mean_profile(core, positions)
    folded, same = replace(mean, pairs=consensus.pairs, probabilities=consensus.reliabilities), np.arange(len(mean))
    profile = averaged([mean, folded], [same, same], np.array([1 - CONSENSUS_SHARE, CONSENSUS_SHARE]), len(mean))
    others = []
    for member, row, weight in zip(core, positions, weights, strict=True):
        own = member.bases[row] * (row != UNMATCHED)[:, None]
        others.append(profile.with_bases(np.maximum(profile.bases - weight * own, 0) / (1 - weight)))
    return profile, others


def aligned_cluster(
    number: int, members: list[Folded], parts: list[Part] | None, support: float, seed: int
) -> AlignedCluster:
    aligned, lengths = align_members(members, parts), [len(member.structure) for member in members]
    sample = _unnamed(aligned.sample)
    pair_identities = identities(sample.codes)[np.triu_indices(len(sample.rows), 1)]
    covarying = covarying_pairs(sample, aligned.structure, seed).pairs
    return AlignedCluster(
        number,
        [member.alignment.id for member in members],
        texts(aligned.members),
        aligned.structure,
        [(left, right) for left, right in covarying.tolist()],
        round(float(pair_identities.mean()), 3) if len(pair_identities) else 1.0,
        round(support, 3),
        parts=aligned.parts,
        lengths=lengths,
        orthologs=_unnamed(aligned.with_orthologs) if len(aligned.with_orthologs) > len(aligned.sample) else None,
    )


def texts(letters: np.ndarray) -> list[str]:
    return [row.tobytes().decode() for row in letters]


def _placed(source: Alignment, residues: np.ndarray, positions: np.ndarray) -> np.ndarray:
    return np.where(positions == UNMATCHED, np.uint8(GAP_LETTER), source.rows[:, residues[positions]])


def _is_occupied(present: np.ndarray) -> np.ndarray:
    occupancy = present.mean(axis=0)
    return occupancy >= min(LEAST_OCCUPANCY, occupancy.max())


def _pooled_fold(
    sources: list[Alignment], residues: list[np.ndarray], positions: np.ndarray
) -> tuple[np.ndarray, Folded]:
    """Up to MOST_ROWS rows, orthologs included, and their fold without insertions and lone flanks."""
    rows, bonus = [], np.zeros(positions.shape[1])
    for source, columns, placed in zip(sources, residues, positions, strict=True):
        rows.append(_placed(source, columns, placed)[content_order(source.codes)[: MOST_ROWS // len(sources)]])
        if (probed := pairing_bonus(source)) is not None:
            bonus += probed[columns[placed]] * (placed != UNMATCHED) / len(sources)
    kept = _is_occupied(positions != UNMATCHED)
    letters = np.vstack(rows)
    return letters, fold_sensitive(_unnamed(letters.compress(kept, axis=1)), bonus=bonus[kept] if bonus.any() else None)


def _unnamed(letters: np.ndarray) -> Alignment:
    return Alignment("", ("",) * len(letters), letters)
