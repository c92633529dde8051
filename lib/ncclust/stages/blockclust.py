"""Cluster and classify the read profiles of small RNA-seq libraries, from mapped reads to a report. Loci are called
once over all samples. An annotation only names the loci: clusters and predictions never look at it."""

from argparse import ArgumentParser, Namespace
from dataclasses import asdict
from pathlib import Path
from typing import Any

from ncclust.formats.block_groups import write_block_groups
from ncclust.formats.clusters import write_cluster_bed, write_clusters
from ncclust.formats.loci import write_counts, write_loci, write_sequences
from ncclust.formats.neighbours import write_neighbour_table
from ncclust.formats.outputs import Outputs
from ncclust.formats.runs import write_dropped, write_run
from ncclust.formats.tag_counts import write_tag_counts
from ncclust.pipelines.blockclust import BlockClustSettings, blockclust
from ncclust.profiles.blocks import BlockSettings
from ncclust.report.findings import Findings
from ncclust.stages.model_options import add_model, given_model
from ncclust.stages.options import add_method, add_neighbour_count, add_settings, read_settings, report_dropped
from ncclust.stages.read_options import add_annotation, add_genome, add_libraries, given_annotation, given_libraries
from ncclust.stages.reporting import add_report_options, write_report_files
from ncclust.support.ledger import Ledger
from ncclust.support.progress import say


def add_arguments(parser: ArgumentParser) -> None:
    add_libraries(parser)
    parser.add_argument("--out", type=Path, required=True, metavar="DIR", help="the folder for the results")
    add_method(parser)
    add_model(parser)
    add_genome(parser, "adds each locus's folded sequence to the evidence; also the reference of CRAM files")
    add_annotation(parser)
    add_neighbour_count(parser)
    add_settings(parser, BlockClustSettings, "classifying and clustering")
    add_report_options(parser)


def run(arguments: Namespace, outputs: Outputs) -> None:
    def file(name: str) -> Path:
        return outputs.file(arguments.out / name)

    fasta, tag_counts = file("sequences.fa"), file("tag_counts.tsv")  # left unwritten, they remove an earlier run's
    libraries, annotation, ledger = given_libraries(arguments), given_annotation(arguments), Ledger()
    model, settings = given_model(arguments.model, arguments.method), read_settings(arguments, BlockClustSettings)
    blocks = read_settings(arguments, BlockSettings)
    result = blockclust(libraries, annotation, model, blocks, settings, ledger)

    called, loci, clusters, counts = result.called, result.loci, result.clusters, result.called.counts()
    write_loci(file("loci.tsv"), loci)
    write_loci(file("candidates.tsv"), result.candidates)
    write_counts(file("counts.tsv"), loci.ids, called.samples, counts)
    write_block_groups(file("blocks.txt"), called.groups)
    write_clusters(file("clusters.tsv"), clusters)
    write_cluster_bed(file("clusters.bed"), clusters, loci.places)
    write_neighbour_table(file("neighbours.tsv"), result.neighbours.listing)
    write_dropped(file("dropped.tsv"), ledger.dropped)
    if result.sequences is not None:
        write_sequences(fasta, loci, result.sequences)
    if len(called.samples) > 1:
        write_tag_counts(tag_counts, called.groups, called.samples, called.heights)
    findings = Findings(
        clusters, result.neighbours.graph, ledger, called.groups, loci, result.candidates, None, called.samples, counts
    )
    write_report_files(findings, arguments, outputs)

    chosen = {
        "method": model.method,
        "model": "own" if arguments.model else "shipped",
        "genome": bool(libraries.genome),
    }
    parts: dict[str, Any] = {"reads": libraries.settings, "blocks": blocks, "labels": annotation.settings}
    write_run(
        file("run.json"),
        "blockclust",
        chosen | {n: asdict(part) for n, part in parts.items()} | asdict(settings),
        ledger,
    )
    report_dropped(arguments, outputs, ledger)
    say(f"{len(clusters.members()):,} clusters among {len(loci):,} loci; see {arguments.out / 'report.html'}")
