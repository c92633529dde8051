"""Rounds in which clusters merge, and recruit single items, by the alignment of their profiles."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, islice, repeat

import numpy as np
from scipy.sparse import csr_array

from ncclust.clustering.average_linkage import LinkageSettings
from ncclust.clustering.neighbour_graph import ABSENT, NeighbourGraph
from ncclust.clustering.overlapping_windows import overlapping_pairs
from ncclust.structures.motifs import homology
from ncclust.structures.motifs.motif import MOST_SAMPLED, ItemProfiles, Motif, joined, narrowed
from ncclust.structures.motifs.partners import NO_LINK, best_partners, link_strengths, links_among
from ncclust.structures.msa.consensus_alignment import DEEP
from ncclust.structures.msa.progressive import spread
from ncclust.support.parallel import process_map_in_batches
from ncclust.support.ragged import Ragged, offsets_of, ranks_in_runs, run_starts

PARTNERS_OF_A_GROUP = 12
PARTNERS_OF_AN_ITEM = 3
LONE_PAIR_EVALUE = 0.5  # two single items are compared only if their link is this good
LAST_PAIR_EVALUE = 10.0  # the same in a small input, once nothing else merges
FITTED_SIZE = 1000  # the network gives the log odds in an input of so many items
CAUTION = 1.0  # off the log odds of two clusters, since a false merge spoils both
EVIDENCE_A_MEMBER, MOST_EVIDENCE = 1.6, 8.0  # needed by a group without a seed; chance pairs attract chance members
SURE_ODDS = 2.0
FIRST_ODDS = SURE_ODDS, SURE_ODDS, 0, 0  # sure merges come first, since they make the profiles that decide the others
FEWEST_ITEMS = 150  # smaller inputs count as this large, since the network has seen no smaller ones
TRIAL_ODDS = -2.0  # weaker merges are tried among single items, and stand only if later ones make up for them
LEAST_PROMISE = 3.5, 6.0  # of a single item, and of a group, for the structural alignment; among FITTED_SIZE items
SMALL_INPUT = 400  # up to this many items, every partner is worth that alignment
SCANNING_GROUPS, SCANNING_SIZE = 3, 12  # in a small input, so many groups of this size try all, linked or not
SMALL_SEED, WEAK_LINK = 4, 10.0  # members, and nats beyond an E-value of 1
GROWTH = 2  # members that are added to a seed's profile at once, for each that it has
GUESTS_A_TASK, TASKS_A_BATCH = 128, 32


@dataclass(frozen=True, eq=False)
class Group:
    members: list[int]
    motif: Motif | None = None  # None for a single item
    evidence: float = 0.0  # the summed log odds of the merges that made it


Pair = tuple[Group, Group]  # the larger first
# From pairs, the items' ids and the network's inputs, to the log odds among FITTED_SIZE items.
Judge = Callable[[list[Pair], list[str], np.ndarray], np.ndarray]


def shipped_judge(pairs: list[Pair], ids: list[str], inputs: np.ndarray) -> np.ndarray:
    return homology.shipped_network()(inputs)[:, 0]


def _needed(group: Group) -> float:
    return min(EVIDENCE_A_MEMBER * len(group.members), MOST_EVIDENCE)


class Merging:
    """Items are numbered as in the graph, whose order breaks ties."""

    def __init__(
        self, graph: NeighbourGraph, profiles: ItemProfiles, depths: np.ndarray, judge: Judge = shipped_judge
    ) -> None:
        """`depths` has each item's number of rows."""
        self.graph, self.profiles, self.judge, self.size = graph, profiles, judge, len(graph.ids)
        self.log_depths = np.log(np.minimum(depths, DEEP))
        self.links = link_strengths(graph)
        self.best_links = self.links.max(axis=1).toarray()
        first, second = overlapping_pairs(graph.origins or ())
        overlaps = csr_array((np.ones(len(first), np.float32), (first, second)), (self.size,) * 2)
        self.overlaps = overlaps + overlaps.T
        self.chance = np.log(max(self.size, FEWEST_ITEMS))  # the significance of an E-value of 1
        self.prior, self.is_small = self.chance - np.log(FITTED_SIZE), self.size <= SMALL_INPUT
        self.odds: dict[Pair, float] = {}
        # Such a list is full of relatives, and so says nothing of further ones.
        last = graph.similarities[:, -1] if 0 < graph.similarities.shape[1] < self.size - 1 else np.zeros(self.size)
        self.is_crowded = last > self.chance
        self.links_among = lru_cache(1)(
            lambda items: links_among(list(map(profiles, items)), PARTNERS_OF_A_GROUP, self.chance).tocoo()
        )

    def run(self, seeds: list[list[int]], rounds: int) -> list[Group]:
        """The final groups. A seed that may be chance is dissolved, and the rounds must find it again."""
        seeds = [seed for seed in seeds if not (rounds and self._may_be_chance(seed))]
        motifs = process_map_in_batches(self._seeded, seeds, TASKS_A_BATCH, "building profiles")
        groups = [Group(seed, motif, np.inf) for seed, motif in zip(seeds, motifs, strict=True)]
        groups += [Group([item]) for item in self._single_items(seeds)]
        lone_evalue = LONE_PAIR_EVALUE
        for least in islice(chain(FIRST_ODDS, repeat(TRIAL_ODDS)), rounds if groups else 0):
            self._compare(groups, lone_evalue)
            groups, before = self._merged(groups, least), len(groups)
            if len(groups) == before and least == TRIAL_ODDS:
                if lone_evalue == LAST_PAIR_EVALUE or not self.is_small:
                    break
                lone_evalue = LAST_PAIR_EVALUE
        return [group for group in groups if group.motif and group.evidence >= _needed(group)]

    def _may_be_chance(self, seed: list[int]) -> bool:
        """A few single sequences with weak links. The E-values of alignments hold better."""
        is_weak = self.best_links[seed].max() + NO_LINK <= self.chance + WEAK_LINK
        return len(seed) <= SMALL_SEED and is_weak and not self.log_depths[seed].all()

    def _single_items(self, seeds: list[list[int]]) -> list[int]:
        """Those in no seed, except windows that overlap a member of the seed that they are best linked to."""
        seed_of = np.full(self.size + 1, -1)  # the spare slot takes ABSENT
        for number, members in enumerate(seeds):
            seed_of[members] = number
        is_single, (items, overlapped) = (seed_of[:-1] < 0) & (self.best_links > 0), self.overlaps.nonzero()
        if self.links.nnz:
            linked = seed_of[self.graph.neighbours[items, 0]]
            is_single[items[(linked >= 0) & (linked == seed_of[overlapped])]] = False
        return np.flatnonzero(is_single).tolist()

    def _seeded(self, members: list[int]) -> Motif:
        """A sample is aligned from the best linked member outwards, each batch to the profile of those before."""
        sample = np.array([members[rank] for rank in spread(len(members), MOST_SAMPLED)])
        strengths = np.maximum(self.graph.similarities[sample], 0)[..., None]
        links = (strengths * (self.graph.neighbours[sample, :, None] == sample)).sum(axis=1)
        links += links.T
        order = [int(links.sum(axis=1).argmax())]
        while len(order) < len(sample):
            strength = links[order].sum(axis=0)
            strength[order] = -1
            order.append(int(strength.argmax()))
        motif, *waiting = (Motif.of(item, self.profiles(item)) for item in sample[order].tolist())
        motif = narrowed(motif, waiting)
        while waiting:
            count = GROWTH * len(motif.sample)
            motif, waiting = joined(motif, waiting[:count], self.profiles), waiting[count:]
        return motif

    def _motif(self, group: Group) -> Motif:
        return group.motif or Motif.of(group.members[0], self.profiles(group.members[0]))

    def _candidates(self, members: Ragged, lone_evalue: float) -> tuple[np.ndarray, np.ndarray]:
        """Each group and its best linked partners, the larger first; and the summed strength of their links."""
        sizes, floors = members.sizes, self._unlisted_links(members)
        scanning = np.count_nonzero(sizes[:SCANNING_GROUPS] >= SCANNING_SIZE) * self.is_small
        if scanning:
            floors += csr_array(np.outer(np.arange(len(sizes)) < scanning, np.full(len(sizes), 1e-6)))
        least_lone, count = self.chance - np.log(lone_evalue) - NO_LINK, len(sizes) if scanning else PARTNERS_OF_A_GROUP
        partners, appeal = best_partners(members, self.links, self.overlaps, floors, least_lone, count)
        first, rank = np.nonzero(partners != ABSENT)
        second, appeal = partners[first, rank], appeal[first, rank]
        of_item = (rank < PARTNERS_OF_AN_ITEM) & ((appeal + NO_LINK >= self.chance - 1) | self.is_small)
        chosen = np.where(sizes[first] > 1, rank < PARTNERS_OF_A_GROUP, of_item) | (first < scanning)
        codes = np.minimum(first, second) * len(sizes) + np.maximum(first, second)
        codes, unique = np.unique(codes[chosen], return_index=True)
        return np.array(np.divmod(codes, len(sizes))), (appeal * np.sqrt(sizes[second]))[chosen][unique]

    def _unlisted_links(self, members: Ragged) -> csr_array:
        """The summed links between groups that fill their own members' lists, as one member of each estimates them.

        Without them, a family would fall into more clusters the more copies it has.
        """
        sizes, shape = members.sizes, (len(members),) * 2
        large = np.flatnonzero(sizes >= self.graph.neighbours.shape[1]).tolist()
        crowded = np.array([group for group in large if self.is_crowded[members[group]].mean() > 0.5])
        if len(crowded) < 2:
            return csr_array(shape)
        typical = np.array([members[group][self.best_links[members[group]].argmax()] for group in crowded])
        crowded, links = crowded[typical.argsort()], self.links_among(tuple(np.sort(typical).tolist()))
        first, second = crowded[links.row], crowded[links.col]
        return csr_array((links.data * sizes[first] * sizes[second], (first, second)), shape)

    def _compare(self, groups: list[Group], lone_evalue: float) -> None:
        """Bring `odds` up to date."""
        groups.sort(key=lambda group: (-len(group.members), group.members[0]))
        sizes = np.array([len(group.members) for group in groups])
        members = Ragged(offsets_of(sizes), np.fromiter(chain.from_iterable(group.members for group in groups), int))
        ends, totals = self._candidates(members, lone_evalue)
        pairs = [(groups[one], groups[other]) for one, other in ends.T.tolist()]
        self.odds = {pair: self.odds[pair] for pair in pairs if pair in self.odds}
        fresh = np.flatnonzero([pair not in self.odds for pair in pairs])
        if not len(fresh):
            return
        ends, pairs = ends[:, fresh], [pairs[index] for index in fresh]
        mean = totals[fresh] / sizes[ends].prod(axis=0)
        best, depths = (
            np.add.reduceat(of_items[members.values], members.offsets[:-1]) / sizes
            for of_items in (self.best_links, self.log_depths)
        )
        best = np.maximum(best, LinkageSettings.least_best)
        links = np.column_stack([mean, mean / np.sqrt(best[ends].prod(axis=0))])
        depths = depths[ends].mean(axis=0)
        least = np.where(sizes[ends[1]] > 1, *LEAST_PROMISE[::-1]) + (-np.inf if self.is_small else self.prior)

        def measure(batch: np.ndarray) -> list[list[float] | None]:
            guests = [self._motif(pairs[index][1]) for index in batch]
            return homology.measures(self._motif(pairs[batch[0]][0]), guests, links[batch], least[batch])

        starts = run_starts(ends[0], ranks_in_runs(ends[0]) // GUESTS_A_TASK)
        batches = np.split(np.arange(len(pairs)), np.flatnonzero(starts)[1:])
        rows = [
            row
            for batch in process_map_in_batches(measure, batches, TASKS_A_BATCH, "comparing profiles")
            for row in batch
        ]
        odds, described = np.full(len(pairs), -np.inf), [index for index, row in enumerate(rows) if row]
        if described:
            inputs = np.column_stack([[rows[index] for index in described], depths[described]]).astype(np.float32)
            odds[described] = self.judge([pairs[index] for index in described], self.graph.ids, inputs) - self.prior
        odds -= CAUTION * (sizes[ends[1]] > 2)
        self.odds.update(zip(pairs, odds.tolist(), strict=True))

    def _merged(self, groups: list[Group], least: float) -> list[Group]:
        """From the surest pair down, the smaller group joins the larger, or the group that the larger has joined."""
        guests: dict[Group, list[tuple[Group, float]]] = {}
        gone: dict[Group, Group] = {}
        busy: set[Group] = set()
        for (host, guest), odds in sorted(self.odds.items(), key=lambda entry: -entry[1]):
            if odds < least:
                break
            evidence = host.evidence + guest.evidence + odds
            if odds < 0 and (max(host.evidence, guest.evidence) > 0 or host in busy or evidence < 2 * TRIAL_ODDS):
                continue
            if guest not in gone and (guest not in busy or odds >= SURE_ODDS):
                root, moving = gone.get(host, host), [(guest, odds), *guests.pop(guest, [])]
                guests.setdefault(root, []).extend(moving)
                gone.update((group, root) for group, _ in moving)
            busy.update((host, guest))

        def grown(host: Group) -> Motif:
            return joined(self._motif(host), [self._motif(guest) for guest, _ in guests[host]], self.profiles)

        groups = [group for group in groups if group not in guests and group not in gone]
        motifs = process_map_in_batches(grown, list(guests), TASKS_A_BATCH, "merging profiles")
        for (host, joining), motif in zip(guests.items(), motifs, strict=True):
            members = sorted([*host.members, *(item for guest, _ in joining for item in guest.members)])
            groups.append(Group(members, motif, host.evidence + sum(guest.evidence + odds for guest, odds in joining)))
        return groups
