"""From neighbours to clusters, by the rule of each method."""

from dataclasses import dataclass, field

import numpy as np

from ncclust.clustering.assignment import UNCLUSTERED, Clusters
from ncclust.clustering.average_linkage import LinkageSettings, linkage_groups, margins
from ncclust.clustering.greedy_candidates import CandidateSettings, candidate_groups
from ncclust.clustering.long_items import best_windows, numbered_windows, window_graph, window_owners
from ncclust.clustering.mcl import MclSettings, markov_clusters, symmetric_weights
from ncclust.clustering.neighbour_graph import NeighbourGraph
from ncclust.clustering.overlapping_windows import one_window_a_locus
from ncclust.clustering.ward import ward_groups
from ncclust.clustering.window_labels import motifs_by_item
from ncclust.support.progress import warn, working_on
from ncclust.support.settings import PROFILES, PUBLISHED, SENSITIVE, STRUCTURES, option

# Each method's rule, and the least size of its clusters.
RULES = {
    (PROFILES, PUBLISHED): ("mcl", 3),
    (PROFILES, SENSITIVE): ("ward", 3),
    (STRUCTURES, PUBLISHED): ("candidates", 3),
    (STRUCTURES, SENSITIVE): ("linkage", 2),
}


@dataclass(frozen=True)
class ClusterSettings:
    algorithm: str = option("auto", "auto is the method's own rule", choices=("auto", "mcl", "candidates"))
    min_size: int = option(0, "smaller clusters are dissolved (default: 3; 2 for sensitive structures)", minimum=0)
    mcl: MclSettings = field(default_factory=MclSettings)
    candidates: CandidateSettings = field(default_factory=CandidateSettings)
    linkage: LinkageSettings = field(default_factory=LinkageSettings)


@working_on("clustering")
def find_clusters(graph: NeighbourGraph, settings: ClusterSettings) -> Clusters:
    own_rule, own_size = RULES[graph.evidence, graph.method]
    rule = own_rule if settings.algorithm == "auto" else settings.algorithm
    for other in {"mcl", "candidates", "linkage"} - {rule}:
        if getattr(settings, other) != getattr(ClusterSettings(), other):
            warn(f"the options of {other} have no effect here, as the clustering is by {rule}")
    windows, owners = window_graph(graph), window_owners(graph)
    groups = _groups(rule, windows, settings) if graph.ids else np.empty(0, np.int64)
    loci = one_window_a_locus(windows, groups) if graph.evidence == STRUCTURES else groups
    labels = numbered_windows(owners, loci, settings.min_size or own_size, windows.ids)
    best, motifs = best_windows(owners, labels), motifs_by_item(graph, labels)
    if rule != "linkage":
        return Clusters(graph.ids, labels[best], motifs=motifs)
    confidence = np.where(labels == UNCLUSTERED, np.nan, margins(windows, groups, settings.linkage).round(3))
    return Clusters(graph.ids, labels[best], confidence[best], motifs=motifs)


def _groups(rule: str, graph: NeighbourGraph, settings: ClusterSettings) -> np.ndarray:
    if rule == "mcl":
        return markov_clusters(symmetric_weights(graph), settings.mcl)
    if rule == "candidates":
        return candidate_groups(graph, settings.candidates)
    return linkage_groups(graph, settings.linkage) if rule == "linkage" else ward_groups(graph)
