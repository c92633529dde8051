"""Dividing each group's tags into blocks around the peaks of their summed bell curves.

Near-ties decide peaks, so every sum has blockbuster's terms in blockbuster's order: last tag first. Unlike it, we
renew only the stretch of the curve that the last block touched, which makes a long locus cost little more a tag.
"""

import functools
import math

import numpy as np

from ncclust.reads.counting.tag_table import LONGEST_TAG
from ncclust.support.compiled import compiled

BLOCKBUSTERS_PI = 3.14159265
FREE = 0


def assign_blocks(
    starts: np.ndarray,
    ends: np.ndarray,
    heights: np.ndarray,
    offsets: np.ndarray,
    scale: float,
    merge: int,
    min_height: float,
) -> np.ndarray:
    """Each tag's block in its group, from 1 in the order found; 0 if it is in none that is high enough."""
    block = np.zeros(len(starts), np.int64)
    origins = np.repeat(starts[offsets[:-1]], np.diff(offsets))
    starts, ends = starts - origins, ends - origins
    # A tag of one base would have no width at all.
    centres, halves = (starts + ends) // 2, np.maximum((ends - starts) // 2, 1)
    lengths, longest = np.maximum.reduceat(ends, offsets[:-1]), np.maximum.reduceat(halves, offsets[:-1])
    bells = _bells(scale)
    for group, length in enumerate(lengths.tolist()):
        part, curve = slice(offsets[group], offsets[group + 1]), np.empty(length)
        below = np.searchsorted(starts[part], np.arange(length + 1))
        tags = centres[part], halves[part], heights[part]
        _assign(*tags, below, longest[group], bells, float(scale), merge, float(min_height), curve, block[part])
    return np.maximum(block, 0)


@functools.cache
def _bells(scale: float) -> np.ndarray:
    """A tag's curve by half its length and the distance from its centre. math.exp gives the same bits as C's."""
    bells = np.zeros((LONGEST_TAG // 2 + 1, int(scale * LONGEST_TAG) + 2))
    for half in range(1, len(bells)):
        width = scale * half
        top = 1 / (width * math.sqrt(2 * BLOCKBUSTERS_PI))
        for step in range(int(2 * width) + 1):
            bells[half, step] = top * math.exp(-(step * step) / ((2 * width) * (2 * width)))
    return bells


@compiled(_nrt=False)
def _assign(
    centres: np.ndarray,
    halves: np.ndarray,
    heights: np.ndarray,
    below: np.ndarray,
    longest: int,
    bells: np.ndarray,
    scale: float,
    merge: int,
    min_height: float,
    curve: np.ndarray,
    block: np.ndarray,
) -> None:
    """One group. below[x] counts the tags that start before x; `longest` is the greatest half length."""
    length, reach = len(curve), int(2 * scale * longest) + 1
    low, high, number = 0, length, np.int64(1)
    while True:
        for cell in range(low, high):
            curve[cell] = 0.0
        for tag in range(below[min(high + reach, length)] - 1, below[max(low - reach - longest, 0)] - 1, -1):
            if block[tag] == FREE:
                centre, half, height = centres[tag], halves[tag], heights[tag]
                steps = int(2 * (scale * half))
                # The centre is added twice, and the first cell gets nothing from the left.
                for cell in range(max(centre, low), min(centre + steps + 1, high)):
                    curve[np.uint64(cell)] += height * bells[half, np.uint64(cell - centre)]
                for cell in range(max(centre - steps, low, 1), min(centre + 1, high)):
                    curve[np.uint64(cell)] += height * bells[half, np.uint64(centre - cell)]
        peak, highest = 0, curve[0]
        for cell in range(length):
            if curve[cell] > highest:
                peak, highest = cell, curve[cell]

        deviation, weight, moment, square, grew = 0.0, 0.0, 0.0, 0.0, True
        leftmost, rightmost, first, stop = length, -1, len(block), 0
        while grew:
            grew, radius = False, max(int(scale * longest + deviation) + 1, merge)
            for tag in range(below[max(peak - radius - longest, 0)], below[min(peak + radius + 1, length)]):
                centre, width = centres[tag], scale * halves[tag]
                is_near = centre - width - deviation <= peak <= centre + width + deviation
                if block[tag] == FREE and (is_near or abs(centre - peak) <= merge):
                    block[tag], grew, copies = number, True, np.ceil(heights[tag])
                    weight += copies
                    moment += copies * (centre - peak)
                    square += copies * (centre - peak) ** 2
                    leftmost, rightmost = min(leftmost, centre), max(rightmost, centre)
                    first, stop = min(first, tag), max(stop, tag + 1)
            if weight:
                deviation = math.sqrt(max(square * weight - moment * moment, 0.0)) / weight
        if rightmost < 0:
            return

        total = 0.0
        for tag in range(stop - 1, first - 1, -1):
            if block[tag] == number:
                total += heights[tag]
        if total >= min_height:
            number += 1
        else:
            for tag in range(first, stop):
                if block[tag] == number:
                    block[tag] = -1
        low, high = max(leftmost - reach, 0), min(rightmost + reach + 1, length)
