"""RNAscClust, from alignments to families."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from ncclust.clustering.rules import ClusterSettings, find_clusters
from ncclust.pipelines.neighbour_search import Neighbours, find_neighbours
from ncclust.pipelines.refinement import Refined, RefineSettings, refine_clusters
from ncclust.structures.alignment import Alignment
from ncclust.structures.encoding import encode_structures
from ncclust.structures.folding.batch_folding import FoldSettings, fold_alignments
from ncclust.structures.folding.folded import Folded
from ncclust.structures.infernal.model_matches import FamilySettings
from ncclust.structures.rfam.family_shares import FamilyShare, best_matches, family_shares
from ncclust.structures.rfam.reference_matches import References, matches_to_references


@dataclass(frozen=True)
class RnascClustSettings:
    fold: FoldSettings = field(default_factory=FoldSettings)
    clustering: ClusterSettings = field(default_factory=ClusterSettings)
    refinement: RefineSettings = field(default_factory=RefineSettings)
    families: FamilySettings = field(default_factory=FamilySettings)


@dataclass(frozen=True)
class RnascClustResult:
    folded: list[Folded]
    neighbours: Neighbours
    refined: Refined
    families: list[FamilyShare] | None


def rnascclust(
    alignments: Sequence[Alignment], references: References | None, listed: int | None, settings: RnascClustSettings
) -> RnascClustResult:
    folded = fold_alignments(alignments, settings.fold)
    matches = matches_to_references(references, folded, settings.families) if references else None
    neighbours = find_neighbours([encode_structures(folded, settings.fold.method)], listed, settings.fold.seed)
    clusters = find_clusters(neighbours.graph, settings.clustering)
    refined = refine_clusters(clusters, neighbours.graph, folded, settings.refinement, settings.clustering.candidates)
    families = (
        None
        if matches is None
        else family_shares(refined.clusters, best_matches(matches), settings.families.max_evalue)
    )
    return RnascClustResult(folded, neighbours, refined, families)
