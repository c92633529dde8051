"""From files and folders to named records, each with its sequence of interest first."""

import itertools
import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from ncclust.structures.io.alignment_files import UnknownFormat, read_records, without_extension
from ncclust.structures.io.coordinates import approximate_interval, interval_in_header, on_chromosome
from ncclust.structures.io.maf import BlockFilter
from ncclust.structures.io.records import Record, residue_count
from ncclust.support.errors import UsageError
from ncclust.support.intervals import interval_text
from ncclust.support.io.folders import files_under
from ncclust.support.io.text import NotText
from ncclust.support.ledger import Ledger
from ncclust.support.progress import one_line

FILES = "files"
EMPTY_FILE = "the file holds no alignment or sequence"
NO_REFERENCE = "no row of the reference species"


def records_by_file(
    paths: Sequence[Path],
    names: Sequence[str],
    single_sequences: bool,
    ledger: Ledger,
    is_wanted: BlockFilter | None = None,
) -> Iterator[tuple[Record, Iterator[Record]]]:
    """For each file that has records: the first, and all. Those without an id are named after their file."""
    for path, name in _named_files(paths, names, ledger):
        ledger.read[FILES] += 1
        try:
            records = read_records(path, single_sequences, is_wanted)
        except (UnknownFormat, NotText):
            if path in paths:
                raise
            ledger.drop(FILES, name, "a file in the folder is not an alignment")
            continue
        if leading := list(itertools.islice(records, 2)):
            ledger.used[FILES] += 1
            yield leading[0], _with_ids(itertools.chain(leading, records), name, len(leading) > 1)
        else:
            ledger.drop(FILES, name, EMPTY_FILE)


def _with_ids(records: Iterable[Record], name: str, numbered: bool) -> Iterator[Record]:
    for number, record in enumerate(records, 1):
        record.id = printable(record.id) or (f"{name}_{number}" if numbered else name)
        yield record


def named_records(paths: Sequence[Path], ledger: Ledger) -> Iterator[Record]:
    """Every record as it stands in its file, with an id of its own."""
    ids = Ids()
    for _, records in records_by_file(paths, (), False, ledger):
        yield from map(ids.claim, map(located, records))


class Ids:
    """The ids that a run has given out."""

    def __init__(self) -> None:
        self._first_seen: dict[str, tuple[Path, int]] = {}
        self._coordinates: Counter[str] = Counter()

    def claim(self, record: Record) -> Record:
        if record.intervals:
            # A screen may hold the same interval twice, with different species.
            self._coordinates[record.id] += 1
            if (uses := self._coordinates[record.id]) > 1:
                record.id = f"{record.id}_{uses}"
        if record.id in self._first_seen:
            other, line = self._first_seen[record.id]
            raise record.error(f"the id {record.id!r} is also that of {other}, line {line}; give each its own")
        self._first_seen[record.id] = record.path, record.line
        return record


def located(record: Record) -> Record:
    """With the coordinates of its first row, which in MAF are also its id."""
    if record.intervals:
        record.origin = record.intervals[0]
        record.interval, record.id = on_chromosome(record.origin), printable(interval_text(record.origin))
    elif record.names and not (record.interval or record.origin):
        length = residue_count(record.rows[0])
        record.interval = interval_in_header((record.headers or record.names)[0], length)
        record.origin = None if record.interval else approximate_interval(record.names[0], length)
    return record


def _named_files(paths: Sequence[Path], names: Sequence[str], ledger: Ledger) -> list[tuple[Path, str]]:
    """Each file with its name: without the extension or, where two would be equal, its relative path."""
    if names:
        if len(names) != len(paths) or any(path.is_dir() for path in paths) or not all(map(printable, names)):
            raise UsageError("give one --name, not empty, for each input file, and no folders")
        return list(zip(paths, map(printable, names), strict=True))
    results: list[Path] = []
    files = [file for path in paths for file in (files_under(path, results) if path.is_dir() else [path])]
    for folder in results:
        ledger.read[FILES] += 1
        ledger.drop(FILES, printable(folder.resolve().name), "the results of an earlier run, which its run.json lists")
    stems = [without_extension(file.name) for file in files]
    uses = Counter(stems)
    root = os.path.commonpath([file.absolute().parent for file in files] or [Path("/")])
    return [
        (file, printable(stem if uses[stem] == 1 else str(file.absolute().relative_to(root))) or "alignment")
        for file, stem in zip(files, stems, strict=True)
    ]


def printable(text: str) -> str:
    return " ".join(one_line(text).split())


def species_rows(names: Sequence[str], species: str, are_sources: bool = False) -> list[int]:
    """The rows of that name; else those that start with it, as in `hg38.chr1`; else those with it as a word.

    Among MAF's sources a word is not enough, since `mus_musculus_casteij` is another genome than `mus_musculus`.
    """
    word = "[ _]".join(map(re.escape, re.split("[ _]+", species.strip())))
    loosely = f"(?i)^{word}($|[./|:])" if are_sources else f"(?i)(?<![a-z0-9]){word}(?![a-z0-9])"
    for pattern in (f"^{word}$", f"^{word}[./|:]", loosely):
        search = re.compile(pattern).search
        if rows := [row for row, name in enumerate(names) if search(name)]:
            return rows
    return []


def move_first(record: Record, species: str) -> bool:
    """Whether the record has a row of the species, by its name or else by its description."""
    rows = species_rows(record.names, species, bool(record.intervals)) or species_rows(record.headers, species)
    if rows and rows[0]:
        for values in filter(None, (record.names, record.rows, record.intervals, record.headers)):
            values.insert(0, values.pop(rows[0]))  # type: ignore[attr-defined]
        record.interval = record.origin = record.masked = record.reactivities = None
    return bool(rows)
