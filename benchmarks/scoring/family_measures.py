"""Families, folds and structure scores of `rnascclust`."""

from collections import Counter
from pathlib import Path
from tempfile import NamedTemporaryFile

import numpy as np
from sklearn.metrics import roc_auc_score

from ncclust.clustering.assignment import UNCLUSTERED
from ncclust.clustering.metrics import VoteSettings, cluster_scores, vote_scores
from ncclust.clustering.neighbour_graph import ABSENT
from ncclust.similarity.io.graph_file import read_neighbours
from ncclust.structures.folding.folded import pairs_of
from ncclust.support.io.tables import read_keyed_table

SMALLEST_FAMILY = 3
SHUFFLES = 5

Pairs = set[tuple[int, int]]


def truth_table(path: Path) -> dict[str, str]:
    """The first two columns of a table without a header."""
    return {cells[0]: cells[1] for cells in (line.split("\t") for line in path.read_text().splitlines())}


def cluster_labels(out: Path, ids: list[str]) -> np.ndarray:
    """An item that the run left out is unclustered."""
    found = {name: row["cluster"] for name, row in read_keyed_table(out / "clusters.tsv", ("id", "cluster")).items()}
    return np.array([int(found.get(name) or UNCLUSTERED) for name in ids])


def listed_neighbours(out: Path, ids: list[str]) -> tuple[np.ndarray, np.ndarray]:
    """Neighbours and similarities among `ids`, closest first. Ties go to the earlier id."""
    own = {"id", *ids}
    with (out / "neighbours.tsv").open() as table, NamedTemporaryFile("w") as rows_of_ids:  # a screen has gigabytes
        rows_of_ids.writelines(line for line in table if line.partition("\t")[0] in own)
        rows_of_ids.flush()
        graph = read_neighbours(Path(rows_of_ids.name))
    known = {name: row for row, name in enumerate(graph.ids)}
    rows, wanted = np.array([known.get(name, ABSENT) for name in ids]), {name: row for row, name in enumerate(ids)}
    renumbered = np.array([*(wanted.get(name, ABSENT) for name in graph.ids), ABSENT])
    neighbours = np.where(rows[:, None] == ABSENT, ABSENT, renumbered[graph.neighbours[rows]])
    similarities = np.where(neighbours == ABSENT, -np.inf, graph.similarities[rows])
    order = np.lexsort((neighbours, -similarities))
    return np.take_along_axis(neighbours, order, 1), np.take_along_axis(similarities, order, 1)


def base_pairs(structure: str) -> Pairs:
    return {(left, right) for left, right in pairs_of(structure).tolist()}


def pair_f1(true: Pairs, called: Pairs) -> float:
    return 2 * len(true & called) / (len(true) + len(called))


def clustering_scores(labels: np.ndarray, truth: np.ndarray) -> dict[str, float]:
    """`family_f1` weighs families alike, so that one large family cannot carry it."""
    cluster_sizes, family_sizes = Counter(labels.tolist()), Counter(truth.tolist())
    best = {family: 0.0 for family, size in family_sizes.items() if size >= SMALLEST_FAMILY}
    for (cluster, family), shared in Counter(zip(labels.tolist(), truth.tolist(), strict=True)).items():
        if cluster != UNCLUSTERED and family in best:
            best[family] = max(best[family], 2 * shared / (cluster_sizes[cluster] + family_sizes[family]))
    ari = next(found.value for found in cluster_scores(labels, truth) if found.measure == "adjusted_rand_index")
    scores = {"ari": ari, "family_f1": np.mean(list(best.values()))}
    if (decoys := np.char.startswith(truth, "decoy")).any():
        scores["decoys_clustered"] = np.mean(labels[decoys] != UNCLUSTERED)
    return scores  # type: ignore[return-value]


def alignment_scores(out: Path, folder: Path) -> dict[str, float]:
    families = truth_table(folder / "labels.tsv")
    ids, truth = list(families), np.array(list(families.values()))
    scores = clustering_scores(cluster_labels(out, ids), truth)

    lines = (out / "structures.dbn").read_text().splitlines()
    folds = {header[1:].split()[0]: structure for header, structure in zip(lines[::3], lines[2::3], strict=True)}
    known = {name: true for name, true in truth_table(folder / "structures.tsv").items() if "(" in true}
    scores["pair_f1"] = float(
        np.mean([pair_f1(base_pairs(true), base_pairs(folds.get(name, ""))) for name, true in known.items()])
    )
    if min(Counter(truth).values()) >= SMALLEST_FAMILY:
        neighbours = listed_neighbours(out, ids)[0]
        votes = (found for seed in range(SHUFFLES) for found in vote_scores(neighbours, truth, VoteSettings(seed=seed)))
        scores["nn_f1"] = float(np.mean([found.value for found in votes if found.measure == "knn_f1"]))
    return scores


def structured_scores(out: Path, folder: Path) -> dict[str, float]:
    labels, items = truth_table(folder / "labels.tsv"), read_keyed_table(out / "items.tsv", ("id", "structure_score"))
    values = np.array([items[name].number("structure_score") if name in items else -1e30 for name in labels])
    return detection_scores(values, np.array(list(labels.values())) == "rna")


def detection_scores(values: np.ndarray, is_rna: np.ndarray) -> dict[str, float]:
    scores = {"auc": roc_auc_score(is_rna, values)}
    for percent in (1, 5):
        scores[f"found_at_{percent}_percent"] = np.mean(values[is_rna] > np.percentile(values[~is_rna], 100 - percent))
    return scores
