"""Draw the report of a clustering, from a finished run or from the files of its stages.

The clusters and the neighbours are enough. Each further file adds to the report.
"""

import shutil
from argparse import ArgumentParser, Namespace
from pathlib import Path

from ncclust.cli.findings_input import add_findings_inputs, read_findings
from ncclust.cli.outputs import Outputs
from ncclust.cli.report_files import add_report_options
from ncclust.cli.result_folder import result_writers, write_results, write_run_archive
from ncclust.support.errors import UsageError

# Files of the result folder that can be asked for one by one.
FURTHER_OUTPUTS = {
    "representatives": ("representatives.tsv", "the most typical member of each cluster"),
    "tree": ("tree.nwk", "the tree of clusters, in Newick"),
    "multiqc": ("samples_mqc.tsv", "a table of metrics by sample, for MultiQC; needs --counts"),
    "gff": ("loci.gff3", "the loci of read profiles as GFF3, with class, cluster and products"),
    "plus": ("coverage_plus.bedgraph", "the plus strand's coverage in reads per million, as bedGraph; needs --blocks"),
    "minus": ("coverage_minus.bedgraph", "the minus strand's coverage in reads per million; needs --blocks"),
}


def add_arguments(parser: ArgumentParser) -> None:
    add_findings_inputs(parser)
    parser.add_argument("--out", type=Path, required=True, metavar="FILE", help="the report, as one HTML page")
    for option, (_, content) in FURTHER_OUTPUTS.items():
        parser.add_argument(f"--{option}", type=Path, metavar="FILE", help=f"write {content}")
    add_report_options(parser)


def run(arguments: Namespace, outputs: Outputs) -> None:
    findings = read_findings(arguments, outputs, with_products=bool(arguments.gff or arguments.archive))
    writers, wanted = result_writers(findings, arguments, outputs), {"report.html": outputs.file(arguments.out)}
    for option, (name, content) in FURTHER_OUTPUTS.items():
        if path := getattr(arguments, option):
            if name not in writers:
                raise UsageError(f"--{option} cannot be written from these inputs: it is {content}")
            wanted[name] = outputs.file(path)
    folder = outputs.scratch()
    write_results(folder, writers if arguments.archive else {name: writers[name] for name in wanted})
    for name, draft in wanted.items():
        shutil.copyfile(folder / name, draft)
    if arguments.archive:
        write_run_archive(outputs.file(arguments.archive), folder, findings)
