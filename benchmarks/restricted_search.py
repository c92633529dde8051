"""What is lost by searching each covariance model only among its members' neighbours, against searching everything.

python -m benchmarks.restricted_search DATA [SET]
"""

import resource
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks.measure import NCCLUST, measure, print_table
from ncclust.clustering.greedy_candidates import CandidateSettings
from ncclust.clustering.rules import ClusterSettings, find_clusters
from ncclust.pipelines.refinement import RefineSettings, clusters_of
from ncclust.similarity.io.graph_file import read_graph
from ncclust.structures.folding.folded_file import read_folded
from ncclust.structures.published.model_rounds import Rounds


def infernal_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def main(data: Path, name: str, scratch: Path) -> None:
    folded, features, neighbours = (scratch / file for file in ("folded.sto", "features.npz", "graph.npz"))
    measure([*NCCLUST, "fold", data / "alignments" / name / "alignments.sto", "--method", "published", "--out", folded])
    measure([*NCCLUST, "encode-structures", folded, "--out", features])
    measure([*NCCLUST, "neighbours", features, "--out", neighbours])
    graph, settings, times = read_graph(neighbours), RefineSettings(), [infernal_seconds()]
    rounds = Rounds(graph, read_folded([folded]), settings.min_bits)
    restricted = rounds.run(find_clusters(graph, ClusterSettings()), settings.rounds, CandidateSettings())
    times.append(infernal_seconds())
    full = [replace(search, hits=rounds.search(search.model, list(range(len(graph.ids))))) for search in restricted]
    times.append(infernal_seconds())

    hits = sum(len(ours.hits.keys() & all_.hits.keys()) for ours, all_ in zip(restricted, full, strict=True))
    labels, clusters = clusters_of(restricted, graph).labels, clusters_of(full, graph).members().values()
    # A member is kept if it lies in the restricted search's cluster that holds most of its fellows.
    members = sum(np.bincount(labels[items], minlength=2)[1:].max() for items in clusters)
    kept = [("hits of the same models", hits, sum(len(search.hits) for search in full))]
    kept += [("members of the final clusters", members, sum(map(len, clusters)))]
    print_table(
        (name, "Restricted", "Full", "Share"), [(what, part, whole, part / whole) for what, part, whole in kept]
    )
    print("Infernal's CPU seconds: {:.0f} restricted, with cmbuild; {:.0f} full, without".format(*np.diff(times)))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(sys.argv[1]), sys.argv[2] if len(sys.argv) > 2 else "cliques-high", Path(folder))
