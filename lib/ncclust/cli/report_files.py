"""The report's options and files, which `report` and the whole-pipeline commands share."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from ncclust.cli.options import bounded
from ncclust.cli.outputs import Outputs
from ncclust.report.findings import Findings
from ncclust.report.render.galaxy_markdown import FIGURE_FILE, galaxy_markdown
from ncclust.report.render.html_page import html_page


def add_report_options(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("report")
    group.add_argument(
        "--drawn-clusters",
        type=bounded(int, 0, 500),
        default=12,
        metavar="N",
        help="clusters drawn in the report's body; the rest open on a click (default: %(default)s)",
    )
    group.add_argument("--markdown", type=Path, metavar="FILE", help="also write the report as Galaxy's tool_markdown")
    group.add_argument(
        "--markdown-files", type=Path, metavar="DIR", help="for its figures (default: the name of FILE with _files)"
    )
    group.add_argument("--archive", type=Path, metavar="FILE", help="also write the run's results as one zip file")


def report_writer(arguments: Namespace, outputs: Outputs) -> Callable[[Path, Findings], None]:
    """Claims the files of the short report now, so that another process may write them."""
    if markdown := arguments.markdown and outputs.file(arguments.markdown):
        home = arguments.markdown_files or arguments.markdown.with_name(f"{arguments.markdown.stem}_files")
        figure_folder = outputs.folder(home, FIGURE_FILE.format("*"))

    def write(page: Path, findings: Findings) -> None:
        from ncclust.cli.galaxy_messages import in_the_forms_words
        from ncclust.report.sections.outline import build_report

        report = build_report(replace(findings, worded=in_the_forms_words), arguments.drawn_clusters)
        page.write_text(html_page(report), encoding="utf-8")
        if markdown:
            text, figures = galaxy_markdown(report)
            markdown.write_text(text, encoding="utf-8")
            for name, png in figures.items():
                (figure_folder / name).write_bytes(png)

    return write
