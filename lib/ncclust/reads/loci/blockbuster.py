"""From tags to block groups, by the algorithm of blockbuster 0.0.1.1 (Langenberger et al. 2009)."""

from dataclasses import dataclass

import numpy as np

from ncclust.reads.counting.tag_table import LONGEST_TAG, Tags
from ncclust.reads.io.genome import Genome
from ncclust.reads.loci.block_groups import BlockGroups
from ncclust.reads.loci.peaks import assign_blocks
from ncclust.reads.mirnas.hairpin_loci import join_hairpins
from ncclust.support.intervals import LAST_POSITION, Interval, interval_text
from ncclust.support.ledger import Ledger
from ncclust.support.parallel import ROWS_A_TASK, thread_map, whole_spans
from ncclust.support.ragged import Ragged, offsets_of, run_starts
from ncclust.support.settings import option

LONGEST_LOCUS = 100_000
TAGS_A_BATCH = 50_000


@dataclass(frozen=True)
class BlockSettings:
    distance: int = option(
        40, "widest gap within a locus, in nt", minimum=0, maximum=LONGEST_LOCUS, aliases=("-distance",)
    )
    min_cluster_height: float = option(
        50.0, "a locus needs more reads than this", minimum=0, aliases=("-minClusterHeight",)
    )
    min_rpm: float = option(
        0.0,
        "a locus needs this many reads per million mapped reads of all samples; replaces --min-cluster-height",
        minimum=0,
        maximum=10**6,
    )
    min_block_height: float = option(1.0, "a block needs this many reads", minimum=0, aliases=("-minBlockHeight",))
    scale: float = option(
        0.5, "width of a tag's bell curve, as a share of half its length", minimum=0.01, maximum=5, aliases=("-scale",)
    )
    merge: int = option(
        0, "tags centred within this many nt of a peak join it", minimum=0, maximum=LONGEST_LOCUS, aliases=("-merge",)
    )
    tag_filter: float = option(0.0, "leave out tags with fewer reads than this", minimum=0, aliases=("-tagFilter",))
    max_length: int = option(
        10_000,
        "longer loci are split where coverage is lowest, in nt",
        minimum=4 * LONGEST_TAG,
        maximum=LONGEST_LOCUS,
    )
    from_five_prime: bool = option(False, "find blocks 5' to 3' on both strands; blockbuster goes left to right")
    max_hairpin: int = option(
        300,
        "with --genome, a mature miRNA and its star share a locus up to this length of hairpin, in nt; 0 is off",
        minimum=0,
        maximum=500,
    )

    def reaches_rpm(self, reads: np.ndarray, total: float) -> np.ndarray:
        return (reads * 1e6 / max(total, 1)).round(6) >= self.min_rpm


def find_blocks(
    tags: Tags, settings: BlockSettings, ledger: Ledger, genome: Genome | None = None
) -> tuple[BlockGroups, np.ndarray]:
    """The groups of tags as `pooled` sorts them, and the row of `tags` that each of their tags came from."""
    ledger.read["tags"] += len(tags)
    rows, offsets = _expressed_groups(tags, settings, ledger, genome)
    firsts = tags.take(rows[offsets[:-1]])
    kept, block, sizes, ends = blocks_of_groups(tags, Ragged(offsets, rows), settings)
    ledger.discard("tags", "in no block as high as --min-block-height", len(rows) - len(kept))
    ledger.used["tags"] += len(kept)

    extents = zip(*(column.tolist() for column in (firsts.contig, firsts.start, ends, firsts.minus)), strict=True)
    intervals = [Interval(tags.contigs[contig], start, end, "+-"[minus]) for contig, start, end, minus in extents]
    ledger.read["block groups"] += len(intervals)
    ledger.used["block groups"] += int((sizes > 0).sum())
    for empty in np.flatnonzero(sizes == 0):
        ledger.drop("block groups", interval_text(intervals[empty]), "no block as high as --min-block-height")
    intervals = [interval for interval, size in zip(intervals, sizes, strict=True) if size]
    ids = [f"locus_{number}" for number in range(1, len(intervals) + 1)]
    return BlockGroups(ids, intervals, offsets_of(sizes[sizes > 0]), tags.take(kept), block), kept


def blocks_of_groups(tags: Tags, grouped: Ragged, settings: BlockSettings) -> tuple[np.ndarray, ...]:
    """The rows that lie in a block, in order, and their blocks; for each group, how many those are, and its end."""
    batches = whole_spans(grouped.offsets, TAGS_A_BATCH) or [(0, 0)]
    parts = thread_map(lambda span: _in_blocks(tags, grouped.span(*span), settings), batches, "finding blocks")
    return tuple(map(np.concatenate, zip(*parts, strict=True)))


def _in_blocks(tags: Tags, grouped: Ragged, settings: BlockSettings) -> tuple[np.ndarray, ...]:
    rows, group = grouped.values, np.repeat(np.arange(len(grouped)), grouped.sizes)
    starts, ends, order = tags.start[rows], tags.end[rows], np.arange(len(rows))
    group_ends = np.maximum.reduceat(ends, grouped.offsets[:-1])
    if settings.from_five_prime:
        starts, ends = np.where(tags.minus[rows], [-ends, -starts], [starts, ends])
        order = np.lexsort((ends, starts, group))
    rows, limits = rows[order], (settings.scale, settings.merge, settings.min_block_height)
    block = assign_blocks(starts[order], ends[order], tags.height[rows], grouped.offsets, *limits)
    # Within a block, blockbuster lists the last tag first.
    kept = np.flatnonzero(block)[::-1]
    kept = kept[np.argsort(group[kept] << 32 | block[kept], kind="stable")]
    return rows[kept], block[kept], np.bincount(group[kept], minlength=len(grouped)), group_ends


def _expressed_groups(
    tags: Tags, settings: BlockSettings, ledger: Ledger, genome: Genome | None
) -> tuple[np.ndarray, np.ndarray]:
    """The rows of the groups that are high enough, and each group's offset among them."""
    tracks, total = np.append(np.flatnonzero(run_starts(tags.contig, tags.minus)), len(tags)), tags.height.sum()
    reach = settings.max_hairpin if genome else 0

    def high_groups(rows: np.ndarray, opens: np.ndarray) -> np.ndarray:
        reads = np.bincount(np.cumsum(opens) - 1, tags.height[rows])
        return settings.reaches_rpm(reads, total) if settings.min_rpm else reads > settings.min_cluster_height

    def relevant_groups(span: tuple[int, int]) -> tuple[np.ndarray, np.ndarray, tuple[int, int, int]]:
        """The high groups, and those that may be the other arm of one. Most of a raw library is neither."""
        first, stop = tracks[list(span)]
        rows = first + np.flatnonzero(tags.height[first:stop] >= settings.tag_filter)
        opens, split = _group_starts(tags, rows, settings)
        group, is_relevant = np.cumsum(opens) - 1, high_groups(rows, opens)
        if reach:
            keys = tags.track(rows) << 34 | tags.start[rows]
            low, high = np.searchsorted(keys[is_relevant[group]], [keys - reach, keys + reach + 1])
            is_relevant[group[high > low]] = True
        kept = is_relevant[group]
        return rows[kept], opens[kept], (len(rows), split, int((~is_relevant).sum()))

    parts = thread_map(relevant_groups, whole_spans(tracks, ROWS_A_TASK) or [(0, 0)])
    rows, opens = (np.concatenate([part[column] for part in parts]) for column in (0, 1))
    passed, split, low = np.sum([part[2] for part in parts], axis=0).tolist()
    if genome and reach and len(rows):
        joined = join_hairpins(tags.take(rows), opens, high_groups(rows, opens), genome, reach)
        ledger.notes["hairpins whose arms were joined into one locus"] += joined
    sizes, is_high = np.diff(np.append(np.flatnonzero(opens), len(rows))), high_groups(rows, opens)
    too_low = f"with too few reads for a locus ({'--min-rpm' if settings.min_rpm else '--min-cluster-height'})"
    ledger.discard("tags", "fewer reads than --tag-filter", len(tags) - passed)
    ledger.discard("tags", f"in a group {too_low}", passed - int(sizes[is_high].sum()))
    ledger.notes[f"groups {too_low}"] += low + int((~is_high).sum())
    ledger.notes["groups longer than --max-length, which were split"] += split
    return rows[np.repeat(is_high, sizes)], offsets_of(sizes[is_high])


def _group_starts(tags: Tags, rows: np.ndarray, settings: BlockSettings) -> tuple[np.ndarray, int]:
    """Which of the rows open a group, and how many groups were split."""
    starts, ends, track = tags.start[rows], tags.end[rows], tags.track(rows)
    # With the tracks laid end to end, one running maximum gives the furthest end so far.
    shift = track * (2 * LAST_POSITION)
    opens = run_starts(track)
    opens[1:] |= (starts + shift)[1:] - np.maximum.accumulate(ends + shift)[:-1] > settings.distance
    bounds = np.append(np.flatnonzero(opens), len(rows))
    too_long = np.flatnonzero(np.maximum.reduceat(ends, bounds[:-1]) - starts[bounds[:-1]] > settings.max_length)
    for part in map(slice, bounds[too_long], bounds[too_long + 1]):
        _split(starts[part], ends[part], tags.height[rows[part]], settings.max_length, opens[part])
    return opens, len(too_long)


def _split(starts: np.ndarray, ends: np.ndarray, heights: np.ndarray, longest: int, opens: np.ndarray) -> None:
    """Mark where pieces open. Each cut lies where the fewest reads are, in the second half of the longest piece."""
    first, last_end = 0, ends.max()
    while last_end - starts[first] > longest:
        origin, stop = starts[first], np.searchsorted(starts, starts[first] + longest - LONGEST_TAG)
        steps = np.bincount(starts[first:stop] - origin, heights[first:stop], longest)
        steps -= np.bincount(ends[first:stop] - origin, heights[first:stop], longest)
        coverage = np.cumsum(steps)[longest // 2 : longest - LONGEST_TAG].round(3)
        first = int(np.searchsorted(starts, origin + longest // 2 + coverage.argmin()))
        opens[first] = True
