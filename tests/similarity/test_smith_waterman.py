from itertools import pairwise

import numpy as np
import pytest

from ncclust.clustering.neighbour_graph import ABSENT
from ncclust.similarity import kmer_index as seeds
from ncclust.similarity.smith_waterman import (
    BIAS,
    GAP_COST,
    GAP_EXTENSION,
    WIDTH,
    dequantised,
    local_alignments,
    local_scores,
    quantised,
)
from ncclust.support.ragged import Ragged


def random_sequences(random, count, longest):
    sequences = [random.normal(0, 0.6, (random.integers(longest), WIDTH)) for _ in range(count)]
    for vectors in sequences:
        vectors[:, BIAS], vectors[:, GAP_COST] = vectors[:, BIAS] / 4 - 0.1, np.abs(vectors[:, GAP_COST]) + 0.05
    return Ragged.of(sequences, np.empty((0, WIDTH), np.float32))


def obvious_score(first, second):
    """Each match follows nothing, the match before it, or an earlier match across a gap in one sequence."""
    matches = first[:, :BIAS] @ second[:, :BIAS].T + first[:, BIAS, None] + second[:, BIAS]
    opening, ending = first[:, GAP_COST, None] + second[:, GAP_COST], np.zeros(matches.shape)
    for i, j in np.ndindex(matches.shape):
        before = [0]
        if i and j:
            before.append(ending[i - 1, j - 1])
            before += [ending[k, j - 1] - opening[k, j - 1] - GAP_EXTENSION * (i - k - 2) for k in range(i - 1)]
            before += [ending[i - 1, k] - opening[i - 1, k] - GAP_EXTENSION * (j - k - 2) for k in range(j - 1)]
        ending[i, j] = matches[i, j] + max(before)
    return ending.max(initial=0)


def test_lanes_give_the_obvious_local_alignment_score():
    random = np.random.default_rng(1)
    sequences = random_sequences(random, 12, 22)
    candidates = random.integers(ABSENT, 12, size=(12, 35))
    expected = [
        [obvious_score(sequences[query], sequences[target]) if target != ABSENT else 0 for target in row]
        for query, row in enumerate(candidates)
    ]
    steps = Ragged(sequences.offsets, quantised(sequences.values))
    errors = local_scores(steps, steps, candidates) - expected
    assert np.abs(errors).max() < 0.1
    assert abs(errors.mean()) < 0.02


def test_a_score_past_the_range_stays_at_its_end():
    vectors = quantised(np.tile([1, 1, 0, 0, 0, 0, 0, 1], (800, 1)))
    scores, partners = local_alignments(vectors, Ragged.of([vectors, vectors[:100]], vectors[:0]))
    assert scores == pytest.approx([655, 200], rel=0.05)
    assert (np.diff(partners[0][partners[0] >= 0]) == 1).all()


def test_the_seed_index_scores_shared_words_by_their_surroundings():
    random = np.random.default_rng(2)
    ancestor = random.normal(0, 0.6, (60, WIDTH))
    vectors = Ragged.of([ancestor + random.normal(0, 0.4, ancestor.shape) for _ in range(6)], np.empty((0, WIDTH)))
    vectors = Ragged(vectors.offsets, quantised(vectors.values))
    # Words stand only where a whole sketch fits.
    words = np.where((np.arange(60) >= seeds.BEFORE) & (np.arange(60) < 40), random.integers(2, size=(6, 60)), -1)
    expected = np.zeros((6, 6))
    for query, here, target, there in np.argwhere((words[:, :, None, None] == words) & (words >= 0)):
        own, other = (
            vectors[item][at - seeds.BEFORE :][:32, : seeds.SKETCHED] for item, at in ((query, here), (target, there))
        )
        decided = np.abs(own) > seeds.DECIDED
        agreement = np.where((own > 0) == (other > 0), 1, -1)[decided].sum() / (decided.sum() + 1) ** 0.5
        rarity = np.log1p((words >= 0).sum() / (words == words[query, here]).sum())
        if agreement > seeds.LEAST_AGREEMENT:
            expected[query, target] += (rarity * (agreement - seeds.CHANCE_AGREEMENT) / 2) ** 2 * 60**-0.4
    flat = words.ravel().astype(np.int32)
    found, scores = seeds.KmerIndex(vectors, flat).search(vectors, flat, 4)
    assert found.tolist() == np.argsort(-expected)[:, :4].tolist()
    assert scores == pytest.approx(-np.sort(-expected)[:, :4], rel=1e-3)


def test_a_traced_alignment_adds_up_to_its_score():
    random = np.random.default_rng(2)
    query, *targets = (random.normal(0, 0.6, (size, WIDTH)).astype(np.float32) for size in random.integers(1, 50, 40))
    for vectors in (query, *targets):
        vectors[:, GAP_COST] = random.uniform(0.1, 1, len(vectors))
    query, targets = quantised(query), list(map(quantised, targets))
    ragged = Ragged.of(targets, query[:0])
    scores, partners = local_alignments(query, ragged)
    assert scores == pytest.approx(local_scores(Ragged.of([query], query[:0]), ragged, np.arange(39)[None])[0])
    query = dequantised(query)
    for target, score, row in zip(map(dequantised, targets), scores, partners, strict=True):
        path = [(i, k) for i, k in enumerate(row) if k >= 0]
        total = sum(query[i, :BIAS] @ target[k, :BIAS] + query[i, BIAS] + target[k, BIAS] for i, k in path)
        for (i, k), (next_i, next_k) in pairwise(path):
            if skipped := next_i - i + next_k - k - 2:
                total -= query[i, GAP_COST] + target[k, GAP_COST] + (skipped - 1) * GAP_EXTENSION
        assert total == pytest.approx(score, abs=0.15)


def test_a_large_index_lengthens_its_seeds_and_still_finds_relatives():
    random = np.random.default_rng(3)
    ancestors = random.normal(0, 0.6, (300, 200, WIDTH))
    copies = quantised(np.repeat(ancestors, 2, axis=0) + random.normal(0, 0.3, (600, 200, WIDTH)))
    vectors, flat = Ragged.of(list(copies), copies[0, :0]), np.repeat(random.integers(8, size=(300, 200)), 2, 0).ravel()
    index = seeds.KmerIndex(vectors, flat.astype(np.int32))
    assert index.signs == 4
    found, _ = index.search(vectors.span(0, 40), flat[: 40 * 200].astype(np.int32), 2)
    assert found.tolist() == [[item, item ^ 1] for item in range(40)]
