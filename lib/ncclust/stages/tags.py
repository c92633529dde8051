"""Collapse mapped reads into tags: a BED line for each distinct sequence and position, sorted. The name is
SEQUENCE|reads|mappings, and the score is the position's share of the reads. The input needs no sorting and no index."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

import numpy as np

from ncclust.cli.options import add_settings, read_settings, report_dropped
from ncclust.cli.outputs import Outputs
from ncclust.cli.read_options import add_genome
from ncclust.reads.counting.pooling import joined
from ncclust.reads.counting.read_counts import ReadSettings
from ncclust.reads.io.tag_bed import write_tag_bed
from ncclust.reads.loci.locus_calling import Libraries, pool_samples, read_libraries
from ncclust.support.ledger import Ledger
from ncclust.support.progress import say


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("reads", type=Path, metavar="READS", help="SAM, BAM, CRAM or BED")
    parser.add_argument("--out", type=Path, required=True, metavar="FILE", help="the tags BED")
    add_genome(parser, "the reference of a CRAM file, or of bases written as =")
    add_settings(parser, ReadSettings, "counting reads")


def run(arguments: Namespace, outputs: Outputs) -> None:
    out, ledger = outputs.file(arguments.out), Ledger()
    libraries = Libraries([arguments.reads], (), arguments.genome, read_settings(arguments, ReadSettings))
    samples, names, paths = read_libraries(libraries, ledger)
    parts = [pool_samples([samples.pop(0)], [name], paths[:1], libraries.settings).tags for name in names]
    sample = np.repeat(np.arange(len(parts)), list(map(len, parts))) if len(parts) > 1 else None
    tags = joined(parts)
    write_tag_bed(out, tags, sample, names)
    report_dropped(arguments, outputs, ledger)
    say(f"{ledger.notes['mapped reads']:,} mapped reads in {ledger.used['records']:,} records gave {len(tags):,} tags")
