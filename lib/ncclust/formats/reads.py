"""One sample's tags, from SAM, BAM, CRAM or BED."""

import re
from dataclasses import replace
from pathlib import Path

import numpy as np

from ncclust.formats import bam_records as bam
from ncclust.formats.bam_stream import DAMAGED, mapping_format, open_records
from ncclust.formats.tag_bed import first_name, read_tag_bed
from ncclust.kernel.features import offsets_of
from ncclust.profiles.borrowing import with_borrowed_sequences
from ncclust.profiles.counting import AUTO, NAME, ONE, ReadSettings, Records, UnclearCounts, count_reads
from ncclust.profiles.numbering import Numbering
from ncclust.profiles.tags import LONGEST_TAG, Tags
from ncclust.support.errors import InputError
from ncclust.support.ledger import Ledger

MOST_RECORDS = 2**31 - 1
BEST_MAPPING_QUALITIES = (37, 42, 44, 60, 255)  # of BWA, Bowtie 2, HISAT2, Bowtie and STAR
SEQUENCER_NAME = re.compile(r"[SED]RR\d+\.\d+|(:\d+){3}")


def read_sample(path: Path, settings: ReadSettings, genome: Path | None, ledger: Ledger) -> Tags:
    """Unsorted; `pooled` sorts. The genome is for CRAM."""
    if path.exists() and not path.is_file():
        raise InputError(path, "not a regular file; save the reads to one, and give a file for each sample")
    try:
        if kind := mapping_format(path):
            tags = _mapped_tags(path, kind, settings.read_counts, genome, ledger)
        else:
            tags = _bed_tags(path, settings.read_counts, ledger)
    except UnclearCounts as error:
        raise InputError(path, str(error)) from error
    return tags.on_other_strand() if settings.reverse_stranded else tags


def _mapped_tags(path: Path, kind: str, choice: str, genome: Path | None, ledger: Ledger) -> Tags:
    sites, records, fates = _walk_file(path, kind, genome)
    ledger.read["records"] += int(fates.sum())
    ledger.used["records"] += len(records.site)
    for reason, count in zip(bam.REASONS, fates.tolist(), strict=False):
        ledger.discard("records", reason, count)
    sites, sequence, records, unsequenced = with_borrowed_sequences(sites, records)
    tags, reads = count_reads(sites, sequence, records, choice)
    ledger.notes["mapped reads"] += reads
    ledger.notes["reads without a sequence in any record, labelled N"] += unsequenced
    return tags


def _walk_file(path: Path, kind: str, genome: Path | None) -> tuple[Tags, Records, np.ndarray]:
    numbering, batch = Numbering(), bam.walk(np.empty(0, np.uint8), b"", 0)
    fates, claimed = batch.fates, np.zeros(0, np.int64)
    letters, sites = _Columns(np.uint8), _Columns(np.int32, np.bool_, np.int64, np.int64, np.int16)
    records = _Columns(np.int32, np.uint64, np.int32, np.uint8, np.bool_)
    with open_records(path, kind, genome) as (contigs, pieces):
        for piece in pieces:
            batch = bam.walk(batch.data[batch.end :], piece, len(contigs))
            fates = fates + batch.fates
            if fates[bam.DAMAGED]:
                break
            if fates[bam.USED] > MOST_RECORDS:
                raise InputError(path, f"over the limit of {MOST_RECORDS:,} mapped records; divide the file")
            site, firsts = numbering.add(batch.site_key)
            letters.extend(batch.sequences(firsts))
            sites.extend(*batch.fields[firsts].T[[bam.CONTIG, bam.MINUS, bam.START, bam.END, bam.BASES]])
            records.extend(site, batch.name, batch.number, batch.style, batch.secondary)
            np.maximum.at(_with_room(claimed, numbering.count), site, batch.fields[:, bam.CLAIMED])
    if batch.end < len(batch.data):
        raise InputError(path, DAMAGED.format(kind), f"record {fates[: bam.DAMAGED].sum() + 1}")
    (text,), (contig, minus, start, end, bases) = letters.finished(), sites.finished()
    labels, counts = offsets_of(bases), (np.zeros(sites.size), np.zeros(sites.size, np.int64), claimed[: sites.size])
    tags = Tags(contigs, text, contig, minus, start, end, *counts, labels[:-1], labels[1:])
    return tags, Records(*records.finished()), fates


class _Columns:
    """Arrays that grow in place, which the allocator does by remapping, so that nothing is held twice."""

    def __init__(self, *kinds: type) -> None:
        self.size = 0
        self.arrays: list[np.ndarray] = [np.empty(0, kind) for kind in kinds]

    def extend(self, *columns: np.ndarray) -> None:
        start, self.size = self.size, self.size + len(columns[0])
        for array, column in zip(self.arrays, columns, strict=True):
            _with_room(array, self.size)[start : self.size] = column

    def finished(self) -> list[np.ndarray]:
        for array in self.arrays:
            array.resize(self.size, refcheck=False)
        return self.arrays


def _with_room(array: np.ndarray, size: int) -> np.ndarray:
    """New cells are zero. No view of the array may be alive."""
    if size > len(array):
        array.resize(size + size // 8, refcheck=False)
    return array


def _bed_tags(path: Path, choice: str, ledger: Ledger) -> Tags:
    lines = read_tag_bed(path)
    ledger.read["records"] += len(lines)
    if choice == NAME:
        raise UnclearCounts("--read-counts name is for SAM, BAM and CRAM; in a BED file the score is the count")
    if choice == AUTO and _has_mapping_qualities(lines, first_name(path)):
        raise UnclearCounts(
            "the scores look like mapping qualities, as bedtools bamtobed writes them, and not like read counts; "
            "give --read-counts one to count each line once, or --read-counts score"
        )
    if choice == ONE or (choice == AUTO and not lines.height.any()):
        lines = _one_read_each(lines)
    is_long, is_empty = lines.end - lines.start > LONGEST_TAG, lines.height == 0
    ledger.discard("records", bam.TOO_LONG, int(is_long.sum()))
    ledger.discard("records", "a score of 0", int((is_empty & ~is_long).sum()))
    tags = lines.take(~(is_long | is_empty))
    ledger.used["records"] += len(tags)
    ledger.notes["mapped reads"] += round(tags.height.sum())
    return tags


def _has_mapping_qualities(lines: Tags, name: str) -> bool:
    """Among counts, the greatest is seldom the commonest; and tags do not keep the sequencer's names."""
    scores = lines.height
    if (
        "|" in name
        or scores.max(initial=0) not in BEST_MAPPING_QUALITIES
        or (scores % 1).any()
        or lines.has_sequences()
    ):
        return False
    is_suspect = SEQUENCER_NAME.search(name) or np.bincount(scores.astype(np.int64)).argmax() == scores.max()
    return bool(is_suspect) and len(np.unique(lines.place_keys())) < len(lines)


def _one_read_each(lines: Tags) -> Tags:
    """Unless they are sequences, the names are those of single reads, and lines at one place are one tag."""
    ones = np.ones(len(lines), np.int64)
    lines = replace(lines, height=ones.astype(np.float64), reads=ones, mappings=ones)
    if lines.has_sequences():
        return lines
    return replace(lines, text=np.array([ord("N")], np.uint8), label_start=ones - 1, label_end=ones)
