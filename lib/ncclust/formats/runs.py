"""A run's bookkeeping: `dropped.tsv` and `run.json`."""

import json
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from ncclust import __version__
from ncclust.formats.tables import read_table, write_table
from ncclust.support.ledger import Dropped, Ledger


def write_dropped(path: Path, dropped: Iterable[Dropped]) -> None:
    write_table(path, ("id", "reason"), ((item.id, item.reason) for item in dropped))


def read_dropped(path: Path) -> list[Dropped]:
    return [Dropped(row["id"], row["reason"]) for row in read_table(path, ("id", "reason"))]


def write_run(path: Path, command: str, settings: Mapping[str, Any], ledger: Ledger) -> None:
    record = {
        "version": __version__,
        "command": command,
        "settings": settings,
        "counts": ledger.summary(),
        "notes": {note: int(count) for note, count in sorted(ledger.notes.items()) if count},
    }
    path.write_text(json.dumps(record, indent=2) + "\n", encoding="utf-8")
