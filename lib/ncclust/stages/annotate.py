"""Make the table of loci: each one's interval, reads and blocks, the known gene that it lies in, its gene copies and
its commonest read. Without an annotation, the loci are unlabelled."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from ncclust.cli.options import add_dropped, report_dropped
from ncclust.cli.outputs import Outputs
from ncclust.cli.read_options import add_annotation, add_genome, given_annotation
from ncclust.cli.sample_options import add_sample_counts, write_sample_counts
from ncclust.reads.annotation.known_genes import known_genes
from ncclust.reads.annotation.nearby_genes import nearby_genes
from ncclust.reads.annotation.products import find_products, write_product_counts
from ncclust.reads.io.block_group_file import read_block_groups, write_block_groups
from ncclust.reads.io.genome import Genome
from ncclust.reads.io.locus_table import write_loci
from ncclust.reads.io.tag_counts import read_tag_counts
from ncclust.reads.loci.description import describe_loci
from ncclust.reads.loci.read_support import supporting_samples
from ncclust.support.errors import UsageError
from ncclust.support.ledger import Ledger
from ncclust.support.progress import say


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("groups", type=Path, metavar="GROUPS", help="block groups, from ncclust blocks")
    parser.add_argument("--out", type=Path, required=True, metavar="FILE", help="the table of loci")
    parser.add_argument("--groups-out", type=Path, metavar="FILE", help="write the block groups that are not rejected")
    add_annotation(parser)
    add_genome(parser, "adds the untemplated 3' tail of each locus's commonest read")
    group = parser.add_argument_group("products, such as mir-21-5p, with gene copies counted once")
    group.add_argument("--tag-counts", type=Path, metavar="FILE", help="from blocks; gives the reads by sample")
    group.add_argument("--products", type=Path, metavar="FILE", help="write each product's gene, loci and sequence")
    group.add_argument("--product-counts", type=Path, metavar="FILE", help="write whole reads by product and sample")
    add_sample_counts(parser)
    add_dropped(parser)


def run(arguments: Namespace, outputs: Outputs) -> None:
    if (arguments.product_counts or arguments.sample_counts) and not arguments.tag_counts:
        raise UsageError("--product-counts and --sample-counts need --tag-counts")
    groups, annotation, ledger = read_block_groups(arguments.groups), given_annotation(arguments), Ledger()
    kept, genes = known_genes(groups, annotation, ledger)
    groups = groups if len(kept) == len(groups) else groups.take(kept)
    loci = describe_loci(groups, genes, arguments.genome and Genome(arguments.genome))
    loci = loci.with_columns(nearby_genes(groups, loci, annotation.all_genes))
    if arguments.tag_counts:
        samples, heights = read_tag_counts(arguments.tag_counts, groups)
        loci = loci.with_columns(supporting_samples(groups, heights))
    write_loci(outputs.file(arguments.out), loci)
    if arguments.products or arguments.product_counts or arguments.sample_counts:
        products = find_products(groups, loci)
        if arguments.products:
            write_loci(outputs.file(arguments.products), products)
        if arguments.product_counts:
            write_product_counts(outputs.file(arguments.product_counts), products, samples, heights)
        if arguments.sample_counts:
            write_sample_counts(outputs.folder(arguments.sample_counts), products, samples, heights)
    if arguments.groups_out:
        write_block_groups(outputs.file(arguments.groups_out), groups)
    report_dropped(arguments, outputs, ledger)
    say(f"{sum(map(bool, loci.columns['class'])):,} of {len(loci):,} loci lie in known genes")
