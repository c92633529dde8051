"""The folder of results that both whole-pipeline commands write, and that `report` can make from the stages' files."""

import operator
import shutil
import zipfile
from argparse import Namespace
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from ncclust.cli.options import LISTED_NEIGHBOURS, report_dropped
from ncclust.cli.outputs import Outputs
from ncclust.cli.report_files import report_writer
from ncclust.clustering.io.cluster_table import write_cluster_bed, write_clusters
from ncclust.clustering.io.tree_files import write_newick, write_representatives
from ncclust.clustering.neighbour_graph import NeighbourGraph
from ncclust.reads.annotation.products import write_product_counts
from ncclust.reads.io.block_group_file import write_block_groups
from ncclust.reads.io.locus_table import write_counts, write_loci, write_sequences
from ncclust.reads.io.tag_counts import write_tag_counts
from ncclust.reads.loci.given_loci import silent_loci
from ncclust.reads.mirnas.mirna_files import write_matures, write_precursors
from ncclust.report.content import counted
from ncclust.report.findings import Findings
from ncclust.report.sample_groups import group_rpm, pooled_rpm
from ncclust.report.sections.sample_metrics import write_multiqc
from ncclust.report.tracks import write_coverage, write_loci_gff
from ncclust.similarity.io.graph_file import write_graph, write_neighbour_table
from ncclust.structures.folding.folded_file import write_dot_brackets, write_folded
from ncclust.structures.msa import aligned_cluster_files
from ncclust.structures.msa.ortholog_alignments import has_orthologs, write_ortholog_alignments
from ncclust.structures.msa.part_bed import write_part_bed
from ncclust.structures.rfam.family_tables import write_families
from ncclust.support.errors import InputError
from ncclust.support.io.run_record import RUN_FILE, files_of_run, read_record, write_dropped, write_record
from ncclust.support.io.tables import write_columns
from ncclust.support.parallel import process_map
from ncclust.support.progress import say, working_on

# Its name, its writer, and what that takes after the path. It is left out if any of that is None.
ResultFile = tuple[str, Callable[..., None], *tuple[Any, ...]]
Writers = dict[str, Callable[[Path], None]]  # by file name; a folder's ends in a slash


class Results:
    """Make it first, so that an unusable folder stops the run at once. It replaces the files of an earlier run."""

    def __init__(self, arguments: Namespace, outputs: Outputs) -> None:
        self._arguments, self._outputs = arguments, outputs
        outputs.reserve(arguments.out)
        self._draft = outputs.folder(arguments.out)
        again = {path.resolve() for path in (arguments.markdown, arguments.archive) if path}
        earlier = files_of_run(arguments.out)
        outputs.remove(path for path in earlier if path.resolve() not in again)
        with suppress(InputError):
            if earlier and (command := read_record(arguments.out / RUN_FILE).command) != arguments.command:
                say(f"warning: when this run ends, it replaces the results of {command} in {arguments.out}")

    def finish(self, findings: Findings, listing: NeighbourGraph) -> None:
        arguments, outputs, out = self._arguments, self._outputs, self._arguments.out.resolve()
        archive = arguments.archive and outputs.file(arguments.archive)
        write_results(self._draft, result_writers(findings, arguments, outputs, listing))
        files = [path.relative_to(out) for path in outputs.files() if path.is_relative_to(out)]
        record = outputs.file(out / RUN_FILE)  # the last file to be moved into place
        write_record(record, findings.record, files)
        if archive:
            write_run_archive(archive, self._draft, findings)
        report_dropped(arguments, outputs, findings.ledger)
        found = f"{counted(len(findings.members), 'cluster')} among {findings.items(len(findings.ids))}"
        outputs.farewell = f"{found}; see {arguments.out / 'report.html'}"


@working_on("preparing the results")
def result_writers(
    findings: Findings, arguments: Namespace, outputs: Outputs, listing: NeighbourGraph | None = None
) -> Writers:
    """Every file that the findings allow. The slowest come first, so that the workers end together."""
    graph, clusters = findings.graph, findings.clusters
    bed = (write_part_bed, findings.aligned) if findings.aligned else (write_cluster_bed,)
    files: list[ResultFile] = [
        ("report.html", report_writer(arguments, outputs), findings),
        ("neighbours.tsv", write_neighbour_table, listing or graph.closest(LISTED_NEIGHBOURS)),
        *(_locus_files if findings.has_profiles else _structure_files)(findings),
        ("graph.npz", write_graph, graph),
        ("clusters.tsv", write_clusters, clusters.located(graph.intervals)),
        ("clusters.bed", *bed, clusters, graph.intervals),
        ("representatives.tsv", write_representatives, findings.ids, findings.members),
        ("tree.nwk", write_newick, findings.tree),
        ("dropped.tsv", write_dropped, findings.ledger.dropped),
        ("families.tsv", write_families, findings.families),
    ]
    return {
        name: partial(_write, write, content) for name, write, *content in files if all(c is not None for c in content)
    }


def _locus_files(findings: Findings) -> Iterator[ResultFile]:
    yield "blocks.txt", write_block_groups, findings.groups
    if len(findings.samples) > 1:
        yield "tag_counts.tsv", write_tag_counts, findings.groups, findings.samples, findings.heights
    yield "loci.tsv", write_loci, findings.loci
    yield "candidates.tsv", write_loci, findings.candidates
    yield "mirnas.tsv", write_loci, findings.mirnas
    yield "precursors.fa", write_precursors, findings.mirnas
    yield "matures.fa", write_matures, findings.mirnas
    yield "comparison.tsv", write_loci, findings.comparison
    yield "counts.tsv", write_counts, [*findings.ids, *silent_loci(findings.ledger)], findings.samples, findings.counts
    yield "products.tsv", write_loci, findings.products
    yield "product_counts.tsv", write_product_counts, findings.products, findings.samples, findings.heights
    if findings.counts is not None:
        yield "samples_mqc.tsv", write_multiqc, findings
    yield "loci.gff3", write_loci_gff, findings
    if findings.groups is not None:
        tracks = [pooled_rpm(findings, findings.groups), *group_rpm(findings).values()]
        for name, rpm in zip(("coverage", "coverage_control", "coverage_case"), tracks, strict=False):
            yield f"{name}_plus.bedgraph", write_coverage, findings.groups, rpm, False
            yield f"{name}_minus.bedgraph", write_coverage, findings.groups, rpm, True
    if findings.loci is not None and findings.sequences is not None:
        sequences = [findings.sequences.get(name, "") for name in findings.loci.ids]
        yield "sequences.fa", write_sequences, findings.loci, sequences


def _structure_files(findings: Findings) -> Iterator[ResultFile]:
    yield "folded.sto", write_folded, findings.folded
    yield "structures.dbn", write_dot_brackets, findings.folded
    yield "items.tsv", write_columns, findings.item_table or None
    yield "cluster_summary.tsv", aligned_cluster_files.write_cluster_summary, findings.aligned
    yield "alignments/", aligned_cluster_files.write_cluster_alignments, findings.aligned
    if has_orthologs(findings.folded or ()):
        yield "alignments_with_orthologs/", write_ortholog_alignments, findings.aligned, findings.folded
    if findings.has_models:
        yield "models/", aligned_cluster_files.write_cluster_models, findings.aligned


def _write(write: Callable[..., None], content: list[Any], path: Path) -> None:
    write(path, *content)


def write_results(folder: Path, writers: Mapping[str, Callable[[Path], None]]) -> None:
    for name in writers:
        if name.endswith("/"):
            (folder / name).mkdir()
    process_map(operator.call, [partial(write, folder / name) for name, write in writers.items()], "writing results")


@working_on("writing the archive")
def write_run_archive(path: Path, folder: Path, findings: Findings) -> None:
    """The folder's files and their record as one zip file. Its bytes do not depend on the time."""
    files = sorted(file.relative_to(folder) for file in folder.rglob("*") if file.is_file())
    write_record(folder / RUN_FILE, findings.record, files)
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name in (*files, Path(RUN_FILE)):
            with (folder / name).open("rb") as source, archive.open(str(name), "w", force_zip64=True) as member:
                shutil.copyfileobj(source, member)
    (folder / RUN_FILE).unlink()
