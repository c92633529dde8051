"""The inputs and options of every command that reads or folds alignments."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from ncclust.cli.options import add_names, add_settings, read_settings
from ncclust.structures.alignment import Alignment
from ncclust.structures.folding.batch_folding import FoldSettings
from ncclust.structures.io.alignment_files import UnknownFormat
from ncclust.structures.io.input_settings import InputSettings
from ncclust.structures.io.loading import load_alignments
from ncclust.support.errors import InputError
from ncclust.support.io.text import NotText
from ncclust.support.ledger import Ledger


def add_alignment_inputs(parser: ArgumentParser) -> None:
    parser.add_argument(
        "alignments",
        nargs="+",
        type=Path,
        metavar="ALIGNMENTS",
        help="Stockholm, MAF, Clustal or FASTA files, gzipped or not, or folders of them",
    )
    add_names(parser)
    parser.add_argument(
        "--regions", type=Path, metavar="BED", help="cut these out of MAF, each on its strand and with its orthologs"
    )
    parser.add_argument(
        "--reactivities",
        type=Path,
        metavar="FILE",
        help="SHAPE or DMS values to guide the fold: for each RNA a line >ID, then lines of position and value",
    )
    add_settings(parser, InputSettings, "reading alignments")


def read_alignment_inputs(arguments: Namespace, ledger: Ledger) -> list[Alignment]:
    settings = read_settings(arguments, InputSettings)
    try:
        return load_alignments(
            arguments.alignments, settings, ledger, arguments.name, arguments.regions, arguments.reactivities
        )
    except (NotText, UnknownFormat):
        _refuse_mapped_reads(arguments.alignments)
        raise


def _refuse_mapped_reads(paths: list[Path]) -> None:
    """They are called alignments too."""
    from ncclust.reads.io.bam_stream import mapping_format

    for path in filter(Path.is_file, paths):
        if kind := mapping_format(path):
            problem = f"this is {kind.upper()}, but Stockholm, MAF, Clustal or FASTA is needed here"
            raise InputError(path, f"{problem}; mapped reads belong to ncclust blockclust")


def add_fold_options(parser: ArgumentParser) -> None:
    add_settings(parser, FoldSettings, "folding")


def read_fold_settings(arguments: Namespace) -> FoldSettings:
    return read_settings(arguments, FoldSettings)
