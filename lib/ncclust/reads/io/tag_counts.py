"""The tag-by-sample table: a row for each tag of the block groups, in their order."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array, vstack

from ncclust.reads.counting.tag_table import HEIGHT_DECIMALS
from ncclust.reads.io.locus_table import read_header
from ncclust.reads.io.tag_bed import LARGEST_COUNT
from ncclust.reads.loci.block_groups import BlockGroups
from ncclust.support.errors import InputError
from ncclust.support.intervals import LAST_POSITION
from ncclust.support.io.fields import read_fields
from ncclust.support.io.lines import Numbers, Texts, format_lines
from ncclust.support.io.tables import cell
from ncclust.support.parallel import spans

LEADING = ("id", "start", "end", "sequence")
REMEDY = "give the block groups and the --tag-counts table of one run of ncclust blocks"
ROWS_PER_BATCH = 2**16


def write_tag_counts(path: Path, groups: BlockGroups, samples: Sequence[str], heights: csr_array) -> None:
    ids = Texts.chosen([cell(name) for name in groups.ids], groups.group_of_tags())
    has_sequences = groups.tags.has_sequences
    with path.open("wb") as file:
        file.write(("\t".join(map(cell, (*LEADING, *samples))) + "\n").encode())
        for first, stop in spans(len(groups.tags), ROWS_PER_BATCH):
            tags, by_sample = groups.tags.take(slice(first, stop)), heights[first:stop].toarray().T
            ends = ["\t"] * (len(samples) - 1) + ["\n"]
            columns: list[Texts | Numbers] = [
                Texts(ids.data, ids.starts[first:stop], ids.ends[first:stop]),
                Numbers(tags.start),
                Numbers(tags.end),
                Texts(tags.text, tags.label_start, tags.label_end if has_sequences else tags.label_start),
                *(Numbers(row, end, HEIGHT_DECIMALS, padded=False) for row, end in zip(by_sample, ends, strict=True)),
            ]
            format_lines(columns, len(tags), lambda lines: file.write(lines.values.data))


def read_tag_counts(path: Path, groups: BlockGroups) -> tuple[list[str], csr_array]:
    """The samples, and the heights of the groups' tags in each. Loci that `groups` lacks are passed over."""
    samples, wanted = read_header(path, LEADING, REMEDY), {cell(name): g for g, name in enumerate(groups.ids)}
    width, done, group = len(LEADING) + len(samples), 0, groups.group_of_tags()
    parts = [csr_array((0, len(samples)))]
    for batch, fields in enumerate(read_fields(path, width)):
        fields = fields.take(np.arange(len(fields)) >= (batch == 0))
        fields.require(fields.widths == width, f"a row needs {width} cells, as the header has")
        ids, which = fields.distinct(0)
        locus = np.array([wanted.get(name, -1) for name in ids], np.int64)[which]
        fields, locus = fields.take(locus >= 0), locus[locus >= 0]
        rows = np.arange(done, done + len(fields))
        fields.require(rows < len(group), f"the block groups do not have this tag; {REMEDY}")
        start, end = (fields.whole_numbers(column, "a position", LAST_POSITION) for column in (1, 2))
        agree = (locus == group[rows]) & (start == groups.tags.start[rows]) & (end == groups.tags.end[rows])
        fields.require(agree, f"the block groups have another tag here; {REMEDY}")
        heights = np.array([fields.numbers(column) for column in range(len(LEADING), width)]).T
        fields.require(
            (heights.min(axis=1) >= 0) & (heights.max(axis=1) <= LARGEST_COUNT), "a cell is not a number of reads"
        )
        parts.append(csr_array(heights))
        done += len(fields)
    if done < len(group):
        raise InputError(path, f"it lacks tags of {groups.ids[group[done]]}; {REMEDY}")
    return samples, vstack(parts, format="csr")
