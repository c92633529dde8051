"""The alignment kernel against an enumeration of all alignments."""

from itertools import combinations, pairwise

import numpy as np
import pytest

from ncclust.structures.msa.pair_hmm import (
    LEAST_SUPPORTING,
    UNMATCHED,
    Partners,
    best_path,
    log_total,
    match_probabilities,
    pair_bonus,
)


def chains(height, width):
    for count in range(1, min(height, width) + 1):
        for rows in combinations(range(height), count):
            for columns in combinations(range(width), count):
                yield rows, columns


def side_weight(positions, gaps):
    edge, step, before, after = gaps
    weight = before[positions[0]] * after[positions[-1]]
    for last, following in pairwise(positions):
        if following > last + 1:
            weight *= edge[last + 1] * step[last + 1 : following].prod() * edge[following - 1]
    return weight


@pytest.mark.parametrize("seed", range(12))
def test_probabilities_are_shares_of_the_weight_of_all_alignments(seed):
    random = np.random.default_rng(seed)
    shape = random.integers(1, 7, 2) if seed % 2 else (3, 9 + seed)  # the wide ones take several vectors a row
    scores = random.normal(0, 2 if seed % 3 else 25, shape).astype(np.float32)  # large scores make rows be scaled
    odds, (first, second) = np.exp(scores), (random.uniform(0.3, 1, (4, length)) for length in shape)
    total, expected = 0.0, np.zeros(shape)
    for rows, columns in chains(*shape):
        if not ((np.diff(rows) > 1) & (np.diff(columns) > 1)).any():
            weight = odds[rows, columns].astype(float).prod() * side_weight(rows, first) * side_weight(columns, second)
            expected[rows, columns] += weight
            total += weight
    assert log_total(scores, first, second) == pytest.approx(np.log(total))
    assert match_probabilities(scores, first, second)[0] == pytest.approx(expected / total, abs=1e-6)


def test_long_strong_alignments_do_not_overflow():
    scores, gaps = np.where(np.eye(1500), 6, -1).astype(np.float32), np.full((4, 1500), 0.2)
    assert np.diag(match_probabilities(scores, gaps, gaps)[0]).min() > 0.99


@pytest.mark.parametrize("seed", range(12))
def test_the_best_path_has_the_most_expected_matches(seed):
    random = np.random.default_rng(seed)
    probabilities = random.uniform(0.01, 1, random.integers(1, 7, 2)).astype(np.float32)
    partners = best_path(probabilities)
    rows = np.flatnonzero(partners != UNMATCHED)
    assert (np.diff(partners[rows]) > 0).all()
    best = max(probabilities[chain].sum() for chain in chains(*probabilities.shape))
    assert probabilities[rows, partners[rows]].sum() == pytest.approx(best, abs=1e-3)


def test_unrelated_flanks_lie_against_the_related_part():
    probabilities = np.zeros((6, 11), np.float32)
    probabilities[[2, 3], [4, 5]] = 0.9
    assert best_path(probabilities).tolist() == [2, 3, 4, 5, 6, 7]


def test_the_bonus_sums_over_every_two_pairs():
    random = np.random.default_rng(1)
    probabilities = random.random((9, 13), np.float32) ** 6
    likely = probabilities * (probabilities >= LEAST_SUPPORTING)
    first, second = ((random.integers(0, n, (20, 2)), random.random(20, np.float32)) for n in (9, 13))
    support = np.zeros((9, 13))
    for (i, j), weight in zip(*first, strict=True):
        for (start, end), other_weight in zip(*second, strict=True):
            support[i, start] += weight * other_weight * likely[j, end]
            support[j, end] += weight * other_weight * likely[i, start]
    found = pair_bonus(probabilities, Partners.of(*first, 9), Partners.of(*second, 13), 4, 3)
    assert found == pytest.approx(4 * support / (1 + 3 * support), abs=1e-5)
