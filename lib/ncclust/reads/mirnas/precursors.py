"""The evidence for each miRNA call: precursor, mature and star, and the criteria of Axtell and Meyers (2018)."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Any, NamedTuple

import numpy as np

from ncclust.reads.io.genome import Genome
from ncclust.reads.io.locus_table import Loci
from ncclust.reads.loci.block_groups import BlockGroups
from ncclust.reads.loci.description import checked_stretches
from ncclust.reads.loci.dominant_reads import Stretch
from ncclust.reads.loci.read_profiles import ReadProfiles, read_profiles_of
from ncclust.reads.mirnas.duplex import (
    ENERGY,
    LONGEST_MATURE,
    LOWER_STEM,
    OVERHANG,
    codes_of,
    likeliest_duplex,
    star_of,
)
from ncclust.reads.sensitive.antisense import antisense_descriptors
from ncclust.reads.sensitive.descriptors import two_stacks
from ncclust.reads.sensitive.locus_evidence import FLANK, first_read_positions
from ncclust.support.intervals import Interval
from ncclust.support.parallel import process_map

MIRNA = "miRNA"
STAR_SLACK = 3  # how far from its expected 5' end a read still shows the star
MATURE_LENGTHS, MOST_UNPAIRED, MOST_BULGED, LONGEST_PRECURSOR = range(20, 25), 5, 3, 300
LEAST_DUPLEX_SHARE, MOST_ANTISENSE = 0.75, 0.2
Span = tuple[int, int]  # in a stretch


@dataclass
class Evidence:
    """The columns of mirnas.tsv. Sequences are the genome's, 5' to 3'."""

    precursor: str = ""
    structure: str = ""
    energy: float | None = None
    arm: str = ""
    mature: str = ""
    mature_start: int | None = None
    mature_end: int | None = None
    mature_reads: float | None = None
    star: str = ""
    star_start: int | None = None
    star_end: int | None = None
    star_reads: float | None = None
    mature_overhang: int | None = None
    star_overhang: int | None = None
    unpaired: int | None = None
    duplex_share: float | None = None
    meets_criteria: str = "no"
    failed_criteria: str = ""


EVIDENCE_COLUMNS = tuple(field.name for field in fields(Evidence))


class Site(NamedTuple):
    """A locus in its stretch of the genome, in whose positions its reads and stacks are given."""

    interval: Interval
    stretch: Stretch | None
    reads: ReadProfiles
    mature: Span
    second: Span
    antisense: float

    def located(self, span: Span) -> Interval:
        chrom, start, end, strand = self.interval
        first, stop = (position - (self.stretch.lead if self.stretch else 0) for position in span)
        return Interval(chrom, *((start + first, start + stop) if strand == "+" else (end - stop, end - first)), strand)

    def reads_from(self, position: int) -> float:
        """With the isomiRs whose 5' end is a base off."""
        return float(self.reads.reads[np.abs(self.reads.start - position) <= 1].sum())


class Hairpin(NamedTuple):
    span: Span
    structure: str
    energy: float
    pairs: list[Span]  # of the mature read without its overhang, and their partners; none if it lies on no arm

    @property
    def facing(self) -> tuple[int, int]:
        """Positions that face each other have the sum of the nearest pair: at the mature read's start, and its end."""
        return sum(self.pairs[0]), sum(self.pairs[-1])

    def star(self, mature: Span, limit: int) -> Span:
        (start, end), (at_start, at_end) = mature, self.facing
        return max(at_end - (end - 1 - OVERHANG), 0), min(at_start - start + OVERHANG + 1, limit)


def mirna_evidence(groups: BlockGroups, calls: Sequence[str], probabilities: Sequence[Any], genome: Genome) -> Loci:
    """A row for each locus called miRNA. Its interval is the precursor's, or the locus's if there is no hairpin."""
    chosen = np.flatnonzero(np.array(calls, str) == MIRNA)
    stretches = checked_stretches(groups, genome, FLANK)
    sites = _sites(
        groups.take(chosen), [stretches[locus] for locus in chosen], antisense_descriptors(groups)[chosen, 0]
    )
    found = process_map(_assessed, sites, "folding precursors")
    columns = {name: [getattr(evidence, name) for _, evidence in found] for name in EVIDENCE_COLUMNS}
    ids, intervals = [groups.ids[locus] for locus in chosen], [interval for interval, _ in found]
    return Loci(ids, intervals, {"probability": [probabilities[locus] for locus in chosen.tolist()], **columns})


def _sites(groups: BlockGroups, stretches: list[Stretch | None], antisense: np.ndarray) -> list[Site]:
    if not len(groups):
        return []
    profiles, sites = read_profiles_of(groups), []
    main, second = two_stacks(profiles)
    for locus, first in enumerate(first_read_positions(groups).tolist()):
        stretch, own = stretches[locus], profiles.take(np.array([locus]))
        lead = first + (stretch.lead if stretch else 0)
        reads = ReadProfiles(own.loci, own.start + lead, own.end + lead, own.reads, own.mappings, own.origin)
        mature = _commonest(reads, reads.start == main.start[locus] + lead)
        other = (int(second.start[locus] + lead), int(second.end[locus] + lead)) if second.present[locus] else (0, 0)
        sites.append(Site(groups.intervals[locus], stretch, reads, mature, other, antisense[locus]))
    return sites


def _commonest(reads: ReadProfiles, among: np.ndarray) -> Span:
    row = np.argmax(reads.reads * among)
    return int(reads.start[row]), int(reads.end[row])


def _assessed(site: Site) -> tuple[Interval, Evidence]:
    (start, end), reads = site.mature, site.reads
    evidence = Evidence(mature_reads=round(site.reads_from(start), 2))
    _, evidence.mature_start, evidence.mature_end, _ = site.located(site.mature)
    if site.stretch is None or start < 0:
        evidence.failed_criteria = "not in the genome"
        return site.interval, evidence
    sequence = site.stretch.sequence
    evidence.mature, evidence.failed_criteria = sequence[start:end], "no hairpin"
    if not (hairpin := _folded(sequence, site)):
        return site.interval, evidence
    evidence.precursor, evidence.structure = sequence[slice(*hairpin.span)], hairpin.structure
    evidence.energy = round(hairpin.energy, 1)
    if not hairpin.pairs:
        return site.located(hairpin.span), evidence

    facing_start, facing_end = hairpin.facing
    star = hairpin.star(site.mature, len(sequence))
    is_exact = ((reads.start == star[0]) & (reads.end == star[1])).any()
    if (is_star := np.abs(reads.start - star[0]) <= STAR_SLACK).any():
        star = _commonest(reads, is_star)
        evidence.mature_overhang = end - 1 - (facing_end - star[0])
        evidence.star_overhang = star[1] - 1 - (facing_start - start)
    evidence.arm, evidence.star = "5p" if star[0] > start else "3p", sequence[max(star[0], 0) : star[1]]
    _, evidence.star_start, evidence.star_end, _ = site.located(star)
    evidence.star_reads = round(site.reads_from(star[0]), 2)
    inside = reads.reads[(reads.end > hairpin.span[0]) & (reads.start < hairpin.span[1])].sum()
    evidence.duplex_share = round((site.reads_from(start) + site.reads_from(star[0])) / inside, 3)
    evidence.unpaired = end - start - OVERHANG - len(hairpin.pairs)
    criteria = {
        "mature length": end - start in MATURE_LENGTHS,
        "precursor length": len(evidence.precursor) <= LONGEST_PRECURSOR,
        "unpaired bases": evidence.unpaired <= MOST_UNPAIRED,
        "bulges": np.abs(np.diff(np.sum(hairpin.pairs, axis=1))).sum() <= MOST_BULGED,
        "no star with 2-nt overhangs" if is_star.any() else "star not sequenced": is_exact,
        "imprecise processing": evidence.duplex_share >= LEAST_DUPLEX_SHARE,
        "reads on both strands": site.antisense <= MOST_ANTISENSE,
    }
    evidence.failed_criteria = "; ".join(name for name, holds in criteria.items() if not holds)
    evidence.meets_criteria = "no" if evidence.failed_criteria else "yes"
    return site.located(hairpin.span), evidence


def _folded(sequence: str, site: Site) -> Hairpin | None:
    """The mature read's own hairpin. Nothing if there is no duplex.

    The second stack is usually its star, but in a cluster it may be the next miRNA, which can pair with it by chance.
    """
    start, end, codes = site.mature[0], min(site.mature[1], len(sequence)), codes_of(sequence)
    paired_end = min(end, start + LONGEST_MATURE)
    duplex = likeliest_duplex(codes, start, paired_end, *site.second)[0]
    unguided = likeliest_duplex(codes, start, paired_end, 0, 0)[0]
    if unguided[ENERGY] < duplex[ENERGY] and site.reads_from((other := star_of(unguided, start, paired_end))[0]):
        duplex = unguided if _are_apart(other, star_of(duplex, start, paired_end)) else duplex
    if duplex[ENERGY] == 0:
        return None
    star = star_of(duplex, start, paired_end)
    hairpin = _folded_between(sequence, (start, end), star)
    if hairpin.pairs:
        # The fold may find a star that was not sequenced.
        found = hairpin.star((start, end), len(sequence))
        if _are_apart(found, star) and (own := _folded_between(sequence, (start, end), found)).pairs:
            return own
    return hairpin


def _are_apart(one: Span, other: Span) -> bool:
    return one[1] <= other[0] or other[1] <= one[0]


def _folded_between(sequence: str, mature: Span, star: Span) -> Hairpin:
    """The duplex with its lower stem, or without where that folds otherwise."""
    import RNA

    (start, end), hairpins = mature, []
    for flank in (LOWER_STEM, 0):
        first, stop = max(min(start, star[0]) - flank, 0), min(max(end, star[1]) + flank, len(sequence))
        structure, energy = RNA.fold(sequence[first:stop])
        partners = RNA.ptable(structure)  # counted from 1
        pairs = [
            (i, first + partners[i - first + 1] - 1) for i in range(start, end - OVERHANG) if partners[i - first + 1]
        ]
        is_arm = 2 * len(pairs) > end - start and (min(j for _, j in pairs) >= end or max(j for _, j in pairs) < start)
        hairpins.append(Hairpin((first, stop), structure, energy, pairs if is_arm else []))
        if is_arm and abs(sum(pairs[0]) - sum(pairs[-1])) <= MOST_BULGED:
            break
    return max(hairpins, key=lambda hairpin: len(hairpin.pairs))
