"""An alignment with its predicted structure, and dot-bracket notation."""

from dataclasses import dataclass, field

import numpy as np

from ncclust.structures.alignment import Alignment
from ncclust.support.compiled import compiled

UNPAIRED = -1
OPENING, CLOSING = b"()"
RELIABILITY_STEPS = 1000
LEAST_RELIABILITY = 0.01


@dataclass(frozen=True, slots=True, eq=False)
class Covariation:
    """The column pairs that covary significantly."""

    pairs: np.ndarray = field(default_factory=lambda: np.empty((0, 2), np.int32))  # left and right column, from 0
    evalues: np.ndarray = field(default_factory=lambda: np.empty(0))  # to three significant digits


@dataclass(frozen=True, slots=True, eq=False)
class Folded:
    alignment: Alignment
    method: str
    pairs: np.ndarray  # int32 rows of left and right column, from 0, sorted; those of LEAST_RELIABILITY or more
    reliabilities: np.ndarray  # float32, one for each pair, in steps of 1 / RELIABILITY_STEPS
    consensus: str  # dot-bracket, over the columns
    structure: str  # dot-bracket, over the sequence of interest without its gaps
    covariation: Covariation | None = None  # None where it was not tested
    score: float | None = None  # the structure score, which files of version 1.0 lack


def reliabilities_of(steps: np.ndarray) -> np.ndarray:
    """From the integers of the folded file, so that writing and reading a fold does not change it."""
    return (steps / RELIABILITY_STEPS).astype(np.float32)


def pairs_of(structure: str) -> np.ndarray:
    """Rows of left and right position, sorted. Raises ValueError if the brackets do not balance."""
    pairs, is_balanced = _matched_brackets(np.frombuffer(structure.encode("ascii", "replace"), np.uint8))
    if not is_balanced:
        raise ValueError("the brackets do not balance")
    return pairs


@compiled
def _matched_brackets(letters: np.ndarray) -> tuple[np.ndarray, bool]:
    count = depth = 0
    for letter in letters:
        count += letter == OPENING
    pairs, unclosed, count = np.empty((count, 2), np.int32), np.empty(count, np.int32), 0
    for position, letter in enumerate(letters):
        if letter == OPENING:
            pairs[count, 0], unclosed[depth] = position, count
            count, depth = count + 1, depth + 1
        elif letter == CLOSING:
            if not depth:
                return pairs, False
            depth -= 1
            pairs[unclosed[depth], 1] = position
    return pairs, depth == 0


def partners_of(structure: str) -> np.ndarray:
    """Each position's partner, or UNPAIRED."""
    partners = np.full(len(structure), UNPAIRED, np.int32)
    left, right = pairs_of(structure).T
    partners[left], partners[right] = right, left
    return partners


def dot_bracket(pairs: np.ndarray, length: int) -> str:
    """The pairs must nest."""
    letters = np.full(length, ord("."), np.uint8)
    letters[pairs[:, 0]], letters[pairs[:, 1]] = OPENING, CLOSING
    return letters.tobytes().decode()
