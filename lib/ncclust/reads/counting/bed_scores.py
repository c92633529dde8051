"""How many reads a BED line stands for: its score, unless that is a filler or a mapping quality."""

import re
from dataclasses import dataclass, replace

import numpy as np

from ncclust.reads.counting import conventions
from ncclust.reads.counting.conventions import AUTO, ONE, SCORE, NameStyles, Style, UnclearCounts
from ncclust.reads.counting.tag_table import Tags, numbered_labels, position_sets, rounded_heights
from ncclust.support.hashing import Numbering, scrambled
from ncclust.support.vectors import distinct_count

LOWEST_BEST_QUALITY, HIGHEST_QUALITY, NO_QUALITY = 20, 70, 255  # a mapper's best is between the first two, or the last
FILLER, FEWEST_LINES = 1000, 20
GENE_NAME = re.compile(
    r"(?i:mir|let-?7|t?rna|trf|sno|pir|21ur|cluster|locus|gene|peak)|^(ENS|FBgn|FBtr|URS|MI(MAT)?0|RF0|[NX][MR]_|AT.G)"
)
ISOFORM_SHIFT = 3  # nt


@dataclass(frozen=True)
class BedLines:
    tags: Tags  # with the scores as heights
    records: np.ndarray  # RECORD
    is_tag: np.ndarray  # bool: the line states reads and mappings, as `tag_7|405|2` does
    is_spliced: np.ndarray  # bool
    sample: np.ndarray  # an index of `samples`
    samples: list[str]


def counted_lines(lines: BedLines, choice: str) -> Tags:
    tags, records, scores = lines.tags, lines.records, lines.tags.height
    if choice == SCORE or not len(tags):
        return tags
    if choice != ONE and lines.is_tag.mean() > 0.5:
        is_stated = choice != AUTO or not scores.any()
        return replace(tags, height=rounded_heights(tags.reads / tags.mappings)) if is_stated else tags
    styles = NameStyles(records)
    is_raw, has_sequences = styles.share(Style.SEQUENCER, Style.UMI) > 0.5, tags.has_sequences
    are_reads = is_raw or has_sequences or styles.share(Style.STATED, Style.COLLAPSED) > 0.5
    if choice == AUTO and (not are_reads or ":cluster_" in tags.label(0)):
        _require_reads(tags)
    is_flat = not scores.any() or bool((scores == 1).all())
    if choice == AUTO and not is_flat and not _may_be_qualities(scores):
        return tags

    # Where BED has no sequences to tell reads apart, intervals stand in for them.
    position, read = scrambled(tags.interval_keys()), Numbering().add(records["name"].copy())[0]
    distinct, firsts = Numbering().add(position ^ tags.identities() if has_sequences else position)
    copies, hits = np.bincount(distinct), np.bincount(read)[read]
    if choice == AUTO and not is_flat and _scores_are_counts(lines, styles, is_raw, hits, copies.max() > 1):
        return tags
    counted = styles.counted(copies, choice)
    is_counted = conventions.style_mask(counted)[records["style"]]
    if choice == AUTO and styles.lack_counts(counted):
        conventions.require_uncollapsed(tags.take(firsts), len(tags) - len(firsts), has_sequences)
    # A name that recurs in one interval, such as `Exact`, identifies no read.
    if styles.share(Style.PLAIN) > 0.5 or distinct_count(position ^ records["name"]) < 0.99 * len(tags):
        hits = np.where(is_counted, hits, 1)
    reads = np.where(is_counted, records["count"], 1).astype(np.int64)
    tags = replace(tags, height=rounded_heights(reads / hits), reads=reads, mappings=hits)
    if has_sequences or is_counted.any():
        return tags
    if hits.max() == 1:
        return tags.without_labels(np.ones(len(tags), np.bool_))
    return tags.with_labels(*numbered_labels(np.where(hits > 1, position_sets(read, position), position)))


def _may_be_qualities(scores: np.ndarray) -> bool:
    is_quality = (scores % 1 == 0) & ((scores <= HIGHEST_QUALITY) | (scores == NO_QUALITY))
    return bool(is_quality.all() or (scores == FILLER).all())


def _scores_are_counts(lines: BedLines, styles: NameStyles, is_raw: bool, hits: np.ndarray, repeats: bool) -> bool:
    """For scores that may be mapping qualities. False if the names have the counts; a stop if neither is clear."""
    scores, number = lines.tags.height, lines.records["count"]
    # Among counts the greatest is rare, while many reads have the best quality.
    is_capped = scores.max() >= LOWEST_BEST_QUALITY and (scores == scores.max()).sum() >= max(3, len(scores) / 10)
    if styles.share(Style.STATED) > 0.5:
        return bool(scores.all() and not (number % scores).any())
    if is_raw:
        if is_capped:
            return False
        is_suspect = repeats
    elif styles.share(Style.COLLAPSED) > 0.5:
        # The released BlockClust once wrote `id|mappings`, with a height as the score.
        if (number == scores).all() or (number == hits).all():
            return True
        is_suspect = is_capped or bool((number < hits).any())
        if is_suspect and np.count_nonzero((number > 1) & (number != scores)) >= FEWEST_LINES:
            return False
    else:
        is_suspect = is_capped and (repeats or scores.max() == NO_QUALITY) and not lines.tags.has_sequences
    if is_suspect:
        raise UnclearCounts(
            "the scores look like mapping qualities, as bedtools bamtobed writes them, and not like read counts; give "
            "--read-counts one to count each read once, --read-counts name if the number that ends each name is its "
            "count, or --read-counts score"
        )
    return True


def _require_reads(tags: Tags) -> None:
    """Reads are short and pile up. Genes and clusters are long, or lie apart and have a gene's name or filler score."""
    lengths, order = tags.end - tags.start, np.argsort(tags.interval_keys())
    shift = tags.track()[order] << 33
    opens = np.append(True, (tags.start[order] + shift)[1:] >= np.maximum.accumulate(tags.end[order] + shift)[:-1])
    piles = np.bincount(np.cumsum(opens))
    labels = [tags.label(row) for row in order[:: len(order) // 100 + 1]]
    is_gene = np.mean([bool(GENE_NAME.search(label)) for label in labels]) > 0.5 or (tags.height == FILLER).all()
    # Counted tags may be few to a pile, but then they are isoforms, whose ends differ a little.
    shifts = np.maximum(np.diff(tags.start[order] + shift), abs(np.diff(tags.end[order] + shift)))
    are_isoforms = np.ptp(tags.height) > 0 and ((shifts > 0) & (shifts <= ISOFORM_SHIFT)).sum() > len(tags) / 3
    is_apart = piles[piles >= 10].sum() < len(tags) / 2 and not are_isoforms
    is_long = np.count_nonzero(lengths > (50 if is_apart else 200)) > max(3, len(tags) / 8) or lengths.min() > 100
    if is_long or (is_apart and is_gene):
        raise UnclearCounts(
            f"this looks like a list of genes or clusters, such as {labels[0][:40]!r}, and not like reads; give mapped "
            "reads or the BED of ncclust tags here, and genes to --annotation or --loci. If they are reads, give "
            "--read-counts score or --read-counts one"
        )
