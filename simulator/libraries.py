"""Sequencing a simulated genome's small RNAs, and mapping them without error to every copy of their gene."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from simulator.genes import SPACING, Copy, Fragment, Gene, Genome, coded

SHORTEST, LONGEST = 16, 50
ERROR_RATE = 0.002
BACKGROUND = 0.02
REPLICATE_SPREAD = 0.15


@dataclass(frozen=True)
class Library:
    seed: int
    records: int  # about so many
    switched: frozenset[int] = frozenset()  # genes whose first and last fragments trade their shares
    raised: frozenset[int] = frozenset()  # genes at four times their level


@dataclass(frozen=True)
class Reads:
    """The reads of one stretch of a contig, by position. Row i of `codes` is read i as sequenced, padded."""

    contig: int
    mappings: int
    secondary: bool
    serial: np.ndarray  # the same for the records of one read
    minus: np.ndarray
    start: np.ndarray
    mapped: np.ndarray  # bases
    length: np.ndarray  # with the tail, which is clipped
    codes: np.ndarray

    def sorted(self) -> "Reads":
        order = np.argsort(self.start, kind="stable")
        columns = ("serial", "minus", "start", "mapped", "length", "codes")
        return replace(self, **{name: getattr(self, name)[order] for name in columns})


def sequence_library(genome: Genome, library: Library) -> Iterator[Reads]:
    """In the genome's order. A gene's reads are drawn again from the same seed at each of its copies."""
    mappings = Counter(copy.gene for copy in genome.copies)
    levels = np.array([gene.level * (4 if g in library.raised else 1) for g, gene in enumerate(genome.genes)])
    levels *= np.random.default_rng(library.seed).lognormal(0, REPLICATE_SPREAD, len(levels))
    copies = np.array([mappings[gene] for gene in range(len(levels))])
    sizes = np.rint(levels * copies * library.records * (1 - BACKGROUND) / (levels * copies**2).sum()).astype(int)
    serials, seen, contigs = np.cumsum(sizes) - sizes, set(), list(genome.contigs.values())
    spare = int(sizes.sum())
    for number, copy in enumerate(genome.copies):
        rng = np.random.default_rng([library.seed, 1, number])
        noise = _background(
            contigs[copy.contig], copy, rng.poisson(library.records * BACKGROUND / len(genome.copies)), rng
        )
        yield replace(noise, serial=noise.serial + spare).sorted()
        spare += len(noise.serial)

        gene, rng = genome.genes[copy.gene], np.random.default_rng([library.seed, 2, copy.gene])
        reads = _gene_reads(gene, copy, sizes[copy.gene], copy.gene in library.switched, rng)
        serial = reads.serial + serials[copy.gene]
        yield replace(reads, serial=serial, mappings=mappings[copy.gene], secondary=copy.gene in seen).sorted()
        seen.add(copy.gene)


def _gene_reads(gene: Gene, copy: Copy, count: int, switched: bool, rng: np.random.Generator) -> Reads:
    def each(field: str) -> np.ndarray:
        return np.array([getattr(fragment, field) for fragment in gene.fragments])

    shares = each("share") * rng.lognormal(0, REPLICATE_SPREAD, len(gene.fragments))
    if switched:
        shares[[0, -1]] = shares[[-1, 0]]
    which = rng.choice(len(shares), count, p=shares / shares.sum())
    start, end = (
        np.rint(each(side)[which] + rng.laplace(0, 0.7, count) * each(f"{side}_spread")[which]).astype(int)
        for side in ("start", "end")
    )
    start = np.clip(start, 0, len(gene.codes) - SHORTEST + 3)
    mapped = np.minimum(np.clip(end - start, SHORTEST - 1, LONGEST - 3), len(gene.codes) - start)
    codes = _windows(gene.codes, start, rng)
    length = mapped + _add_tails(codes, mapped, gene.fragments, which, rng)
    start = copy.start + (len(gene.codes) - start - mapped if copy.minus else start)
    return Reads(copy.contig, 1, False, np.arange(count), np.full(count, copy.minus), start, mapped, length, codes)


def _add_tails(
    codes: np.ndarray, mapped: np.ndarray, fragments: tuple[Fragment, ...], which: np.ndarray, rng: np.random.Generator
) -> np.ndarray:
    added = np.zeros(len(mapped), int)
    for index, fragment in enumerate(fragments):
        rows = np.flatnonzero(which == index)
        if not fragment.tail:
            rows = rows[rng.random(len(rows)) < fragment.tailed]
        tails = coded(fragment.tail)[None] if fragment.tail else rng.choice(coded("AT"), (len(rows), 1))
        codes[rows[:, None], mapped[rows, None] + np.arange(tails.shape[1])] = tails
        added[rows] = tails.shape[1]
    return added


def _background(contig: np.ndarray, copy: Copy, count: int, rng: np.random.Generator) -> Reads:
    """Scattered on both strands before the gene, too far from it to join its locus."""
    start = copy.start - rng.integers(SPACING // 4, SPACING * 3 // 4, count, endpoint=True) - 10
    minus, length = rng.random(count) < 0.5, rng.integers(18, 36, count)
    origin = copy.start - SPACING
    stretch = contig[origin : copy.start]
    on_minus = _windows(3 - stretch[::-1], copy.start - start - length, rng)
    codes = np.where(minus[:, None], on_minus, _windows(stretch, start - origin, rng))
    return Reads(copy.contig, 1, False, np.arange(count), minus, start, length, length, codes)


def _windows(template: np.ndarray, starts: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    padded = np.append(template, np.zeros(LONGEST, np.uint8))
    codes = np.lib.stride_tricks.sliding_window_view(padded, LONGEST)[starts]
    errors = rng.integers(max(codes.size, 1), size=rng.binomial(codes.size, ERROR_RATE))
    codes.flat[errors] = (codes.flat[errors] + rng.integers(1, 4, len(errors))) % 4
    return codes
