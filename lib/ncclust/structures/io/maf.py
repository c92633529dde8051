"""MAF: blocks of a genome alignment, each row with its coordinates."""

from collections.abc import Callable, Iterator
from pathlib import Path

from ncclust.structures.io.records import MARGINS, Lines, Record, residue_count
from ncclust.support.errors import InputError
from ncclust.support.intervals import Interval

BlockFilter = Callable[[Record], bool]

_OTHER_LINES = {"i", "e", "q", "p", "r", "track", "browser"}


def parse_maf(path: Path, lines: Lines, is_wanted: BlockFilter | None = None) -> Iterator[Record]:
    """A block that `is_wanted` declines by its first row comes with that row alone, as parsing rows takes the time."""
    record: Record | None = None
    skips_rows = False
    for number, line in lines:
        if skips_rows and line[0] in "sieq":
            continue
        kind, *words = line.lstrip(MARGINS).split() or ["#"]
        # Ensembl Compara writes `a# id: 1`, and the score on a line of its own.
        if kind.partition("#")[0] == "a":
            if record:
                yield record
            record, skips_rows = Record(path, number, is_block=True), False
        elif kind == "s" and record:
            record.intervals.append(_interval(path, number, words))
            record.names.append(words[0])
            record.rows.append(words[-1])
            skips_rows = is_wanted is not None and len(record.rows) == 1 and not is_wanted(record)
        elif kind not in _OTHER_LINES and not kind.startswith(("#", "score=")):
            raise InputError(path, "not MAF: a block is an `a` line, then `s`, `i`, `e` and `q` lines", number)
    if record:
        yield record


def _interval(path: Path, number: int, words: list[str]) -> Interval:
    try:
        source, start_text, size_text, strand, source_size_text, row = words
        start, size, source_size = int(start_text), int(size_text), int(source_size_text)
        start = {"+": start, "-": source_size - start - size}[strand]
    except (ValueError, KeyError):
        raise InputError(path, "an `s` line needs source, start, size, + or -, source size and row", number) from None
    residues = residue_count(row)
    if size != residues:
        raise InputError(
            path, f"the row has {residues} bases, but its size says {size}; is the file cut short?", number
        )
    if not 0 <= start < 10**14 or (strand == "-" and start + size > source_size):
        raise InputError(path, "the row lies outside its source; check its start and the source size", number)
    return Interval(source, start, start + size, strand)
