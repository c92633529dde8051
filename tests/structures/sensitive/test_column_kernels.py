"""What is computed for each column of a profile, against plain numpy."""

import numpy as np
import pytest

from ncclust.structures.alignment import identities, row_weights
from ncclust.structures.folding.folded import LEAST_RELIABILITY
from ncclust.structures.msa.profile_alignment import FITTED, ColumnProfile, averaged
from ncclust.structures.sensitive.column_profiles import FULL, LOG_SPANS, channels
from ncclust.structures.sensitive.embedding import NEAR, WIDE, column_inputs
from ncclust.support.ragged import Ragged


def random_profile(length, seed):
    random = np.random.default_rng(seed)
    pairs = np.argwhere(np.triu(random.random((length, length)) < 3 / length, 4)).astype(np.int32)
    bases = random.dirichlet([0.4] * 5, length)[:, :4].copy()
    return ColumnProfile(bases, pairs, random.random(len(pairs), np.float32) / 2, FITTED)


def dense(profile):
    matrix = np.zeros((len(profile),) * 2)
    matrix[tuple(profile.pairs.T)] = profile.probabilities
    return matrix


def test_rows_weigh_less_the_more_copies_they_have_in_any_order():
    random = np.random.default_rng(1)
    codes = np.where(random.random((9, 50)) < 0.25, random.integers(6, size=(9, 50)), 1).astype(np.uint8)
    plain = 1 / (np.clip((identities(codes) - 0.6) / 0.4, 0, 1) ** 2).sum(axis=1)
    assert row_weights(codes) == pytest.approx(plain / plain.sum())
    assert row_weights(codes[::-1]).tolist() == row_weights(codes)[::-1].tolist()


def test_channels_share_each_pair_between_the_classes_of_its_span():
    profile = random_profile(150, 1)
    spans = np.log(np.abs(np.subtract.outer(range(150), range(150))).clip(1))
    shares = np.array([dense(profile) * np.interp(spans, LOG_SPANS, one_class) for one_class in np.eye(3)])
    plain = np.hstack([profile.bases, shares.sum(axis=2).T, shares.sum(axis=1).T]).clip(0, 1) * FULL
    assert channels(profile.bases, profile.pairs, profile.probabilities) == pytest.approx(plain, abs=0.501)


def test_inputs_average_within_each_profile():
    random = np.random.default_rng(1)
    profiles = [random.integers(64, size=(length, 10), dtype=np.uint8) for length in (1, 60, 7)]
    plain = []
    for own in (profile / FULL for profile in profiles):
        occupancy, paired = own[:, :4].sum(axis=1), own[:, 4:].sum(axis=1) - 0.5
        bases = own[:, :4] - occupancy[:, None] / 4
        local = np.column_stack([(bases**2).sum(axis=1) / 0.75 - 0.6, paired, 3 * bases])
        for at in range(len(own)):
            near, wide = (local[max(at - reach, 0) : at + reach + 1].mean(axis=0) for reach in (NEAR, WIDE))
            plain.append([*bases[at], *own[at, 4:], occupancy[at] - 1, local[at, 0], *near[:2], *wide, paired[at], 1])
    assert column_inputs(Ragged.of(profiles, profiles[0][:0])) == pytest.approx(np.array(plain), abs=1e-5)


def test_the_aligners_vectors_and_gap_weights_follow_occupancy_and_pairing():
    profile = random_profile(40, 2)
    sides, occupancy = np.column_stack([dense(profile).sum(axis=1), dense(profile).sum(axis=0)]), profile.bases.sum(1)
    paired = sides.sum(axis=1).clip(0, 1)
    bases = (profile.bases - occupancy[:, None] / 4) * np.interp(paired, [0, 1], [1, FITTED.stem_sequence])[:, None]
    vectors = np.column_stack([bases, bases[:, 0] + bases[:, 2], occupancy, (occupancy - paired).clip(0), sides**0.5])
    assert profile.columns.vectors == pytest.approx(vectors, abs=1e-6)
    flanks = np.array([[occupancy[:at].sum(), occupancy[at + 1 :].sum()] for at in range(40)]).T
    costs = [(FITTED.gap_open * occupancy + FITTED.stem_gap_open * paired) / 2, FITTED.gap_extend * occupancy]
    costs += list(FITTED.flank_open * flanks.clip(0, 1) + FITTED.flank_extend * flanks)
    assert -np.log(profile.columns.gaps) == pytest.approx(np.array(costs), abs=1e-6)


def test_spans_and_averages_are_those_of_the_dense_matrices():
    profiles, weights = [random_profile(30, seed) for seed in range(3)], np.array([0.5, 0.3, 0.2])
    assert dense(profiles[0].span(4, 25)).tolist() == dense(profiles[0])[4:25, 4:25].tolist()
    columns = [np.where(np.arange(30) % 7 == shift, -1, np.arange(30) + shift) for shift in range(3)]
    moves = [placed == np.arange(32)[:, None] for placed in columns]
    bases, pairs = np.zeros((32, 4)), np.zeros((32, 32))
    for profile, move, weight in zip(profiles, moves, weights, strict=True):
        bases, pairs = bases + weight * move @ profile.bases, pairs + weight * move @ dense(profile) @ move.T
    mean = averaged(profiles, columns, weights, 32)
    assert mean.bases == pytest.approx(bases)
    assert dense(mean) == pytest.approx(pairs * (pairs >= LEAST_RELIABILITY), abs=1e-6)
