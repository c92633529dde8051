"""An alignment as a file gives it, and the checks that every format shares."""

import re
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from ncclust.support.errors import InputError
from ncclust.support.place import Place

NUCLEOTIDES, GAPS = "ACGURYSWKMBDHVN", "-.~_"
# X is a masked base, and I (inosine) stands in some tRNA collections.
_SPELLINGS = {letter: letter for letter in NUCLEOTIDES} | {"T": "U", "X": "N", "I": "N"} | dict.fromkeys(GAPS, "-")
_NORMAL = bytes(ord(_SPELLINGS.get(chr(byte).upper(), "?")) for byte in range(256))
_AMINO_ACIDS = re.compile("[EFLPQ]", re.IGNORECASE)


@dataclass
class Record:
    path: Path
    line: int  # where it starts
    names: list[str] = field(default_factory=list)
    rows: list[str] = field(default_factory=list)
    id: str | None = None
    places: list[Place] = field(default_factory=list)  # of every row, in MAF
    place: Place | None = None  # of the first row, elsewhere
    origin: Place | None = None
    features: dict[str, list[str]] = field(default_factory=dict)  # Stockholm's #=GF lines
    columns: dict[str, str] = field(default_factory=dict)  # and its #=GC lines

    def error(self, problem: str) -> InputError:
        return InputError(self.path, problem, f"record at line {self.line}")

    def letters(self) -> np.ndarray:
        """The rows as `Alignment` holds them."""
        width = len(self.rows[0])
        for name, row in zip(self.names, self.rows, strict=True):
            if len(row) != width:
                raise self.error(
                    f"row {name!r} has {len(row):,} columns, but {self.names[0]!r} has {width:,}; "
                    "align the rows, or use --single-sequences for unaligned sequences"
                )
        normal = "".join(self.rows).encode("ascii", "replace").translate(_NORMAL)
        if (at := normal.find(b"?")) >= 0:
            row, column = divmod(at, width)
            if len(_AMINO_ACIDS.findall(self.rows[row])) > max(1, width // 20):
                raise self.error(f"row {self.names[row]!r} looks like protein; RNA or DNA is needed")
            raise self.error(
                f"row {self.names[row]!r} has {self.rows[row][column]!r} in column {column + 1}; "
                f"only nucleotide letters and the gaps {' '.join(GAPS)} can stand there"
            )
        return np.frombuffer(normal, np.uint8).reshape(len(self.rows), width)


class InterleavedRows:
    """Gathers rows that come in blocks, as in Stockholm and Clustal."""

    def __init__(self, record: Record) -> None:
        self._record = record
        self._pieces: dict[str, list[str]] = {}

    def add(self, name: str, piece: str) -> None:
        self._pieces.setdefault(name, []).append(piece)

    def finish(self) -> Record:
        blocks = min(map(len, self._pieces.values()), default=0)
        self._record.names = list(self._pieces)
        self._record.rows = ["".join(pieces) for pieces in self._pieces.values()]
        if len(set(map(len, self._record.rows))) > 1:
            for name, pieces in self._pieces.items():
                if len(pieces) > blocks:
                    short = min(self._pieces, key=lambda other: len(self._pieces[other]))
                    raise self._record.error(
                        f"row {name!r} has {len(pieces)} lines, but {short!r} has {blocks}; "
                        "give each row its own name, and a line in every block"
                    )
        return self._record


def place_text(place: Place) -> str:
    """As `bedtools getfasta -s` writes it."""
    return f"{place.chrom}:{place.start}-{place.end}({place.strand})"


def parse_place(text: str) -> Place | None:
    found = re.fullmatch(r"(.+):(\d{1,15})-(\d{1,15})\(([+-])\)", text)
    return Place(found[1], int(found[2]), int(found[3]), found[4]) if found and int(found[2]) < int(found[3]) else None
