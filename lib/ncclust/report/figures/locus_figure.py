"""One locus, 5' to 3': its coverage by group, its gene, and its commonest reads stacked over its sequence."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial

import numpy as np

from ncclust.reads.loci.block_groups import BlockGroups
from ncclust.report.content import amount
from ncclust.report.coverage import coverage
from ncclust.report.figures.colours import BLUE, FAINT, GREY, INK, ORANGE, WASH
from ncclust.report.figures.guides import round_ticks, shortened, x_axis
from ncclust.report.figures.marks import Boxes, Drawing, Inset, Labels, Lines, Mark, Steps
from ncclust.report.figures.read_stack import LEFT, RIGHT, WINDOW, LocusContext, Span, commonest_reads, stacked_reads
from ncclust.support.intervals import Interval
from ncclust.support.parallel import whole_spans
from ncclust.support.ragged import offsets_of, run_starts
from ncclust.support.segments import TINY, Segments

NARROWEST = 64  # nt
TRACK = 64
TAGS_A_BATCH = 2**15
GROUP_COLOURS, CHANGED = (BLUE, ORANGE), "#f3d9e8"


def span_in(interval: Interval, start: int, end: int) -> Span:
    """From the genome's coordinates."""
    if interval.strand == "-":
        return interval.end - end, interval.end - start
    return start - interval.start, end - interval.start


def locus_drawers(
    groups: BlockGroups, loci: np.ndarray, rpm: Mapping[str, np.ndarray]
) -> Iterator[Callable[[LocusContext], Drawing]]:
    """For each of these loci, what draws it. `rpm` has each tag's reads per million, in one or two groups."""
    has_sequences = groups.tags.has_sequences
    for start, stop in whole_spans(offsets_of(np.diff(groups.offsets)[loci]), TAGS_A_BATCH):
        batch, rows = groups.take(loci[start:stop]), groups.rows(loci[start:stop])
        figures = _LocusFigures(batch, {name: values[rows] for name, values in rpm.items()}, has_sequences)
        yield from (partial(figures.draw, locus) for locus in range(len(batch)))


class _LocusFigures:
    """Whatever can be is worked out for many loci at once."""

    def __init__(self, groups: BlockGroups, rpm: Mapping[str, np.ndarray], has_sequences: bool) -> None:
        self._groups, self._names, loci = groups, list(rpm), Segments(groups.offsets)
        tags, weights = groups.tags, np.column_stack(list(rpm.values()))
        # Counted from the locus's 5' end. A locus that was given may begin before its reads do, or after.
        origins = loci.spread(np.array([-at.end if at.strand == "-" else at.start for at in groups.intervals]))
        start = tags.oriented_starts() - origins
        end = start + (tags.end - tags.start)
        self._extents = list(zip(loci.min(start).tolist(), loci.max(end).tolist(), strict=True))
        lead = start.min()
        blocks = Segments(groups.block_offsets())
        steps = coverage(blocks, loci.owner[blocks.offsets[:-1]], start - lead, end - lead, weights)
        self._tracks = [_track(steps.owner, steps.position + lead, depth) for depth in steps.depth.T]
        self._reads = commonest_reads(groups, loci, start, end, weights, has_sequences)

    def draw(self, locus: int, context: LocusContext) -> Drawing:
        reads, (low, high) = self._reads[locus], self._extents[locus]
        if context.structure:
            low, high = min(low, context.sequence_start), max(high, context.sequence_start + len(context.sequence))
        low, high = _widened(low, high, context.gene_span)
        step = (RIGHT - LEFT) // (high - low) if high - low <= WINDOW else (RIGHT - LEFT) / (high - low)

        def x(position: int) -> int:
            return LEFT + round(step * (min(max(position, low), high) - low))

        marks: list[Mark] = []
        bottom = 4 + len(self._tracks) * (TRACK + 10)
        if changed := context.changed:
            marks.append(Boxes([(x(changed[0]), 0, max(x(changed[1]) - x(changed[0]), 2), bottom)], CHANGED))
        for row, (name, track) in enumerate(zip(self._names, self._tracks, strict=True)):
            floor, (peak, positions, levels) = (row + 1) * (TRACK + 10), track[locus]
            corners = [0] * (2 * len(positions))
            corners[::2] = [LEFT + round(step * (position - low)) for position in positions]
            corners[1::2] = [floor - level for level in levels]
            marks += [
                Lines([(LEFT, floor, RIGHT, floor), (RIGHT, floor - TRACK, RIGHT + 4, floor - TRACK)], GREY, 0.8),
                Steps(corners, floor, GROUP_COLOURS[row]),
                Labels([(RIGHT + 8, floor - TRACK, f"{amount(peak)} RPM")], FAINT, 11),
                Labels([(RIGHT + 8, floor - TRACK // 2, shortened(name, 110))], GROUP_COLOURS[row], bold=True),
            ]
        if gene := context.gene_span:
            marks.append(Boxes([(x(gene[0]), bottom + 1, x(gene[1]) - x(gene[0]), 6)], INK))
            marks.append(Labels([(RIGHT + 8, bottom + 4, shortened(context.gene, 116, 11))], size=11))
            bottom += 12
        marks += _genome_axis(self._groups.intervals[locus], low, high, step, bottom)
        bottom += 46
        if high - low > WINDOW:
            middle = (min(start for start, *_ in reads) + max(end for _, end, *_ in reads)) // 2
            first = min(max(middle - WINDOW // 2, low), high - WINDOW)
            left, right, y = x(first), x(first + WINDOW), bottom - 6
            funnel = Lines([(left, y, LEFT, y + 14), (right, y, RIGHT, y + 14)], GREY, 0.8)
            marks = [Boxes([(left, 4, right - left, y - 4)], WASH), funnel, *marks]
            low, high, bottom = first, first + WINDOW, bottom + 6
        stack, bottom = stacked_reads(reads, context, self._names, low, high, bottom)
        if not context.change:
            return Drawing(marks + stack, bottom)
        key: list[Mark] = [
            Boxes([(LEFT, 3, 10, 10)], CHANGED),
            Labels([(LEFT + 16, 8, shortened(context.change, 860))]),
        ]
        return Drawing([*key, Inset(marks + stack, 0, 22)], bottom + 22)


def _track(owner: np.ndarray, position: np.ndarray, depth: np.ndarray) -> list[tuple[float, list[int], list[int]]]:
    """For each locus: its greatest depth, and where its height in pixels changes to what. One read still shows."""
    firsts = np.flatnonzero(run_starts(owner))
    peaks = np.maximum.reduceat(depth, firsts)
    level = np.ceil(depth / np.maximum(peaks[owner], TINY) * TRACK).astype(np.int64)
    kept = run_starts(owner, level)
    bounds = np.searchsorted(owner[kept], np.arange(len(peaks) + 1)).tolist()
    positions, levels = position[kept].tolist(), level[kept].tolist()
    return [(peak, positions[a:b], levels[a:b]) for peak, a, b in zip(peaks.tolist(), bounds, bounds[1:], strict=False)]


def _widened(low: int, high: int, gene: Span | None) -> Span:
    """To take in as much of the gene as leaves the letters readable, and some margin."""
    if gene:
        before, after = max(low - gene[0], 0), max(gene[1] - high, 0)
        room = WINDOW - (high - low) if high - low <= WINDOW else (high - low) // 4
        share = min(room / max(before + after, 1), 1)
        low, high = low - int(share * before), high + int(share * after)
    margin = max(NARROWEST - (high - low), 0) // 2
    return low - margin, high + margin


def _genome_axis(interval: Interval, low: int, high: int, step: float, y: int) -> list[Mark]:
    origin, sign = (interval.end, -1) if interval.strand == "-" else (interval.start + 1, 1)
    inset = (high - low) // 18  # or a number would reach beyond the edge
    first, last = sorted((origin + sign * (low + inset), origin + sign * (high - 1)))
    ticks = [
        (LEFT + round(step * (sign * (base - origin) - low + 0.5)), f"{base:,}")
        for base in round_ticks(max(first, 1), last, 6)
    ]
    strand = "minus" if sign < 0 else "plus"
    return x_axis(y, LEFT, RIGHT, ticks, f"{shortened(interval.chrom, 400)}, {strand} strand, 5' to 3'")
