"""Cluster alignments, or single sequences, by conserved sequence and structure: from the input to a report, with an
alignment and a consensus structure for each cluster."""

from argparse import ArgumentParser, Namespace
from dataclasses import asdict
from pathlib import Path

from ncclust.formats import aligned_clusters
from ncclust.formats.clusters import write_cluster_bed, write_clusters
from ncclust.formats.families import write_families
from ncclust.formats.folded import write_dot_brackets, write_folded
from ncclust.formats.neighbours import write_neighbour_table
from ncclust.formats.outputs import Outputs
from ncclust.formats.runs import write_dropped, write_run
from ncclust.pipelines.clusters import ClusterSettings
from ncclust.pipelines.folding import InputSettings
from ncclust.pipelines.refine import RefineSettings, require_programs
from ncclust.pipelines.rnascclust import RnascClustSettings, rnascclust
from ncclust.report.findings import Findings
from ncclust.stages.alignment_options import add_alignment_inputs, add_fold_options, read_alignment_inputs
from ncclust.stages.options import add_method, add_neighbour_count, add_settings, read_settings, report_dropped
from ncclust.stages.reporting import add_report_options, write_report_files
from ncclust.support.ledger import Ledger
from ncclust.support.progress import say


def add_arguments(parser: ArgumentParser) -> None:
    add_alignment_inputs(parser)
    parser.add_argument("--out", type=Path, required=True, metavar="DIR", help="the folder for the results")
    add_method(parser)
    parser.add_argument(
        "--references",
        type=Path,
        metavar="FILE",
        help="alignments of known families, such as Rfam seeds, to name clusters",
    )
    add_neighbour_count(parser)
    add_fold_options(parser)
    add_settings(parser, ClusterSettings, "clustering")
    add_settings(parser, RefineSettings, "refinement")
    add_report_options(parser)


def run(arguments: Namespace, outputs: Outputs) -> None:
    def file(name: str) -> Path:
        return outputs.file(arguments.out / name)

    families_file = file("families.tsv")  # left unwritten, it removes an earlier run's
    settings, ledger = read_settings(arguments, RnascClustSettings), Ledger()
    require_programs(arguments.method, settings.refinement)
    result = rnascclust(read_alignment_inputs(arguments, ledger), arguments.references, arguments.neighbours, settings)

    (graph, listing), clusters, aligned = result.neighbours, result.refined.clusters, result.refined.aligned
    write_dot_brackets(file("structures.dbn"), result.folded)
    write_folded(file("folded.sto"), result.folded)
    write_neighbour_table(file("neighbours.tsv"), listing)
    write_clusters(file("clusters.tsv"), clusters)
    write_cluster_bed(file("clusters.bed"), clusters, graph.places)
    write_dropped(file("dropped.tsv"), ledger.dropped)
    aligned_clusters.write_cluster_summary(file("cluster_summary.tsv"), aligned)
    folder = outputs.folder(arguments.out / "alignments", aligned_clusters.ALIGNMENT_FILES)
    aligned_clusters.write_cluster_alignments(folder, aligned)
    aligned_clusters.write_cluster_models(
        outputs.folder(arguments.out / "models", aligned_clusters.MODEL_FILES), aligned
    )
    if result.families is not None:
        write_families(families_file, result.families)
    findings = Findings(clusters, graph, ledger, folded=result.folded, aligned=aligned, families=result.families or [])
    write_report_files(findings, arguments, outputs)
    reading = asdict(read_settings(arguments, InputSettings))
    write_run(
        file("run.json"), "rnascclust", {"method": arguments.method, "input": reading, **asdict(settings)}, ledger
    )
    report_dropped(arguments, outputs, ledger)
    say(f"{len(aligned):,} clusters among {len(graph.ids):,} items; see {arguments.out / 'report.html'}")
