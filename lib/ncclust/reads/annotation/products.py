"""Reads by product, such as mir-21-5p or a tRNA's 5' half, with gene copies counted once."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array

from ncclust.reads.annotation.gene_parts import ARMS, LOOP, Part, gene_parts
from ncclust.reads.annotation.nearby_genes import highest_placement
from ncclust.reads.io.locus_table import Loci, write_counts
from ncclust.reads.loci.block_groups import BlockGroups
from ncclust.reads.loci.gene_copies import SHARED, copies_among
from ncclust.support.intervals import Interval
from ncclust.support.ragged import offsets_of
from ncclust.support.segments import Segments

SUFFIXES = {ARMS[0]: "5p", ARMS[1]: "3p", LOOP: "other", "full length": "full", "internal fragment": "internal"}
COPY_NUMBER = re.compile(r"(.*\d[a-z]*)(?:-|(?<=[a-z]))\d+", re.IGNORECASE)  # as in mir-9-2 and MIRLET7A2


@dataclass(frozen=True)
class Products(Loci):
    """A product's interval is that of its commonest read."""

    of_tags: np.ndarray  # each tag's product

    def counts(self, heights: csr_array) -> np.ndarray:
        """Product by sample, in whole reads. A read's shares at the gene copies add up to one."""
        size = len(self.of_tags)
        membership = csr_array((np.ones(size), self.of_tags, np.arange(size + 1)), shape=(size, len(self)))
        return np.rint((membership.T.tocsr() @ heights).toarray()).astype(np.int64)


def write_product_counts(path: Path, products: Products, samples: Sequence[str], heights: csr_array) -> None:
    write_counts(path, products.ids, samples, products.counts(heights))


def find_products(groups: BlockGroups, loci: Loci) -> Products:
    """`loci` has the groups' rows. Products come in the order of their first locus."""
    parts, part_of_tags = gene_parts(groups, loci)
    part_of_tags = _credited_to_genes(groups, parts, part_of_tags)
    tags, sizes = groups.tags, np.bincount(part_of_tags)
    used, part_of_tags = np.flatnonzero(sizes), (np.cumsum(sizes > 0) - 1)[part_of_tags]
    parts, reads = [parts[number] for number in used], np.bincount(part_of_tags, tags.height)

    # Parts that stand on the same reads are one product, and so are parts of one name.
    copies: dict[tuple[int, str, str], list[int]] = {}
    for number, (part, copy) in enumerate(zip(parts, copies_among(tags, part_of_tags, reads).tolist(), strict=True)):
        copies.setdefault((copy, part.kind, part.part if part.gene else ""), []).append(number)
    members: dict[str, list[int]] = {}
    for numbers in copies.values():
        numbers.sort(key=lambda number: -reads[number])
        members.setdefault(_name([parts[number] for number in numbers], groups.ids), []).extend(numbers)

    product_of_parts = np.empty(len(parts), np.int64)
    for product, numbers in enumerate(members.values()):
        numbers.sort(key=lambda number: -reads[number])
        product_of_parts[numbers] = product
    mains, order = [numbers[0] for numbers in members.values()], np.argsort(part_of_tags, kind="stable")
    commonest = order[Segments(offsets_of(sizes[used])).argmax(tags.height[order])[mains]].tolist()
    intervals = [
        Interval(locus.chrom, int(tags.start[row]), int(tags.end[row]), locus.strand)
        for locus, row in zip((groups.intervals[parts[main].locus] for main in mains), commonest, strict=True)
    ]
    columns = {
        "gene": [", ".join(dict.fromkeys(parts[n].gene for n in numbers)) for numbers in members.values()],
        "class": [parts[main].kind for main in mains],
        "part": [parts[main].part for main in mains],
        "reads": np.rint(np.bincount(product_of_parts, reads)).astype(np.int64).tolist(),
        "sequence": [tags.sequence(row) for row in commonest],
        "locus": [groups.ids[parts[main].locus] for main in mains],
        "loci": [", ".join(dict.fromkeys(groups.ids[parts[n].locus] for n in each)) for each in members.values()],
    }
    return Products(list(members), intervals, columns, product_of_parts[part_of_tags])


def _credited_to_genes(groups: BlockGroups, parts: list[Part], part_of_tags: np.ndarray) -> np.ndarray:
    """A read of no gene counts for a known gene that it also maps to. So does the rest of a part of such reads."""
    is_known = np.array([bool(part.gene) for part in parts], np.bool_)[part_of_tags]
    if not is_known.any():
        return part_of_tags
    source, height = highest_placement(groups, is_known), groups.tags.height
    moved = np.flatnonzero((source >= 0) & ~is_known)
    moved = moved[np.argsort(height[moved], kind="stable")]
    last = np.full(len(parts), -1)
    np.maximum.at(last, part_of_tags[moved], np.arange(len(moved)))
    shares = np.bincount(part_of_tags[moved], height[moved], len(parts)) / np.bincount(part_of_tags, height)
    targets = np.append(part_of_tags[source[moved]], -1)
    credited = np.where(shares >= SHARED, targets[last], np.arange(len(parts)))[part_of_tags]
    credited[moved] = targets[:-1]
    return credited


def _name(copies: list[Part], locus_ids: list[str]) -> str:
    """After the first copy. Copies such as mir-9-1 and mir-9-2 make mir-9."""
    first = copies[0]
    if first.mature:
        return first.mature
    stems = Counter(match[1] for gene in {part.gene for part in copies} if (match := COPY_NUMBER.fullmatch(gene)))
    numbered = COPY_NUMBER.fullmatch(first.gene)
    gene = numbered[1] if numbered and first.kind == "miRNA" and stems[numbered[1]] > 1 else first.gene
    suffix = SUFFIXES.get(first.part, first.part.replace("' ", "p-"))
    return "-".join(filter(None, (gene or locus_ids[first.locus], suffix)))
