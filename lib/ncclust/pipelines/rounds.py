"""RNAscClust's steps 6 to 8: a covariance model for each candidate, a search with it, and again on what is left."""

from dataclasses import dataclass

import numpy as np

from ncclust.clustering.candidates import CandidateSettings, ranked_candidates
from ncclust.clustering.clusters import Clusters
from ncclust.kernel.graph import ABSENT, NeighbourGraph
from ncclust.pipelines.infernal import WITHOUT_FILTER, InfernalError, build_model, search_uncalibrated
from ncclust.structures.consensus_alignment import align_members, texts
from ncclust.structures.folded import Folded
from ncclust.structures.profile_alignment import Profile
from ncclust.structures.progressive import LARGEST_CORE
from ncclust.structures.subtree import FEWEST_LEAVES, best_subtree
from ncclust.support.parallel import spans, thread_map
from ncclust.support.progress import say

# Candidates are taken in waves, so that a large family is modelled by its first few and not by all of its own.
WAVE = 32
SEARCHED_NEIGHBOURS = 20


@dataclass(frozen=True)
class Search:
    """A candidate's model, and the bit score of each item that it found."""

    model: str
    hits: dict[int, float]


class Rounds:
    """Items are numbered as in the graph."""

    def __init__(self, graph: NeighbourGraph, folded: list[Folded], min_bits: float) -> None:
        self.graph, self.folded, self.min_bits = graph, folded, min_bits
        self.available = np.ones(len(folded), bool)
        self.searches: list[Search] = []
        self.failures: list[InfernalError] = []
        self._tried: set[tuple[int, ...]] = set()

    def run(self, first: Clusters, rounds: int, settings: CandidateSettings) -> list[Search]:
        candidates = [self._most_linked(items) for items in first.members().values()]
        for number in range(1, rounds + 1):
            before = self.available.sum()
            for start, stop in spans(len(candidates), WAVE):
                self._take_wave(candidates[start:stop], f"round {number}")
            left = self.available.sum()
            say(f"round {number}: {len(self.searches):,} models so far, {left:,} of {len(self.folded):,} items left")
            if left == before and number > 1:
                break
            candidates = [self._most_linked(items) for items in ranked_candidates(self.graph, settings, self.available)]
        if self.failures and not self.searches:
            raise InfernalError(f"every candidate failed, the first because {self.failures[0]}")
        return self.searches

    def search(self, model: str, items: list[int]) -> dict[int, float]:
        """The best score in each item that reaches the threshold."""
        sequences = {item: self.folded[item].alignment.sequence for item in items}
        hits = search_uncalibrated([model], sequences, self.min_bits, "-g")
        return {int(hit.target.name): hit.score for hit in sorted(hits, key=lambda hit: hit.score)}

    def _most_linked(self, items: np.ndarray) -> list[int]:
        """No more of a candidate than one guide tree takes, in an order that the input's does not change."""
        links = np.isin(self.graph.neighbours[items, :SEARCHED_NEIGHBOURS], items).sum(axis=1)
        ranked = sorted(zip(-links, (self.graph.ids[item] for item in items), items.tolist(), strict=True))
        return [item for _, _, item in ranked[:LARGEST_CORE]]

    def _take_wave(self, candidates: list[list[int]], doing: str) -> None:
        unclaimed = [[item for item in items if self.available[item]] for items in candidates]
        subtrees = dict.fromkeys(thread_map(self._subtree, unclaimed, doing))
        fresh = [subtree for subtree in subtrees if subtree and subtree not in self._tried]
        self._tried.update(fresh)
        for subtree, result in zip(fresh, thread_map(self._attempt, fresh, doing), strict=True):
            if isinstance(result, InfernalError):
                say(f"the candidate of {self.graph.ids[subtree[0]]} is skipped: {result}")
                self.failures.append(result)
            elif len(result.hits) > 1:
                self.searches.append(result)
                self.available[list(result.hits)] = False

    def _subtree(self, items: list[int]) -> tuple[int, ...]:
        if len(items) < FEWEST_LEAVES:
            return ()
        leaves = best_subtree([Profile.of(self.folded[item]) for item in items])
        return tuple(sorted((items[leaf] for leaf in leaves), key=self.graph.ids.__getitem__))

    def _attempt(self, subtree: tuple[int, ...]) -> Search | InfernalError:
        aligned = align_members([self.folded[item] for item in subtree])
        try:
            import os

            rows = texts(aligned.with_orthologs if os.environ.get("POOL") else aligned.members)
            model = build_model(
                "candidate", rows, aligned.structure, *WITHOUT_FILTER, *os.environ.get("BUILD", "").split()
            )
            return Search(model, self._search_outwards(model, list(subtree)))
        except InfernalError as error:
            return error

    def _search_outwards(self, model: str, members: list[int]) -> dict[int, float]:
        """Search the members' neighbours, then those of each new hit that no earlier wave has claimed."""
        hits: dict[int, float] = {}
        searched, frontier = {ABSENT}, members
        while batch := sorted({*frontier, *self.graph.neighbours[frontier, :SEARCHED_NEIGHBOURS].flat} - searched):
            found = self.search(model, batch)
            hits |= found
            searched.update(batch)
            frontier = [item for item in found if self.available[item]]
        return hits
