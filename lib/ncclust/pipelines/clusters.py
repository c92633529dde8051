"""From neighbours to clusters, by the rule of each method."""

from dataclasses import dataclass, field

from ncclust.clustering.candidates import CandidateSettings, candidate_groups
from ncclust.clustering.clusters import Clusters, numbered_by_size
from ncclust.clustering.mcl import MclSettings, markov_clusters, symmetric_weights
from ncclust.kernel.features import PROFILES, STRUCTURES
from ncclust.kernel.graph import NeighbourGraph
from ncclust.support.settings import PUBLISHED, SENSITIVE, option

# Each method's rule, and the least size of its clusters.
RULES = {
    (PROFILES, PUBLISHED): ("mcl", 3),
    (PROFILES, SENSITIVE): ("communities", 3),
    (STRUCTURES, PUBLISHED): ("candidates", 3),
    (STRUCTURES, SENSITIVE): ("linkage", 2),
}


@dataclass(frozen=True)
class ClusterSettings:
    algorithm: str = option("auto", "auto is the method's own rule", choices=("auto", "mcl", "candidates"))
    min_size: int = option(0, "smaller clusters are dissolved (default: 3; 2 for sensitive structures)", minimum=0)
    mcl: MclSettings = field(default_factory=MclSettings)
    candidates: CandidateSettings = field(default_factory=CandidateSettings)


def find_clusters(graph: NeighbourGraph, settings: ClusterSettings) -> Clusters:
    own_rule, own_size = RULES[graph.evidence, graph.method]
    confidence = None
    match own_rule if settings.algorithm == "auto" else settings.algorithm:
        case "mcl":
            groups = markov_clusters(symmetric_weights(graph), settings.mcl)
        case "candidates":
            groups = candidate_groups(graph, settings.candidates)
        case "communities":
            from ncclust.clustering.communities import profile_clusters

            groups = profile_clusters(graph)
    return Clusters(graph.ids, numbered_by_size(groups, settings.min_size or own_size, graph.ids), confidence)
