"""Base-pair probabilities under a loop model. Both methods use this grammar, with different weights.

An unpaired column has weight 1. A pair has one Boltzmann weight for each loop type that it can close (hairpin, stack,
small interior loop, any loop), and one for each loop type that it can lie in. These seven are its roles. Only the given
candidate pairs can form, and each costs one contiguous pass over the columns.

Each column is scaled so that the partition function of every suffix is 1. No sum can then overflow, whatever the length
and the weights.
"""

from typing import NamedTuple

import numpy as np

from ncclust.support.compiled import compiled
from ncclust.support.simd import LANES, aligned, load, spread, store, total

HAIRPIN, STACK, CLOSES_INTERIOR, CLOSES_LOOP, IN_INTERIOR, IN_LOOP, IN_EXTERIOR = ROLES = range(7)
BLOCK = 4 * LANES  # columns that all pairs of one left end pass over together
INTERIOR_SIDES = LANES  # small interior loops have fewer unpaired columns than this on each side
LONGEST_SIDE = INTERIOR_SIDES - 1
LEAST_SPAN = 4  # between partners
LEAST_PROBABILITY = 1e-12
ONE = np.uint64(1)  # unsigned indices spare numba's test for negative ones
UNDERFLOW = 1e-250


class Ensemble(NamedTuple):
    probabilities: np.ndarray  # of each pair
    roles: np.ndarray  # for each pair, the probability of each of its ROLES
    interiors: np.ndarray  # the expected number of small interior loops, by their two sides, if asked for
    log_partition: float  # against the structure without pairs


def inside_outside(
    length: int, pairs: np.ndarray, weights: np.ndarray, interiors: np.ndarray, counts_interiors: bool = False
) -> Ensemble:
    """`pairs` are sorted int32 rows; `weights` has a row of ROLES for each; `interiors` weighs loops by their sides."""
    return Ensemble(*_ensemble(length, pairs, weights, interiors, counts_interiors))


@compiled
def _ensemble(
    length: int, pairs: np.ndarray, weights: np.ndarray, interiors: np.ndarray, counts_interiors: bool
) -> tuple[np.ndarray, np.ndarray, np.ndarray, float]:
    starts, rights = np.zeros(length + 1, np.int64), np.empty(len(pairs), np.int32)
    for pair in range(len(pairs)):
        starts[pairs[pair, 0] + 1], rights[pair] = pair + 1, pairs[pair, 1]
    for column in range(length):
        starts[column + 1] = max(starts[column + 1], starts[column])
    # Matrices are padded so that every small interior loop has a cell, and to whole vectors.
    size = (length // BLOCK + 1) * BLOCK + LANES
    # In one block, since malloc would give four back to the system each time.
    matrices = _zeros(4 * size, size).reshape(4, size, size)
    loops, enclosed, loops_outside, enclosing = matrices[0], matrices[1], matrices[2], matrices[3]
    runs, runs_before = np.ones((size, INTERIOR_SIDES)), np.ones((size, INTERIOR_SIDES))
    inside, below = np.zeros(len(pairs)), np.empty(len(pairs), np.uint64)
    probabilities, roles = np.zeros(len(pairs)), np.zeros(weights.shape)
    counts, scaled = _zeros(INTERIOR_SIDES, INTERIOR_SIDES), _zeros(INTERIOR_SIDES, INTERIOR_SIDES)
    model = (
        starts,
        rights,
        weights,
        interiors,
        scaled,
        runs,
        runs_before,
        inside,
        below,
        np.empty(length),
        loops,
        enclosed,
    )
    _inside(*model, roles, np.ones(length), np.full(length, len(pairs), np.uint64))
    wanted, exterior = counts[: len(counts) * counts_interiors], np.zeros(length + 1)
    _outside(*model, loops_outside, enclosing, probabilities, roles, wanted, exterior, _zeros(size, LANES))
    log_partition = 0.0
    for column in range(length):
        log_partition -= np.log(runs[column, 1])
    return probabilities, roles, counts, log_partition


@compiled
def _zeros(height: int, width: int) -> np.ndarray:
    zeros = aligned(height * width, np.float64)
    zeros[:] = 0
    return zeros.reshape(height, width)


@compiled(inline="always")
def _interior_sum(matrix: np.ndarray, top: int, left: int, weights: np.ndarray, factors: np.ndarray, row: int) -> float:
    """(matrix[top : top + LANES, left : left + LANES] * weights * factors[row]).sum()"""
    corner, even, odd = top * len(matrix) + np.int64(left), spread(0.0), spread(0.0)
    for step in range(0, LANES, 2):
        even = even + load(matrix, corner + step * len(matrix)) * load(weights, step * LANES)
        odd = odd + load(matrix, corner + (step + 1) * len(matrix)) * load(weights, (step + 1) * LANES)
    return total((even + odd) * load(factors, np.int64(row) * LANES))


@compiled(fastmath=True, _nrt=False)
def _inside(
    starts: np.ndarray,
    rights: np.ndarray,
    weights: np.ndarray,
    interiors: np.ndarray,
    scaled: np.ndarray,  # `interiors` times the scale of their 5' side, in the order of a matrix's cells
    runs: np.ndarray,  # [i, n]: the scale of n columns from i
    runs_before: np.ndarray,  # [j, LONGEST_SIDE - n]: the scale of the n columns before j
    inside: np.ndarray,  # of each pair
    below: np.ndarray,  # the pair on which each pair stacks
    branches: np.ndarray,  # the weight of each pair of the current column, as a branch of a loop
    loops: np.ndarray,  # [i, j]: any content of a loop, from column i up to j
    enclosed: np.ndarray,  # [i, j + INTERIOR_SIDES]: the pair as the inner one of an interior loop
    closings: np.ndarray,  # each pair's inside weight by the four roles in which it closes
    unpaired: np.ndarray,  # [j]: the scale of the columns between the current one and j
    latest: np.ndarray,  # [j]: the last pair seen that ends at j
) -> None:
    length = len(starts) - 1
    for left in range(length - 1, -1, -1):
        for before in range(INTERIOR_SIDES):
            for after in range(INTERIOR_SIDES):
                scaled[before, LONGEST_SIDE - after] = interiors[before, after] * runs[left + 1, before]
        partition, own = 1.0, range(np.uint64(starts[left]), np.uint64(starts[left + 1]))
        for pair in own:
            right = np.uint64(rights[pair])
            last, scale = latest[right - ONE], runs[right, 1]
            # Whether it stacks cannot be foreseen, so there is no branch: a pair that does not is put on itself, at 0.
            below[pair] = last if last < np.uint64(starts[left + 2]) else pair
            stack = inside[below[pair]] * weights[pair, STACK] * scale
            hairpin = unpaired[right] * weights[pair, HAIRPIN] * scale
            interior = _interior_sum(enclosed, left + 1, right, scaled, runs_before, right)
            interior *= weights[pair, CLOSES_INTERIOR] * scale
            loop = loops[np.uint64(left + 1), right] * weights[pair, CLOSES_LOOP] * scale
            closings[pair, HAIRPIN], closings[pair, STACK] = hairpin, stack
            closings[pair, CLOSES_INTERIOR], closings[pair, CLOSES_LOOP] = interior, loop
            inside[pair] = hairpin + stack + interior + loop
            partition += inside[pair] * weights[pair, IN_EXTERIOR]
        scale = 1.0 / partition
        for count in range(1, INTERIOR_SIDES):
            runs[left, count] = runs_before[left + count, LONGEST_SIDE - count] = scale * runs[left + 1, count - 1]
        row, shorter, bare = loops[left, left + 1 : length], loops[left + 1, left + 1 :], unpaired[left + 1 :]
        loops[left, left] = 1.0
        for end in range(len(row)):
            row[end] = scale * shorter[end]
        for end in range(len(bare)):
            bare[end] *= scale
        for pair in own:
            right = np.uint64(rights[pair])
            latest[right] = pair
            inside[pair] = inside[pair] * scale if inside[pair] * scale > UNDERFLOW else 0.0
            enclosed[np.uint64(left), right + np.uint64(INTERIOR_SIDES)] = inside[pair] * weights[pair, IN_INTERIOR]
            branches[pair - np.uint64(starts[left])] = inside[pair] * weights[pair, IN_LOOP]
        _add_branches(left, length, rights[starts[left] : starts[left + 1]], branches, loops)


@compiled(inline="always")
def _add_branches(left: int, length: int, rights: np.ndarray, branches: np.ndarray, loops: np.ndarray) -> None:
    """To the loops from `left`, those that start with its pairs. A block may start too early, where they are 0."""
    size, count = len(loops), 0
    for end in range(left & -BLOCK, length, BLOCK):
        while count < len(rights) and rights[count] + 1 < end + BLOCK:
            count += 1
        at = left * size + end
        a, b, c, d = load(loops, at), load(loops, at + LANES), load(loops, at + 2 * LANES), load(loops, at + 3 * LANES)
        for pair in range(count):
            branch, rest = spread(branches[pair]), (rights[pair] + 1) * size + end
            a, b = a + branch * load(loops, rest), b + branch * load(loops, rest + LANES)
            c, d = c + branch * load(loops, rest + 2 * LANES), d + branch * load(loops, rest + 3 * LANES)
        for offset, sums in enumerate((a, b, c, d)):
            store(loops, at + offset * LANES, sums)


@compiled(inline="always")
def _split_branches(
    left: int,
    length: int,
    rights: np.ndarray,
    branches: np.ndarray,
    loops: np.ndarray,
    loops_outside: np.ndarray,
    around: np.ndarray,
) -> None:
    """The reverse of `_add_branches`. A row of `around` for each pair sums to its outside weight as a branch."""
    size, count = len(loops), 0
    for end in range(left & -BLOCK, length, BLOCK):
        while count < len(rights) and rights[count] + 1 < end + BLOCK:
            count += 1
        for pair in range(count):
            branch, rest, sums = spread(branches[pair]), (rights[pair] + 1) * size + end, load(around, pair * LANES)
            for offset in range(0, BLOCK, LANES):
                outer = load(loops_outside, left * size + end + offset)
                sums = sums + outer * load(loops, rest + offset)
                store(loops_outside, rest + offset, load(loops_outside, rest + offset) + branch * outer)
            store(around, pair * LANES, sums)


@compiled(fastmath=True, _nrt=False)
def _outside(
    starts: np.ndarray,
    rights: np.ndarray,
    weights: np.ndarray,
    interiors: np.ndarray,
    scaled: np.ndarray,
    runs: np.ndarray,
    runs_before: np.ndarray,
    inside: np.ndarray,
    below: np.ndarray,
    branches: np.ndarray,
    loops: np.ndarray,
    enclosed: np.ndarray,
    loops_outside: np.ndarray,
    enclosing: np.ndarray,  # [i + INTERIOR_SIDES, j]: the pair's outside weight as the outer one of an interior loop
    probabilities: np.ndarray,
    roles: np.ndarray,  # arrives holding the closings
    interior_counts: np.ndarray,  # without rows if they are not wanted
    exterior: np.ndarray,  # [i]: the probability that no pair spans the gap before column i
    sums: np.ndarray,  # a vector for each pair of the current column
) -> None:
    length = len(starts) - 1
    exterior[0] = 1.0
    for left in range(length):
        scale = runs[left, 1]
        exterior[left + 1] += exterior[left] * scale
        row, shorter = loops_outside[left, left + 1 : length], loops_outside[left + 1, left + 1 :]
        for end in range(len(row)):
            shorter[end] += scale * row[end]
        for before in range(INTERIOR_SIDES):
            for after in range(INTERIOR_SIDES):
                scaled[LONGEST_SIDE - before, after] = (
                    interiors[before, after] * runs_before[left, LONGEST_SIDE - before]
                )
        first, last = np.uint64(starts[left]), np.uint64(starts[left + 1])
        for pair in range(first, last):
            branches[pair - first] = inside[pair] * weights[pair, IN_LOOP]
            store(sums, np.int64(pair - first) * LANES, spread(0.0))
        _split_branches(left, length, rights[first:last], branches, loops, loops_outside, sums)
        for pair in range(first, last):
            right, around = np.uint64(rights[pair]), total(load(sums, np.int64(pair - first) * LANES))
            branch, following = branches[pair - first], right + ONE
            in_interior = _interior_sum(enclosing, left, following, scaled, runs, following)
            in_interior *= inside[pair] * weights[pair, IN_INTERIOR]
            in_exterior = exterior[left] * inside[pair] * weights[pair, IN_EXTERIOR]
            roles[pair, IN_INTERIOR], roles[pair, IN_LOOP] = in_interior, around * branch
            roles[pair, IN_EXTERIOR] = in_exterior
            probabilities[pair] += in_interior + around * branch + in_exterior
            outside = probabilities[pair] / inside[pair] * scale if probabilities[pair] > LEAST_PROBABILITY else 0.0
            for role in range(IN_INTERIOR):
                roles[pair, role] *= outside
            exterior[following] += in_exterior
            probabilities[below[pair]] += roles[pair, STACK]
            outside *= runs[right, 1]
            loops_outside[np.uint64(left + 1), right] += outside * weights[pair, CLOSES_LOOP]
            outside *= weights[pair, CLOSES_INTERIOR]
            enclosing[np.uint64(left + INTERIOR_SIDES), right] = outside
            for before in range(len(interior_counts)):
                for after in range(INTERIOR_SIDES):
                    cell = LONGEST_SIDE - after
                    flow = outside * interiors[before, after] * runs[left + 1, before] * runs_before[right, cell]
                    interior_counts[before, after] += flow * enclosed[left + 1 + before, rights[pair] + cell]
