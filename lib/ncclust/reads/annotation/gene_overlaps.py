"""Labelling loci with the known genes that they lie in."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ncclust.reads.annotation.gene_classes import BACKGROUND, OTHER
from ncclust.reads.io.contig_names import matching_contigs
from ncclust.reads.loci.block_groups import BlockGroups
from ncclust.support.intervals import Interval
from ncclust.support.ragged import ranges
from ncclust.support.settings import option

CONTIG_STRIDE = 2**33
LONGEST_SMALL_GENE = 500
LONGEST_MATURE_MIRNA = 30
BETWEEN_NAMES = ", "


@dataclass(frozen=True)
class LabelSettings:
    min_overlap: float = option(
        0.7, "share of a locus, or of its reads, that must lie in a gene of its strand", minimum=0.01, maximum=1
    )
    allow_antisense: bool = option(False, "go on even if over 90% of the reads in known ncRNA genes are antisense")
    allow_unmatched: bool = option(False, "go on even if almost no locus lies in a known ncRNA gene")


class Gene(NamedTuple):
    chrom: str
    start: int
    end: int
    strand: str  # "." matches both
    name: str
    kind: str
    is_exon: bool = False

    @property
    def is_host(self) -> bool:
        """A long gene or a region of piRNAs or siRNAs, within which a small RNA gene may lie."""
        is_long = self.is_exon or self.end - self.start > LONGEST_SMALL_GENE
        return self.kind in BACKGROUND or (self.kind == OTHER and is_long)

    @property
    def is_mature_mirna(self) -> bool:
        return self.kind == "miRNA" and self.end - self.start <= LONGEST_MATURE_MIRNA

    def is_within(self, other: "Gene") -> bool:
        """A mature miRNA in its precursor, or a gene that two files list."""
        centre = (self.start + self.end) / 2
        is_smaller = (self.end - self.start, self) < (other.end - other.start, other)
        return self.kind == other.kind and is_smaller and other.start <= centre <= other.end


def outermost(genes: Sequence[Gene]) -> list[Gene]:
    return [gene for gene in genes if not any(map(gene.is_within, genes))]


def names_in(label: str) -> set[str]:
    """A locus's `annotation`, and each of its genes if it names several."""
    return {label, *label.split(BETWEEN_NAMES)}


@dataclass(frozen=True)
class Overlaps:
    """A row for each locus and gene that share a base, on either strand."""

    locus: np.ndarray
    gene: np.ndarray
    is_sense: np.ndarray
    share: np.ndarray  # of the locus's length
    reciprocal: np.ndarray  # of the longer of the two
    reads: np.ndarray  # the locus's reads that are centred in the gene


class Pairs(NamedTuple):
    locus: np.ndarray
    gene: np.ndarray
    start: np.ndarray  # of what they share
    end: np.ndarray
    is_sense: np.ndarray


def overlapping(loci: Sequence[Interval], genes: Sequence[Gene], shift: int = 0, margin: int = 0) -> Pairs:
    """The loci and genes that share a base on either strand, once the genes are shifted and widened."""
    ours = {chrom: number for number, chrom in enumerate(dict.fromkeys(locus.chrom for locus in loci))}
    names = matching_contigs({gene.chrom for gene in genes}, ours)
    locus_start, locus_end, locus_strand = _linear_coordinates(loci, ours)
    gene_start, gene_end, gene_strand = _linear_coordinates(genes, {key: ours[name] for key, name in names.items()})
    gene_start, gene_end = gene_start + shift - margin, gene_end + shift + margin
    order = np.argsort(locus_start, kind="stable")
    first = np.searchsorted(np.maximum.accumulate(locus_end[order]), gene_start, side="right")
    stop = np.maximum(np.searchsorted(locus_start[order], gene_end), first)
    locus, gene = order[ranges(first, stop)], np.repeat(np.arange(len(genes)), stop - first)
    start, end = np.maximum(locus_start[locus], gene_start[gene]), np.minimum(locus_end[locus], gene_end[gene])
    columns = locus, gene, start % CONTIG_STRIDE, end % CONTIG_STRIDE, locus_strand[locus] * gene_strand[gene] >= 0
    return Pairs(*(column[end > start] for column in columns))


def find_overlaps(groups: BlockGroups, genes: Sequence[Gene]) -> Overlaps:
    locus, gene, start, end, is_sense = overlapping(groups.intervals, genes)
    tags, touched = groups.tags, np.unique(locus)
    rows = groups.rows(touched)
    centres = np.repeat(touched, np.diff(groups.offsets)[touched]) * CONTIG_STRIDE
    centres += (tags.start[rows] + tags.end[rows]) // 2
    by_centre = np.argsort(centres, kind="stable")
    total = np.append(0, np.cumsum(tags.height[rows[by_centre]]))
    before, through = total[np.searchsorted(centres[by_centre], locus * CONTIG_STRIDE + np.array([start, end]))]
    length = np.array([interval.end - interval.start for interval in groups.intervals], np.int64)[locus]
    reciprocal = (end - start) / np.maximum(length, [genes[row].end - genes[row].start for row in gene])
    return Overlaps(locus, gene, is_sense, (end - start) / length, reciprocal, through - before)


def _linear_coordinates(items: Sequence[tuple], contigs: dict[str, int]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Starts and ends on the concatenated contigs (negative on unknown ones), and strands as 1, -1 or 0."""
    signs = {"+": 1, "-": -1, ".": 0}
    rows = [(contigs.get(item[0], -1), item[1], item[2], signs[item[3]]) for item in items]
    contig, start, end, strand = np.array(rows, np.int64).reshape(-1, 4).T
    return contig * CONTIG_STRIDE + start, contig * CONTIG_STRIDE + end, strand


def best_genes(groups: BlockGroups, genes: Sequence[Gene], overlaps: Overlaps, min_overlap: float) -> list[Gene | None]:
    """The gene of each locus: the one with the best reciprocal overlap. A mature miRNA yields to its precursor, and
    a host to any other gene."""
    holds_reads = overlaps.reads >= min_overlap * groups.heights()[overlaps.locus]
    rows = np.flatnonzero(overlaps.is_sense & ((overlaps.share >= min_overlap) | holds_reads))
    best: dict[int, tuple] = {}
    for row in rows:
        gene, locus = genes[overlaps.gene[row]], int(overlaps.locus[row])
        rank = gene.is_host, gene.is_mature_mirna, -overlaps.reciprocal[row], gene.kind == OTHER, gene.is_exon, gene
        best[locus] = min(rank, best.get(locus, rank))
    return [best[locus][-1] if locus in best else None for locus in range(len(groups))]


def locus_labels(
    groups: BlockGroups, genes: Sequence[Gene], overlaps: Overlaps, min_overlap: float
) -> list[Gene | None]:
    """The best gene of each locus. Where that is no small RNA gene, several of one class may hold the reads together,
    as in a miRNA cluster. They then stand as one gene, with all their names and their whole extent."""
    labels, needed = best_genes(groups, genes, overlaps, min_overlap), min_overlap * groups.heights()
    classmates: dict[tuple[int, str], set[Gene]] = {}
    for row in np.flatnonzero(overlaps.is_sense & (overlaps.reads > 0)):
        gene, locus = genes[overlaps.gene[row]], int(overlaps.locus[row])
        if not gene.is_host and gene.kind != OTHER and ((label := labels[locus]) is None or label.is_host):
            classmates.setdefault((locus, gene.kind), set()).add(gene)
    for (locus, _), found in sorted(classmates.items()):
        if len(found) < 2:
            continue
        members = sorted(outermost(list(found)), key=lambda gene: gene[1:])
        tags, rows = groups.tags, slice(groups.offsets[locus], groups.offsets[locus + 1])
        centres = (tags.start[rows] + tags.end[rows]) // 2
        is_held = np.any([(gene.start <= centres) & (centres < gene.end) for gene in members], axis=0)
        if (reads := tags.height[rows][is_held].sum()) >= needed[locus]:
            name = BETWEEN_NAMES.join(dict.fromkeys(gene.name for gene in members))
            labels[locus] = members[0]._replace(end=max(gene.end for gene in members), name=name)
            needed[locus] = reads  # another class must hold as many
    return labels


def antisense_share(groups: BlockGroups, genes: Sequence[Gene], overlaps: Overlaps) -> float:
    """The share of the reads in stranded ncRNA genes that are sense to none of them."""
    counts = np.array(
        [genes[g].kind not in (OTHER, *BACKGROUND) and genes[g].strand != "." for g in overlaps.gene], np.bool_
    )
    reads = np.zeros((2, len(groups)))
    np.maximum.at(reads, (overlaps.is_sense[counts].astype(int), overlaps.locus[counts]), overlaps.reads[counts])
    total = reads.max(axis=0).sum()
    return float(1 - reads[1].sum() / total) if total else 0.0
