import numpy as np
import pytest
from scipy.sparse import csr_array

from ncclust.clustering.neighbour_graph import ABSENT
from ncclust.structures.motifs.partners import best_partners
from ncclust.support.ragged import Ragged


@pytest.mark.parametrize("seed", range(5))
def test_partners_are_the_best_by_dense_sums(seed):
    random = np.random.default_rng(seed)
    labels = random.integers(-1, 25, 60)  # items at -1 are in no group
    membership = labels == np.unique(labels[labels >= 0])[:, None]
    members, sizes = Ragged.of(list(map(np.flatnonzero, membership)), np.empty(0, int)), membership.sum(axis=1)
    links, floors = (random.random((n, n)) * 9 * (random.random((n, n)) < 0.06) for n in (60, len(sizes)))
    overlaps = (random.random((60, 60)) < 0.03).astype(float)

    totals = np.maximum(membership @ links @ membership.T, floors)
    is_allowed = (np.maximum.outer(sizes, sizes) > 1) | (totals >= 4)
    is_allowed &= 2 * membership @ overlaps @ membership.T < np.minimum.outer(sizes, sizes)
    expected = totals / np.sqrt(sizes) * is_allowed * (1 - np.eye(len(sizes)))
    best = np.argsort(-expected)[:, :8]
    expected = np.take_along_axis(expected, best, axis=1)

    partners, appeal = best_partners(members, *map(csr_array, (links, overlaps, floors)), 4.0, 8)
    assert appeal == pytest.approx(expected, rel=1e-5)
    assert partners.tolist() == np.where(expected > 0, best, ABSENT).tolist()
