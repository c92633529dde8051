"""Titles, axes and legends."""

import math
import re
from collections.abc import Sequence

from ncclust.report.figures.colours import FAINT
from ncclust.report.figures.marks import END, LETTER_WIDTH, MIDDLE, WIDTH, Boxes, Labels, Lines, Mark

LEGEND_LINE = 18
NUMBER = re.compile(r"\d+(?:[.,]\d+)*")


def title(x: float, y: float, words: str) -> Labels:
    return Labels([(x, y, words)], size=13, bold=True)


def shortened(words: str, room: float, size: float = 12) -> str:
    """Text that is too long loses its middle, since ids often differ only at their ends.

    A number stays whole or goes whole, since a part of a coordinate would pass for another.
    """
    most = int(room / (LETTER_WIDTH * size))
    if len(words) <= most:
        return words
    start, end = _number_around(words, len(words) - most // 2)
    tail = words[start if len(words) - start < most else end :]
    head = words[: _number_around(words, max(most - 1 - len(tail), 0))[0]]
    return f"{head}…{tail}"


def _number_around(words: str, cut: int) -> tuple[int, int]:
    """The span of the number that a cut here would divide; if there is none, the empty span at the cut."""
    return next((found.span() for found in NUMBER.finditer(words) if found.start() < cut < found.end()), (cut, cut))


def round_ticks(low: float, high: float, most: int) -> range:
    """Round whole numbers from low to high."""
    least = max((high - low) / most, 1)
    power = 10 ** int(math.log10(least))
    step = next(power * digit for digit in (1, 2, 5, 10) if power * digit >= least)
    return range(math.ceil(low / step) * step, math.floor(high) + 1, step)


def x_axis(y: float, left: float, right: float, ticks: Sequence[tuple[float, str]], label: str) -> list[Mark]:
    """It reaches 38 pixels below `y`."""
    return [
        Lines([(left, y, right, y), *[(x, y, x, y + 4) for x, _ in ticks]], FAINT, 0.8),
        Labels([*[(x, y + 13, words) for x, words in ticks], ((left + right) // 2, y + 30, label)], FAINT, 11, MIDDLE),
    ]


def y_axis(x: float, top: float, bottom: float, ticks: Sequence[tuple[float, str]]) -> list[Mark]:
    return [
        Lines([(x, top, x, bottom), *[(x - 4, y, x, y) for y, _ in ticks]], FAINT, 0.8),
        Labels([(x - 7, y, words) for y, words in ticks], FAINT, 11, END),
    ]


def legend(left: float, y: float, entries: Sequence[tuple[str, str]], right: float = WIDTH) -> tuple[list[Mark], float]:
    """Words and their colours, running on over as many lines as they need; and the y just below them."""
    x, labels = left, []
    marks: list[Mark] = []
    for words, colour in entries:
        words = shortened(words, 180)
        width = 14 + 7 * len(words)
        if x > left and x + width > right:
            x, y = left, y + LEGEND_LINE
        marks.append(Boxes([(x, y - 5, 10, 10)], colour))
        labels.append((x + 14, y, words))
        x += width + 12
    return [*marks, Labels(labels, FAINT, 11)], y + 10
