"""A multiple alignment from the alignments of several sequences to one template."""

import numpy as np

from ncclust.similarity.smith_waterman import UNMATCHED
from ncclust.support.compiled import compiled

LEAST_OCCUPANCY = 0.3


def stacked(partners: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """From local alignments to one template, each member's position in each consensus column, or UNMATCHED.

    Insertions and flanks are laid side by side without gaps, and become columns where enough members have them.
    """
    positions = _laid_out(partners, lengths)
    occupancy = (positions != UNMATCHED).mean(axis=0)
    return positions.compress(occupancy >= min(LEAST_OCCUPANCY, occupancy.max()), axis=1)


@compiled
def _laid_out(partners: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    count, width = partners.shape
    room = np.zeros(width + 1, np.int64)  # extra columns before each of the template's
    first, last = np.full(count, -1), np.full(count, -1)
    for member in range(count):
        for column in range(width):
            if partners[member, column] != UNMATCHED:
                if first[member] < 0:
                    first[member] = column
                    room[0] = max(room[0], partners[member, column] - column)
                else:
                    room[column] = max(room[column], partners[member, column] - partners[member, last[member]] - 1)
                last[member] = column
        if last[member] >= 0:
            room[width] = max(room[width], lengths[member] - partners[member, last[member]] - width + last[member])
    # Columns of the template, continued into both flanks.
    flank = room[0]
    columns = np.arange(flank + width + room[width])
    shift = 0
    for column in range(1, len(columns) - flank):
        shift += room[column] if column < width else 0
        columns[flank + column] += shift
    positions = np.full((count, columns[-1] + 1), UNMATCHED, np.int32)
    for member in range(count):
        if first[member] >= 0:
            start, end = partners[member, first[member]], partners[member, last[member]]
            for position in range(start):
                positions[member, columns[flank + first[member] - start + position]] = position
            position = start
            for column in range(first[member], last[member] + 1):
                while position <= partners[member, column]:
                    positions[member, columns[flank + column] - partners[member, column] + position] = position
                    position += 1
            for position in range(end + 1, lengths[member]):
                positions[member, columns[flank + last[member] + position - end]] = position
    return positions
