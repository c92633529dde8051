"""Block groups at the loci of a BED file, in place of those that the reads would form."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from ncclust.reads.counting.tag_table import LONGEST_TAG, Tags
from ncclust.reads.io.contig_names import matching_contigs, no_common_contig
from ncclust.reads.loci.block_groups import BlockGroups
from ncclust.reads.loci.blockbuster import LONGEST_LOCUS, BlockSettings, blocks_of_groups
from ncclust.support.errors import InputError
from ncclust.support.intervals import Interval, interval_text
from ncclust.support.io.interval_table import read_interval_table
from ncclust.support.ledger import Ledger
from ncclust.support.parallel import spans
from ncclust.support.ragged import Ragged, offsets_of, ranges

LONGEST_GIVEN = LONGEST_LOCUS - LONGEST_TAG  # leaves room for reads that hang over
NO_READS = "a given locus without reads"


@dataclass(frozen=True)
class GivenLoci:
    path: Path
    ids: list[str]
    intervals: list[Interval]


def read_given_loci(path: Path) -> GivenLoci:
    """A line without a strand is a locus on each, and a very long one is several. Those are named by interval too."""
    found: dict[tuple[Interval, str], None] = {}
    for _, (chrom, start, end, strands), cells in read_interval_table(path):
        if "attributes" in cells:
            raise InputError(path, "this is GFF or GTF, which has several lines for a gene; give the loci as BED")
        name = cells.get("name", cells.get("id", "")).strip(".")
        for first, stop in spans(end - start, LONGEST_GIVEN):
            for strand in strands.replace(".", "+-"):
                found[Interval(chrom, start + first, start + stop, strand), name] = None
    if not found:
        raise InputError(path, "it has no loci; give them as BED")
    uses, ids = Counter(_plain_id(name) for _, name in found), {}
    for interval, name in sorted(found, key=lambda locus: (locus[0].chrom, locus[0].strand, locus)):
        if not name or uses[_plain_id(name)] > 1:
            name += "@" * bool(name) + interval_text(interval)
        ids[_plain_id(name)] = interval
    return GivenLoci(path, list(ids), list(ids.values()))


def silent_loci(ledger: Ledger) -> list[str]:
    """The given loci that have no reads, and so no block group, but still a row of counts."""
    return [item.id for item in ledger.dropped if item.reason == NO_READS]


def _plain_id(name: str) -> str:
    """One word, no formula, and not `cluster_7`, which block groups read back as `locus_7`."""
    return re.sub(r"""^[-=+@'#]|[\s"]""", "_", re.sub("^cluster_", "locus_", name))


def given_groups(
    given: GivenLoci, tags: Tags, settings: BlockSettings, ledger: Ledger
) -> tuple[BlockGroups, np.ndarray]:
    """As `find_blocks`. A tag counts in each locus that holds its middle, and the locus grows to hold all of it."""
    chroms, starts, ends, strands = zip(*given.intervals, strict=True)
    names, number = matching_contigs(set(chroms), set(tags.contigs)), {n: i for i, n in enumerate(tags.contigs)}
    if len(tags) and not names:
        raise InputError(given.path, no_common_contig(tags.contigs, set(chroms)))
    track = np.array(
        [2 * number[names[c]] + (s == "-") if c in names else -1 for c, s in zip(chroms, strands, strict=True)]
    )
    rows = np.flatnonzero(tags.height >= settings.tag_filter)
    middles = (tags.track() << 33 | (tags.start + tags.end - tags.minus) // 2)[rows]
    order = np.argsort(middles, kind="stable")
    first, stop = (np.searchsorted(middles[order], track << 33 | np.array(side)) for side in (starts, ends))
    rows, locus = rows[order[ranges(first, stop)]], np.repeat(np.arange(len(first)), stop - first)
    reads = np.bincount(locus, tags.height[rows], len(first))
    is_kept = (stop > first) & settings.reaches_rpm(reads, tags.height.sum())
    rows = rows[np.lexsort((rows, locus))][is_kept[locus]]
    offsets, loci = offsets_of((stop - first)[is_kept]), np.flatnonzero(is_kept)
    kept, block, sizes, last = blocks_of_groups(tags, Ragged(offsets, rows), replace(settings, min_block_height=0))

    ledger.read.update({"tags": len(tags), "given loci": len(given.ids)})
    ledger.used.update({"tags": int(np.count_nonzero(np.bincount(kept))), "given loci": len(loci)})
    ledger.discard("tags", "in no given locus, or filtered out", len(tags) - ledger.used["tags"])
    for row in np.flatnonzero(~is_kept):
        ledger.drop("given loci", given.ids[row], "below --min-rpm" if stop[row] > first[row] else NO_READS)
    extents = zip(loci.tolist(), tags.start[rows[offsets[:-1]]].tolist(), last.tolist(), strict=True)
    intervals = [Interval(names[chroms[i]], min(starts[i], a), max(ends[i], b), strands[i]) for i, a, b in extents]
    return BlockGroups([given.ids[i] for i in loci], intervals, offsets_of(sizes), tags.take(kept), block), kept
