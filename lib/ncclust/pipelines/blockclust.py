"""BlockClust from reads to clusters and classes: its stages one after another, in memory."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from ncclust.clustering.assignment import Clusters
from ncclust.clustering.rules import ClusterSettings, find_clusters
from ncclust.pipelines.neighbour_search import Neighbours, find_neighbours
from ncclust.reads.annotation.candidate_genes import candidate_genes
from ncclust.reads.annotation.known_genes import Annotation, known_genes
from ncclust.reads.annotation.nearby_genes import nearby_genes
from ncclust.reads.annotation.products import Products, find_products
from ncclust.reads.differential.comparison_table import compare_samples
from ncclust.reads.differential.sample_sheet import SampleSheet
from ncclust.reads.io.locus_table import Loci
from ncclust.reads.loci.blockbuster import BlockSettings
from ncclust.reads.loci.description import describe_loci, locus_sequences
from ncclust.reads.loci.locus_calling import Called, Libraries, call_loci
from ncclust.reads.loci.read_support import supporting_samples
from ncclust.reads.mirnas.precursors import mirna_evidence
from ncclust.reads.sensitive.locus_evidence import Surroundings
from ncclust.reads.training.prediction import Model, PredictionSettings, predict
from ncclust.similarity.features import Features
from ncclust.support.ledger import Ledger
from ncclust.support.parallel import thread_pair
from ncclust.support.progress import say
from ncclust.support.settings import DEFAULT_SEED, option


@dataclass(frozen=True)
class BlockClustSettings:
    prediction: PredictionSettings = field(default_factory=PredictionSettings)
    clustering: ClusterSettings = field(default_factory=ClusterSettings)
    flank: int = option(
        70,
        "with --genome and a model that was fitted without one, nt on each side of a locus that are folded with it",
        minimum=0,
        maximum=500,
    )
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
    products: Products
    comparison: Loci | None  # with a sample sheet
    sequences: list[str] | None  # with a genome
    mirnas: Loci | None  # with a genome


def blockclust(
    libraries: Libraries,
    annotation: Annotation,
    model: Model,
    blocks: BlockSettings,
    settings: BlockClustSettings,
    ledger: Ledger,
    sheet: SampleSheet | None = None,
) -> BlockClustResult:
    called = call_loci(libraries, blocks, ledger)
    kept, genes = known_genes(called.groups, annotation, ledger)
    called = called if len(kept) == len(called.groups) else called.take(kept)
    groups, genome = called.groups, called.genome
    say(f"found {len(groups):,} loci")

    around = Surroundings.of(groups, genome)
    loci, profiles = thread_pair(lambda: describe_loci(groups, genes, genome), lambda: model.encode(groups, around))
    loci = loci.with_columns(nearby_genes(groups, loci, annotation.all_genes))
    loci = loci.with_columns(supporting_samples(groups, called.heights))
    # Loci that cannot be compared are counted, but not listed with those that were not analysed.
    counted = replace(ledger, dropped=[])
    comparison = compare_samples(groups, loci, called.samples, called.heights, sheet, counted) if sheet else None
    predictions = predict(model, profiles, settings.prediction)
    loci = predictions.filled_in(loci)
    evidence, sequences, mirnas = [profiles], None, None
    if genome:
        sequences = locus_sequences(loci, genome, 0)
        mirnas = mirna_evidence(groups, predictions.calls, loci.columns["probability"], genome)
        ledger.notes["loci that are not in the genome, and were judged by their reads alone"] += sequences.count("")
    if genome and not model.uses_genome:
        flanked = locus_sequences(loci, genome, settings.flank)
        evidence.append(_folded_features(loci, flanked, model.method, settings.seed))
        unfolded = len(loci) - len(evidence[1].ids)
        ledger.notes["loci that could not be folded, and were compared by profile alone"] += unfolded
    neighbours, products = thread_pair(
        lambda: find_neighbours(evidence, settings.neighbours, settings.seed), lambda: find_products(groups, loci)
    )
    clusters, counts = thread_pair(lambda: find_clusters(neighbours.graph, settings.clustering), called.counts)
    candidates = candidate_genes(loci, predictions.classes, predictions.probabilities, neighbours.graph, clusters)
    return BlockClustResult(
        called, counts, loci, neighbours, clusters, candidates, products, comparison, sequences, mirnas
    )


def _folded_features(loci: Loci, sequences: Sequence[str], method: str, seed: int) -> Features:
    # Only a model fitted without a genome needs the folding kernels.
    from ncclust.structures.encoding import encode_structures
    from ncclust.structures.folding.batch_folding import FoldSettings, fold_alignments
    from ncclust.structures.io.loading import sequence_alignments

    alignments = sequence_alignments(dict(zip(loci.ids, sequences, strict=True)))
    return encode_structures(fold_alignments(alignments, FoldSettings(method, seed=seed)), method)
