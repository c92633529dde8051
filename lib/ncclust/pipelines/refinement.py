"""From clusters of structured RNAs to final ones, each with an alignment and perhaps a covariance model."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from ncclust.clustering.assignment import UNCLUSTERED, Clusters, numbered_by_size, without_small
from ncclust.clustering.greedy_candidates import CandidateSettings
from ncclust.clustering.hit_merging import merged_groups
from ncclust.clustering.neighbour_graph import ABSENT, NeighbourGraph
from ncclust.clustering.overlapping_windows import one_window_a_locus
from ncclust.structures.evidence.cluster_evidence import with_evidence
from ncclust.structures.folding.folded import Folded
from ncclust.structures.infernal.programs import InfernalError, model_for_users, require_infernal
from ncclust.structures.motifs.whole_families import Family, whole_families
from ncclust.structures.msa.aligned_cluster import AlignedCluster
from ncclust.structures.msa.consensus_alignment import aligned_cluster
from ncclust.structures.published.best_subtree import FEWEST_LEAVES
from ncclust.structures.published.model_rounds import CLOSE_NEIGHBOURS, Rounds, Search
from ncclust.support.parallel import process_map_in_batches, thread_map
from ncclust.support.progress import warn, working_on
from ncclust.support.settings import DEFAULT_SEED, PUBLISHED, option

CLUSTERS_A_BATCH = 16


@dataclass(frozen=True)
class RefineSettings:
    rounds: int = option(
        15, "most rounds of merging and recruiting, by profiles or models; 0 keeps the clusters", minimum=0
    )
    min_bits: float = option(20.0, "published: the score at which a model admits an item", minimum=1, maximum=1000)
    models: bool = option(
        False, "build a covariance model for each cluster, with Infernal; rnascclust --method published always does"
    )
    calibrate: bool = option(False, "calibrate the models for cmsearch; this takes minutes for each")
    calibration_mb: float = option(0.5, "megabases of random sequence to calibrate on", minimum=0.01, maximum=160)
    seed: int = DEFAULT_SEED
    min_size: int = 0  # of the final clusters; 0 is the method's own

    def searches(self, method: str) -> bool:
        return method == PUBLISHED and self.rounds > 0

    @property
    def builds_models(self) -> bool:
        return self.models or self.calibrate


@dataclass(frozen=True)
class Refined:
    clusters: Clusters
    aligned: list[AlignedCluster]


def require_programs(method: str, settings: RefineSettings) -> None:
    if settings.searches(method) or settings.builds_models:
        require_infernal("the published method" if settings.searches(method) else "building covariance models")


@working_on("refining the clusters")
def refine_clusters(
    clusters: Clusters,
    graph: NeighbourGraph,
    folded: list[Folded],
    settings: RefineSettings,
    candidates: CandidateSettings,
) -> Refined:
    """`clusters` and `folded` list the graph's items in its order."""
    require_programs(graph.method, settings)
    if settings.searches(graph.method):
        searches = Rounds(graph, folded, settings.min_bits).run(clusters, settings.rounds, candidates)
        clusters = clusters_of(searches, graph, settings.min_size)
    if graph.method == PUBLISHED or graph.evalues is None or not graph.ids:
        clusters, families = _as_they_are(clusters, graph, settings.min_size)
    else:
        clusters, families = whole_families(clusters, graph, folded, settings.rounds, settings.min_size)

    def align(family: Family) -> AlignedCluster:
        members = [folded[item] for item in family.items]
        return aligned_cluster(family.number, members, family.parts, family.support, settings.seed)

    aligned = process_map_in_batches(align, families, CLUSTERS_A_BATCH, "aligning clusters")
    short_hairpins = {family.number for family in families if family.is_short_hairpin}
    return _with_models(Refined(clusters, with_evidence(aligned, folded, short_hairpins)), settings)


def from_finished(
    run: Refined, graph: NeighbourGraph, folded: list[Folded], settings: RefineSettings, candidates: CandidateSettings
) -> Refined:
    """A run's own clusters and alignments, and models if asked. They are aligned again only if some are too small."""
    usual = RefineSettings()
    if (
        settings.rounds not in (0, usual.rounds)
        or settings.min_bits != usual.min_bits
        or candidates != CandidateSettings()
    ):
        warn("the run's clusters are refined already, so the options of the rounds have no effect; run cluster first")
    settings = replace(settings, rounds=0)
    if any(len(cluster.members) < settings.min_size for cluster in run.aligned):
        return refine_clusters(run.clusters, graph, folded, settings, candidates)
    require_programs(graph.method, settings)
    return _with_models(run, settings)


def _with_models(refined: Refined, settings: RefineSettings) -> Refined:
    if not settings.builds_models:
        return refined
    return replace(refined, aligned=thread_map(partial(_with_model, settings), refined.aligned, "building models"))


def clusters_of(searches: list[Search], graph: NeighbourGraph, min_size: int = 0) -> Clusters:
    groups = one_window_a_locus(graph, merged_groups([search.hits for search in searches], len(graph.ids)))
    return Clusters(graph.ids, numbered_by_size(groups, min_size or FEWEST_LEAVES, graph.ids))


def _neighbour_agreement(clusters: Clusters, graph: NeighbourGraph) -> np.ndarray:
    """The share of a member's nearest neighbours, up to ten or the cluster's size, that are in its cluster."""
    labels, neighbours = clusters.labels, graph.neighbours[:, :CLOSE_NEIGHBOURS]
    _, cluster, sizes = np.unique(labels, return_inverse=True, return_counts=True)
    counted = (neighbours != ABSENT) & (np.arange(neighbours.shape[1]) < sizes[cluster, None] - 1)
    agreeing = counted & (labels[neighbours] == labels[:, None])
    shares = agreeing.sum(axis=1) / np.maximum(counted.sum(axis=1), 1)
    return np.where(labels == UNCLUSTERED, np.nan, shares.round(3))


def _as_they_are(clusters: Clusters, graph: NeighbourGraph, min_size: int) -> tuple[Clusters, list[Family]]:
    clusters = replace(clusters, labels=without_small(clusters.labels, min_size))
    if clusters.confidence is None:
        clusters = replace(clusters, confidence=_neighbour_agreement(clusters, graph))
    confidence = np.nan_to_num(np.asarray(clusters.confidence))
    return replace(clusters, confidence=np.where(clusters.labels == UNCLUSTERED, np.nan, confidence)), [
        Family(number, items.tolist(), None, float(np.sort(confidence[items]).mean()))
        for number, items in clusters.members().items()
    ]


def _with_model(settings: RefineSettings, cluster: AlignedCluster) -> AlignedCluster:
    calibration_mb = settings.calibration_mb if settings.calibrate else None
    try:
        return replace(cluster, model=model_for_users(cluster.name, cluster.rows, cluster.structure, calibration_mb))
    except InfernalError as error:
        warn(f"{cluster.name} has no model: {error}")
        return cluster
