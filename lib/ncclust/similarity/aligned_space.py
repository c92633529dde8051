"""Items that are sequences of vectors, compared by local alignment."""

import functools
from dataclasses import dataclass

import numpy as np

from ncclust.clustering.neighbour_graph import ABSENT
from ncclust.similarity.kmer_index import KmerIndex
from ncclust.similarity.nearest_neighbours import Ranked, ranked_in_parts
from ncclust.similarity.smith_waterman import local_scores
from ncclust.similarity.spaces import Index
from ncclust.similarity.top_k import best_of
from ncclust.support.ragged import Ragged, offsets_of

REVERSAL_THRESHOLD = 7.0  # pairs over this significance (P = 0.001) are also aligned in reverse
REVERSAL_ALLOWANCE = 3.0  # what a reversed alignment may score by chance (P = 0.05)
TARGETS_TRIED = 48
SHUFFLES = 16
TAIL_OVER_MEAN = 1.4  # skewed composition lifts the tail of chance scores this much more than their mean


@dataclass(frozen=True)
class Sequences:
    vectors: Ragged  # as `smith_waterman` takes them, the coordinates in falling order of variance
    seeds: np.ndarray  # the spaced seed at each position, or -1
    chance: float  # turns a score less log(length x length) into a significance
    biases: np.ndarray  # what each item's composition alone adds to a significance

    def span(self, start: int, stop: int) -> tuple[Ragged, np.ndarray]:
        return self.vectors.span(start, stop), self.seeds[self.vectors.offsets[start] : self.vectors.offsets[stop]]


def composition_biases(vectors: Ragged, chance: float) -> np.ndarray:
    """How much better than chance each item matches shuffled copies of itself."""
    rows = np.concatenate(
        [start + _shuffles(size) for start, size in zip(vectors.offsets, vectors.sizes, strict=False)]
    )
    copies = Ragged(offsets_of(np.repeat(vectors.sizes, SHUFFLES)), vectors.values.take(rows, axis=0))
    scores = local_scores(vectors, copies, np.arange(len(copies)).reshape(-1, SHUFFLES))
    excess = scores.mean(axis=1) + chance - 2 * np.log(np.maximum(vectors.sizes, 1)) - np.euler_gamma
    return TAIL_OVER_MEAN * np.maximum(excess, 0)


@functools.lru_cache(maxsize=512)
def _shuffles(size: int) -> np.ndarray:
    return np.random.default_rng(size).permuted(np.tile(np.arange(size), (SHUFFLES, 1)), axis=1).ravel()


def significances(queries: Sequences, start: int, targets: Sequences, candidates: np.ndarray) -> np.ndarray:
    """Minus the log of the probability that unrelated items of these lengths score as well.

    Two items of skewed composition lose the smaller of their biases. Repeats match just as well backwards, which
    homology does not, so what the reversed query achieves beyond chance is taken off too.
    """
    forwards = queries.vectors.span(start, start + len(candidates))
    backwards = Ragged(forwards.offsets[-1] - forwards.offsets[::-1], forwards.values[::-1].copy())
    lengths = targets.vectors.offsets[candidates + 1] - targets.vectors.offsets[candidates]
    biases = np.minimum(queries.biases[start : start + len(candidates), None], targets.biases[candidates])
    offsets = (queries.chance - biases - np.log(np.maximum(forwards.sizes[:, None] * lengths, 1))).astype(np.float32)
    found = local_scores(forwards, targets.vectors, candidates) + offsets
    significant = np.where(found > REVERSAL_THRESHOLD, candidates, ABSENT)
    reversed_found = local_scores(backwards, targets.vectors, significant[::-1])[::-1] + offsets
    return found - np.clip(np.minimum(reversed_found, found) - REVERSAL_ALLOWANCE, 0, None)


def evalues(significance: np.ndarray, searched: int) -> np.ndarray:
    """How many of `searched` unrelated items would score as well."""
    logs = np.clip(-significance, -690, 0, dtype=np.float64)
    return np.multiply(np.exp(logs, out=logs), searched, out=logs)


def best_targets(queries: Sequences, targets: Sequences) -> tuple[np.ndarray, np.ndarray]:
    """Each query's most significant target, or ABSENT, and that significance."""
    index = KmerIndex(targets.vectors, targets.seeds)

    def search(start: int, stop: int) -> Ranked:
        candidates, _ = index.search(*queries.span(start, stop), TARGETS_TRIED)
        return best_of(candidates, significances(queries, start, targets, candidates), 1)

    best, significance = ranked_in_parts(search, len(queries.vectors), 1, "searching")
    return best[:, 0], significance[:, 0]


class AlignedSpace:
    exact_limit, further_tries = 400, 16

    def __init__(self, sequences: Sequences) -> None:
        self.sequences = sequences
        self.size = len(sequences.vectors)

    def rows(self, start: int, stop: int) -> np.ndarray:
        return self.pairs(start, np.tile(np.arange(self.size), (stop - start, 1)))

    def pairs(self, start: int, candidates: np.ndarray) -> np.ndarray:
        return significances(self.sequences, start, self.sequences, candidates)

    def index(self, seed: int) -> Index:
        index = KmerIndex(self.sequences.vectors, self.sequences.seeds)

        def candidates(start: int, stop: int, wanted: int) -> np.ndarray:
            found, _ = index.search(*self.sequences.span(start, stop), wanted + 1)
            is_own = found == np.arange(start, stop)[:, None]
            return np.take_along_axis(found, np.argsort(is_own, axis=1, kind="stable")[:, :wanted], axis=1)

        return candidates
