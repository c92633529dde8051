"""Candidate genes: a third of the known genes are hidden from the annotation, and should lead the ranking."""

from argparse import ArgumentParser
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from sklearn.metrics import average_precision_score

from benchmarks.measure import print_table
from ncclust.cli.model_options import given_model
from ncclust.pipelines.blockclust import BlockClustSettings, blockclust
from ncclust.reads.annotation.candidate_genes import NEW, STATUSES, UNLIKELY, candidate_genes
from ncclust.reads.annotation.gene_classes import BACKGROUND, UNKNOWN, VAGUE_CLASSES
from ncclust.reads.annotation.gene_overlaps import LabelSettings, find_overlaps, locus_labels
from ncclust.reads.annotation.known_genes import read_annotation
from ncclust.reads.annotation.nearby_genes import listed_genes, nearby_genes
from ncclust.reads.loci.blockbuster import BlockSettings
from ncclust.reads.loci.locus_calling import Libraries
from ncclust.reads.training.prediction import predict
from ncclust.support.ledger import Ledger
from ncclust.support.settings import SENSITIVE

LIBRARIES = {
    "worm pool": "cel_andersen_WS220/pool",
    "amygdala pool_cc": "hsa_amygdala_hg19/pool_cc",
    "fly chr2R pool": "dme_seqpac_chr2R/pool",
    "plant mirprefer": "ath_regions_TAIR10/mirprefer",
}
THIRDS = 3


def trials(tags: Path, model_file: Path | None) -> Iterator[tuple[float, ...]]:
    model, settings = given_model(model_file, SENSITIVE), BlockClustSettings(neighbours=1)
    annotation = read_annotation([tags.with_name("annotation.bed")], [], LabelSettings())
    result = blockclust(Libraries([tags]), annotation, model, BlockSettings(), settings, Ledger())
    groups, loci = result.called.groups, result.loci
    predictions = predict(model, model.encode(groups), settings.prediction)
    is_gene = ~np.isin(loci.columns["class"], (*VAGUE_CLASSES, *BACKGROUND))
    copies = np.unique(loci.columns["copy_group"], return_inverse=True)[1]
    thirds = np.random.default_rng(1).permutation(copies.max() + 1)[copies] % THIRDS
    for third in range(THIRDS):
        # With a locus go the genes of all its copies.
        hidden = {
            gene[1:3] for row in np.flatnonzero(thirds == third) for gene in listed_genes(loci.columns["genes"][row])
        }
        genes = [gene for gene in annotation.all_genes if gene[1:3] not in hidden]
        labels = locus_labels(groups, genes, find_overlaps(groups, genes), LabelSettings.min_overlap)
        names, kinds = ([gene[field] if gene else "" for gene in labels] for field in (4, 5))
        seen = loci.with_columns({"annotation": names, "class": kinds})
        seen = seen.with_columns(nearby_genes(groups, seen, genes))
        found = candidate_genes(
            seen, predictions.classes, predictions.probabilities, result.neighbours.graph, result.clusters
        )
        true_groups = {copy for copy, gene in zip(loci.columns["copy_group"], is_gene, strict=True) if gene}
        table = {name: np.array(cells) for name, cells in found.columns.items()}
        rows = np.isin(table["status"], STATUSES[: STATUSES.index(UNLIKELY) + 2])
        is_true, is_new = np.isin(table["copy_group"], list(true_groups))[rows], table["status"][rows] == NEW
        by_model = (table["probability"] * ~np.isin(table["prediction"], (UNKNOWN, *BACKGROUND)))[rows]
        yield (
            is_true.sum(),
            average_precision_score(is_true, by_model),
            average_precision_score(is_true, -table["rank"][rows]),
            is_new.sum(),
            table["chance"][rows][is_new].mean(),
            is_true[is_new].mean(),
            is_new[is_true].mean(),
        )


if __name__ == "__main__":
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--model", type=Path, help="in place of the shipped model")
    arguments = parser.parse_args()
    header = (
        "hidden genes",
        "AP by probability",
        "AP by rank",
        "new",
        "expected precision",
        "hidden among new",
        "recall",
    )
    means = {
        name: np.mean(list(trials(arguments.data / f"reads/{library}.tags.bed.gz", arguments.model)), axis=0)
        for name, library in LIBRARIES.items()
    }
    print_table(("library", *header), ((name, *(f"{value:.2f}" for value in row)) for name, row in means.items()))
