"""Matching loci to the annotation and the reject list."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ncclust.reads.annotation.assembly_check import assembly_mismatch
from ncclust.reads.annotation.gene_classes import OTHER
from ncclust.reads.annotation.gene_file import read_genes, read_reject_list
from ncclust.reads.annotation.gene_overlaps import Gene, LabelSettings, antisense_share, find_overlaps, locus_labels
from ncclust.reads.counting.sample_agreement import MOST_ANTISENSE
from ncclust.reads.io.contig_names import matching_contigs, no_common_contig
from ncclust.reads.loci.block_groups import BlockGroups
from ncclust.support.errors import InputError
from ncclust.support.ledger import Ledger
from ncclust.support.progress import warn


@dataclass(frozen=True)
class Annotation:
    genes: dict[Path, list[Gene]]
    rejected: dict[Path, list[Gene]]
    settings: LabelSettings

    @property
    def all_genes(self) -> list[Gene]:
        return [gene for genes in self.genes.values() for gene in genes]


def read_annotation(genes: Sequence[Path], rejected: Sequence[Path], settings: LabelSettings) -> Annotation:
    """Called before the reads are loaded, so that a bad file fails early."""
    return Annotation({path: read_genes(path) for path in genes}, {p: read_reject_list(p) for p in rejected}, settings)


def known_genes(groups: BlockGroups, annotation: Annotation, ledger: Ledger) -> tuple[np.ndarray, list[Gene | None]]:
    """The groups that are not rejected, and the gene that each of them lies in."""
    genes = _genes(groups, annotation)
    is_rejected = np.zeros(len(groups), np.bool_)
    is_rejected[find_overlaps(groups, _merged_files(groups, annotation.rejected)).locus] = True
    is_rejected &= np.array([gene is None or gene.kind == OTHER for gene in genes], np.bool_)
    ledger.read["block groups"] = ledger.read["block groups"] or len(groups)
    ledger.used["block groups"] = int((~is_rejected).sum())
    for group in np.flatnonzero(is_rejected):
        ledger.drop("block groups", groups.ids[group], "overlaps the reject list")

    kept = np.flatnonzero(~is_rejected)
    return kept, [genes[group] for group in kept]


def _genes(groups: BlockGroups, annotation: Annotation) -> list[Gene | None]:
    genes = _merged_files(groups, annotation.genes, required=True)
    if not annotation.settings.allow_unmatched:
        _check_assembly(groups, annotation.genes)
    overlaps = find_overlaps(groups, genes)
    if not annotation.settings.allow_antisense and (share := antisense_share(groups, genes, overlaps)) > MOST_ANTISENSE:
        raise InputError(
            ", ".join(map(str, annotation.genes)),
            f"{share:.0%} of the reads in its ncRNA genes are antisense, as in a reverse-stranded library; read the "
            "reads with --reverse-stranded (or without it, if you gave it), or give --allow-antisense",
        )
    return locus_labels(groups, genes, overlaps, annotation.settings.min_overlap)


def _check_assembly(groups: BlockGroups, files: dict[Path, list[Gene]]) -> None:
    mismatches = {path: found for path, genes in files.items() if (found := assembly_mismatch(groups, genes))}
    for path, mismatch in mismatches.items():
        error = InputError(path, mismatch.problem)
        if mismatch.is_certain or len(mismatches) == len(files):
            raise error
        warn(str(error))


def _merged_files(groups: BlockGroups, files: dict[Path, list[Gene]], required: bool = False) -> list[Gene]:
    """The genes of all files. A file that shares no contig with the loci is a warning, or an error if all do."""
    ours = {interval.chrom for interval in groups.intervals}
    contigs = {path: {gene.chrom for gene in genes} for path, genes in files.items() if genes and ours}
    unmatched = [path for path, theirs in contigs.items() if not matching_contigs(theirs, ours)]
    for path in unmatched:
        error = InputError(path, no_common_contig(ours, contigs[path]))
        if required and len(unmatched) == len(files):
            raise error
        warn(str(error))
    return [gene for genes in files.values() for gene in genes]
