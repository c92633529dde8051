"""Cluster alignments, or single sequences, by conserved sequence and structure: from the input to a report, with an
alignment and a consensus structure for each cluster."""

from argparse import ArgumentParser, Namespace
from dataclasses import asdict, replace
from pathlib import Path

from ncclust.cli.alignment_options import add_alignment_inputs, add_fold_options, read_alignment_inputs
from ncclust.cli.options import add_method, add_neighbour_count, add_settings, read_settings
from ncclust.cli.outputs import Outputs
from ncclust.cli.provenance import command_record
from ncclust.cli.report_files import add_report_options
from ncclust.cli.result_folder import Results
from ncclust.clustering.rules import ClusterSettings
from ncclust.pipelines.refinement import RefineSettings, require_programs
from ncclust.pipelines.rnascclust import RnascClustSettings, rnascclust
from ncclust.report.findings import Findings
from ncclust.structures.evidence.item_table import item_table
from ncclust.structures.io.input_settings import InputSettings
from ncclust.structures.rfam.reference_matches import read_references
from ncclust.support.ledger import Ledger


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
    results, settings, ledger = Results(arguments, outputs), read_settings(arguments, RnascClustSettings), Ledger()
    if settings.refinement.searches(arguments.method):
        settings = replace(settings, refinement=replace(settings.refinement, models=True))
    require_programs(arguments.method, settings.refinement)
    references = read_references(arguments.references) if arguments.references else None
    result = rnascclust(read_alignment_inputs(arguments, ledger), references, arguments.neighbours, settings)

    used = {"method": arguments.method, "input": asdict(read_settings(arguments, InputSettings)), **asdict(settings)}
    findings = Findings(
        result.refined.clusters,
        result.neighbours.graph,
        command_record(arguments, ledger, used),
        folded=result.folded,
        aligned=result.refined.aligned,
        families=result.families,
        item_table=item_table(result.folded, result.refined.clusters),
        has_models=settings.refinement.builds_models,
    )
    results.finish(findings, result.neighbours.listing)
