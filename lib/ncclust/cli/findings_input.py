"""Gathering what a run found from its files, which must all belong together."""

from argparse import ArgumentParser, Namespace
from dataclasses import replace
from pathlib import Path

from scipy.sparse import csr_array

from ncclust.cli import joins
from ncclust.cli.finished_run import LISTED, RUN_FILES, RUN_HELP, fill_from_run, is_run
from ncclust.cli.outputs import Outputs
from ncclust.cli.provenance import chained
from ncclust.clustering.neighbour_graph import NeighbourGraph
from ncclust.reads.annotation.products import find_products
from ncclust.reads.io.block_group_file import read_block_groups
from ncclust.reads.io.locus_table import Loci, read_counts, read_loci
from ncclust.reads.io.tag_counts import read_tag_counts
from ncclust.reads.mirnas.mirna_files import read_mirnas
from ncclust.report.findings import Findings
from ncclust.similarity.io.graph_file import read_graph
from ncclust.structures.evidence.item_table import item_table
from ncclust.structures.msa.aligned_cluster_files import read_aligned_clusters
from ncclust.structures.rfam.family_tables import read_families
from ncclust.support.errors import InputError
from ncclust.support.io.run_record import RunRecord, read_dropped, read_record
from ncclust.support.ledger import Ledger

WHOLE_RUNS = ("blockclust", "rnascclust")
FURTHER_FILES = {
    "blocks": "block groups, to draw read profiles",
    "tag_counts": "reads by tag and sample, from blocks; needs --blocks",
    "loci": "the loci's table, from annotate or classify",
    "counts": "reads by locus and sample, from blocks",
    "sequences": "the loci's sequences without flanks, from sequences",
    "candidates": "candidate genes, from classify",
    "mirnas": "the evidence for miRNA calls, from mirnas",
    "comparison": "changes in processing, from compare",
    "alignments": "the clusters' alignments, from refine",
    "folded": "folded alignments, from fold",
    "families": "the clusters' known families, from families",
    "records": "the --record of each earlier stage, for what was read, dropped and warned of",
    "dropped": "lists of what earlier stages left out, where there are no --records",
}


def add_findings_inputs(parser: ArgumentParser) -> None:
    parser.add_argument("clusters", type=Path, metavar="CLUSTERS", help=f"from cluster or refine; {RUN_HELP}")
    parser.add_argument("graph", type=Path, nargs="?", metavar="GRAPH", help="from neighbours; or RUN")
    for name, purpose in FURTHER_FILES.items():
        several = {"nargs": "+", "action": "extend", "default": []} if name in LISTED else {}
        parser.add_argument(f"--{name.replace('_', '-')}", type=Path, metavar="FILE", help=purpose, **several)  # type: ignore[arg-type]


def read_run(run: Path, outputs: Outputs) -> Findings:
    """From a result folder, or its archive."""
    if run.exists() and not is_run(run):
        raise InputError(run, "not a finished run; give the result folder of blockclust or rnascclust, or its archive")
    run.stat()
    return read_findings(Namespace(**dict.fromkeys(RUN_FILES) | {"clusters": run}), outputs)


def read_findings(files: Namespace, outputs: Outputs, with_products: bool = False) -> Findings:
    """Products take a while to find, and only tables and tracks show them."""
    fill_from_run(files, outputs, ("clusters", "graph"), list(FURTHER_FILES))
    graph = read_graph(files.graph)
    findings = Findings(joins.read_clusters_for(files.clusters, graph), graph, _record(files, graph))
    findings = _with_loci(findings, files, with_products) if findings.has_profiles else _without_loci(findings, files)
    if files.folded:
        folded = joins.read_folded_for(files.folded, graph, may_hold_more=True, may_lack=findings.has_profiles)
        findings = replace(findings, folded=folded)
        if not findings.has_profiles:
            findings = replace(findings, item_table=item_table(folded, findings.clusters))
    if files.alignments:
        findings = replace(findings, aligned=read_aligned_clusters(files.alignments))
        joins.require_aligned_members(files.clusters, findings.clusters, findings.aligned)
    if files.families:
        findings = replace(findings, families=read_families(files.families))
        joins.require_same_clustering(files.families, findings.clusters, findings.families or ())
    return findings


def _without_loci(findings: Findings, files: Namespace) -> Findings:
    if path := files.blocks or files.loci or files.counts or files.candidates or files.mirnas or files.comparison:
        raise InputError(path, f"it describes read profiles, but the clusters are of structures; {joins.REMEDY}")
    return findings


def _with_loci(findings: Findings, files: Namespace, with_products: bool) -> Findings:
    graph = findings.graph
    groups = read_block_groups(files.blocks) if files.blocks else None
    loci = read_loci(files.loci) if files.loci else None
    for path, table in ((files.blocks, groups), (files.loci, loci)):
        if table is not None:
            joins.rows_of(path, table, graph, may_hold_more=True)
    findings = replace(findings, groups=groups, loci=loci)
    if groups is not None and loci is not None and set(groups.ids) <= set(loci.ids):
        rows = joins.rows_of(files.loci, loci, groups, may_hold_more=True)
        findings = replace(findings, products=find_products(groups, loci.take(rows))) if with_products else findings
    if files.counts:
        ids, samples, counts = read_counts(files.counts)
        counts = counts[joins.rows_by_id(files.counts, ids, graph.ids, may_hold_more=True)]
        joins.require_same_reads(files.counts, counts, graph.ids, groups, loci)
        findings = replace(findings, samples=samples, counts=counts)
    if files.tag_counts and groups is not None:
        samples, heights = read_tag_counts(files.tag_counts, groups)
        if files.counts and samples != findings.samples:
            raise InputError(files.tag_counts, f"its samples are not those of the counts; {joins.REMEDY}")
        findings = replace(findings, samples=samples, heights=heights)
    elif groups is not None and len(findings.samples) == 1:
        findings = replace(findings, heights=csr_array(groups.tags.height[:, None]))
    if files.sequences:
        findings = replace(findings, sequences=joins.read_sequences_for(files.sequences, graph))
    if files.candidates:
        findings = replace(findings, candidates=joins.read_candidates_for(files.candidates, findings.clusters))
    if files.mirnas:
        findings = replace(findings, mirnas=_mirnas_of(files.mirnas, graph))
    if files.comparison:
        comparison = read_loci(files.comparison, ["changed"])
        joins.require_same_intervals(files.comparison, comparison, graph)
        findings = replace(findings, comparison=comparison)
    return findings


def _mirnas_of(path: Path, graph: NeighbourGraph) -> Loci:
    """A precursor has its own interval, which overlaps that of its locus."""
    mirnas, loci = read_mirnas(path), dict(zip(graph.ids, graph.intervals, strict=True))
    for name, precursor in zip(mirnas.ids, mirnas.intervals, strict=True):
        locus = loci.get(name)
        if not locus or locus.strand != precursor.strand or not locus.overlaps(precursor):
            raise InputError(path, f"the precursor of {name!r} is not at that locus; {joins.REMEDY}")
    return mirnas


def _record(files: Namespace, graph: NeighbourGraph) -> RunRecord:
    dropped = list(dict.fromkeys(item for path in files.dropped or () for item in read_dropped(path)))
    if files.records:
        records = [read_record(path) for path in files.records]
        whole = [path for path, part in zip(files.records, records, strict=True) if part.command in WHOLE_RUNS]
        if len(whole) > 1:
            raise InputError(whole[1], f"this is the record of a second run; {joins.REMEDY}")
        record = chained(records)
        record.ledger.dropped = list(dict.fromkeys([*record.ledger.dropped, *dropped]))
        return record
    ledger, clustered = Ledger(), set(graph.ids)
    for item in dropped:
        if item.id not in clustered:  # and not only left out by a side step such as `compare`
            ledger.drop("items", item.id, item.reason)
    if files.dropped:
        ledger.used["items"], ledger.read["items"] = len(clustered), len(clustered) + len(ledger.dropped)
    return RunRecord("report", ledger=ledger)
