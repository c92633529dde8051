"""Multiple alignment of a few column profiles, along a guide tree."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np

from ncclust.clustering.neighbour_graph import ABSENT
from ncclust.similarity.smith_waterman import local_scores
from ncclust.structures.msa.pair_hmm import UNMATCHED, best_path
from ncclust.structures.msa.profile_alignment import ColumnProfile, averaged, embeddings, matches, similarity

LARGEST_CORE = 16


@dataclass(frozen=True)
class Subtree:
    """A node of the guide tree, with the alignment of its leaves."""

    members: list[int]
    columns: list[np.ndarray]  # for each member, the column of each of its positions
    profile: ColumnProfile


def align_along_tree(profiles: list[ColumnProfile], scores: np.ndarray) -> tuple[np.ndarray, ColumnProfile]:
    """Each profile's position in each column, or UNMATCHED; and the profile of all."""
    root = subtrees(profiles, scores)[-1]
    positions = np.full((len(profiles), len(root.profile)), UNMATCHED)
    for member, columns in zip(root.members, root.columns, strict=True):
        positions[member, columns] = np.arange(len(columns))
    return positions, root.profile


def spread(total: int, most: int) -> list[int]:
    """Up to `most` of the numbers below `total`, evenly spaced."""
    count = min(total, most)
    return [(2 * step + 1) * total // (2 * count) for step in range(count)]


def similarities(profiles: list[ColumnProfile]) -> np.ndarray:
    scores = np.zeros((len(profiles), len(profiles)))
    for first, second in combinations(range(len(profiles)), 2):
        scores[first, second] = scores[second, first] = similarity(profiles[first], profiles[second])
    return scores


def local_similarities(profiles: list[ColumnProfile]) -> np.ndarray:
    """Much quicker, but poor for members that share structure alone."""
    vectors = embeddings(profiles)
    later = np.where(np.tri(len(profiles), dtype=bool), ABSENT, np.arange(len(profiles)))
    scores = local_scores(vectors, vectors, later) / np.add.outer(vectors.sizes, vectors.sizes)
    return scores + scores.T


def guide_tree(scores: np.ndarray) -> list[tuple[int, int]]:
    """WPGMA. The leaves are the first nodes, and each join makes the next."""
    from scipy.cluster.hierarchy import linkage

    if len(scores) < 2:
        return []
    joins = linkage(scores.max() - scores[np.triu_indices(len(scores), 1)], "weighted")
    return [(int(first), int(second)) for first, second, _, _ in joins]


def subtrees(profiles: list[ColumnProfile], scores: np.ndarray) -> list[Subtree]:
    """Every node of the guide tree, from the leaves to the root."""
    nodes = [Subtree([leaf], [np.arange(len(profile))], profile) for leaf, profile in enumerate(profiles)]
    for first, second in guide_tree(scores):
        nodes.append(_joined(nodes[first], nodes[second]))
    return nodes


def _joined(first: Subtree, second: Subtree) -> Subtree:
    partners = best_path(matches(first.profile, second.profile))
    moves, width = lay_out([partners, np.arange(len(second.profile))], len(second.profile))
    # The square root keeps many near copies from outweighing a distinct member.
    weights = np.sqrt([len(first.members), len(second.members)])
    return Subtree(
        first.members + second.members,
        [move[columns] for move, node in zip(moves, (first, second), strict=True) for columns in node.columns],
        averaged([first.profile, second.profile], moves, weights / weights.sum(), width),
    )


def lay_out(anchors: list[np.ndarray], count: int) -> tuple[list[np.ndarray], int]:
    """Columns for positions that are each matched to one of `count` anchors or to none, and the number of columns.

    Unmatched positions follow the anchor before them, in columns that all share; a 5' flank leads up to the first.
    """
    room, anchored = np.zeros(count + 1, int), []
    for partners in anchors:
        positions, is_matched = np.arange(len(partners)), partners != UNMATCHED
        first = int(is_matched.argmax())
        nearest = np.maximum.accumulate(np.where(is_matched, positions, first))
        anchor, offset = partners[nearest], positions - nearest
        np.maximum.at(room, anchor + (offset > 0), np.abs(offset))
        anchored.append((anchor, offset))
    anchor_columns = np.arange(count) + room.cumsum()[:-1]
    return [anchor_columns[anchor] + offset for anchor, offset in anchored], count + int(room.sum())
