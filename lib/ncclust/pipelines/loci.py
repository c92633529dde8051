"""From files of reads to labelled loci: what `tags`, `blocks`, `annotate` and `sequences` do, in memory."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array

from ncclust.formats.annotation import read_genes, read_regions
from ncclust.formats.genome import RIGHT_GENOME, read_stretches
from ncclust.formats.loci import Loci
from ncclust.formats.reads import read_sample
from ncclust.formats.samples import sample_names
from ncclust.profiles.agreement import MOST_ANTISENSE, on_opposite_strands, on_other_contigs
from ncclust.profiles.blocks import BlockSettings, find_blocks
from ncclust.profiles.classes import OTHER
from ncclust.profiles.contigs import matching_contigs, no_common_contig
from ncclust.profiles.copies import copy_groups
from ncclust.profiles.counting import ReadSettings
from ncclust.profiles.dominant import LONGEST_TAIL, Stretch, dominant_reads, reads_in_genome
from ncclust.profiles.groups import BlockGroups
from ncclust.profiles.labels import Gene, LabelSettings, antisense_share, best_genes, find_overlaps
from ncclust.profiles.pooling import pooled
from ncclust.profiles.tags import Tags
from ncclust.support.errors import InputError
from ncclust.support.ledger import Ledger
from ncclust.support.parallel import thread_map
from ncclust.support.progress import say

LOCI_FOR_CERTAINTY = 5
MOST_WITH_DECIMALS = 10_000  # tables keep six digits of any number that is not whole


@dataclass(frozen=True)
class Libraries:
    paths: Sequence[Path]
    names: Sequence[str] = ()  # in place of the files' names
    genome: Path | None = None  # for CRAM
    settings: ReadSettings = field(default_factory=ReadSettings)


@dataclass(frozen=True)
class Called:
    """Loci called once over all samples."""

    groups: BlockGroups
    samples: list[str]
    heights: csr_array  # tag by sample

    def counts(self) -> np.ndarray:
        """Locus by sample, in whole reads."""
        return np.rint(self.groups.totals(self.heights)).astype(np.int64)

    def take(self, loci: np.ndarray) -> "Called":
        return Called(self.groups.take(loci), self.samples, self.heights[self.groups.rows(loci)])


@dataclass(frozen=True)
class Annotation:
    genes: dict[Path, list[Gene]]
    rejected: dict[Path, list[Gene]]
    settings: LabelSettings


def call_loci(libraries: Libraries, settings: BlockSettings, ledger: Ledger) -> Called:
    names, ledgers = sample_names(libraries.paths, libraries.names), [Ledger() for _ in libraries.paths]
    samples = thread_map(
        lambda i: read_sample(libraries.paths[i], libraries.settings, libraries.genome, ledgers[i]),
        range(len(names)),
        "reading samples",
    )
    for part in ledgers:
        ledger.read.update(part.read)
        ledger.used.update(part.used)
        ledger.notes.update(part.notes)
        ledger.reasons["records"].update(part.reasons["records"])
    samples = _spelled_alike(samples)
    if pair := on_other_contigs(samples):
        odd, other = pair
        problem = no_common_contig(samples[other].contigs, samples[odd].contigs, f"the reads of {names[other]}")
        raise InputError(libraries.paths[odd], problem)
    tags, heights = pooled(samples)
    del samples
    groups, rows = find_blocks(tags, settings, ledger)
    called = Called(groups, names, heights[rows])
    if pair := on_opposite_strands(groups.tags, called.heights):
        odd, other = pair
        raise InputError(
            libraries.paths[odd],
            f"its reads are antisense to those of {names[other]}, so one of the two is reverse-stranded; "
            "run ncclust tags --reverse-stranded on that one, and give the result in its place",
        )
    return called


def _spelled_alike(samples: list[Tags]) -> list[Tags]:
    """A contig has the name that the first sample to have it gave it, so that chr1 and 1 pool."""
    known: set[str] = set()
    renamed = []
    for tags in samples:
        own = set(tags.contigs)
        names = matching_contigs(own - known, known - own)
        renamed.append(replace(tags, contigs=[names.get(name, name) for name in tags.contigs]))
        known.update(renamed[-1].contigs)
    return renamed


def read_annotation(genes: Sequence[Path], rejected: Sequence[Path], settings: LabelSettings) -> Annotation:
    """Apart from `known_genes`, so that a fault in these files shows before the reads are read."""
    return Annotation({path: read_genes(path) for path in genes}, {p: read_regions(p) for p in rejected}, settings)


def known_genes(groups: BlockGroups, annotation: Annotation, ledger: Ledger) -> tuple[np.ndarray, list[Gene | None]]:
    """The groups that are not rejected, and the gene that each of them lies in."""
    genes = _genes(groups, annotation)
    is_rejected = np.zeros(len(groups), np.bool_)
    is_rejected[find_overlaps(groups, _on_our_contigs(groups, annotation.rejected)).locus] = True
    is_rejected &= np.array([gene is None or gene.kind == OTHER for gene in genes], np.bool_)
    ledger.read["block groups"] = ledger.read["block groups"] or len(groups)
    ledger.used["block groups"] = int((~is_rejected).sum())
    for group in np.flatnonzero(is_rejected):
        ledger.drop("block groups", groups.ids[group], "overlaps the reject list")

    kept = np.flatnonzero(~is_rejected)
    return kept, [genes[group] for group in kept]


def describe_loci(groups: BlockGroups, genes: Sequence[Gene | None], genome: Path | None) -> Loci:
    """The table of loci, which lacks only the predictions."""
    copies = copy_groups(groups)
    first_copy, sizes = np.unique(copies, return_index=True, return_counts=True)[1:]
    columns = {
        "reads": [
            round(reads, 2) if reads < MOST_WITH_DECIMALS else round(reads) for reads in groups.heights().tolist()
        ],
        "blocks": groups.block_counts().tolist(),
        "annotation": [gene.name if gene else "" for gene in genes],
        "class": [gene.kind if gene else "" for gene in genes],
        "prediction": [""] * len(groups),
        "probability": [None] * len(groups),
        "gene_start": [gene.start if gene else None for gene in genes],
        "gene_end": [gene.end if gene else None for gene in genes],
        "copies": sizes[copies].tolist(),
        "copy_group": [groups.ids[first] for first in first_copy[copies]],
    }
    stretches = _checked_stretches(groups, genome) if genome else None
    return Loci(groups.ids, groups.places, columns).with_columns(dominant_reads(groups, stretches))


def _checked_stretches(groups: BlockGroups, genome: Path) -> list[Stretch | None]:
    stretches = read_stretches(genome, groups.places, LONGEST_TAIL)
    found = reads_in_genome(groups, stretches)
    if (missing := found.count(False)) >= LOCI_FOR_CERTAINTY and 2 * missing > len(found):
        problem = f"at {missing:,} of {len(found):,} loci it has other bases than the reads"
        raise InputError(genome, f"{problem}; {RIGHT_GENOME}")
    return stretches


def _genes(groups: BlockGroups, annotation: Annotation) -> list[Gene | None]:
    genes = _on_our_contigs(groups, annotation.genes, required=True)
    overlaps = find_overlaps(groups, genes)
    if not annotation.settings.allow_antisense and (share := antisense_share(groups, genes, overlaps)) > MOST_ANTISENSE:
        raise InputError(
            ", ".join(map(str, annotation.genes)),
            f"{share:.0%} of the reads in its ncRNA genes are antisense, as in a reverse-stranded library; read the "
            "reads with --reverse-stranded (or without it, if you gave it), or give --allow-antisense",
        )
    return best_genes(groups, genes, overlaps, annotation.settings.min_overlap)


def _on_our_contigs(groups: BlockGroups, files: dict[Path, list[Gene]], required: bool = False) -> list[Gene]:
    """The genes of all files. One file may well miss the loci's contigs, and is only remarked on; all may not."""
    ours = {place.chrom for place in groups.places}
    contigs = {path: {gene.chrom for gene in genes} for path, genes in files.items() if genes and ours}
    apart = [path for path, theirs in contigs.items() if not matching_contigs(theirs, ours)]
    for path in apart:
        error = InputError(path, no_common_contig(ours, contigs[path]))
        if required and len(apart) == len(files):
            raise error
        say(f"warning: {error}")
    return [gene for genes in files.values() for gene in genes]


def locus_sequences(loci: Loci, genome: Path, flank: int) -> list[str]:
    """5' to 3', in DNA letters. Empty where the genome does not have the locus."""
    return [stretch.sequence if stretch else "" for stretch in read_stretches(genome, loci.places, flank)]
