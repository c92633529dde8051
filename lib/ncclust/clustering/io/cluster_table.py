"""`clusters.tsv` and `clusters.bed`."""

import re
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from ncclust.clustering.assignment import UNCLUSTERED, Clusters
from ncclust.support.errors import InputError
from ncclust.support.intervals import Interval, interval_text, parse_interval
from ncclust.support.io.tables import Row, guard, read_keyed_table, write_columns
from ncclust.support.ragged import Ragged

# Our other tables that have an id and a cluster, by a column that marks them.
SELECTIONS = {"size": "one representative of each cluster", "nearest_known": "the candidate genes"}
MOTIF = re.compile(r"([0-9]{1,9})(?::([1-9][0-9]{0,8})-([0-9]{1,9}))?")


def write_clusters(path: Path, clusters: Clusters) -> None:
    columns: dict[str, list[Any]] = {
        "id": clusters.ids,
        "cluster": [label or None for label in clusters.labels.tolist()],
    }
    if clusters.confidence is not None:
        columns["confidence"] = clusters.confidence.tolist()
    if clusters.subclusters is not None:
        columns["subcluster"] = [label or None for label in clusters.subclusters.tolist()]
    if any(intervals := clusters.intervals or ()):
        columns["interval"] = [interval and interval_text(interval) for interval in intervals]
    if (motifs := clusters.motifs) is not None:
        columns["motifs"] = [_motif_text(motifs[item].tolist()) for item in range(len(motifs))]
    write_columns(path, columns)


def _motif_text(windows: list[list[int]]) -> str:
    """As 0|3|0 for the clusters of three windows, and 4:31-48 for a short hairpin. Other items need none."""
    cells = [f"{label}:{start + 1}-{end}" if end else str(label) for label, start, end in windows]
    return "|".join(cells) if len(cells) > 1 or any(end for *_, end in windows) else ""


def _motifs(row: Row) -> np.ndarray:
    windows = []
    for cell in row["motifs"].split("|") if row["motifs"] not in ("", "NA") else ():
        if not (found := MOTIF.fullmatch(cell)):
            raise row.error(f"motifs are written as 0|3|0 or 4:31-48, not {row['motifs']!r}; restore or empty the cell")
        windows.append((int(found[1]), int(found[2] or 1) - 1, int(found[3] or 0)))
    return np.array(windows, np.int64).reshape(-1, 3)


def read_clusters(path: Path, may_be_selection: bool = False) -> Clusters:
    rows = read_keyed_table(path, ("id", "cluster"))
    for row in rows.values():
        for mark, table in () if may_be_selection else SELECTIONS.items():
            if mark in row.cells:
                raise InputError(path, f"this lists only {table}; give the whole table of clusters")
    labels = _numbers(rows.values(), "cluster")
    confidence = np.array(
        [np.nan if row["confidence"] in ("", "NA") else row.number("confidence") for row in rows.values()]
    )
    intervals = [parse_interval(row["interval"]) for row in rows.values()]
    header = next((row.cells for row in rows.values()), {})
    subclusters = _numbers(rows.values(), "subcluster") if "subcluster" in header else None
    motifs = Ragged.of(list(map(_motifs, rows.values())), np.empty((0, 3), np.int64)) if "motifs" in header else None
    return Clusters(
        list(rows),
        labels,
        confidence if "confidence" in header else None,
        subclusters,
        motifs=motifs,
        intervals=intervals,
    )


def _numbers(rows: Collection[Row], column: str) -> np.ndarray:
    """In a column with empty cells, pandas writes 2 as 2.0, and R writes NA."""
    numbers = []
    for row in rows:
        if not (found := re.fullmatch(r"([1-9][0-9]{0,8})(\.0+)?|NA|", row[column])):
            raise row.error(f"a {column} is a number from 1, or empty, not {row[column]!r}")
        numbers.append(int(found[1] or UNCLUSTERED))
    return np.array(numbers, np.int32)


def write_cluster_bed(path: Path, clusters: Clusters, intervals: Sequence[Interval | None]) -> None:
    """The members that have coordinates, named `id:cluster_N`. The score is the confidence, from 0 to 1000."""
    confidence = np.ones(len(intervals)) if clusters.confidence is None else np.nan_to_num(clusters.confidence)
    write_member_bed(path, zip(intervals, clusters.ids, clusters.labels.tolist(), confidence.tolist(), strict=True))


def write_member_bed(path: Path, members: Iterable[tuple[Interval | None, str, int, float]]) -> None:
    """From rows of interval, id, cluster and confidence."""
    with path.open("w", encoding="utf-8") as file:
        for interval, name, label, sureness in sorted(member for member in members if member[0] and member[2]):
            assert interval is not None
            title = guard(re.sub(r'[\s"]', "_", f"{name}:cluster_{label}"))
            chrom, start, end, strand = interval
            file.write(f"{guard(chrom)}\t{start}\t{end}\t{title}\t{sureness * 1000:.0f}\t{strand}\n")
