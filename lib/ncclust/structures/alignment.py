"""A multiple alignment, and the weights of its rows."""

import hashlib
from dataclasses import dataclass, replace

import numpy as np

from ncclust.support.compiled import compiled
from ncclust.support.intervals import Interval

BASES = "ACGU"
AMBIGUOUS, GAP = 4, 5
GAP_LETTER = ord("-")
MOST_COLUMNS = 2000  # of a window, and for the published fold, which is cubic in them
MOST_ROWS_KEPT = 500
WEIGHT_STEP = 2.0**-40

CODE_OF_LETTER = np.full(256, AMBIGUOUS, np.uint8)
CODE_OF_LETTER[list(b"ACGUN-")] = range(6)
_COMPLEMENT = np.frombuffer(bytes.maketrans(b"ACGURYKMBDHVacgurykmbdhv", b"UGCAYRMKVHDBugcayrmkvhdb"), np.uint8)


@dataclass(frozen=True, slots=True, eq=False)
class Alignment:
    """The first row is the sequence of interest. It has at least one residue, as has every column."""

    id: str
    names: tuple[str, ...]
    rows: np.ndarray  # uint8 letters, a row a sequence: upper case, U for T, IUPAC codes kept, "-" for every gap
    interval: Interval | None = None  # of the sequence of interest, on a genome
    origin: Interval | None = None  # on its MAF source, or on the record that it is a window of; for overlaps
    masked: np.ndarray | None = None  # for each residue of interest, whether it is soft-masked; None for no mask
    reactivities: np.ndarray | None = None  # for each residue of interest, normalised; NaN where there is none

    @classmethod
    def of(cls, id: str, names: list[str] | tuple[str, ...], rows: list[str]) -> "Alignment":
        """From rows that are already normalised and equally long."""
        return cls(id, tuple(names), np.frombuffer("".join(rows).encode(), np.uint8).reshape(len(rows), -1))

    @property
    def width(self) -> int:
        return self.rows.shape[1]

    @property
    def codes(self) -> np.ndarray:
        """The rows as 0 to 3 for ACGU, AMBIGUOUS and GAP. Made anew each time, to keep alignments small."""
        return CODE_OF_LETTER.take(self.rows)

    @property
    def residue_columns(self) -> np.ndarray:
        """The column of each residue of the sequence of interest."""
        return (self.rows[0] != GAP_LETTER).nonzero()[0]

    @property
    def sequence(self) -> str:
        """The sequence of interest, without gaps."""
        return self.text(0).replace("-", "")

    @property
    def locus(self) -> Interval | None:
        """Alignments whose loci overlap, on either strand, are the same DNA and do not count as homologs."""
        return self.origin or self.interval

    def text(self, row: int) -> str:
        return self.rows[row].tobytes().decode()

    def with_rows(self, chosen: np.ndarray | list[int]) -> "Alignment":
        """These rows only, without the columns that they leave empty."""
        names = tuple(self.names[row] for row in chosen)
        return replace(self, names=names, rows=without_empty_columns(self.rows[chosen]))


def reverse_complement(rows: np.ndarray) -> np.ndarray:
    return _COMPLEMENT.take(rows[:, ::-1])


def without_empty_columns(rows: np.ndarray) -> np.ndarray:
    occupied = (rows != GAP_LETTER).any(axis=0)
    return rows if occupied.all() else rows.compress(occupied, axis=1)


def content_order(codes: np.ndarray) -> np.ndarray:
    """The first row, then the others sorted by content. It makes results independent of the file's row order."""
    return np.array([0, *sorted(range(1, len(codes)), key=lambda row: codes[row].tobytes())])


def distinct_rows(rows: np.ndarray) -> np.ndarray:
    """Sorted, so that their order does not matter."""
    distinct = sorted({row.tobytes() for row in rows})
    return np.frombuffer(bytearray().join(distinct), np.uint8).reshape(len(distinct), -1)


def thinned(alignment: Alignment, most: int) -> Alignment:
    """The first row and a sample of the distinct others, chosen by hash so that row order does not matter."""
    distinct: dict[bytes, int] = {}
    for row, letters in enumerate(alignment.rows):
        distinct.setdefault(letters.tobytes(), row)
    first, *others = distinct
    others.sort(key=lambda letters: hashlib.sha256(letters).digest())
    return alignment.with_rows(sorted(distinct[letters] for letters in [first, *others][:most]))


def row_weights(codes: np.ndarray) -> np.ndarray:
    """Weights that sum to 1. A group of near-identical rows weighs about as much as one distinct row.

    They are multiples of WEIGHT_STEP, so that their sums are exact, and do not depend on the order of the rows.
    """
    return _row_weights(np.require(codes, np.uint8, ["C", "W"]))


def mean_identity(codes: np.ndarray) -> float:
    """Over the pairs of rows, to three decimals."""
    pairs = len(codes) * (len(codes) - 1)
    return round(float(np.sort(identities(codes), axis=None).sum() - len(codes)) / pairs, 3) if pairs else 1.0


def identities(codes: np.ndarray) -> np.ndarray:
    """Pairwise sequence identity, over the columns where either row has a residue."""
    return _identities(np.require(codes, np.uint8, ["C", "W"]))


@compiled
def _identities(codes: np.ndarray) -> np.ndarray:
    shares = np.ones((len(codes), len(codes)))
    for first in range(len(codes)):
        for second in range(first):
            equal = empty = 0
            for column in range(codes.shape[1]):
                equal += codes[first, column] == codes[second, column]
                empty += (codes[first, column] == GAP) & (codes[second, column] == GAP)
            occupied = codes.shape[1] - empty
            shares[first, second] = shares[second, first] = (equal - empty) / occupied if occupied else 1.0
    return shares


@compiled
def _row_weights(codes: np.ndarray) -> np.ndarray:
    shares, weights, total = _identities(codes), np.empty(len(codes)), 0.0
    for row in range(len(codes)):
        copies = 0.0
        for share in shares[row]:
            copies += _in_steps((max(share - 0.6, 0.0) / 0.4) ** 2)
        weights[row] = _in_steps(1 / copies)
        total += weights[row]
    for row in range(len(codes)):
        weights[row] = _in_steps(weights[row] / total)
    return weights


@compiled
def _in_steps(value: float) -> float:
    return np.rint(value / WEIGHT_STEP) * WEIGHT_STEP


@compiled
def letter_frequencies(codes: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """The weighted share of each code, a row a column."""
    frequencies = np.zeros((codes.shape[1], GAP + 1))
    for row in range(len(codes)):
        for column in range(codes.shape[1]):
            frequencies[column, codes[row, column]] += weights[row]
    return frequencies
