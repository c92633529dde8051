"""Give each cluster of structured RNAs an alignment, a consensus structure and, if asked, a covariance model.

With the published method the clusters are candidates: a model of each decides who belongs, round after round, which
needs Infernal. With the sensitive method they merge and recruit by their profiles, and are cut to the motif.
The method is that of the neighbours. A finished run keeps its clusters and alignments, so it only gains models.
"""

from argparse import ArgumentParser, Namespace
from dataclasses import replace
from pathlib import Path

from ncclust.cli.finished_run import RUN_HELP, fill_from_run
from ncclust.cli.joins import read_clusters_for, read_folded_for, require_aligned_members
from ncclust.cli.options import add_settings, bounded, read_settings
from ncclust.cli.outputs import Outputs
from ncclust.clustering.greedy_candidates import CandidateSettings
from ncclust.clustering.io.cluster_table import write_clusters
from ncclust.pipelines.refinement import Refined, RefineSettings, from_finished, refine_clusters
from ncclust.similarity.io.graph_file import read_graph
from ncclust.structures.evidence.item_table import item_table
from ncclust.structures.msa import aligned_cluster_files
from ncclust.structures.msa.ortholog_alignments import write_ortholog_alignments
from ncclust.structures.msa.part_bed import write_part_bed
from ncclust.support.errors import UsageError
from ncclust.support.io.tables import write_columns


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("clusters", type=Path, metavar="CLUSTERS", help="from cluster; or RUN")
    parser.add_argument("graph", type=Path, nargs="?", metavar="GRAPH", help=f"from neighbours; {RUN_HELP}")
    parser.add_argument("folded", type=Path, nargs="*", metavar="FOLDED", help="from fold: one file, or all shards")
    parser.add_argument("--out", type=Path, required=True, metavar="FILE", help="each item's final cluster")
    parser.add_argument("--summary", type=Path, metavar="FILE", help="a table with a row for each cluster")
    parser.add_argument("--items", type=Path, metavar="FILE", help="a table with each item's evidence of structure")
    parser.add_argument("--stockholm", type=Path, metavar="FILE", help="all clusters' alignments in one file")
    parser.add_argument("--alignments-dir", type=Path, metavar="DIR", help="each cluster's alignment, as cluster_N.sto")
    parser.add_argument("--orthologs-dir", type=Path, metavar="DIR", help="the same, with the members' orthologs")
    parser.add_argument("--models-dir", type=Path, metavar="DIR", help="each cluster's model, as cluster_N.cm")
    parser.add_argument("--bed", type=Path, metavar="FILE", help="the parts of members with coordinates, as BED")
    parser.add_argument(
        "--min-size",
        type=bounded(int, 0),
        default=RefineSettings.min_size,
        metavar="N",
        help="smaller final clusters are dissolved; the --min-size of cluster does not carry over",
    )
    add_settings(parser, RefineSettings, "refinement")
    add_settings(parser, CandidateSettings, "later rounds of the published method")


def run(arguments: Namespace, outputs: Outputs) -> None:
    fill_from_run(arguments, outputs, ["clusters", "graph", "folded"], ["alignments"])
    alignments = vars(arguments).pop("alignments", None)  # there if the clusters are a run's own
    settings, graph = read_settings(arguments, RefineSettings), read_graph(arguments.graph)
    if (settings.models or settings.calibrate) and not arguments.models_dir:
        raise UsageError("--models and --calibrate need --models-dir, the folder to write the models to")
    settings = replace(settings, models=bool(arguments.models_dir))
    clusters, folded = read_clusters_for(arguments.clusters, graph), read_folded_for(arguments.folded, graph)
    candidates = read_settings(arguments, CandidateSettings)
    if alignments:
        finished = Refined(clusters, aligned_cluster_files.read_aligned_clusters(alignments))
        require_aligned_members(arguments.clusters, clusters, finished.aligned)
        refined = from_finished(finished, graph, folded, settings, candidates)
    else:
        refined = refine_clusters(clusters, graph, folded, settings, candidates)
    write_clusters(outputs.file(arguments.out), refined.clusters.located(graph.intervals))
    if arguments.bed:
        write_part_bed(outputs.file(arguments.bed), refined.aligned, refined.clusters, graph.intervals)
    if arguments.summary:
        aligned_cluster_files.write_cluster_summary(outputs.file(arguments.summary), refined.aligned)
    if arguments.items:
        write_columns(outputs.file(arguments.items), item_table(folded, refined.clusters))
    if arguments.stockholm:
        aligned_cluster_files.write_cluster_stockholm(outputs.file(arguments.stockholm), refined.aligned)
    if arguments.alignments_dir:
        folder = outputs.folder(arguments.alignments_dir, aligned_cluster_files.ALIGNMENT_FILES)
        aligned_cluster_files.write_cluster_alignments(folder, refined.aligned)
    if arguments.orthologs_dir:
        folder = outputs.folder(arguments.orthologs_dir, aligned_cluster_files.ALIGNMENT_FILES)
        write_ortholog_alignments(folder, refined.aligned, folded)
    if arguments.models_dir:
        folder = outputs.folder(arguments.models_dir, aligned_cluster_files.MODEL_FILES)
        aligned_cluster_files.write_cluster_models(folder, refined.aligned)
