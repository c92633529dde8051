"""Find each item's most similar items. Files of one kind are shards; of two kinds, two views of the same items."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from ncclust.formats.features import read_features
from ncclust.formats.neighbours import write_graph, write_neighbour_table
from ncclust.formats.outputs import Outputs
from ncclust.pipelines.neighbours import find_neighbours
from ncclust.stages.options import add_neighbour_count


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("features", type=Path, nargs="+", metavar="FEATURES", help="from the encode commands")
    parser.add_argument("--out", type=Path, required=True, metavar="FILE", help="the neighbour graph (.npz)")
    parser.add_argument("--table", type=Path, metavar="FILE", help="also write the neighbours as a table")
    add_neighbour_count(parser)


def run(arguments: Namespace, outputs: Outputs) -> None:
    features = [read_features(path) for path in arguments.features]
    graph, listing = find_neighbours(features, arguments.neighbours if arguments.table else 0, arguments.seed)
    write_graph(outputs.file(arguments.out), graph)
    if arguments.table:
        write_neighbour_table(outputs.file(arguments.table), listing)
