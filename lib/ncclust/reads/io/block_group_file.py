"""blockbuster's two output formats. Its `>cluster_7` is our `locus_7`, since clusters here are sets of loci."""

from itertools import pairwise
from pathlib import Path

import numpy as np

from ncclust.reads.counting.tag_table import LONGEST_TAG, Tags
from ncclust.reads.io.tag_bed import parse_extents, parse_tags, require_plain_contigs, tag_columns, tags_of
from ncclust.reads.loci.block_groups import BlockGroups
from ncclust.reads.loci.blockbuster import LONGEST_LOCUS
from ncclust.support.errors import InputError
from ncclust.support.intervals import Interval
from ncclust.support.io.fields import Fields, read_fields
from ncclust.support.io.lines import Numbers, format_lines
from ncclust.support.ragged import Ragged, run_starts

BLOCK = 6
REMEDY = "ncclust blocks makes block groups, with its default of --print 2"


def write_block_groups(path: Path, groups: BlockGroups) -> None:
    """`-print 2`: a line for each tag."""
    headers, done = _headers(groups), 0

    def write(lines: Ragged) -> None:
        nonlocal done
        first, stop = np.searchsorted(groups.offsets, (done, done + len(lines)))
        cuts = lines.offsets[groups.offsets[first:stop] - done].tolist()
        text = lines.values.data
        pieces: list[bytes | memoryview] = [text[: cuts[0]] if cuts else text]
        for header, (start, end) in zip(headers[first:stop], pairwise([*cuts, len(text)]), strict=True):
            pieces += header.encode(), text[start:end]
        file.write(b"".join(pieces))
        done += len(lines)

    with path.open("wb") as file:
        format_lines([*tag_columns(groups.tags, "\t"), Numbers(groups.block, "\n")], len(groups.tags), write)


def write_blocks(path: Path, groups: BlockGroups) -> None:
    """`-print 1`: a line for each block."""
    tags, bounds = groups.tags, groups.block_offsets()
    starts, ends = np.minimum.reduceat(tags.start, bounds[:-1]), np.maximum.reduceat(tags.end, bounds[:-1])
    heights, sizes = groups.block_heights(), np.diff(bounds)
    blocks = pairwise(np.searchsorted(bounds, groups.offsets))
    with path.open("w", encoding="utf-8") as file:
        for header, (chrom, _, _, strand), (first, stop) in zip(
            _headers(groups), groups.intervals, blocks, strict=True
        ):
            file.write(header)
            for number, b in enumerate(range(first, stop), 1):
                file.write(f"{number}\t{chrom}\t{starts[b]}\t{ends[b]}\t{strand}\t{heights[b]:.2f}\t{sizes[b]}\n")


def _headers(groups: BlockGroups) -> list[str]:
    sizes = zip(groups.heights(), np.diff(groups.offsets), groups.block_counts(), strict=True)
    return [
        "\t".join(map(str, (f">{_renamed(name, 'locus_', 'cluster_')}", *interval, f"{height:.2f}", tags, blocks)))
        + "\n"
        for name, interval, (height, tags, blocks) in zip(groups.ids, groups.intervals, sizes, strict=True)
    ]


def _renamed(name: str, old: str, new: str) -> str:
    return new + name.removeprefix(old) if name.startswith(old) else name


def read_block_groups(path: Path) -> BlockGroups:
    ids: list[str] = []
    intervals: list[Interval] = []
    parts, header_lines, stated, tag_lines, blocks = [], *([np.empty(0, np.int64)] for _ in range(4))
    for fields in read_fields(path, 8):
        is_header = fields.begins_with(0, ">")
        headers, body = fields.take(is_header), fields.take(~is_header)
        fields.require(fields.widths >= np.where(is_header, 8, 7), f"not a line of block groups; {REMEDY}")
        first = body.take(np.arange(len(body)) == 0)
        first.require(~np.isnan(first.numbers(1) + first.numbers(4)), f"not a line for a tag; {REMEDY}")
        ids += [_renamed(headers.text(0, row)[1:], "cluster_", "locus_") for row in range(len(headers))]
        intervals += _intervals(headers)
        header_lines.append(headers.lines)
        stated.append(headers.whole_numbers(6, "the number of tags", 2**40))
        parts.append(parse_tags(body))
        tag_lines.append(body.lines)
        blocks.append(body.whole_numbers(BLOCK, "the block", 2**31))
    tags, headers_at, tags_at = tags_of(parts), np.concatenate(header_lines), np.concatenate(tag_lines)
    require_plain_contigs(path, tags)
    offsets = np.append(np.searchsorted(tags_at, headers_at), len(tags))
    if offsets[0]:
        raise InputError(path, f"a tag comes before any header such as >cluster_1; {REMEDY}", int(tags_at[0]))
    sizes, first_use = np.diff(offsets), {name: group for group, name in reversed(list(enumerate(ids)))}
    is_named = np.array([bool(name) and first_use[name] == group for group, name in enumerate(ids)], np.bool_)
    for holds, problem in (
        (is_named, "the id is empty or repeated; to pool samples, give them all to one run of ncclust blocks"),
        ((sizes == np.concatenate(stated)) & (sizes > 0), "the group lacks tags, or has too many; was the file cut?"),
    ):
        if not holds.all():
            raise InputError(path, problem, int(headers_at[holds.argmin()]))
    if not (fits := _lie_within(tags, intervals, sizes)).all():
        problem = f"the tag lies outside its group, or is over {LONGEST_TAG} nt long; {REMEDY}"
        raise InputError(path, problem, int(tags_at[fits.argmin()]))
    return _in_block_order(BlockGroups(ids, intervals, offsets, tags, np.concatenate(blocks)))


def _intervals(headers: Fields) -> list[Interval]:
    starts, ends, minus = parse_extents(headers, 2)
    problem = f"the group is over the limit of {LONGEST_LOCUS:,} nt; ncclust blocks splits such groups"
    headers.require(ends - starts <= LONGEST_LOCUS, problem)
    extents = zip(starts.tolist(), ends.tolist(), minus.tolist(), strict=True)
    return [Interval(headers.text(1, row), start, end, "+-"[sign]) for row, (start, end, sign) in enumerate(extents)]


def _lie_within(tags: Tags, intervals: list[Interval], sizes: np.ndarray) -> np.ndarray:
    number = {name: index for index, name in enumerate(tags.contigs)}
    extents = [(2 * number.get(chrom, -1) + (strand == "-"), start, end) for chrom, start, end, strand in intervals]
    track, start, end = np.array(extents, np.int64).reshape(-1, 3).T
    fits = (tags.track() == track.repeat(sizes)) & (tags.end - tags.start <= LONGEST_TAG)
    return fits & (tags.start >= start.repeat(sizes)) & (tags.end <= end.repeat(sizes))


def _in_block_order(groups: BlockGroups) -> BlockGroups:
    """Sort each group's tags by block, and number the blocks from 1, in case the lines were reordered."""
    group = groups.group_of_tags()
    keys, tags = group << 32 | groups.block, groups.tags
    if (keys[1:] < keys[:-1]).any():
        order = np.argsort(keys, kind="stable")
        keys, tags = keys[order], tags.take(order)
    serial = np.cumsum(run_starts(keys))
    block = serial - serial[groups.offsets[:-1]][group] + 1
    return BlockGroups(groups.ids, groups.intervals, groups.offsets, tags, block)
