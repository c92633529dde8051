from collections import Counter

import numpy as np
import pytest

from ncclust.clustering.neighbour_graph import ABSENT
from ncclust.similarity.nearest_neighbours import exact_nearest, indexed_nearest
from ncclust.similarity.neighbour_index import minhash_signatures
from ncclust.similarity.nspdk import Graphs, NspdkSettings, count_features
from ncclust.similarity.spaces import DenseSpace, JointSpace, SparseSpace
from ncclust.similarity.top_k import best_of, most_voted

SIZE = 1500


@pytest.fixture(scope="module")
def spaces():
    random = np.random.default_rng(1)
    family = random.integers(60, size=SIZE)
    labels = np.where(random.random((SIZE, 30)) < 0.1, 4, random.integers(4, size=(60, 30))[family]).ravel()
    tails = np.flatnonzero(np.arange(SIZE * 30) % 30 < 29)
    paths = Graphs(np.arange(SIZE + 1) * 30, labels, tails, tails + 1, np.zeros_like(tails), np.ones(len(labels), bool))
    sparse = SparseSpace(count_features(paths, NspdkSettings(2, 2, False)))
    dense = DenseSpace(random.normal(size=(60, 24))[family] + random.normal(size=(SIZE, 24)))
    return {"sparse": sparse, "dense": dense, "joint": JointSpace([sparse, dense], [0.5, 0.5])}


@pytest.mark.parametrize("kind", ["sparse", "dense", "joint"])
def test_the_index_finds_nearly_all_exact_neighbours(spaces, kind):
    exact, _ = exact_nearest(spaces[kind], 10)
    found, similarities = indexed_nearest(spaces[kind], 30, seed=1)
    assert np.mean([np.isin(true, row[:10]).mean() for true, row in zip(exact, found, strict=True)]) > 0.95
    assert similarities == pytest.approx(np.take_along_axis(spaces[kind].rows(0, SIZE), found, axis=1), abs=1e-5)
    assert all(len({item, *row}) == 31 for item, row in enumerate(found))


@pytest.mark.parametrize("count", [7, SIZE])
def test_exact_search_is_a_sort_of_each_row(spaces, count):
    matrix = spaces["dense"].vectors @ spaces["dense"].vectors.T
    np.fill_diagonal(matrix, -np.inf)
    _, similarities = exact_nearest(spaces["dense"], count)
    np.testing.assert_allclose(similarities, -np.sort(-matrix)[:, : min(count, SIZE - 1)], atol=1e-5)


def test_signatures_are_each_permutations_least_key():
    random = np.random.default_rng(2)
    keys = random.integers(2**30, size=50).astype(np.int32)
    multipliers = random.integers(2**32, size=19).astype(np.uint32)
    expected = [
        [min(int(key) * int(m) % 2**32 for key in part) for m in multipliers] for part in (keys[:20], keys[20:])
    ]
    assert minhash_signatures(np.array([0, 20, 50], np.int32), keys, multipliers).tolist() == expected


def test_selection_breaks_ties_by_position_and_pads():
    items, _ = best_of(np.array([[5, ABSENT, 7, 9]]), np.array([[1.0, 9.0, 2.0, 1.0]]), 4)
    assert items.tolist() == [[7, 5, 9, ABSENT]]
    assert most_voted(np.array([[1, 2, 2, ABSENT, 3, 3, 3]]), np.array([[3]]), 4, 3).tolist() == [[2, 1, ABSENT]]


def test_the_most_voted_are_those_of_a_counter():
    random = np.random.default_rng(1)
    votes, known = random.integers(ABSENT, 12, (30, 25)), random.integers(ABSENT, 12, (30, 2))
    for count in (0, 4, 15):
        for row, left_out, found in zip(votes, known, most_voted(votes, known, 12, count), strict=True):
            ranked = [item for item, _ in Counter(row[~np.isin(row, [ABSENT, *left_out])]).most_common()]
            assert found.tolist() == [*ranked, *[ABSENT] * count][:count]
