"""Secondary structures: laid out base by base, or as arcs over a line."""

from collections.abc import Collection, Sequence
from itertools import chain, pairwise
from math import ceil

import numpy as np

from ncclust.report.figures.colours import BLUE, COVARYING, FAINT, GREY, INK, ORANGE, RED, SKY, STEM, WASH
from ncclust.report.figures.guides import legend, round_ticks, x_axis
from ncclust.report.figures.marks import MIDDLE, WIDTH, Arcs, Boxes, Dots, Drawing, Inset, Labels, Lines, Mark
from ncclust.report.figures.structure_layout import MARGIN, structure_layout
from ncclust.structures.folding.folded import pairs_of
from ncclust.structures.msa.aligned_cluster import consensus_of
from ncclust.support.ragged import offsets_of

MOST_ARCS = 150
ARC_MARGIN = 14
ARC_SIZE = (WIDTH - 2 * ARC_MARGIN, 120)
DARK = "#0b5f9c"
# The share of rows that have the consensus base, in words, and its colour.
CONSERVATION = ((0.0, "under 50%", WASH), (0.5, "50%", "#c6dff0"), (0.75, "75%", "#74b3dc"), (0.9, "90% or more", DARK))
Pairs = Collection[tuple[int, int]]


def draw_consensus(codes: np.ndarray, structure: str, covarying: Pairs) -> Drawing:
    kept, sequence, structure, shares = consensus_of(codes, structure)
    levels = np.searchsorted([least for least, *_ in CONSERVATION], shares, side="right") - 1
    position = (np.cumsum(kept) - 1).tolist()
    key = [(f"conserved in {words}" if not least else words, fill) for least, words, fill in CONSERVATION]
    is_single = len(codes) == 1
    return draw_structure(
        sequence,
        structure,
        [STEM if is_single else CONSERVATION[level][2] for level in levels.tolist()],
        key * (not is_single) + [("covarying pair", ORANGE)] * bool(covarying),
        [(position[left], position[right]) for left, right in covarying if kept[left] and kept[right]],
    )


def draw_hairpin(
    sequence: str, structure: str, mature: tuple[int, int] | None, star: tuple[int, int] | None
) -> Drawing:
    fills, key = [WASH] * len(sequence), []
    for name, span, fill in (("mature", mature, DARK), ("star", star, COVARYING)):
        if span:
            fills = [fill if span[0] <= base < span[1] else other for base, other in enumerate(fills)]
            key.append((name, fill))
    return draw_structure(sequence, structure, fills, key)


def draw_structure(
    sequence: str, structure: str, fills: Sequence[str], key: Sequence[tuple[str, str]], covarying: Pairs = ()
) -> Drawing:
    pairs = pairs_of(structure)
    plane, step, row_starts = structure_layout(pairs, len(sequence))
    width, height = max(WIDTH, ceil(plane.real.max()) + MARGIN), ceil(plane.imag.max()) + MARGIN
    plane += (width - MARGIN - plane.real.max()) / 2
    points = np.column_stack([plane.real, plane.imag]).round().astype(int).tolist()
    marks: list[Mark] = [
        Lines([list(chain(*points[start:end])) for start, end in pairwise([*row_starts, len(points)])], GREY, 1.2),
        Lines([points[left] + points[right] for left, right in pairs.tolist()], FAINT, 1.5),
        Lines([points[left] + points[right] for left, right in covarying], ORANGE, round(0.6 * step)),
        Dots(points, fills, round(0.46 * step, 1), GREY),
    ]
    for colour, on_dark in ((INK, False), ("#ffffff", True)):
        bases = zip(points, sequence, fills, strict=True)
        letters = [(x, y, base) for (x, y), base, fill in bases if (fill == DARK) == on_dark]
        marks.append(Labels(letters, colour, round(0.72 * step, 1), MIDDLE))
    if len(plane) > 2:
        end = plane[0] + 14 * np.exp(1j * np.angle(plane[0] - plane[1]))
        marks.append(Labels([(round(end.real), round(end.imag), "5'")], RED, 12, MIDDLE))
    entries, bottom = legend(0, height + 4, key)
    return Drawing(marks + entries, bottom, width)


def arcs_of(structures: Sequence[str], width: int, height: int) -> list[tuple[np.ndarray, np.ndarray]]:
    """For each structure, stretched to `width`: its pairs or a sample of very many, and their arcs from x = 0."""
    offsets = offsets_of([len(structure) for structure in structures])
    pairs = pairs_of("".join(structures))
    bounds = np.searchsorted(pairs[:, 0], offsets)
    owner = np.repeat(np.arange(len(structures)), np.diff(bounds))
    pairs = pairs - offsets[owner, None]
    spans, step, widest = pairs[:, 1] - pairs[:, 0], width / np.diff(offsets)[owner], np.ones(len(structures))
    np.maximum.at(widest, owner, spans.astype(np.float64))
    # Widths are even, so that radii are whole too.
    arcs = np.column_stack(
        [
            step * (pairs[:, 0] + 0.5),
            2 * np.maximum(np.rint(step * spans / 2), 1),
            height * np.sqrt(spans / widest[owner]),
        ]
    )
    arcs = arcs.astype(np.int64)
    samples = (slice(start, end, 1 + (end - start) // MOST_ARCS) for start, end in pairwise(bounds.tolist()))
    return [(pairs[sample], arcs[sample]) for sample in samples]


def draw_arcs(arcs: np.ndarray, length: int, motifs: Sequence[tuple[int, int, str, str]]) -> Drawing:
    """One RNA, from arcs of ARC_SIZE. Each motif is a start, an end, its name and the view that it opens."""
    left, width, floor = ARC_MARGIN, ARC_SIZE[0], ARC_SIZE[1] + 2
    step = width / length
    marks: list[Mark] = [Inset([Arcs(arcs, floor, SKY, 0.8)], left, 0)]
    if motifs:
        bars = [(left + round(step * start), floor + 2, round(step * (end - start)), 16) for start, end, *_ in motifs]
        names = [(x + across // 2, floor + 10, motif[2]) for (x, _, across, _), motif in zip(bars, motifs, strict=True)]
        marks += [Boxes(bars, STEM), Labels(names, BLUE, 11, MIDDLE, links=[link for *_, link in motifs])]
        floor += 20
    ticks = [(left + round(step * (base - 0.5)), f"{base:,}") for base in round_ticks(1, length, 6)]
    return Drawing(marks + x_axis(floor, left, left + width, ticks, "position (nt)"), floor + 40)
