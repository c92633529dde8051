"""All that a class is called from: a locus's read profile, its bases, and the other strand. No name or coordinate."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ncclust.reads.io.genome import Genome
from ncclust.reads.loci.block_groups import BlockGroups
from ncclust.reads.loci.description import checked_stretches
from ncclust.reads.loci.dominant_reads import Stretch
from ncclust.reads.loci.read_profiles import ReadProfiles, joined_profiles, oriented, read_profiles_of
from ncclust.reads.mirnas.duplex import BASE_CODES, UNKNOWN_BASE, codes_of
from ncclust.reads.sensitive.antisense import antisense_descriptors
from ncclust.support.compiled import compiled
from ncclust.support.ragged import Ragged, offsets_of
from ncclust.support.segments import Segments

NO_BASES, READ_BASES, GENOME_BASES = range(3)  # where a locus's bases come from
FLANK = 300
SHORTEST_READ = 12  # a shorter label is a name
# Stands in for what lies beyond a contig's end, which on a transcript would give away that the locus is a gene.
FILLER = np.random.default_rng(0).integers(4, size=(2, FLANK), dtype=np.uint8)


@dataclass(frozen=True)
class Surroundings:
    """What lies outside each locus's own tags."""

    antisense: np.ndarray
    stretches: Sequence[Stretch | None]  # of the genome, with FLANK

    @classmethod
    def of(cls, groups: BlockGroups, genome: Genome | None = None) -> "Surroundings":
        stretches = checked_stretches(groups, genome, FLANK) if genome else [None] * len(groups)
        return cls(antisense_descriptors(groups), stretches)

    def take(self, loci: np.ndarray) -> "Surroundings":
        return Surroundings(self.antisense[loci], [self.stretches[locus] for locus in loci])


@dataclass(frozen=True)
class LocusEvidence:
    profiles: ReadProfiles  # a profile's origin is its position in `bases`
    bases: Ragged  # codes, 5' to 3'
    source: np.ndarray  # NO_BASES, READ_BASES or GENOME_BASES
    marks: np.ndarray  # the shares of the reads that end in CCA, are misread at one base, and have another last base
    antisense: np.ndarray

    def __len__(self) -> int:
        return len(self.profiles)

    def take(self, loci: np.ndarray) -> "LocusEvidence":
        rows = (column[loci] for column in (self.source, self.marks, self.antisense))
        return LocusEvidence(self.profiles.take(loci), self.bases.take(loci), *rows)

    @classmethod
    def joined(cls, parts: Sequence["LocusEvidence"]) -> "LocusEvidence":
        rows = (np.concatenate([getattr(part, name) for part in parts]) for name in ("source", "marks", "antisense"))
        return cls(joined_profiles([p.profiles for p in parts]), Ragged.joined([p.bases for p in parts]), *rows)


def evidence_of(groups: BlockGroups, surroundings: Surroundings) -> LocusEvidence:
    """The bases are the genome's where it has the locus, and otherwise the consensus of the reads."""
    tags, loci, profiles = groups.tags, Segments(groups.offsets), read_profiles_of(groups)
    start, end = oriented(groups)
    offsets = offsets_of(loci.max(end) + 2 * FLANK)
    bases = Ragged(offsets, np.full(offsets[-1], UNKNOWN_BASE, np.uint8))
    marks, source = np.zeros((len(groups), 3)), np.zeros(len(groups), np.int64)
    labels = tags.text, tags.label_start, tags.label_end
    _read_consensus(*labels, start, tags.height, groups.offsets, bases.offsets, bases.values, marks, source)
    for locus, (first, stretch) in enumerate(zip(first_read_positions(groups), surroundings.stretches, strict=True)):
        if stretch:
            _copy_genome(codes_of(stretch.sequence), stretch.lead + first - FLANK, bases[locus])
            source[locus] = GENOME_BASES
    profiles = replace(profiles, origin=np.full(len(groups), FLANK))
    return LocusEvidence(profiles, bases, source, marks.round(3), surroundings.antisense)


def first_read_positions(groups: BlockGroups) -> np.ndarray:
    """How far behind each locus's 5' end its read profile starts."""
    loci, bounds = Segments(groups.offsets), np.array([interval[1:3] for interval in groups.intervals]).reshape(-1, 2)
    from_start, from_end = loci.min(groups.tags.start) - bounds[:, 0], bounds[:, 1] - loci.max(groups.tags.end)
    return np.where(groups.tags.minus[groups.offsets[:-1]], from_end, from_start)


def _copy_genome(codes: np.ndarray, first: int, bases: np.ndarray) -> None:
    bases[:FLANK], bases[-FLANK:] = FILLER
    known = codes[max(first, 0) : max(first + len(bases), 0)]
    bases[max(-first, 0) :][: len(known)] = known


@compiled
def _read_consensus(
    text: np.ndarray,
    label_start: np.ndarray,
    label_end: np.ndarray,
    start: np.ndarray,
    reads: np.ndarray,
    tag_offsets: np.ndarray,
    base_offsets: np.ndarray,
    bases: np.ndarray,
    marks: np.ndarray,
    source: np.ndarray,
) -> None:
    """Fills the last three. A modified base, as tRNAs have many, shows as one position where reads disagree."""
    for locus in range(len(source)):
        consensus = bases[base_offsets[locus] + FLANK : base_offsets[locus + 1]]
        votes, total = np.zeros((len(consensus), UNKNOWN_BASE + 1)), 0.0
        lengths = np.zeros(tag_offsets[locus + 1] - tag_offsets[locus], np.int64)
        for row, tag in enumerate(range(tag_offsets[locus], tag_offsets[locus + 1])):
            read = text[label_start[tag] : label_end[tag]][: len(consensus) - start[tag]]
            unknown = 0
            for offset in range(len(read)):
                unknown += BASE_CODES[read[offset]] == UNKNOWN_BASE
            if len(read) >= SHORTEST_READ and unknown <= 1:
                lengths[row], total = len(read), total + reads[tag]
                covered, weight = votes[start[tag] :], reads[tag]
                for offset in range(len(read)):
                    covered[offset, BASE_CODES[read[offset]]] += weight
        if total <= 0:
            continue
        source[locus] = READ_BASES
        for position in range(len(consensus)):
            most = 0.0
            for base in range(UNKNOWN_BASE):
                if votes[position, base] > most:
                    most, consensus[position] = votes[position, base], base
        misread = np.zeros(len(consensus))
        for row, tag in enumerate(range(tag_offsets[locus], tag_offsets[locus + 1])):
            if lengths[row]:
                read, share = text[label_start[tag] : label_start[tag] + lengths[row]], reads[tag] / total
                marks[locus, 0] += share * (read[-3] == read[-2] == ord("C") and read[-1] == ord("A"))
                marks[locus, 2] += share * (BASE_CODES[read[-1]] != consensus[start[tag] + len(read) - 1])
                expected = consensus[start[tag] :]
                for offset in range(1, len(read) - 4):
                    if BASE_CODES[read[offset]] != expected[offset]:
                        misread[start[tag] + offset] += share
                        marks[locus, 1] = max(marks[locus, 1], misread[start[tag] + offset])
