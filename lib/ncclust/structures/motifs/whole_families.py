"""From the tight clusters of the sensitive method to whole families, and each member's part in its family's motif."""

from dataclasses import dataclass, replace
from functools import lru_cache
from typing import cast

import numpy as np

from ncclust.clustering.assignment import UNCLUSTERED, Clusters, numbered_by_size, without_small
from ncclust.clustering.average_linkage import LinkageSettings, margins
from ncclust.clustering.long_items import best_windows, locus_of_part, numbered_windows, window_graph, window_owners
from ncclust.clustering.neighbour_graph import NeighbourGraph
from ncclust.clustering.overlapping_windows import most_overlaps, one_window_a_locus
from ncclust.clustering.window_labels import motifs_by_item, motifs_by_window
from ncclust.structures.folding.folded import Folded
from ncclust.structures.motifs.merging import TASKS_A_BATCH, Group, Judge, Merging, shipped_judge
from ncclust.structures.motifs.motif import ItemProfiles, Motif, parts_in
from ncclust.structures.motifs.short_hairpins import shared_hairpins
from ncclust.structures.msa.aligned_cluster import Part
from ncclust.structures.msa.profile_alignment import ColumnProfile
from ncclust.support.parallel import process_map_in_batches

PROFILES_KEPT = 20_000
SMALLEST = 2
FEWEST_GROUPS, WHOLE_ENDS = 8, 0.65  # that show an input to be of whole genes
LEAST_SHARE = 0.3  # of its members; a shorter motif is cut out even there


@dataclass(frozen=True)
class Family:
    number: int
    items: list[int]  # a long item is there once for each copy of the motif
    parts: list[Part] | None  # None for whole items
    support: float
    is_short_hairpin: bool = False  # its members were chosen for having a stem


def whole_families(
    clusters: Clusters,
    graph: NeighbourGraph,
    folded: list[Folded],
    rounds: int,
    min_size: int,
    judge: Judge = shipped_judge,
) -> tuple[Clusters, list[Family]]:
    """Without rounds, every item keeps its cluster and the cluster its number. A refined table gets no rounds."""
    rounds = rounds if clusters.subclusters is None else 0
    windows, owners, spans = window_graph(graph), window_owners(graph), _window_spans(graph, folded)
    keys = [
        (folded[item].alignment.sequence[start:end], name)
        for (item, start, end), name in zip(spans.tolist(), windows.ids, strict=True)
    ]
    order = np.array(sorted(range(len(keys)), key=keys.__getitem__), np.int64)
    windows, owners, spans = replace(windows, evalues=None).reordered(order), owners[order], spans[order]
    given, listed = (column[order] for column in motifs_by_window(clusters, graph))
    hairpins, seeds = _listed_hairpins(given, listed, spans), given.copy()
    seeds[[window for found in hairpins for window in found]] = UNCLUSTERED
    profiles, lengths = _window_profiles(folded, spans), spans[:, 2] - spans[:, 1]
    depths = np.array([len(item.alignment.rows) for item in folded])[owners]
    tight = sorted(members.tolist() for members in Clusters(windows.ids, seeds).members().values())
    groups = Merging(windows, profiles, depths, judge).run(tight, rounds)

    codes, parts = np.full(len(owners), -1), spans[:, 1:].copy()
    for code, (group, found) in enumerate(zip(groups, _parts(groups, profiles, lengths), strict=True)):
        codes[group.members], parts[group.members] = code, found + spans[group.members, 1:2]
    if rounds:
        left = np.flatnonzero(~np.isin(owners, owners[codes >= 0]) & (depths == 1))
        hairpins = _new_hairpins([keys[window][0] for window in order], left)
    for code, own_hairpins in enumerate(hairpins, len(groups)):
        members = list(own_hairpins)
        codes[members], parts[members] = code, list(own_hairpins.values()) + spans[members, 1:2]
    if rounds:
        loci = one_window_a_locus(_at_parts(windows, graph, owners, parts), codes)
        labels = numbered_windows(owners, loci, min_size or SMALLEST, windows.ids)
    else:
        labels = without_small(given, min_size)
    confidence = _margins(windows, codes)
    if clusters.subclusters is not None and clusters.confidence is not None:
        stated = clusters.confidence[owners]
        confidence = np.where((labels == clusters.labels[owners]) & np.isfinite(stated), stated, confidence)
    confidence = np.where(labels == UNCLUSTERED, np.nan, confidence)
    is_hairpin, families = (codes >= len(groups)) & (labels != UNCLUSTERED), []
    for number, own in Clusters(windows.ids, labels).members().items():
        rows, support = own[np.lexsort((parts[own, 0], owners[own]))], float(confidence[own].mean())
        items, own_parts = owners[rows].tolist(), list(map(tuple, parts[rows].tolist()))
        families.append(Family(number, items, own_parts, support, bool(is_hairpin[own[0]])))
    best, back = best_windows(owners, labels), np.argsort(order)
    motifs = motifs_by_item(graph, labels[back], (parts * is_hairpin[:, None])[back])
    subclusters = _subclusters(clusters, seeds[best], labels[best])
    return Clusters(graph.ids, labels[best], confidence[best], subclusters, motifs=motifs), families


def _subclusters(given: Clusters, seeds: np.ndarray, labels: np.ndarray) -> np.ndarray:
    if given.subclusters is not None:
        return given.subclusters * (labels != UNCLUSTERED)
    nested = np.where((labels != UNCLUSTERED) & (seeds != UNCLUSTERED), seeds.astype(np.int64) << 32 | labels, -1)
    return numbered_by_size(nested, 1, given.ids)


def _parts(groups: list[Group], profiles: ItemProfiles, lengths: np.ndarray) -> list[list[Part]]:
    """Where most groups span their members, the input is of genes cut at their ends, and these stay whole.

    The ends of a diverse family are as little conserved as flanks are, so its own alignment cannot tell.
    """
    motifs = [cast(Motif, group.motif) for group in groups]  # every final group has one
    whole_ends = [end is None for motif in motifs for end in motif.core]
    are_genes = len(motifs) >= FEWEST_GROUPS and np.mean(whole_ends) >= WHOLE_ENDS

    def parts_of(index: int) -> list[Part]:
        motif, members = motifs[index], groups[index].members
        if are_genes and len(motif.profile) >= LEAST_SHARE * np.median(lengths[members]):
            motif = replace(motif, core=(None, None))
        return parts_in(motif, members, profiles, lengths[members])

    return process_map_in_batches(parts_of, range(len(groups)), TASKS_A_BATCH, "finding borders")


def _margins(windows: NeighbourGraph, codes: np.ndarray) -> np.ndarray:
    """A link to a window that was left out for repeating a member is no link out of the cluster."""
    if most_overlaps(windows.origins) and windows.neighbours.size:
        codes = np.where(codes < 0, np.append(codes, -1)[windows.neighbours[:, 0]], codes)
    return margins(windows, codes, LinkageSettings()).round(3)


def _window_spans(graph: NeighbourGraph, folded: list[Folded]) -> np.ndarray:
    """For each window its item, and its first residue and end there. Other columns are scaled to residues."""
    owners = window_owners(graph)
    lengths = np.array([len(item.structure) for item in folded], np.int64)[owners]
    if graph.windows is None:
        return np.column_stack([owners, 0 * owners, lengths])
    (_, starts, ends), widths = graph.windows.spans.T, np.zeros(len(folded), np.int64)
    np.maximum.at(widths, owners, ends)
    return np.column_stack([owners, starts * lengths // widths[owners], -(-ends * lengths // widths[owners])])


def _window_profiles(folded: list[Folded], spans: np.ndarray) -> ItemProfiles:
    whole = lru_cache(PROFILES_KEPT)(lambda item: ColumnProfile.of(folded[item]))
    return lru_cache(PROFILES_KEPT)(lambda window: whole(int(spans[window, 0])).span(*spans[window, 1:].tolist()))


def _listed_hairpins(labels: np.ndarray, hairpins: np.ndarray, spans: np.ndarray) -> list[dict[int, Part]]:
    """The clusters of short hairpins in a refined table, with each window's part. One that has none stays whole."""
    fits = (spans[:, 1] <= hairpins[:, 0]) & (hairpins[:, 0] < hairpins[:, 1]) & (hairpins[:, 1] <= spans[:, 2])
    parts = np.where(fits[:, None], hairpins, spans[:, 1:]) - spans[:, 1:2]
    members = (np.flatnonzero(labels == number).tolist() for number in np.unique(labels[fits]) if number)
    return [{window: tuple(parts[window].tolist()) for window in windows} for windows in members]


def _new_hairpins(sequences: list[str], left: np.ndarray) -> list[dict[int, Part]]:
    found = shared_hairpins([sequences[window] for window in left])
    return [{int(left[index]): part for index, part in parts.items()} for parts in found]


def _at_parts(windows: NeighbourGraph, graph: NeighbourGraph, owners: np.ndarray, parts: np.ndarray) -> NeighbourGraph:
    """With each window of a long item at the middle half of its part, so that motifs side by side do not overlap."""
    if graph.windows is None:
        return windows
    origins = list(windows.origins or ())
    for window in np.flatnonzero(np.bincount(owners)[owners] > 1).tolist():
        item, (start, end) = owners[window], parts[window].tolist()
        origin, quarter = graph.origins[item] if graph.origins else None, (end - start) // 4
        origins[window] = locus_of_part(graph.ids[item], origin, start + quarter, end - quarter)
    return replace(windows, origins=origins)
