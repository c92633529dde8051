"""BlockClust from reads to clusters and classes: its stages one after another, in memory."""

import tempfile
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from ncclust.clustering.clusters import Clusters
from ncclust.formats.loci import Loci, write_sequences
from ncclust.kernel.features import Features
from ncclust.pipelines.clusters import ClusterSettings, find_clusters
from ncclust.pipelines.discoveries import new_candidates
from ncclust.pipelines.loci import Annotation, Called, Libraries, call_loci, describe_loci, known_genes, locus_sequences
from ncclust.pipelines.neighbours import Neighbours, find_neighbours
from ncclust.profiles.blocks import BlockSettings
from ncclust.profiles.models import Model
from ncclust.profiles.prediction import PredictionSettings, predict
from ncclust.support.ledger import Ledger
from ncclust.support.parallel import thread_pair
from ncclust.support.progress import say
from ncclust.support.settings import DEFAULT_SEED, option


@dataclass(frozen=True)
class BlockClustSettings:
    prediction: PredictionSettings = field(default_factory=PredictionSettings)
    clustering: ClusterSettings = field(default_factory=ClusterSettings)
    flank: int = option(70, "with --genome, nt on each side of a locus that are folded with it", minimum=0, maximum=500)
    neighbours: int | None = None  # listed for each locus; None lists all
    seed: int = DEFAULT_SEED


@dataclass(frozen=True)
class BlockClustResult:
    called: Called
    counts: np.ndarray
    loci: Loci
    neighbours: Neighbours
    clusters: Clusters
    candidates: Loci
    sequences: list[str] | None  # with a genome


def blockclust(
    libraries: Libraries,
    annotation: Annotation,
    model: Model,
    blocks: BlockSettings,
    settings: BlockClustSettings,
    ledger: Ledger,
) -> BlockClustResult:
    called = call_loci(libraries, blocks, ledger)
    kept, genes = known_genes(called.groups, annotation, ledger)
    called = called if len(kept) == len(called.groups) else called.take(kept)
    groups = called.groups
    say(f"found {len(groups):,} loci")

    loci, profiles = thread_pair(lambda: describe_loci(groups, genes, libraries.genome), lambda: model.encode(groups))
    loci = loci.with_columns(predict(model, profiles, settings.prediction).columns())
    evidence, sequences = [profiles], None
    if libraries.genome:
        sequences = locus_sequences(loci, libraries.genome, 0)
        flanked = locus_sequences(loci, libraries.genome, settings.flank)
        evidence.append(_folded_features(loci, flanked, model.method, settings.seed))
        unfolded = len(loci) - len(evidence[1].ids)
        ledger.notes["loci that could not be folded, and were compared by profile alone"] += unfolded
    neighbours = find_neighbours(evidence, settings.neighbours, settings.seed)
    clusters, counts = thread_pair(lambda: find_clusters(neighbours.graph, settings.clustering), called.counts)
    candidates = new_candidates(loci, neighbours.graph, clusters)
    return BlockClustResult(called, counts, loci, neighbours, clusters, candidates, sequences)


def _folded_features(loci: Loci, sequences: Sequence[str], method: str, seed: int) -> Features:
    """By way of FASTA, so that the rules on what can be folded are those of `fold --single-sequences`."""
    # Most runs have no genome, and need not load the folding kernels.
    from ncclust.pipelines.folding import FoldSettings, InputSettings, fold_alignments, load_alignments
    from ncclust.pipelines.structures import encode_structures

    with tempfile.TemporaryDirectory() as folder:
        fasta = Path(folder, "loci.fa")
        write_sequences(fasta, loci, sequences)
        alignments = load_alignments([fasta], InputSettings(single_sequences=True), Ledger()) if any(sequences) else []
    return encode_structures(fold_alignments(alignments, FoldSettings(method, seed=seed)), method)
