"""The report's options and files, which `report` and the whole-pipeline commands share."""

from argparse import ArgumentParser, Namespace
from dataclasses import dataclass
from pathlib import Path

from ncclust.formats.outputs import Outputs
from ncclust.formats.tables import write_table
from ncclust.formats.trees import write_newick, write_representatives
from ncclust.report.findings import Findings
from ncclust.report.markdown import FIGURE_FILE, galaxy_markdown
from ncclust.report.page import html_page
from ncclust.report.samples import sample_metrics
from ncclust.stages.options import bounded


@dataclass(frozen=True)
class ReportFiles:
    page: Path
    representatives: Path | None
    tree: Path | None
    multiqc: Path | None


def add_report_options(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("report")
    group.add_argument(
        "--drawn-clusters",
        type=bounded(int, 0, 500),
        default=12,
        metavar="N",
        help="clusters that get a figure of their own; the rest are listed (default: %(default)s)",
    )
    group.add_argument("--markdown", type=Path, metavar="FILE", help="also write the report as Galaxy's tool_markdown")
    group.add_argument(
        "--markdown-files", type=Path, metavar="DIR", help="for its figures (default: the name of FILE with _files)"
    )


def write_report_files(findings: Findings, arguments: Namespace, outputs: Outputs) -> None:
    """Into the folder of a whole-pipeline command."""
    folder = arguments.out
    multiqc = folder / "samples_mqc.tsv" if findings.has_profiles else None
    files = ReportFiles(folder / "report.html", folder / "representatives.tsv", folder / "tree.nwk", multiqc)
    write_report(findings, files, arguments, outputs)


def write_report(findings: Findings, files: ReportFiles, arguments: Namespace, outputs: Outputs) -> None:
    from ncclust.report.story import tell  # loads matplotlib

    report = tell(findings, arguments.drawn_clusters)
    outputs.file(files.page).write_text(html_page(report), encoding="utf-8")
    if arguments.markdown:
        page, figures = galaxy_markdown(report)
        outputs.file(arguments.markdown).write_text(page, encoding="utf-8")
        home = arguments.markdown_files or arguments.markdown.with_name(f"{arguments.markdown.stem}_files")
        folder = outputs.folder(home, FIGURE_FILE.format("*"))
        for name, png in figures.items():
            (folder / name).write_bytes(png)
    if files.representatives:
        write_representatives(outputs.file(files.representatives), findings.ids, findings.members)
    if files.tree:
        write_newick(outputs.file(files.tree), findings.tree)
    if files.multiqc:
        metrics = sample_metrics(findings)
        rows = zip(findings.samples, *(values.tolist() for values in metrics.values()), strict=True)
        write_table(outputs.file(files.multiqc), ("Sample", *metrics), rows)
