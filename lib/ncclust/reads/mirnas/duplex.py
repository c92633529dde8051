"""The most stable duplex of a short RNA with a stretch near it: a test for a hairpin that costs no folding.

Stacking energies are Turner's (2004). Loops have one cost to open and one to extend, so time is the product of the
two lengths. Bases are coded 0 to 3 for A, C, G and U; a 4 pairs with nothing.
"""

import numpy as np

from ncclust.support.compiled import compiled

UNKNOWN_BASE = 4
BASE_CODES = np.full(256, UNKNOWN_BASE, np.uint8)
BASE_CODES[list(b"ACGT")] = range(4)
LONGEST_MATURE = 22  # of a longer read only so much is paired, since its 3' end may be untrimmed
SHORTEST_LOOP, ANIMAL_LOOP, LONGEST_LOOP = 3, 45, 260
OVERHANG, LOWER_STEM = 2, 14
# In tenths of a kcal/mol. A bulge's cost is net of the stacking across it.
MISMATCH, LOOP_STEP, ASYMMETRY, BULGE, BULGE_STEP = 14, 7, 12, 20, 10
WIDEST_BULGE = 3
DISTANCE_COST = 20  # for each factor of e by which a loop exceeds 20 nt: a wider search finds more by chance
# Shares of a perfect duplex's energy that random flanks seldom reach: for a mature read, and for its whole arm.
CLEAR_DUPLEX, CLEAR_STEM = 0.62, 0.35

_PAIRS = ((1, 2), (2, 1), (2, 3), (3, 2), (0, 3), (3, 0))  # CG, GC, GU, UG, AU, UA
_TURNER = (
    (-24, -33, -21, -14, -21, -21),
    (-33, -34, -25, -15, -22, -24),
    (-21, -25, 13, -5, -14, -13),
    (-14, -15, -5, 3, -6, -10),
    (-21, -22, -14, -6, -11, -9),
    (-21, -24, -13, -10, -9, -13),
)
PAIR_TYPE = np.full((5, 5), -1, np.int64)
PAIR_TYPE[tuple(np.array(_PAIRS).T)] = np.arange(len(_PAIRS))
STACKING = np.array(_TURNER, np.int64)  # by the outer pair, and the inner pair read backwards

# A cell holds its energy in the high bits, so a minimum carries along where the duplex began and its pairs.
ENERGY_UNIT, DIAGONAL_UNIT = 1 << 32, 1 << 8
NO_DUPLEX = 10_000 * ENERGY_UNIT
# What a pair adds to the one outside it, by two bases in a row of the read, and the two that they face, in a row.
_OUTER, _INNER = PAIR_TYPE[:, None, None, :], PAIR_TYPE.T[None, :, :, None]
STEPS = np.where(_INNER < 0, NO_DUPLEX, STACKING[_OUTER, _INNER] * ENERGY_UNIT).reshape(25, 25)
# The fields of a duplex. A diagonal is the sum of two paired positions.
ENERGY, PAIRS, FIRST_DIAGONAL, LAST_DIAGONAL = range(4)
Duplex = tuple[int, int, int, int]


def codes_of(sequence: str) -> np.ndarray:
    return BASE_CODES[np.frombuffer(sequence.encode(), np.uint8)]


@compiled
def best_duplex(codes: np.ndarray, start: int, end: int, low: int, high: int) -> Duplex:
    """Of codes[start:end] with any part of codes[low:high]. All four fields are 0 if none is stable."""
    start, end, low, high = max(start, 0), min(end, len(codes)), max(low, 0), min(high, len(codes))
    while low < high and codes[low] == UNKNOWN_BASE:
        low += 1
    while low < high and codes[high - 1] == UNKNOWN_BASE:
        high -= 1
    width = high - low
    if width <= 0:
        return 0, 0, 0, 0
    # Two rows each of duplexes that end in a pair, and in a loop.
    padded = width + WIDEST_BULGE + 2
    paired, was_paired = np.full(padded, NO_DUPLEX), np.full(padded, NO_DUPLEX)
    looped, was_looped = np.full(padded, NO_DUPLEX), np.full(padded, NO_DUPLEX)
    facing, steps = np.empty(width, np.uint8), np.empty(width, np.int64)
    for k in range(width):
        facing[k] = 5 * codes[low + k] + codes[min(low + k + 1, len(codes) - 1)]
    best, last_diagonal = 0, 0
    for i in range(start, end):
        paired, was_paired, looped, was_looped = was_paired, paired, was_looped, looped
        bases = np.uint64(5 * codes[i - 1] + codes[i])
        # Each of these loops has no branch, and so vectorises.
        for k in range(width):
            opened = min(was_paired[k + 1] + MISMATCH * ENERGY_UNIT, was_paired[k] + BULGE * ENERGY_UNIT)
            uneven = min(was_looped[k], was_looped[k + 2] + LOOP_STEP * ENERGY_UNIT) + ASYMMETRY * ENERGY_UNIT
            looped[k] = min(opened, uneven, was_looped[k + 1] + LOOP_STEP * ENERGY_UNIT)
        for k in range(width):
            steps[k] = STEPS[bases, facing[k]]
        least = best
        for k in range(width):
            cell = min((i + low + k) * DIAGONAL_UNIT, was_looped[k + 1], was_paired[k + 1] + steps[k])
            for skipped in range(WIDEST_BULGE):
                cell = min(cell, was_paired[k + 2 + skipped] + (BULGE + skipped * BULGE_STEP) * ENERGY_UNIT)
            cell = NO_DUPLEX if steps[k] == NO_DUPLEX else cell + 1
            paired[k], least = cell, min(least, cell)
        if least < best:
            best, last_diagonal = least, i + low
            while paired[last_diagonal - i - low] != least:
                last_diagonal += 1
    return best // ENERGY_UNIT, best % DIAGONAL_UNIT, best % ENERGY_UNIT // DIAGONAL_UNIT, last_diagonal


@compiled
def perfect_energy(codes: np.ndarray, start: int, end: int) -> int:
    """Of codes[start:end] with its complement; below 0 whatever the bases."""
    energy = -1
    for i in range(start + 1, end):
        if max(codes[i - 1], codes[i]) < UNKNOWN_BASE:
            energy += STACKING[PAIR_TYPE[codes[i - 1], 3 - codes[i - 1]], PAIR_TYPE[3 - codes[i], codes[i]]]
    return energy


@compiled
def star_of(duplex: Duplex, start: int, end: int) -> tuple[int, int]:
    """Where Dicer would have cut the partner of codes[start:end], with a 3' overhang on each."""
    return duplex[LAST_DIAGONAL] - (end - 1 - OVERHANG), duplex[FIRST_DIAGONAL] - start + OVERHANG + 1


@compiled
def loop_length(duplex: Duplex, start: int, end: int) -> int:
    star_start, star_end = star_of(duplex, start, end)
    return max(star_start - end, start - star_end)


@compiled
def best_hairpin(codes: np.ndarray, start: int, end: int, longest_loop: int) -> Duplex:
    """The likeliest partner of a mature read, on either side of it. Near ones are sought apart, and preferred."""
    end = min(end, start + LONGEST_MATURE)
    best, least, length = (0, 0, 0, 0), 0.0, end - start
    for shortest, longest in ((SHORTEST_LOOP, min(ANIMAL_LOOP, longest_loop)), (ANIMAL_LOOP, longest_loop)):
        for low in (end + shortest, start - longest - length):
            if shortest < longest:
                duplex = best_duplex(codes, start, end, low, low + longest - shortest + length)
                cost = duplex[ENERGY] + DISTANCE_COST * np.log(max(loop_length(duplex, start, end), 20) / 20)
                if cost < least:
                    best, least = duplex, cost
    return best


@compiled
def short_hairpin(codes: np.ndarray, start: int, end: int) -> tuple[int, float]:
    """The energy of a mature read's whole arm in a hairpin of an animal's size, and its share of a perfect stem's."""
    energy, share, reach = 0, 0.0, ANIMAL_LOOP + LONGEST_MATURE + LOWER_STEM
    for first, stop, low, high in (
        (start - LOWER_STEM, end + 4, end + 4 + SHORTEST_LOOP, end + reach),
        (start - 4, end - OVERHANG + LOWER_STEM, start - reach, start - 4 - SHORTEST_LOOP),
    ):
        found = best_duplex(codes, first, stop, low, high)[ENERGY]
        if found < energy:
            energy, share = found, found / perfect_energy(codes, max(first, 0), min(stop, len(codes)))
    return energy, share


@compiled
def likeliest_duplex(
    codes: np.ndarray, start: int, end: int, other_start: int, other_end: int
) -> tuple[Duplex, Duplex]:
    """Of a mature read, then its duplex with another stack. Reads show the other arm better than energy does."""
    low, high = other_start - 3, min(other_end, other_start + LONGEST_MATURE + 3) + 2
    low, high = (max(low, end), high) if other_start > start else (low, min(high, start))
    arms, best = best_duplex(codes, start, end, low, high), best_hairpin(codes, start, end, np.int64(LONGEST_LOOP))
    is_weak = best[ENERGY] > CLEAR_DUPLEX * perfect_energy(codes, start, end)
    if is_weak and short_hairpin(codes, start, end)[1] > CLEAR_STEM:
        best = best_hairpin(codes, start, end, np.int64(ANIMAL_LOOP))
    return arms if arms[ENERGY] < 0.7 * best[ENERGY] else best, arms
