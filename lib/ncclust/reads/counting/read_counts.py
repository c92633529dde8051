"""From alignments to tags. A mapped read weighs 1, shared among its best hits.

Only in a file that lists reads' hits but was cut down to some of them do the missing hits keep their share.
"""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ncclust.reads.counting import conventions
from ncclust.reads.counting.alignments import PLACED, SECONDARY, UNSCORED, Alignments
from ncclust.reads.counting.conventions import AUTO, NAME, ONE, SCORE, NameStyles, Style
from ncclust.reads.counting.tag_table import Tags, rounded_heights
from ncclust.support.compiled import compiled
from ncclust.support.hashing import LOOKAHEAD, Numbering, prefetch, scrambled
from ncclust.support.parallel import ROWS_A_TASK, spans, thread_map, whole_spans
from ncclust.support.ragged import offsets_of, run_starts
from ncclust.support.settings import option

# What is known of a read while its records are counted. `here` counts its primary records at its latest site.
READ = np.dtype([("name", "u8"), *((name, "i4") for name in ("site", "here", "copies", "hits", "best", "penalty"))])
SHARE = np.dtype([("height", "f8"), ("mapped", "f8"), ("reads", "i8"), ("mappings", "i8")])


@dataclass(frozen=True)
class ReadSettings:
    read_counts: str = option(
        AUTO,
        "how many reads a record stands for. auto stops where the file leaves it unclear; name: the number that ends "
        "its name; score: a BED line's score; one: a single read",
        choices=(AUTO, NAME, SCORE, ONE),
    )
    reverse_stranded: bool = option(False, "the reads are the reverse complements of the RNAs")
    skip_library_checks: bool = option(False, "go on although a library looks unstranded, untrimmed or like mRNA-seq")


def count_reads(found: Alignments, choice: str) -> tuple[Tags, np.ndarray, int]:
    """A tag for each site, of height 0 if it is a worse hit; its records; and the reads in all. Empties `found`."""
    sites, records = found.sites, found.records
    sequence, numbering = np.empty(len(sites), np.int32), Numbering(len(sites))
    for start, stop in spans(len(sites), ROWS_A_TASK):
        sequence[start:stop] = numbering.add(found.sequence_hashes(slice(start, stop)))[0]
    del numbering
    sizes, roles = np.zeros(len(sites), np.int32), np.zeros(len(sites), np.uint8)
    _tally_sites(records, sizes, roles)
    styles = NameStyles(records)
    is_counted = conventions.style_mask(_counted_styles(found, styles, sequence, sizes, choice))

    # Only a sequence with several positions, or a secondary record, can have a read that stands in two records.
    is_secondary, positions = roles & SECONDARY > 0, np.zeros(sequence.max() + 1, np.int32)
    np.add.at(positions, sequence, np.int32(1))  # np.bincount would hold two arrays of twice the size
    is_shared, has_secondary = positions > 1, bool(is_secondary.any())
    is_shared[sequence[is_secondary]] = True
    shared, bounds = np.flatnonzero(is_shared[sequence]), offsets_of(positions[is_shared])
    shared = shared[np.argsort(sequence[shared], kind="stable")]
    del sequence, positions, is_secondary, is_shared
    offsets, cursors = offsets_of(sizes[shared]), np.full(len(sites), -1, np.int32)
    reads = np.zeros(len(sites), np.int64)
    cursors[shared], order, shares = offsets[:-1], np.empty(offsets[-1], np.int32), np.empty(len(shared), SHARE)
    _group_by_site(records, is_counted, cursors, order, reads)
    del cursors

    def share(span: tuple[int, int]) -> bool:
        part = bounds[span[0] : span[1] + 1]
        most = int(np.diff(offsets[part]).max()) + 1
        scratch = np.empty(2 ** (2 * most).bit_length(), np.int32), np.empty(most, np.int32), np.empty(most, READ)
        return _share(found.sites, found.records, shared, part, offsets, order, is_cut, *scratch, shares)

    # Hits that NH counts and the file lacks were cut out, unless the aligner reported one hit for each read.
    tasks, may_be_cut = whole_spans(offsets[bounds], ROWS_A_TASK), not (roles & PLACED).any()
    is_cut = may_be_cut and has_secondary
    if not may_be_cut and not has_secondary:
        records["name"] ^= scrambled(records["site"])  # ShortStack divides the reads of one name among its positions
    is_listing = any(thread_map(share, tasks, "sharing reads among their hits")) and may_be_cut
    if is_listing and not is_cut and (sites["hits"].max() > 1 or styles.count(Style.UMI)):
        is_cut = True
        thread_map(share, tasks, "sharing reads among their hits")

    found.records = records = np.empty(0)
    mappings, reads[shared] = np.maximum(sites["hits"], 1), 0
    del sites, styles, roles
    tags = _uncounted_tags(found)
    reads *= tags.end > tags.start
    total, height = int(reads.sum()) + round(shares["mapped"].sum()), reads / (mappings if is_cut else 1)
    height[shared], reads[shared], mappings[shared] = shares["height"], shares["reads"], shares["mappings"]
    for start, stop in spans(len(height), ROWS_A_TASK):
        height[start:stop] = rounded_heights(height[start:stop])
    return replace(tags, height=height, reads=reads, mappings=mappings.astype(np.int64)), sizes, total


def _counted_styles(
    found: Alignments, styles: NameStyles, sequence: np.ndarray, sizes: np.ndarray, choice: str
) -> list[Style]:
    copies = np.zeros(sequence.max() + 1, np.int32)
    np.maximum.at(copies, sequence, sizes)
    counted = styles.counted(copies, choice)
    if choice not in (NAME, ONE) and styles.lack_counts(counted):
        firsts = replace(found, sites=found.sites[run_starts(np.maximum.accumulate(sequence))])
        conventions.require_uncollapsed(_uncounted_tags(firsts), int(copies.sum()) - len(copies), True)
    return counted


def _uncounted_tags(found: Alignments) -> Tags:
    """Empties the sites, before the columns are widened."""
    names = "contig", "minus", "start", "length", "label", "bases"
    contig, minus, start, length, label, bases = [found.sites[name].copy() for name in names]
    found.sites, ones = np.empty(0), np.broadcast_to(1, len(start))
    start = start.astype(np.int64)
    return Tags(
        found.contigs, found.text, contig, minus > 0, start, start + length, ones, ones, ones, label, label + bases
    )


@compiled
def _tally_sites(records: np.ndarray, sizes: np.ndarray, roles: np.ndarray) -> None:
    """Each site's number of records, and all their roles."""
    for row in range(len(records)):
        sizes[records[row].site] += 1
        roles[records[row].site] |= records[row].role


@compiled
def _group_by_site(
    records: np.ndarray, is_counted: np.ndarray, cursors: np.ndarray, order: np.ndarray, reads: np.ndarray
) -> None:
    """Also sets the count of each record whose name has none to 1."""
    for row in range(len(records)):
        site = records[row].site
        if not is_counted[records[row].style]:
            records[row]["count"] = 1
        reads[site] += records[row]["count"]
        if cursors[site] >= 0:
            order[cursors[site]] = row
            cursors[site] += 1


@compiled
def _add_hit(read: Any, site: Any) -> None:
    """Keep count of a read's hits, and of the usable ones among its best."""
    if read.hits == 0 or site.penalty < read.penalty:
        read.best, read.penalty = 0, site.penalty
    read.hits += 1
    read.best += _is_best(read, site)


@compiled
def _is_best(read: Any, site: Any) -> bool:
    return site.length > 0 and site.penalty == read.penalty


@compiled(_nrt=False)
def _share(
    sites: np.ndarray,
    records: np.ndarray,
    shared: np.ndarray,
    bounds: np.ndarray,
    offsets: np.ndarray,
    order: np.ndarray,
    is_cut: bool,
    slots: np.ndarray,
    owner: np.ndarray,
    table: np.ndarray,
    shares: np.ndarray,
) -> bool:
    """Sequence s has the sites shared[bounds[s]:bounds[s + 1]]. Returns whether any read has two hits."""
    has_multiple = False
    for sequence in range(len(bounds) - 1):
        first, stop = bounds[sequence], bounds[sequence + 1]
        base, mask, count, claimed, is_scored = offsets[first], 1, 1, 0, True
        while mask < 2 * (offsets[stop] - base):
            mask = 2 * mask + 1
        for cell in range(mask + 1):
            slots[cell] = 0
        for site in shared[first:stop]:
            claimed, is_scored = max(claimed, sites[site].hits), is_scored and sites[site].penalty > UNSCORED
        # Row 0 of the table is a read that has all the sequence's hits.
        table[0].hits, table[0].copies = 0, 1
        for k in range(first, stop):
            prefetch(sites, shared[min(k + LOOKAHEAD, len(shared) - 1)])
            site = sites[shared[k]]
            site.penalty = site.penalty if is_scored else 0
            _add_hit(table[0], site)
            for at in range(offsets[k], offsets[k + 1]):
                prefetch(records, order[min(at + LOOKAHEAD, len(order) - 1)])
                record = records[order[at]]
                slot = np.int64(record.name) & mask
                while slots[slot] and table[slots[slot]].name != record.name:
                    slot = (slot + 1) & mask
                if not slots[slot]:
                    slots[slot], count = count, count + 1
                    read = table[slots[slot]]
                    read.name, read.site, read.copies, read.hits = record.name, -1, 0, 0
                read = table[slots[slot]]
                owner[at - base] = slots[slot] if read.site != k else 0
                if read.site != k:
                    read.site, read.here = k, 0
                    _add_hit(read, site)
                    has_multiple |= read.hits > 1
                read.here += not record.role & SECONDARY
                read.copies = max(read.copies, read.here)

        # After deduplication by position, each hit keeps another copy's name, and names no longer link the hits.
        is_linked, is_single, is_umi = True, claimed == 1, is_cut and records[order[base]].style == Style.UMI.value
        for row in range(1, count):
            is_linked &= table[row].copies > 0 and not (is_umi and table[row].hits == 1)
            is_single &= table[row].hits == 1
        total, deepest, kept, scale = 0.0, 0, 0, max(claimed, stop - first)  # scaled, equal shares add up exactly
        for k in range(first, stop):
            weight, mapped, depth = 0.0, 0.0, 0
            for at in range(offsets[k], offsets[k + 1]):
                read = table[owner[at - base] * is_linked]
                if (owner[at - base] or not is_linked) and _is_best(read, sites[shared[k]]):
                    size = np.int64(records[order[at]]["count"]) * read.copies
                    weight += size * (scale / (read.best + is_cut * max(claimed - read.hits, 0)))
                    mapped, depth = mapped + size / read.best, depth + size
            shares[k].height, shares[k].mapped, shares[k].reads, shares[k].mappings = weight / scale, mapped, depth, 1
            total, kept, deepest = total + mapped, kept + (weight > 0), max(deepest, depth)
        for k in range(first, first if is_single else stop):  # unique reads of one sequence may be clipped differently
            shares[k].reads, shares[k].mappings = max(int(total + 0.5), deepest), kept + scale - (stop - first)
    return has_multiple
