"""The part of a gene that each read comes from: a miRNA's arm, or a tRNA's fragment, half or trailer."""

from itertools import compress
from typing import NamedTuple

import numpy as np

from ncclust.reads.annotation.gene_overlaps import Gene, names_in, outermost
from ncclust.reads.annotation.nearby_genes import listed_genes, reach
from ncclust.reads.io.locus_table import Loci
from ncclust.reads.loci.block_groups import BlockGroups
from ncclust.support.segments import Segments

ARMS = ("5p arm", "3p arm")
LOOP = "loop or flank"
TRNA_PARTS = (
    "leader",
    "trailer",
    "full length",
    "5' half",
    "5' fragment",
    "3' half",
    "3' fragment",
    "internal fragment",
)
ISOMIR_REACH = 11  # a read whose centre is this close to that of the arm's commonest read shares half of its bases
TRNA_END_SLACK = 4
SHORTEST_HALF = 30
# Without a known precursor, a locus has arms if nearly all its reads lie in two stacks of a miRNA's length.
ARM_LENGTHS, ARM_DISTANCES, STACK_REACH, LEAST_IN_ARMS = range(19, 26), range(24, 250), 4, 0.9


class Part(NamedTuple):
    locus: int
    gene: str  # empty if none is known
    kind: str
    part: str  # empty for the whole gene or locus
    mature: str = ""  # the annotation's own name for a mature miRNA


def gene_parts(groups: BlockGroups, loci: Loci) -> tuple[list[Part], np.ndarray]:
    """The parts that have reads, locus by locus, and each tag's index among them. `loci` has the groups' rows."""
    labels, kinds, listed = (loci.columns.get(name, [""] * len(loci)) for name in ("annotation", "class", "genes"))
    tags, parts, index = groups.tags, list[Part](), np.empty(len(groups.tags), np.int64)
    has_arms, arm = map(np.concatenate, zip(*groups.in_parts(_two_stacks), strict=True))
    for row, locus in enumerate(groups.intervals):
        rows = slice(groups.offsets[row], groups.offsets[row + 1])
        whole = Part(row, labels[row], kinds[row], "")
        if not listed[row]:
            is_hairpin = has_arms[row] and not whole.gene
            index[rows] = len(parts) + (arm[rows] if is_hairpin else 0)
            parts += [whole._replace(part=name) for name in ARMS] if is_hairpin else [whole]
            continue
        # On the minus strand all positions are negated, so that they run from 5' to 3'.
        start, end, genes = tags.start[rows], tags.end[rows], listed_genes(listed[row])
        if locus.strand == "-":
            start, end, genes = -end, -start, [gene._replace(start=-gene.end, end=-gene.start) for gene in genes]
        found, which = _locus_parts(whole, _Reads(start, end, (start + end) / 2, tags.height[rows]), genes)
        is_used = np.bincount(which) > 0
        index[rows] = (len(parts) - 1 + is_used.cumsum())[which]
        parts += compress(found, is_used)
    return parts, index


class _Reads(NamedTuple):
    start: np.ndarray
    end: np.ndarray
    centre: np.ndarray
    height: np.ndarray


def _locus_parts(whole: Part, reads: _Reads, genes: list[Gene]) -> tuple[list[Part], np.ndarray]:
    """A locus may span several genes, as in a miRNA cluster. Each read goes to the nearest one."""
    matures = [gene for gene in genes if gene.is_mature_mirna]
    genes = outermost(genes)
    parts, which = [whole], np.zeros(len(reads.start), np.int64)
    if not genes:
        return parts, which
    distances = np.array([np.maximum(gene.start - reads.centre, reads.centre - gene.end) for gene in genes])
    nearest = np.maximum(distances, 0).argmin(axis=0)
    for number, gene in enumerate(genes):
        among = (nearest == number) & (distances[number] <= (0 if gene.is_mature_mirna else reach(gene)))
        part = Part(whole.locus, gene.name, gene.kind, "")
        if gene.kind == "tRNA":
            which[among] = len(parts) + _trna_parts(reads, gene)[among]
            parts += [part._replace(part=name) for name in TRNA_PARTS]
        elif gene.kind == "miRNA" and not gene.is_mature_mirna:
            which[among] = len(parts)
            parts.append(part._replace(part=LOOP))
            is_3p = reads.centre > (gene.start + gene.end) / 2
            for arm, side in zip(ARMS, (~is_3p, is_3p), strict=True):
                in_arm = among & side & (distances[number] <= 0)
                commonest = np.where(in_arm, reads.height, -1).argmax()
                in_arm &= np.abs(reads.centre - reads.centre[commonest]) <= ISOMIR_REACH
                names = [m.name for m in matures if m.start <= reads.centre[commonest] <= m.end and m.name != gene.name]
                which[in_arm] = len(parts)
                parts.append(part._replace(part=arm, mature=min(names, default="")))
        else:
            which[among] = len(parts)
            parts.append(part)
    # Reads that lie beyond the gene must not pass for the whole of it, nor those between several genes for all of them.
    named = [gene for gene in genes if gene.name in names_in(whole.gene)]
    if any(gene.name != whole.gene or gene.kind in ("miRNA", "tRNA") for gene in named):
        parts[0] = Part(whole.locus, "", "", "")
    return parts, which


def _trna_parts(reads: _Reads, gene: Gene) -> np.ndarray:
    """Each read's index in TRNA_PARTS."""
    at_5p, at_3p = reads.start <= gene.start + TRNA_END_SLACK, reads.end >= gene.end - TRNA_END_SLACK
    is_half = reads.end - reads.start >= SHORTEST_HALF
    outside = reads.centre < gene.start, reads.centre > gene.end
    tests = [*outside, at_5p & at_3p, at_5p & is_half, at_5p, at_3p & is_half, at_3p]
    return np.select(tests, list(range(len(tests))), len(tests))


def _two_stacks(groups: BlockGroups) -> tuple[np.ndarray, np.ndarray]:
    """Whether each locus looks like a hairpin with reads on both arms, and each tag's arm if so."""
    tags, loci = groups.tags, Segments(groups.offsets)
    centre = np.where(tags.minus, -0.5, 0.5) * (tags.start + tags.end)
    first = loci.argmax(tags.height)
    from_first = np.abs(centre - loci.spread(centre[first]))
    second = loci.argmax(tags.height * (from_first > ISOMIR_REACH))
    in_stacks = np.minimum(from_first, np.abs(centre - loci.spread(centre[second]))) <= STACK_REACH
    lengths = np.array([tags.end[rows] - tags.start[rows] for rows in (first, second)])
    has_arms = np.isin(lengths, ARM_LENGTHS).all(axis=0) & np.isin(from_first[second].astype(np.int64), ARM_DISTANCES)
    has_arms &= loci.sum(tags.height * in_stacks) >= LEAST_IN_ARMS * groups.heights()
    return has_arms, centre > loci.spread(centre[first] + centre[second]) / 2
