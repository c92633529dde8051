"""The known genes around each locus, and the one that explains a locus which lies in none."""

import re
from collections.abc import Sequence

import numpy as np

from ncclust.reads.annotation.gene_classes import OTHER
from ncclust.reads.annotation.gene_overlaps import Gene, find_overlaps, overlapping
from ncclust.reads.io.locus_table import Loci
from ncclust.reads.loci.block_groups import BlockGroups

RELATIONS = OVERLAPS, TRAILS, LEADS, SHARES_READS, ANTISENSE = (
    "overlaps",
    "trails",
    "leads",
    "shares reads",
    "antisense",
)
# How far a precursor's leader and trailer reach. Clustered miRNAs are genes of their own at any greater distance.
REACH, USUAL_REACH = {"tRNA": 50, "miRNA": 10}, 30
# Of a locus's reads. A mirtron touches its host's exons, and paralogues share a few reads.
LEAST_SHARE = 0.25
LISTED_GENE = re.compile(r"(.*) \((.*) (\d+)-(\d+)\)")


def reach(gene: Gene) -> int:
    return REACH.get(gene.kind, USUAL_REACH)


def nearby_genes(groups: BlockGroups, loci: Loci, genes: Sequence[Gene]) -> dict[str, list[str]]:
    """Columns for the table of loci. `genes` lists the small RNA genes in reach, and `listed_genes` reads it."""
    small = [gene for gene in genes if not gene.is_host]
    listed: list[set[Gene]] = [set() for _ in groups.ids]
    found: list[list[tuple[int, float, str]]] = [[] for _ in groups.ids]
    pairs = overlapping(groups.intervals, small, margin=max(REACH.values()) + 1)
    for row, gene, is_sense in zip(pairs.locus, (small[index] for index in pairs.gene), pairs.is_sense, strict=True):
        locus = groups.intervals[row]
        gap = max(gene.start - locus.end, locus.start - gene.end)
        is_in_reach = is_sense and gap <= reach(gene) and gene.kind != OTHER
        if gap < 0:
            found[row].append((RELATIONS.index(OVERLAPS if is_sense else ANTISENSE), gap, gene.name))
        elif is_in_reach:
            relation = TRAILS if (locus.start >= gene.end) == (locus.strand == "+") else LEADS
            found[row].append((RELATIONS.index(relation), gap, gene.name))
        if is_in_reach:
            listed[row].add(gene)

    hosts = [gene for gene in genes if gene.is_host]
    overlaps = find_overlaps(groups, hosts)
    shares = overlaps.reads / groups.heights()[overlaps.locus]
    for pair in np.flatnonzero(overlaps.is_sense & (shares >= LEAST_SHARE)):
        found[overlaps.locus[pair]].append(
            (RELATIONS.index(OVERLAPS), 1 - shares[pair], hosts[overlaps.gene[pair]].name)
        )

    labels = loci.columns["annotation"]
    on_gene = [label or (min(near)[2] if near else "") for label, near in zip(labels, found, strict=True)]
    for row, name in _sharing_reads(groups, loci, on_gene).items():
        found[row].append((RELATIONS.index(SHARES_READS), 0, name))
    best = [min(near) if near and not label else None for label, near in zip(labels, found, strict=True)]
    return {
        "near_gene": [near[2] if near else "" for near in best],
        "relation": [RELATIONS[near[0]] if near else "" for near in best],
        "genes": ["; ".join(map(_spelled, sorted(near))) for near in listed],
    }


def _sharing_reads(groups: BlockGroups, loci: Loci, on_gene: list[str]) -> dict[int, str]:
    """For each locus that has a known gene's reads, directly or through its copy group: the gene of most of them."""
    heights, is_known = groups.heights(), np.array([bool(name) for name in on_gene], np.bool_)
    if not is_known.any():
        return {}
    copies, is_labelled = loci.columns["copy_group"], [bool(name) for name in loci.columns["annotation"]]
    weakest_first = sorted(np.flatnonzero(is_known).tolist(), key=lambda row: (is_labelled[row], heights[row]))
    gene_of_copies = {copies[row]: on_gene[row] for row in weakest_first}
    names = {row: gene_of_copies[copy] for row, copy in enumerate(copies) if copy in gene_of_copies}

    owner = groups.group_of_tags()
    source = highest_placement(groups, is_known[owner])
    shared = np.flatnonzero((source >= 0) & ~is_known[owner])
    is_enough = np.bincount(owner[shared], groups.tags.height[shared], len(groups)) >= LEAST_SHARE * heights
    shared = shared[is_enough[owner[shared]]]
    shared = shared[np.argsort(groups.tags.height[shared], kind="stable")]
    # The highest tag comes last, and so names the gene.
    names |= {row: on_gene[known] for row, known in zip(owner[shared], owner[source[shared]], strict=True)}
    return {row: name for row, name in names.items() if not is_known[row]}


def highest_placement(groups: BlockGroups, is_eligible: np.ndarray) -> np.ndarray:
    """For each tag whose read recurs, the eligible row with that read in the highest locus; otherwise -1."""
    rows, read = groups.tags.recurring
    eligible = np.flatnonzero(is_eligible[rows])
    eligible = eligible[np.argsort(groups.heights()[groups.group_of_tags()[rows[eligible]]], kind="stable")]
    last = np.full(len(rows), -1)
    np.maximum.at(last, read[eligible], np.arange(len(eligible)))
    source = np.full(len(groups.tags), -1)
    source[rows] = np.append(rows[eligible], -1)[last[read]]
    return source


def _spelled(gene: Gene) -> str:
    return f"{gene.name} ({gene.kind} {gene.start}-{gene.end})".replace(";", ",")


def listed_genes(text: str) -> list[Gene]:
    """From a cell of the column `genes`. They are on their locus's contig and strand."""
    matches = filter(None, map(LISTED_GENE.fullmatch, text.split("; ")))
    return [Gene("", int(match[3]), int(match[4]), ".", match[1], match[2]) for match in matches]
