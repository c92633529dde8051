"""Tags BED: chrom, start, end, `SEQUENCE|reads|mappings`, reads / mappings, strand. Any other name is taken too."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from ncclust.reads.counting.bed_scores import BedLines
from ncclust.reads.counting.conventions import RECORD
from ncclust.reads.counting.pooling import joined
from ncclust.reads.counting.tag_table import BASES, HEIGHT_DECIMALS, Tags
from ncclust.reads.io.read_names import parse_names
from ncclust.support.compiled import compiled
from ncclust.support.errors import InputError
from ncclust.support.intervals import LAST_POSITION
from ncclust.support.io.fields import NINE, POINT, ZERO, Fields, gathered, plain_numbers, read_fields
from ncclust.support.io.lines import Numbers, Texts, format_lines
from ncclust.support.io.tables import guard
from ncclust.support.parallel import thread_stream

CHROM, START, END, NAME, SCORE, STRAND, SAMPLE = range(7)
SAMPLE_MARK, STRANDS = "sample=", ("+", "-", ".")
COLUMN_NAMES = re.compile(r"(?i:^([^\t]*\t){1,2}[^\t]*start\t)|\b[VX]2\t[VX]3\b|^\t?0\t1\t2\t3\t")
BLOCK_COUNT, BLOCK_STARTS = 9, 11
SEGEMEHL_COLUMNS, SEGEMEHL_WIDTH = [12, 10, 11, 1, 14, 9], 15
LARGEST_COUNT, BAR = 10**12, ord("|")
AS_DNA = bytes.maketrans(b"acgtunU", b"ACGTTNT")
IS_FORMULA_MARK = np.isin(np.arange(256), list(b'=+-@"'))
OTHER_FORMATS = {
    "@": "this looks like FASTQ; map the reads to a genome first, and give the SAM, BAM or CRAM file",
    ">": "this looks like FASTA or block groups; give mapped reads (SAM, BAM, CRAM) or the BED file of ncclust tags",
}


def read_bed_lines(path: Path) -> BedLines:
    """The lines as they stand, unsorted. A score of `.` counts as 0."""
    first = next(filter(len, read_fields(path, SEGEMEHL_WIDTH)), None)
    is_segemehl = bool(
        first and first.text(SEGEMEHL_COLUMNS[STRAND], 0) in ("+", "-") and first.text(STRAND, 0) not in ("+", "-")
    )
    tags, samples = [Tags.empty()], {"": 0}
    columns = [(np.empty(0, RECORD), np.empty(0, np.bool_), np.empty(0, np.bool_), np.empty(0, np.int32))]

    def parsed(fields: Fields) -> tuple[Fields, Tags, np.ndarray, np.ndarray, np.ndarray]:
        part = _segemehl_tags(fields) if is_segemehl else parse_tags(fields)
        records = parse_names(fields.data, fields.starts[NAME], fields.ends[NAME])
        return fields, part, records, _has_two_numbers(fields) | is_segemehl, _is_spliced(fields)

    def keep(result: tuple[Fields, Tags, np.ndarray, np.ndarray, np.ndarray]) -> None:
        fields, sample = result[0], np.zeros(len(result[0]), np.int32)
        if fields.begins_with(SAMPLE, SAMPLE_MARK[0]).any():
            texts, which = fields.distinct(SAMPLE)
            names = (text.partition(SAMPLE_MARK)[2] for text in texts)
            sample = np.array([samples.setdefault(name, len(samples)) for name in names], np.int32)[which]
        tags.append(result[1])
        columns.append((*result[2:], sample))

    thread_stream(read_fields(path, SEGEMEHL_WIDTH) if is_segemehl else _tag_lines(path), parsed, keep)
    records, is_tag, is_spliced, sample = map(np.concatenate, zip(*columns, strict=True))
    return BedLines(tags_of(tags), records, is_tag, is_spliced, sample, list(samples))


def _has_two_numbers(fields: Fields) -> np.ndarray:
    _, rest = _last_number(fields.data, fields.starts[NAME], fields.ends[NAME])
    return ~np.isnan(_last_number(fields.data, fields.starts[NAME], rest)[0])


def _is_spliced(fields: Fields) -> np.ndarray:
    """BED12 with several blocks, whose starts are a list such as `0,288`."""
    blocks, start = (plain_numbers(fields.data, fields.starts[c], fields.ends[c]) for c in (BLOCK_COUNT, BLOCK_STARTS))
    return (blocks > 1) & np.isnan(start) & fields.begins_with(BLOCK_STARTS, "0")


def require_plain_contigs(path: Path, tags: Tags) -> None:
    """In BED and block groups a guarded name would be another contig, so one that needs a guard is refused."""
    for number, name in enumerate(tags.contigs):
        if guard(bare := name.lstrip('"')) != bare and (tags.contig == number).any():
            raise InputError(path, f"a spreadsheet would take the contig {name[:40]!r} for a formula; rename it")


def _segemehl_tags(fields: Fields) -> Tags:
    """blockbuster's other input: names are `id|reads`, and the mappings stand in place of a score."""
    fields = replace(fields, starts=fields.starts[SEGEMEHL_COLUMNS], ends=fields.ends[SEGEMEHL_COLUMNS])
    mappings = np.maximum(fields.whole_numbers(SCORE, "the number of mappings", LARGEST_COUNT), 1)
    reads = np.nan_to_num(_last_number(fields.data, fields.starts[NAME], fields.ends[NAME])[0], nan=1)
    height = (reads / mappings).round(HEIGHT_DECIMALS)
    return replace(parse_tags(fields), height=height, reads=reads.astype(np.int64), mappings=mappings)


def _tag_lines(path: Path) -> Iterator[Fields]:
    """Without headers, and without the row names that R and pandas put first."""
    has_row_names = None
    for fields in read_fields(path, BLOCK_STARTS + 2):
        firsts, which = fields.distinct(CHROM)
        is_header = np.array([text.split(" ")[0] in ("track", "browser") for text in firsts], np.bool_)[which]
        for row in np.flatnonzero(~is_header)[: 2 * (has_row_names is None)]:
            cells = [fields.text(column, row) for column in range(STRAND + 2)]
            if has_row_names is None and COLUMN_NAMES.search("\t".join(cells)):
                is_header[row] = True
            elif has_row_names is None:
                if cells[6] in STRANDS and cells[3].isdigit() and cells[4].isdigit() and not cells[2][:1].isdigit():
                    raise InputError(
                        path, "this looks like GFF or GTF; give mapped reads here, and genes to --annotation"
                    )
                has_row_names = cells[6] in STRANDS and cells[5] not in STRANDS
        fields = fields.take(~is_header) if is_header.any() else fields
        if has_row_names:
            fields = replace(fields, widths=fields.widths - 1, starts=fields.starts[1:], ends=fields.ends[1:])
        for symbol, problem in OTHER_FORMATS.items():
            fields.require(~fields.begins_with(CHROM, symbol) | (fields.widths >= 6), problem)
        fields.require(fields.widths >= 6, "reads need six BED columns: chrom, start, end, name, score and strand")
        yield fields


def tags_of(parts: list[Tags]) -> Tags:
    """A file's batches as one, with sequences in upper-case DNA letters. Empties `parts`."""
    tags = joined(parts or [Tags.empty()])
    if tags.has_sequences:
        return tags
    # Names show at once that they are no sequences.
    if tags.text[:1000].tobytes().translate(AS_DNA).translate(None, BASES):
        return tags
    as_dna = replace(tags, text=np.frombuffer(bytearray(tags.text).translate(AS_DNA), np.uint8))
    return as_dna if as_dna.has_sequences else tags


def parse_extents(fields: Fields, column: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Start and end, from this column and the next; and whether each line's strand is minus."""
    start = fields.whole_numbers(column, "the start", LAST_POSITION)
    end = fields.whole_numbers(column + 1, "the end", LAST_POSITION)
    fields.require(end > start, "the end must lie after the start, as BED counts from 0 and leaves the end out")
    strand = STRAND if column == START else column + 2
    minus = fields.begins_with(strand, "-")
    is_sign = (minus | fields.begins_with(strand, "+")) & (fields.ends[strand] - fields.starts[strand] == 1)
    fields.require(is_sign, "the strand must be + or -, not {}", strand)
    return start, end, minus


def parse_tags(fields: Fields) -> Tags:
    start, end, minus = parse_extents(fields, START)
    height = fields.numbers(SCORE)
    height[fields.begins_with(SCORE, ".") & (fields.ends[SCORE] - fields.starts[SCORE] == 1)] = 0
    fields.require(
        (height >= 0) & (height <= LARGEST_COUNT),
        "the score must be a number of reads, not {}; a list of genes belongs to --annotation",
        SCORE,
    )
    name_start = fields.starts[NAME]
    mappings, label_end = _last_number(fields.data, name_start, fields.ends[NAME])
    reads, label_end = _last_number(fields.data, name_start, label_end)
    # In `tag_7|405` the number is the reads if the score says the same, and otherwise the mappings.
    mappings = np.where(np.isnan(mappings) | np.isnan(reads) & (mappings == height), 1, mappings)
    reads = np.where(np.isnan(reads), np.clip(np.rint(height * mappings), 1, LARGEST_COUNT), reads)
    labels = gathered(fields.data, name_start, label_end)
    initials = labels.offsets[:-1][label_end > name_start]
    labels.values[initials[IS_FORMULA_MARK[labels.values[initials]]]] = ord("_")
    contigs, contig = fields.distinct(CHROM)
    counts = height.round(HEIGHT_DECIMALS), reads.astype(np.int64), mappings.astype(np.int64)
    return Tags(contigs, labels.values, contig, minus, start, end, *counts, labels.offsets[:-1], labels.offsets[1:])


def _last_number(data: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The count after each name's last bar, or NaN; and where the name ends without it."""
    values, ends = np.full(len(starts), np.nan), ends.copy()
    _cut_numbers(data, np.ascontiguousarray(starts), ends, values)
    return values, ends


@compiled
def _cut_numbers(data: np.ndarray, starts: np.ndarray, ends: np.ndarray, values: np.ndarray) -> None:
    for row in range(len(starts)):
        at, number, unit = ends[row] - 1, 0, 1
        while at > starts[row] and unit <= LARGEST_COUNT and (ZERO <= data[at] <= NINE or data[at] == POINT):
            if data[at] == POINT and number:  # a whole number may be written as 405.0
                break
            number, unit = (0, 1) if data[at] == POINT else (number + unit * (data[at] - ZERO), 10 * unit)
            at -= 1
        if at >= starts[row] and data[at] == BAR and 1 <= number <= LARGEST_COUNT:
            values[row], ends[row] = number, at


def tag_columns(tags: Tags, after: str) -> list[Texts | Numbers]:
    return [
        Texts.chosen(tags.contigs, tags.contig),
        Numbers(tags.start),
        Numbers(tags.end),
        Texts(tags.text, tags.label_start, tags.label_end, "|"),
        Numbers(tags.reads, "|"),
        Numbers(tags.mappings),
        Numbers(tags.height, decimals=HEIGHT_DECIMALS),
        Texts.chosen("+-", tags.minus.view(np.int8), after),
    ]


def write_tag_bed(path: Path, tags: Tags, sample: np.ndarray | None = None, samples: Sequence[str] = ()) -> None:
    """With each row's index of `samples`, a seventh column names it."""
    named = [] if sample is None else [Texts.chosen([SAMPLE_MARK + name for name in samples], sample, "\n")]
    columns = [*tag_columns(tags, "\t" if named else "\n"), *named]
    with path.open("wb") as file:
        format_lines(columns, len(tags), lambda lines: file.write(lines.values.data))
