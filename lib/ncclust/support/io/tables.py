"""Tables with a header: written with tabs, read as spreadsheets save them."""

import csv
import math
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from ncclust.support.errors import InputError
from ncclust.support.io.text import numbered_lines

# A lone sign is a strand, and no formula. Text that already looks guarded is guarded again, so that it reads back.
FORMULA = re.compile(r"'*\s*(?:[=@]|[+-].)", re.DOTALL)
SEPARATORS = "\t;,"


def guard(text: str) -> str:
    """Keep a spreadsheet from taking the text for a formula."""
    return f"'{text}" if FORMULA.match(text) else text


def unguard(text: str) -> str:
    return text[1:] if text.startswith("'") and FORMULA.match(text) else text


def cell(value: object) -> str:
    """Pass numbers as numbers: text is guarded. None and NaN are empty."""
    if type(value) is int:
        return str(value)
    if isinstance(value, str):
        if not value or (value[0].isalnum() and value.isprintable()):
            return value
        text = guard(value if value.isprintable() else re.sub(r"[\t\r\n]", " ", value))
        return '"' + text.replace('"', '""') + '"' if text.startswith('"') else text
    if value is None or value != value:
        return ""
    return str(value) if hasattr(value, "__index__") else f"{value:.6g}"


def name_list(names: Iterable[str]) -> str:
    """Several names in one cell, quoted where one has a comma."""
    return ", ".join('"{}"'.format(name.replace('"', '""')) if re.search('[,"]', name) else name for name in names)


def listed_names(text: str) -> list[str]:
    return next(csv.reader([text], skipinitialspace=True))


def write_table(path: Path, header: Sequence[str], rows: Iterable[Iterable[object]]) -> None:
    with path.open("w", encoding="utf-8") as file:
        file.write("\t".join(map(cell, header)) + "\n")
        file.writelines("\t".join(map(cell, row)) + "\n" for row in rows)


def write_columns(path: Path, columns: Mapping[str, Iterable[object]]) -> None:
    write_table(path, list(columns), zip(*columns.values(), strict=True))


def number_in(value: object) -> float | None:
    """Of a cell, in memory or as text. None unless it is a finite number."""
    try:
        number = float(str(value))
    except ValueError:
        return None
    return number if math.isfinite(number) else None


@dataclass(frozen=True)
class Row:
    path: Path
    line: int
    cells: dict[str, str]

    def __getitem__(self, column: str) -> str:
        return self.cells.get(column, "")

    def error(self, problem: str) -> InputError:
        return InputError(self.path, problem, self.line)

    def number(self, column: str) -> float:
        if (value := number_in(self[column])) is None:
            raise self.error(f"{column} must be a number such as 0.5, not {self[column]!r}")
        return value


def read_table(path: Path, required: Sequence[str]) -> Iterator[Row]:
    """Rows keyed by lower-case column name. The header is the first line that has the `required` columns."""
    lines = numbered_lines(path)
    separator, header = _find_header(path, lines, required)
    for number, line in lines:
        cells = split_cells(path, number, line, separator)
        if any(cells[len(header) :]):
            raise InputError(path, f"{len(cells)} cells, but the header has {len(header)}", number)
        if any(cells):
            yield Row(path, number, dict.fromkeys(header, "") | dict(zip(header, map(unguard, cells), strict=False)))


def read_keyed_table(path: Path, required: Sequence[str]) -> dict[str, Row]:
    return keyed(read_table(path, required), required[0])


def keyed(rows: Iterable[Row], column: str) -> dict[str, Row]:
    """Rows by a column that must be filled and must not repeat."""
    found: dict[str, Row] = {}
    for row in rows:
        if not row[column]:
            raise row.error(f"the {column} is empty; fill it in or remove the row")
        if (first := found.setdefault(row[column], row)) is not row:
            raise row.error(f"the {column} {row[column]!r} is also on line {first.line}; each may stand once")
    return found


def _find_header(path: Path, lines: Iterator[tuple[int, str]], required: Sequence[str]) -> tuple[str, list[str]]:
    for number, line in lines:
        for separator in sorted(SEPARATORS, key=line.count, reverse=True):
            header = [name.lstrip("# ").lower() for name in split_cells(path, number, line, separator)]
            if set(required) <= set(header):
                if repeated := [name for name in header if name and header.count(name) > 1]:
                    raise InputError(path, f"the header has two columns named {repeated[0]!r}; rename one", number)
                return separator, header
        if number > 20:
            break
    raise InputError(path, f"no header line with the columns {', '.join(required)}; add one, or choose another file")


def split_cells(path: Path, number: int, line: str, separator: str) -> list[str]:
    try:
        return [text.strip() for text in next(csv.reader([line], delimiter=separator, skipinitialspace=True))]
    except csv.Error as error:
        raise InputError(path, f"not a table row: {error}", number) from error
