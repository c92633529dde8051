"""Cutting the regions of a BED file out of a genome alignment."""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

from ncclust.structures.io.coordinates import on_chromosome, split_source
from ncclust.structures.io.genome_alignment import Block, JoinedBlocks, by_position
from ncclust.structures.io.record_names import NO_REFERENCE, move_first, printable
from ncclust.structures.io.records import Record
from ncclust.support.errors import InputError
from ncclust.support.intervals import Interval, interval_text, plain_spelling
from ncclust.support.io.interval_table import bed_blocks, read_interval_table
from ncclust.support.ledger import Ledger

REGIONS, BLOCKS = "regions", "MAF blocks"
LEAST_ALIGNED = 0.5
_GFF_NAME = re.compile(r'(?:^|;)\s*(?:ID=|Name=|gene_id ")([^;"]+)')


class Region(NamedTuple):
    name: str
    interval: Interval
    exons: tuple[tuple[int, int], ...]


def read_regions(path: Path) -> list[Region]:
    """Each has a name of its own: that of the file, its coordinates, or both."""
    found: dict[Region, None] = {}
    for number, interval, row in read_interval_table(path):
        name = row.get("name") or next(iter(_GFF_NAME.findall(row.get("attributes", ""))), "")
        try:
            exons = tuple(sorted(bed_blocks(interval, row))) or ((interval.start, interval.end),)
        except ValueError as error:
            raise InputError(path, f"{error}; correct the blocks' sizes and starts", number) from error
        found[Region("" if name == "." else printable(name), interval, exons)] = None
    if not (regions := list(found)):
        raise InputError(path, "it has no region; give a file in BED")
    uses = Counter(region.name for region in regions)
    names = [
        name if name and uses[name] == 1 else f"{name}{'::' * bool(name)}{interval_text(_stranded(interval))}"
        for name, interval, _ in regions
    ]
    return [region._replace(name=name) for region, name in zip(regions, names, strict=True)]


def _stranded(interval: Interval) -> Interval:
    return interval._replace(strand=interval.strand.replace(".", "+"))


class RegionCutter:
    """Keeps the blocks that overlap a region, as they stream by."""

    def __init__(self, regions: Sequence[Region], reference: str) -> None:
        self.regions, self.reference = regions, reference
        self._blocks: list[list[Block]] = [[] for _ in regions]
        self._sources: dict[str, list[str]] = {}  # and their spellings among the regions
        self._by_chrom: defaultdict[str, list[tuple[int, int, int]]] = defaultdict(list)
        for number, region in enumerate(regions):
            self._by_chrom[plain_spelling(region.interval.chrom)] += [(*exon, number) for exon in region.exons]
        for exons in self._by_chrom.values():
            exons.sort()
        self._reach = {chrom: [*accumulate((e for _, e, _ in exons), max)] for chrom, exons in self._by_chrom.items()}
        self._genome = ""

    @property
    def has_seen_blocks(self) -> bool:
        return bool(self._sources)

    def is_wanted(self, start_of_block: Record) -> bool:
        """Whether the rows after the first are needed."""
        return not self._has_reference(start_of_block) or bool(self._overlapped(start_of_block))

    def _has_reference(self, record: Record) -> bool:
        return bool(record.rows) and (not self.reference or move_first(record, self.reference))

    def add(self, records: Iterable[Record], ledger: Ledger) -> None:
        for record in records:
            ledger.read[BLOCKS] += 1
            if not self._has_reference(record):
                ledger.discard(BLOCKS, f"{NO_REFERENCE} {self.reference}", 1)
            elif numbers := self._overlapped(record):
                ledger.used[BLOCKS] += 1
                block = Block.of(record)
                for number in numbers:
                    self._blocks[number].append(block)
            else:
                ledger.discard(BLOCKS, "outside the regions", 1)

    def _overlapped(self, record: Record) -> set[int]:
        source, start, end, _ = record.intervals[0]
        if source not in self._sources:
            genome, chrom = split_source(source)
            if genome != source and (first := self._genome or genome) != genome:
                raise record.error(
                    f"blocks start with {first} and with {genome}; name that of the regions with --reference"
                )
            self._genome = genome if genome != source else self._genome
            self._sources[source] = [*self._by_chrom.keys() & {plain_spelling(source), plain_spelling(chrom)}]
        numbers = set()
        for chrom in self._sources[source]:
            exons = self._by_chrom[chrom]
            near = exons[bisect_left(self._reach[chrom], start + 1) : bisect_left(exons, (end,))]
            numbers |= {number for _, exon_end, number in near if exon_end > start}
        return numbers

    def cut(self, ledger: Ledger) -> Iterator[Record]:
        chromosomes = {chrom for spellings in self._sources.values() for chrom in spellings}
        for region, blocks in zip(self.regions, map(_without_nested, self._blocks), strict=True):
            ledger.read[REGIONS] += 1
            if plain_spelling(region.interval.chrom) not in chromosomes:
                known = ", ".join(sorted(self._sources)[:3])
                ledger.drop(REGIONS, region.name, f"its chromosome is not in the alignment, which has such as {known}")
            elif not blocks or _aligned_bases(region, blocks) < LEAST_ALIGNED * _length(region):
                ledger.drop(REGIONS, region.name, "under half of it lies in blocks of the alignment")
            else:
                ledger.used[REGIONS] += 1
                yield _cut_region(region, blocks, ledger)


def _without_nested(blocks: list[Block]) -> list[Block]:
    kept: list[Block] = []
    for block in by_position(blocks):
        if not kept or block.locus.end > kept[-1].locus.end:
            kept.append(block)
    return kept


def _length(region: Region) -> int:
    return sum(end - start for start, end in region.exons)


def _aligned_bases(region: Region, blocks: list[Block]) -> int:
    ends = [block.locus.end for block in blocks]
    starts = [max(block.locus.start, previous) for block, previous in zip(blocks, [0, *ends], strict=False)]
    spans = list(zip(starts, ends, strict=True))
    return sum(max(min(end, last) - max(start, first), 0) for first, last in region.exons for start, end in spans)


def _cut_region(region: Region, blocks: list[Block], ledger: Ledger) -> Record:
    stretch = JoinedBlocks(blocks)
    if region.interval.strand == ".":
        ledger.notes["regions without a strand, read on the plus strand; --both-strands adds the other"] += 1
    if _aligned_bases(region, blocks) < _length(region):
        ledger.notes["regions that the alignment covers only in part, with N for the rest"] += 1
    locus = _stranded(region.interval)._replace(chrom=stretch.locus.chrom)
    record = stretch.cut(locus, region.exons)
    record.id = region.name
    if len(region.exons) > 1:
        ledger.notes["spliced regions, which get no coordinates"] += 1
    else:
        record.interval, record.origin = on_chromosome(locus), locus
    return record
