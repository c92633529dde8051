"""The links between groups of items, and each group's best partners by them."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from ncclust.clustering.average_linkage import LinkageSettings
from ncclust.clustering.neighbour_graph import ABSENT, NeighbourGraph
from ncclust.similarity.aligned_space import AlignedSpace
from ncclust.similarity.nearest_neighbours import nearest
from ncclust.similarity.top_k import offer
from ncclust.structures.msa.profile_alignment import ColumnProfile
from ncclust.structures.sensitive.column_profiles import channels
from ncclust.structures.sensitive.embedding import embed, shipped_model
from ncclust.support.compiled import compiled
from ncclust.support.parallel import spans, thread_map
from ncclust.support.ragged import Ragged, offsets_of
from ncclust.support.settings import DEFAULT_SEED

NO_LINK = LinkageSettings.no_link
GROUPS_A_TASK = 2**15


def link_strengths(graph: NeighbourGraph) -> csr_array:
    """Symmetric, and positive for every listed pair."""
    listed = graph.neighbours != ABSENT
    strengths = np.logaddexp(graph.similarities[listed] - np.float32(NO_LINK), 0)
    offsets = offsets_of(listed.sum(axis=1)).astype(np.int32)
    links = csr_array((strengths, graph.neighbours[listed], offsets), (len(listed),) * 2)
    return links.maximum(links.T)


def links_among(profiles: Sequence[ColumnProfile], count: int, least: float) -> csr_array:
    """The strengths of each item's `count` best links, of those whose significance is over `least`."""
    columns = [channels(profile.bases, profile.pairs, profile.probabilities) for profile in profiles]
    space = AlignedSpace(embed(Ragged.of(columns, columns[0][:0]), shipped_model()))
    neighbours, significance = nearest(space, count, DEFAULT_SEED)
    kept = significance > least
    links = csr_array((significance[kept] - NO_LINK, (kept.nonzero()[0], neighbours[kept])), (len(profiles),) * 2)
    return links.maximum(links.T)


def best_partners(
    members: Ragged, links: csr_array, overlaps: csr_array, floors: csr_array, least_lone: float, count: int
) -> tuple[np.ndarray, np.ndarray]:
    """For each group, `count` others or ABSENT, and their appeal: the summed links over the root of the other's size.

    `floors` has the least sums for some pairs of groups. Two single items need a link of `least_lone`. Groups that
    mostly hold the same loci are no partners, as they would confirm each other with the same bases.
    """
    sizes, group_of = members.sizes, np.full(links.shape[0], ABSENT, np.int32)
    group_of[members.values] = np.repeat(np.arange(len(members)), sizes)
    partners, appeal = np.full((len(members), count), ABSENT, np.int32), np.zeros((len(members), count), np.float32)
    matrices = [
        (
            matrix.indptr.astype(np.int64),
            matrix.indices.astype(np.int32, copy=False),
            matrix.data.astype("f", copy=False),
        )
        for matrix in (links, overlaps, floors)
    ]
    given = members.offsets, members.values, sizes, group_of, *matrices, least_lone
    thread_map(lambda span: _choose(*span, *given, partners, appeal), spans(len(members), GROUPS_A_TASK))
    return partners, appeal


@compiled
def _choose(
    start: int,
    stop: int,
    offsets: np.ndarray,
    members: np.ndarray,
    sizes: np.ndarray,
    group_of: np.ndarray,
    links: tuple,
    overlaps: tuple,
    floors: tuple,
    least_lone: float,
    partners: np.ndarray,
    appeal: np.ndarray,
) -> None:
    sums, is_listed = np.zeros((len(sizes), 2)), np.zeros(len(sizes), np.bool_)
    touched = np.empty(len(sizes), np.int32)
    for group in range(start, stop):
        reached = 0
        for kind, (rows, columns, values) in enumerate((links, overlaps)):
            for item in members[offsets[group] : offsets[group + 1]]:
                for link in range(rows[item], rows[item + 1]):
                    other = group_of[columns[link]]
                    if other != ABSENT:
                        sums[other, kind] += values[link]
                        if not is_listed[other]:
                            touched[reached], is_listed[other], reached = other, True, reached + 1
        rows, columns, values = floors
        for link in range(rows[group], rows[group + 1]):
            other = columns[link]
            sums[other, 0] = max(sums[other, 0], values[link])
            if not is_listed[other]:
                touched[reached], is_listed[other], reached = other, True, reached + 1
        for other in touched[:reached]:
            total, shared = sums[other, 0], sums[other, 1]
            is_weak = max(sizes[group], sizes[other]) == 1 and total < least_lone
            if other != group and not is_weak and 2 * shared < min(sizes[group], sizes[other]):
                score = np.float32(total / np.sqrt(sizes[other]))
                if score > appeal[group, -1]:
                    offer(partners[group], appeal[group], other, score)
            sums[other, 0], sums[other, 1], is_listed[other] = 0, 0, False
