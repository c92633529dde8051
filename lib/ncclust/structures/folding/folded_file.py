"""Folded alignments as Stockholm, and their sequences of interest as dot-bracket."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np

from ncclust.structures.alignment import GAP_LETTER, MOST_ROWS_KEPT
from ncclust.structures.folding.folded import (
    RELIABILITY_STEPS,
    Covariation,
    Folded,
    dot_bracket,
    pairs_of,
    reliabilities_of,
)
from ncclust.structures.io.records import Record
from ncclust.structures.io.stockholm import HEADER, format_stockholm, parse_stockholm
from ncclust.support.errors import InputError
from ncclust.support.io.lines import joined_integers
from ncclust.support.io.text import numbered_lines
from ncclust.support.settings import METHODS

METHOD, SCORE, PAIRS, COVARYING = "ncclust_method", "ncclust_score", "ncclust_pairs", "ncclust_covarying"
CONSENSUS, STRUCTURE, COVARYING_COLUMNS = "SS_cons", "SS_interest", "SS_covarying"
NOT_FOLDED = "these are not folded alignments; ncclust fold makes them"
_TRIPLES = re.compile(r"(?:\d{1,9},\d{1,9},\d[\d.e+-]*(?: |$))*", re.ASCII)


def format_folded(folded: Folded, features: Sequence[tuple[str, str]] = ()) -> str:
    """Columns count from 1, and reliabilities are in thousandths."""
    alignment, covariation = folded.alignment, folded.covariation
    lines = [*features, (METHOD, folded.method)]
    if folded.score is not None:
        lines.append((SCORE, f"{folded.score:.2f}"))
    if len(folded.pairs):
        triples = np.column_stack([folded.pairs + 1, np.rint(folded.reliabilities * RELIABILITY_STEPS)])
        lines.append((PAIRS, joined_integers(triples, ",, ")))
    structure = dot_bracket(alignment.residue_columns[pairs_of(folded.structure)], alignment.width)
    columns = [(CONSENSUS, folded.consensus), (STRUCTURE, structure)]
    if covariation is not None:
        columns.append((COVARYING_COLUMNS, dot_bracket(covariation.pairs, alignment.width)))
        if len(covariation.pairs):
            tested = zip((covariation.pairs + 1).tolist(), covariation.evalues.tolist(), strict=True)
            lines.append((COVARYING, " ".join(f"{left},{right},{evalue}" for (left, right), evalue in tested)))
    return format_stockholm(alignment, lines, columns)


def write_folded(path: Path, folded: Iterable[Folded]) -> None:
    with path.open("w", encoding="utf-8") as file:
        file.writelines(map(format_folded, folded))


def write_dot_brackets(path: Path, folded: Iterable[Folded]) -> None:
    with path.open("w", encoding="utf-8") as file:
        file.writelines(f">{item.alignment.id}\n{item.alignment.sequence}\n{item.structure}\n" for item in folded)


def read_folded(paths: Sequence[Path]) -> list[Folded]:
    """The records of all files, in order."""
    folded: dict[str, Folded] = {}
    for path in paths:
        if not HEADER.match(next(numbered_lines(path), (0, "# STOCKHOLM"))[1]):
            raise InputError(path, NOT_FOLDED)
        for record in parse_stockholm(path, numbered_lines(path)):
            item = folded_of(record)
            if folded.setdefault(item.alignment.id, item) is not item:
                raise record.error(f"the id {item.alignment.id!r} is repeated; give each shard once")
    return list(folded.values())


def folded_of(record: Record) -> Folded:
    method = record.feature(METHOD)
    if method not in METHODS or not record.id or not record.rows:
        raise record.error(NOT_FOLDED)
    alignment = record.alignment()
    if len(record.rows) > MOST_ROWS_KEPT:
        raise record.error(f"over the limit of {MOST_ROWS_KEPT} rows; {NOT_FOLDED}")
    try:
        pairs, steps = _read_triples(record, PAIRS, alignment.width, RELIABILITY_STEPS)
        covariation = Covariation(*_read_triples(record, COVARYING, alignment.width, np.finfo(float).max))
        consensus, gapped = (read_structure(record, tag, alignment.width) for tag in (CONSENSUS, STRUCTURE))
        if not len(alignment.residue_columns) or (alignment.rows[0, pairs_of(gapped)] == GAP_LETTER).any():
            raise ValueError(f"the first row does not fit {STRUCTURE}")
        if SCORE in record.features and not re.fullmatch(r"-?[0-9]{1,4}(\.[0-9]+)?", record.feature(SCORE)):
            raise ValueError(f"{SCORE} is not a number")
    except ValueError as error:
        raise record.error(f"{error}; run ncclust fold again") from error
    structure = np.frombuffer(gapped.encode(), np.uint8)[alignment.residue_columns].tobytes().decode()
    tested = covariation if COVARYING_COLUMNS in record.columns else None
    score = float(record.feature(SCORE)) if SCORE in record.features else None
    return Folded(alignment, method, pairs, reliabilities_of(steps), consensus, structure, tested, score)


def _read_triples(record: Record, tag: str, width: int, largest: float) -> tuple[np.ndarray, np.ndarray]:
    text = " ".join(record.features.get(tag, []))
    if not _TRIPLES.fullmatch(text):
        raise ValueError(f"{tag} is not a list of left,right,value")
    triples = np.array(text.replace(",", " ").split(), float).reshape(-1, 3)
    left, right, values = triples.T
    in_order = (np.diff(left * width + right) > 0).all()
    if not (in_order and ((left >= 1) & (left < right) & (right <= width) & (values <= largest)).all()):
        raise ValueError(f"{tag} is out of order or out of range")
    return triples[:, :2].astype(np.int32) - 1, values.copy()


def read_structure(record: Record, tag: str, width: int) -> str:
    structure = record.columns.get(tag, "")
    if len(structure) != width or structure.strip("(.)"):
        raise ValueError(f"{tag} is not a dot-bracket line as long as the rows")
    pairs_of(structure)
    return structure
