"""Fit the network that decides which clusters merge, to Rfam 14.2 seeds (CC0, curated by the Rfam team).

The rounds of merging run on screens drawn from the seeds, and every pair that they compare is an example. In the first
pass the true families steer them. In the second the first network does, so that the last also learns from its errors.

python -m fitting.homology DATA [--held-out]
"""

import argparse
import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from benchmarks.measure import print_table
from fitting.descent import Adam, network_gradients
from fitting.examples import FOLDS
from fitting.screens import KINDS, Member, draw_screens
from ncclust.clustering.assignment import Clusters
from ncclust.clustering.neighbour_graph import NeighbourGraph
from ncclust.clustering.rules import ClusterSettings, find_clusters
from ncclust.pipelines.neighbour_search import find_neighbours
from ncclust.pipelines.refinement import RefineSettings
from ncclust.structures.encoding import encode_structures
from ncclust.structures.folding.folded import Folded
from ncclust.structures.motifs.homology import MODEL_FILE
from ncclust.structures.motifs.merging import FEWEST_ITEMS, FITTED_SIZE, Group, Pair
from ncclust.structures.motifs.whole_families import whole_families
from ncclust.structures.sensitive.network_fold import fold_sensitive
from ncclust.support.network import Network
from ncclust.support.settings import DEFAULT_SEED, SENSITIVE

MEMBERS, HIDDEN = 4, 8  # networks that are averaged, and the units of each
STEPS, BATCH, RATE, DECAY = 2500, 512, 0.02, 0.3
FALSE_MERGE, SAME_CLAN = 3, 0.5  # the weight of unrelated alignments, and of sequences of two families of a clan
REPORTED = "plain", "distant", "flanked", "alignments"
MOST_WEIGHED = 16  # a pair weighs the root of its smaller group's size, up to this size


@dataclass(frozen=True)
class Screen:
    kind: str
    fold: int
    folded: list[Folded]
    graph: NeighbourGraph
    members: list[Member]

    @classmethod
    def of(cls, kind: str, fold: int, members: list[Member]) -> "Screen":
        folded = [fold_sensitive(member.alignment) for member in members]
        graph = find_neighbours([encode_structures(folded, SENSITIVE)], 0, DEFAULT_SEED).graph
        return cls(kind, fold, folded, graph, members)


class Examples(NamedTuple):
    inputs: np.ndarray
    related: np.ndarray
    weights: np.ndarray
    priors: np.ndarray  # what the screen's size takes off the log odds


def merged(screen: Screen, network: Network | None) -> tuple[Clusters, Examples]:
    """Without a network, relatives merge if their members are linked at all, and nothing else does."""
    members, found = {member.alignment.id: member for member in screen.members}, []

    def judge(pairs: list[Pair], ids: list[str], inputs: np.ndarray) -> np.ndarray:
        def majority(group: Group) -> tuple[str, str]:
            held = (members[ids[item].partition("\t")[0]] for item in group.members)
            return Counter((member.family, member.clan) for member in held).most_common(1)[0][0]

        related, same_clan = np.array([np.equal(majority(host), majority(guest)) for host, guest in pairs]).T
        weights = np.sqrt([min(len(guest.members), MOST_WEIGHED) for _, guest in pairs])
        # A clan's families are homologous, and only alignments are deep enough to tell them apart.
        weights *= np.where(
            related, 1, FALSE_MERGE if KINDS[screen.kind].orthologs else np.where(same_clan, SAME_CLAN, 1)
        )
        prior = np.log(max(len(ids), FEWEST_ITEMS) / FITTED_SIZE)
        found.append(Examples(inputs, related, weights, np.full(len(pairs), prior)))
        return network(inputs)[:, 0] if network else np.where(related, 4 * (inputs[:, 0] + inputs[:, 2]) - 6, -np.inf)

    tight = find_clusters(screen.graph, ClusterSettings())
    clusters, _ = whole_families(tight, screen.graph, screen.folded, RefineSettings().rounds, 0, judge)
    return clusters, pooled(found)


def pooled(parts: Sequence[Examples]) -> Examples:
    return Examples(*map(np.concatenate, zip(*parts, strict=True)))


def fit(examples: Examples) -> Network:
    """Logistic loss. Small networks from different starts are averaged, which is one wider network."""
    random, centre = np.random.default_rng(1), examples.inputs.mean(axis=0)
    inputs, members = np.column_stack([examples.inputs - centre, np.ones(len(examples.inputs))]), []
    for _ in range(MEMBERS):
        shape = inputs.shape[1], HIDDEN
        parts = [np.zeros((shape[0], 1)), random.normal(0, 0.3, shape), random.normal(0, 0.01, (HIDDEN, 1))]
        parts[0][-1] = -4
        network, adam = Network(*parts), Adam(parts, [parts[0], *map(np.zeros_like, parts[1:])], DECAY)
        for step in range(STEPS):
            batch = random.integers(len(inputs), size=BATCH)
            errors = expit(network(inputs[batch])[:, 0] - examples.priors[batch]) - examples.related[batch]
            gradients = network_gradients(network, inputs[batch], (errors * examples.weights[batch])[:, None])
            adam.descend(gradients, RATE * (1 - step / STEPS))
        members.append(parts)
    directs, to_hiddens, from_hiddens = zip(*members, strict=True)
    direct, to_hidden = np.mean(directs, axis=0), np.hstack(to_hiddens)
    biases = (part[-1] - centre @ part[:-1] for part in (to_hidden, direct))
    return Network(direct[:-1], to_hidden[:-1], np.vstack(from_hiddens) / MEMBERS, *biases)


def fit_in_two_passes(screens: list[Screen], first_pass: list[Examples]) -> Network:
    first = fit(pooled(first_pass))
    return fit(pooled([*first_pass, *(merged(screen, first)[1] for screen in screens)]))


def held_out(screens: list[Screen], first_pass: list[Examples]) -> None:
    """Each screen with a network of one pass: fitted to all screens, and to those of the other clans."""
    from sklearn.metrics import adjusted_rand_score

    def ari(screen: Screen, labels: np.ndarray) -> float:
        return adjusted_rand_score(
            [one.family for one in screen.members], np.where(labels > 0, labels, -1 - np.arange(len(labels)))
        )

    fitted, figures = fit(pooled(first_pass)), {kind: [] for kind in REPORTED}  # type: ignore[var-annotated]
    for fold in range(FOLDS):
        blind = fit(pooled([part for part, screen in zip(first_pass, screens, strict=True) if screen.fold != fold]))
        for screen in (screen for screen in screens if screen.fold == fold and screen.kind in REPORTED):
            runs = find_clusters(screen.graph, ClusterSettings()), merged(screen, fitted)[0], merged(screen, blind)[0]
            figures[screen.kind].append([ari(screen, clusters.labels) for clusters in runs])
    header = "Screens", "ari before merging", "clans fitted", "clans held out"
    print_table(header, ((kind, *np.mean(rows, axis=0)) for kind, rows in figures.items()))


def write_network(network: Network) -> None:
    lines = (f'"{name}": {json.dumps(part.round(4).tolist())}' for name, part in asdict(network).items())
    MODEL_FILE.write_text("{\n" + ",\n".join(lines) + "\n}\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder with alignments/")
    parser.add_argument("--held-out", action="store_true", help="score on held-out clans, and write no model")
    arguments, random = parser.parse_args(), np.random.default_rng(1)
    screens = [Screen.of(*screen) for screen in draw_screens(arguments.data, random)]
    first_pass = [merged(screen, None)[1] for screen in screens]
    if arguments.held_out:
        held_out(screens, first_pass)
    else:
        write_network(fit_in_two_passes(screens, first_pass))


if __name__ == "__main__":
    main()
