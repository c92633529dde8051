"""Stockholm: many records a file, in one block or interleaved."""

import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from ncclust.formats.records import InterleavedRows, Record, parse_place, place_text
from ncclust.structures.alignment import Alignment
from ncclust.support.errors import InputError

HEADER = re.compile(r"#\s*STOCKHOLM", re.IGNORECASE)
# An ID is one word to Easel, which drops the rest. Ours may hold spaces, and we read the whole line.
ID, PLACE, ORIGIN = "ID", "ncclust_place", "ncclust_window"


def parse_stockholm(path: Path, lines: Iterable[tuple[int, str]]) -> Iterator[Record]:
    record = None
    for number, line in lines:
        # Files joined by `cat` may lack a final newline, or bring their byte-order mark.
        line = line.lstrip("\ufeff \t")
        if line.startswith("//"):
            if record:
                yield _with_identity(rows.finish())
            record, line = None, line[2:].lstrip("\ufeff \t")
        if not line:
            continue
        if record is None:
            if line[0] == "#" and not line.startswith("#=") and not HEADER.match(line):
                continue
            record = Record(path, number)
            rows = InterleavedRows(record)
        if line[0] != "#":
            words = line.split()
            if len(words) != 2:
                raise InputError(path, "a Stockholm row is a name without spaces, then its sequence", number)
            rows.add(*words)
        elif line.startswith(("#=GF", "#=GC")):
            _annotate(record, line, number)
        elif number != record.line and HEADER.match(line):
            raise InputError(path, "a new record starts before the last one has ended; end each with //", number)
    if record:
        raise record.error("the file ends without //, so it may be cut short; copy it again, or add that line")


def _annotate(record: Record, line: str, number: int) -> None:
    kind, tag, text = (*line.split(None, 2), "", "")[:3]
    if kind == "#=GC":
        record.columns[tag] = record.columns.get(tag, "") + text
    elif tag == ID and (not text or record.features.get(ID, [text]) != [text]):
        raise InputError(record.path, "the #=GF ID is empty, or the record's second; give each record one id", number)
    elif tag == ID:
        record.features[ID] = [text]
    else:
        record.features.setdefault(tag, []).append(text)


def _with_identity(record: Record) -> Record:
    record.id = record.features.get(ID, [None])[0]
    record.place, record.origin = (parse_place(record.features.get(tag, [""])[0]) for tag in (PLACE, ORIGIN))
    return record


def format_stockholm(
    alignment: Alignment, features: Sequence[tuple[str, str]] = (), columns: Sequence[tuple[str, str]] = ()
) -> str:
    """One record, with more #=GF and #=GC lines as tags and their text."""
    places = [(tag, place_text(at)) for tag, at in ((PLACE, alignment.place), (ORIGIN, alignment.origin)) if at]
    rows = [(name, alignment.text(row)) for row, name in enumerate(row_names(alignment.names))]
    rows += [(f"#=GC {tag}", text) for tag, text in columns]
    margin = max(len(name) for name, _ in rows)
    lines = [f"#=GF {tag} {text}" for tag, text in ((ID, alignment.id), *places, *features)]
    return "\n".join(["# STOCKHOLM 1.0", *lines, *(f"{name:{margin}} {text}" for name, text in rows), "//\n"])


def row_names(names: Sequence[str]) -> list[str]:
    """Distinct words that no reader takes for markup. Names that are so already stay as they are."""
    words: dict[str, None] = {}
    for name in names:
        word = "_".join(name.split())
        word = stem = f"_{word}" if word.startswith(("#", "//", "\ufeff")) or not word else word
        copy = 1
        while word in words:
            copy += 1
            word = f"{stem}_{copy}"
        words[word] = None
    return list(words)


def write_stockholm(path: Path, alignments: Iterable[Alignment]) -> None:
    with path.open("w", encoding="utf-8") as file:
        file.writelines(map(format_stockholm, alignments))
